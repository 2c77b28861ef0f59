//! What must hold for any input. Each property takes raw bytes and panics if it is broken, so that
//! `cargo test` and `cargo fuzz` run the very same code.

mod capture;
mod graph;
mod maker;
mod prediction;
mod quantization;
mod replies;
mod scenario;
mod schema;
mod text;
mod valid_schemas;
mod wire;

pub use capture::{capture_files, datagram_sequences, lossy_links};
pub use graph::graph_operations;
pub use maker::arbitrary_schema;
pub use prediction::predicted_paths;
pub use quantization::quantized_values;
pub use replies::adapter_replies;
pub use scenario::scenario_text;
pub use schema::schema_text;
pub use text::text_inputs;
pub use valid_schemas::valid_schemas;
pub use wire::{agree_on_bits, agree_on_value, raw_bits, wire_values};
