#![no_main]

use libfuzzer_sys::fuzz_target;
use posewire_properties::true_records;

fuzz_target!(init: posewire_fuzz::sow("true_records"), |data: &[u8]| true_records(data));
