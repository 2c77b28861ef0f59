//! The graph's vectors. Each is a small world about one node or one rule, and the model answers.

mod channels;
mod corners;
mod defaults;
mod frame;
mod grid;
mod node_corners;
mod nodes;
mod rare_cases;
mod script;

use posewire_vectors::File;

pub(crate) fn files() -> Vec<(&'static str, File)> {
    let file = |about, scripts: Vec<script::Script>| {
        File::new(about, scripts.into_iter().map(script::Script::finish).collect())
    };
    vec![
        (
            "graph-frame",
            file(
                "The graph's frame, settings, filters and scores.",
                [frame::state(), frame::priority()].concat(),
            ),
        ),
        (
            "graph-channels",
            file(
                "The graph's budgets, channels and dormancy.",
                [channels::budgets(), channels::sending(), channels::lifetimes()].concat(),
            ),
        ),
        (
            "graph-nodes",
            file(
                "The graph's nodes, one at a time.",
                [nodes::lists(), nodes::buckets(), nodes::zones(), nodes::dormancy()].concat(),
            ),
        ),
        ("graph-grid", file("The graph's grid and its cells.", grid::grids())),
        (
            "graph-corners",
            file(
                "Where two of the graph's rules meet.",
                [
                    corners::layers(),
                    corners::sending(),
                    node_corners::lists(),
                    node_corners::zones(),
                    node_corners::trickles(),
                    node_corners::grids(),
                    rare_cases::sending(),
                    rare_cases::routes(),
                    rare_cases::cells(),
                ]
                .concat(),
            ),
        ),
        (
            "graph-defaults",
            file("The graph's defaults.", [defaults::settings(), defaults::nodes()].concat()),
        ),
    ]
}
