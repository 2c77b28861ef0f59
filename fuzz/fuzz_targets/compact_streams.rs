#![no_main]

use libfuzzer_sys::fuzz_target;
use posewire_properties::compact_streams;

fuzz_target!(init: posewire_fuzz::sow("compact_streams"), |data: &[u8]| compact_streams(data));
