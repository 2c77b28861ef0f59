#![no_main]

use libfuzzer_sys::fuzz_target;
use posewire_properties::schema_text;

fuzz_target!(init: posewire_fuzz::sow("schema_text"), |data: &[u8]| schema_text(data));
