//! Random requests for the operations that play a script: `graph`, `datagrams`, `cadence` and `predict`.

mod datagrams;
mod dice;
mod graph;
mod graph_setup;
mod prediction;

use rand_pcg::Pcg64;
use serde_json::Value as Json;

use crate::operations::Types;
use dice::Dice;

/// How to fuzz one operation. What is drawn and shrunk is a *plan*, from which the request is made.
pub(crate) struct Scripted {
    pub op: &'static str,
    /// The clause under which a disagreement is reported.
    pub clause: &'static str,
    /// A plan with only such nodes, predictors or versions as these requests have.
    draw: fn(&[Json], &mut Dice<'_>) -> Json,
    /// The request, unless the specification leaves its answer open.
    pub request: fn(&Json, &Types) -> Option<Json>,
    /// The keys of a plan that shrinking must leave as they are.
    pub fixed: &'static [&'static str],
}

pub(crate) const ALL: &[Scripted] = &[
    Scripted {
        op: "graph",
        clause: "graph.frame",
        draw: graph::plan,
        request: graph::request,
        fixed: &["name", "connection", "direction"],
    },
    Scripted {
        op: "datagrams",
        clause: "bunch.join",
        draw: datagrams::plan,
        request: datagrams::request,
        fixed: &["net_version", "session_ids", "sequence"],
    },
    Scripted {
        op: "cadence",
        clause: "cadence.countdown",
        draw: prediction::server_plan,
        request: |plan, _| Some(plan.clone()),
        fixed: &["no_pawn", "frame", "uid"],
    },
    Scripted {
        op: "predict",
        clause: "client.apply",
        draw: prediction::client_plan,
        request: prediction::client_request,
        fixed: &["speed_factor", "jump_distance", "no_pawn", "frame", "time", "uid"],
    },
];

impl Scripted {
    pub fn plan(&self, examples: &[Json], random: &mut Pcg64) -> Json {
        (self.draw)(examples, &mut Dice(random))
    }
}
