#![no_main]

use libfuzzer_sys::fuzz_target;
use posewire_properties::dissectors;

fuzz_target!(init: posewire_fuzz::sow("dissectors"), |data: &[u8]| dissectors(data));
