#![no_main]

use libfuzzer_sys::fuzz_target;
use posewire_properties::wire_values;

fuzz_target!(init: posewire_fuzz::sow("wire_values"), |data: &[u8]| wire_values(data));
