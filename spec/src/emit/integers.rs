//! The names of integer types. The C++ runtime declares Rust's.

use crate::lower::Machine;
use crate::range::Range;

/// The narrowest type that holds a range.
pub(super) fn integer_type(range: Range) -> String {
    match range.storage() {
        Some(whole) if whole.least < 0 => format!("i{}", whole.most.count_ones() + 1),
        Some(whole) => format!("u{}", whole.most.count_ones()),
        None => "i128".to_owned(),
    }
}

pub(super) fn machine_type(machine: Machine) -> &'static str {
    match machine {
        Machine::Bool => "bool",
        Machine::I64 => "i64",
        Machine::U64 => "u64",
        Machine::I128 => "i128",
    }
}
