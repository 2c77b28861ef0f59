#![no_main]

use posewire_conformance::properties::graph_operations;

libfuzzer_sys::fuzz_target!(|data: &[u8]| graph_operations(data));
