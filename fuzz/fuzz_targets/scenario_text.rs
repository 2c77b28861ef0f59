#![no_main]

use posewire_conformance::properties::scenario_text;

libfuzzer_sys::fuzz_target!(|data: &[u8]| scenario_text(data));
