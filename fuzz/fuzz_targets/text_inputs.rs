#![no_main]

use libfuzzer_sys::fuzz_target;
use posewire_properties::text_inputs;

fuzz_target!(init: posewire_fuzz::sow("text_inputs"), |data: &[u8]| text_inputs(data));
