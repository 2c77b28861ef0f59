#![no_main]

use posewire_conformance::properties::predicted_paths;

libfuzzer_sys::fuzz_target!(|data: &[u8]| predicted_paths(data));
