#![no_main]

use libfuzzer_sys::fuzz_target;
use posewire_properties::lossy_links;

fuzz_target!(init: posewire_fuzz::sow("lossy_links"), |data: &[u8]| lossy_links(data));
