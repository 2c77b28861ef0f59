//! The chapters that hold clauses, in reading order.

macro_rules! chapters {
    ($($path:literal,)*) => { &[$(($path, include_str!(concat!("../", $path))),)*] };
}

/// Each chapter's path within the `spec` folder, and its Markdown.
pub const CHAPTERS: &[(&str, &str)] = chapters![
    "wire/01-bits.md",
    "wire/02-integers.md",
    "wire/03-vectors.md",
    "wire/04-angles.md",
    "wire/05-uids.md",
    "wire/06-sync.md",
    "wire/07-movement.md",
    "wire/08-quantization.md",
    "wire/09-your-structs.md",
    "wire/10-compact.md",
    "graph/01-frame.md",
    "graph/02-priority.md",
    "graph/03-channels.md",
    "graph/04-nodes.md",
    "graph/05-grid.md",
    "graph/06-setup.md",
    "graph/07-trace.md",
    "prediction/01-cadence.md",
    "prediction/02-client.md",
    "prediction/03-published.md",
    "prediction/04-predictors.md",
    "framing/01-names.md",
    "framing/02-packets.md",
    "framing/03-bunches.md",
    "framing/04-actors.md",
    "framing/05-properties.md",
    "engine/01-values.md",
    "engine/02-actors.md",
    "engine/03-players.md",
    "engine/04-abilities.md",
    "engine/05-moves.md",
    "engine/06-control.md",
];
