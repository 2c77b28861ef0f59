#![no_main]

use libfuzzer_sys::fuzz_target;
use posewire_properties::datagram_sequences;

fuzz_target!(init: posewire_fuzz::sow("datagram_sequences"), |data: &[u8]| datagram_sequences(data));
