#![no_main]

use libfuzzer_sys::fuzz_target;
use posewire_properties::cpp_headers;

fuzz_target!(init: posewire_fuzz::sow("cpp_headers"), |data: &[u8]| cpp_headers(data));
