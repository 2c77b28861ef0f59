#![no_main]

use libfuzzer_sys::fuzz_target;
use posewire_properties::valid_schemas;

fuzz_target!(init: posewire_fuzz::sow("valid_schemas"), |data: &[u8]| valid_schemas(data));
