#![no_main]

use posewire_conformance::properties::text_inputs;

libfuzzer_sys::fuzz_target!(|data: &[u8]| text_inputs(data));
