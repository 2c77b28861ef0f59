#![no_main]

use posewire_conformance::properties::quantized_values;

libfuzzer_sys::fuzz_target!(|data: &[u8]| quantized_values(data));
