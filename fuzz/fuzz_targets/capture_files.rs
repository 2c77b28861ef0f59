#![no_main]

use posewire_conformance::properties::capture_files;

libfuzzer_sys::fuzz_target!(|data: &[u8]| capture_files(data));
