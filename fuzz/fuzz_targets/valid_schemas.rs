#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| posewire_conformance::properties::valid_schemas(data));
