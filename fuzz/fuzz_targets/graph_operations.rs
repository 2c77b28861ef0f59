#![no_main]

use libfuzzer_sys::fuzz_target;
use posewire_properties::graph_operations;

fuzz_target!(init: posewire_fuzz::sow("graph_operations"), |data: &[u8]| graph_operations(data));
