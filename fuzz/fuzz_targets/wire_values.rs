#![no_main]

use posewire_conformance::properties::wire_values;

libfuzzer_sys::fuzz_target!(|data: &[u8]| wire_values(data));
