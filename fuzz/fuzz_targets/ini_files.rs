#![no_main]

use libfuzzer_sys::fuzz_target;
use posewire_properties::ini_files;

fuzz_target!(init: posewire_fuzz::sow("ini_files"), |data: &[u8]| ini_files(data));
