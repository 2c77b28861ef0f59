#![no_main]

use libfuzzer_sys::fuzz_target;
use posewire_properties::raw_bits;

fuzz_target!(init: posewire_fuzz::sow("raw_bits"), |data: &[u8]| raw_bits(data));
