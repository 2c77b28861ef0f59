#![no_main]

use libfuzzer_sys::fuzz_target;
use posewire_properties::game_classes;

fuzz_target!(init: posewire_fuzz::sow("game_classes"), |data: &[u8]| game_classes(data));
