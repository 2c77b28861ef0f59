#![no_main]

use libfuzzer_sys::fuzz_target;
use posewire_properties::quantized_values;

fuzz_target!(init: posewire_fuzz::sow("quantized_values"), |data: &[u8]| quantized_values(data));
