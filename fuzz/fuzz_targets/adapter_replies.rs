#![no_main]

use libfuzzer_sys::fuzz_target;
use posewire_properties::adapter_replies;

fuzz_target!(init: posewire_fuzz::sow("adapter_replies"), |data: &[u8]| adapter_replies(data));
