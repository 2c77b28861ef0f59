#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| posewire_conformance::properties::scenario_text(data));
