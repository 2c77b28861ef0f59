#![no_main]

use posewire_conformance::properties::raw_bits;

libfuzzer_sys::fuzz_target!(|data: &[u8]| raw_bits(data));
