#![no_main]

use posewire_conformance::properties::lossy_links;

libfuzzer_sys::fuzz_target!(|data: &[u8]| lossy_links(data));
