//! What must hold for any input. Each property takes raw bytes and panics if it is broken, so that
//! `cargo test` and `cargo fuzz` run the very same code.

mod capture;
mod capture_file;
mod capture_forms;
mod capture_truth;
mod compact;
mod described;
pub mod game;
mod generators;
pub mod graph;
mod graph_choices;
mod headers;
mod ini;
mod maker;
pub mod prediction;
mod quantization;
mod replies;
mod runner;
mod scenario;
mod schema;
pub mod seeds;
mod text;
pub mod twin;
mod valid_schemas;
mod wire;

use posewire_vectors::Vector;

pub use capture::{datagram_sequences, lossy_links};
pub use capture_file::capture_files;
pub use capture_truth::true_records;
pub use compact::compact_streams;
pub use described::described_captures;
pub use game::game_classes;
pub use generators::dissectors;
pub use graph::graph_operations;
pub use headers::cpp_headers;
pub use ini::ini_files;
pub use maker::arbitrary_schema;
pub use prediction::predicted_paths;
pub use quantization::quantized_values;
pub use replies::adapter_replies;
pub use runner::runs_as_interpreted;
pub use scenario::scenario_text;
pub use schema::schema_text;
use seeds::{Seeds, choices};
pub use text::text_inputs;
pub use valid_schemas::valid_schemas;
pub use wire::{agree_on_bits, agree_on_value, raw_bits, wire_values};

/// A fuzz target.
pub struct Target {
    /// The name of its function, and of its file in `fuzz/fuzz_targets`.
    pub name: &'static str,
    /// Panics if the property is broken.
    pub holds: fn(&[u8]),
    /// Inputs to start from, given the golden vectors.
    pub seeds: fn(&[Vector]) -> Seeds,
}

macro_rules! targets {
    ($($holds:ident: $seeds:expr,)*) => {
        &[$(Target { name: stringify!($holds), holds: $holds, seeds: $seeds }),*]
    };
}

/// Every fuzz target.
pub const TARGETS: &[Target] = targets! {
    raw_bits: wire::bit_seeds,
    wire_values: wire::value_seeds,
    quantized_values: quantization::seeds,
    schema_text: |_| schema::seeds(),
    valid_schemas: |_| choices(8, 2_000),
    dissectors: |_| [schema::seeds(), choices(4, 1_000)].concat(),
    datagram_sequences: capture::seeds,
    capture_files: capture_file::seeds,
    lossy_links: |_| choices(8, 200),
    game_classes: |_| choices(8, 1_500),
    described_captures: |_| described::seeds(),
    compact_streams: |_| choices(8, 1_500),
    true_records: |_| choices(8, 1_000),
    graph_operations: graph::seeds,
    predicted_paths: prediction::seeds,
    text_inputs: text::seeds,
    cpp_headers: |_| headers::seeds(),
    scenario_text: |_| scenario::seeds(),
    ini_files: |_| ini::seeds(),
    adapter_replies: replies::seeds,
};
