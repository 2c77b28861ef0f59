//! Right types for some handles of a random class are never a fault, whatever is guessed of the rest.
//!
//! With `POSEWIRE_EVERY_MISTAKE` set, many more classes are tried.

use rand::{RngCore, SeedableRng};
use rand_pcg::Pcg64;

use crate::content::declared::declaring;
use crate::content::{DOOR, opened};
use crate::support::bits::*;
use crate::support::{Decoded, known};

/// Most of these suggest a parent that the class does not have.
const NAMES: [&str; 6] = [
    "Door",
    "PawnSpawner",
    "CharacterSelect",
    "AIControllerProxy",
    "PlayerStateView",
    "GameStateLog",
];
const TYPES: [&str; 8] = ["flag", "u3", "u8", "u16", "i32", "u64", "NetGuid", "FString"];
/// What a class that does derive from `APawn` has first.
const PAWN: [&str; 3] = ["u16", "NetGuid", "NetGuid"];
const FIRST_HANDLE: u32 = 16;

struct Dice(Pcg64);

impl Dice {
    fn below(&mut self, bound: u64) -> u64 {
        self.0.next_u64() % bound
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.below(choices.len() as u64) as usize]
    }

    /// Small numbers are as common as large ones, and their zeros pass for the end of a list.
    fn value(&mut self, ty: &str) -> Run {
        let number = if self.below(2) == 0 { self.below(300) } else { self.0.next_u64() };
        match ty {
            "flag" => uint(number, 1),
            "NetGuid" => packed(number % 300 * 2),
            "FString" => string(&"name"[..1 + number as usize % 4]),
            _ => uint(number, ty[1..].parse().unwrap()),
        }
    }

    fn class(&mut self) -> Vec<(u32, &'static str)> {
        let mut types = if self.below(4) == 0 { PAWN.to_vec() } else { Vec::new() };
        for _ in 0..2 + self.below(14) {
            types.push(self.pick(&TYPES));
        }
        (FIRST_HANDLE..).zip(types).collect()
    }

    /// Some of the class's properties, and now and then a call.
    fn block(&mut self, class: &[(u32, &str)]) -> Run {
        let odds = 1 + self.below(4);
        let mut values = Vec::new();
        for &(handle, ty) in class {
            if self.below(odds) == 0 {
                values.push((handle.into(), self.value(ty)));
            }
        }
        let mut body = properties(&values);
        if self.below(4) == 0 {
            let parameters = uint(self.0.next_u64(), self.below(3) as usize * 17);
            body.extend(field(20 + self.below(10) as u32, 40, parameters));
        }
        actor_block(true, body)
    }
}

fn read_random_class(seed: u64) -> Decoded {
    let mut dice = Dice(Pcg64::seed_from_u64(seed));
    let name = dice.pick(&NAMES);
    let class = dice.class();
    let mut talk = opened(name);
    for _ in 0..1 + dice.below(12) {
        talk.say(&format!("@{DOOR}"), dice.block(&class));
    }
    let odds = 1 + dice.below(3);
    let given = class.iter().filter(|_| dice.below(odds) == 0);
    let given: Vec<_> = given.map(|&(handle, ty)| (name, handle, ty)).collect();
    talk.capture.read(declaring(known(), &given))
}

#[test]
fn right_types_pass_in_random_classes() {
    let classes = if std::env::var_os("POSEWIRE_EVERY_MISTAKE").is_some() { 50_000 } else { 40 };
    let mut failures = Vec::new();
    let mut values = 0;
    for seed in 0..classes {
        let decoded = read_random_class(seed);
        values += decoded.records.len() as u64;
        // With or without a type, random bits can pass for a sync message that later is malformed.
        let faults = decoded.faults();
        let is_only_a_message = faults.starts_with("message") && !faults.contains(',');
        if !decoded.summary.is_exact() && !is_only_a_message {
            failures.push((seed, decoded.summary.cautions()));
        }
    }
    assert!(failures.is_empty(), "{} fail: {failures:?}", failures.len());
    assert!(values > 5 * classes);
}
