//! What the answers about a scenario have in common.

use posewire_model::graph::{ActorId, ConnectionId};
use posewire_sim::scenario::{self, Run, Scenario};

use crate::failure::Result;
use crate::output::Output;

/// The scenario with one choice of values.
pub struct Variant {
    /// The keys that differ between variants, with their values here.
    pub choices: Vec<(String, String)>,
    pub scenario: Scenario,
    pub connection: Option<ConnectionId>,
    pub actor: Option<ActorId>,
    pub last_frame: u32,
}

impl Variant {
    /// A JSON record of this type, which says which variant it is about.
    pub fn record(&self, kind: &str, more: serde_json::Value) -> serde_json::Value {
        let mut record = serde_json::json!({ "type": kind });
        for (key, value) in &self.choices {
            record["variant"][key] = value.as_str().into();
        }
        more.as_object().into_iter().flatten().for_each(|(key, value)| record[key] = value.clone());
        record
    }
}

/// One of the things that can be said about the runs.
pub trait Report {
    fn step(&mut self, _: &Variant, run: &mut Run<'_>) -> Result<(), scenario::Error> {
        run.step().map(drop)
    }

    fn after_frame(&mut self, variant: &Variant, run: &Run<'_>, out: &mut Output) -> Result;

    fn after_run(&mut self, _: &Variant, _: &Run<'_>, _: &mut Output) -> Result {
        Ok(())
    }

    fn finish(&mut self, out: &mut Output) -> Result;
}
