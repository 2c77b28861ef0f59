#![no_main]

use posewire_conformance::properties::valid_schemas;

libfuzzer_sys::fuzz_target!(|data: &[u8]| valid_schemas(data));
