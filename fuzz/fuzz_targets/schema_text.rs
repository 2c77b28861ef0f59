#![no_main]

use posewire_conformance::properties::schema_text;

libfuzzer_sys::fuzz_target!(|data: &[u8]| schema_text(data));
