#![no_main]

use posewire_conformance::properties::adapter_replies;

libfuzzer_sys::fuzz_target!(|data: &[u8]| adapter_replies(data));
