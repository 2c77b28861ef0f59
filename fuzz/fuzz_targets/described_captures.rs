#![no_main]

use libfuzzer_sys::fuzz_target;
use posewire_properties::described_captures;

fuzz_target!(init: posewire_fuzz::sow("described_captures"), |data: &[u8]| described_captures(data));
