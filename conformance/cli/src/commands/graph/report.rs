//! What the answers about a scenario have in common.

use posewire_model::graph::{ActorId, ConnectionId};
use posewire_sim::scenario::{self, Run, Scenario};

use crate::failure::Result;
use crate::output::Output;
use crate::variants::Choices;

/// The scenario with one choice of values.
pub struct Variant {
    pub choices: Choices,
    pub scenario: Scenario,
    pub connection: Option<ConnectionId>,
    pub actor: Option<ActorId>,
    pub last_frame: u32,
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
