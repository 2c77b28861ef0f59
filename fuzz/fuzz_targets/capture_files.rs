#![no_main]

use libfuzzer_sys::fuzz_target;
use posewire_properties::capture_files;

fuzz_target!(init: posewire_fuzz::sow("capture_files"), |data: &[u8]| capture_files(data));
