#![no_main]

use posewire_conformance::properties::datagram_sequences;

libfuzzer_sys::fuzz_target!(|data: &[u8]| datagram_sequences(data));
