#![no_main]

use libfuzzer_sys::fuzz_target;
use posewire_properties::predicted_paths;

fuzz_target!(init: posewire_fuzz::sow("predicted_paths"), |data: &[u8]| predicted_paths(data));
