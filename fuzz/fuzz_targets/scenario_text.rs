#![no_main]

use libfuzzer_sys::fuzz_target;
use posewire_properties::scenario_text;

fuzz_target!(init: posewire_fuzz::sow("scenario_text"), |data: &[u8]| scenario_text(data));
