#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| posewire_conformance::properties::lossy_links(data));
