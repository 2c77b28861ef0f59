//! Plans the common case of a type, for each class of network versions.
//!
//! Named types are opened and constant arguments folded. A small conditional number becomes a field
//! whose length is selected; anything else that is conditional becomes a branch. These are rare, and
//! are left to the exact code:
//!
//! - a later alternative of a `one of` that has a meaning, as in `Ue5Vector` and `FString`;
//! - for a reader, a field behind four conditions in a row, as in the fifth round of a `repeat`;
//! - an array whose items are wider than 28 bits (24 in a window), where the data sets their width;
//! - a `min` at work in what a writer puts.

mod conditions;
mod facts;
mod fetch;
mod fields;
mod members;
mod planner;
mod put;
mod symbol;

use std::ops::RangeInclusive;

use super::form::{Block, Fetch, Plan, Put};
use crate::decl::Decl;
use crate::versions;
use planner::{Field, Place, Planner};

/// Each class of versions costs a copy of the code.
const MOST_CLASSES: usize = 16;
const MOST_WINDOW_BYTES: i128 = 256;

pub(super) fn readers(decl: &Decl) -> Vec<Plan<Fetch>> {
    let schedule = |block| Some((fetch::anywhere(block), 0));
    for_each_class(decl, Place::Alone, Planner::reading, schedule)
}

pub(super) fn window_readers(decl: &Decl) -> Vec<Plan<Fetch>> {
    for_each_class(decl, Place::InWindow, Planner::reading, fetch::in_window)
}

pub(super) fn writers(decl: &Decl, is_list_item: bool) -> Vec<Plan<Put>> {
    let place = if is_list_item { Place::InWindow } else { Place::Alone };
    for_each_class(decl, place, Planner::writing, |block| Some(put::words(block)))
}

/// A plan for every class of versions, or none at all. `schedule` also gives the size of a window.
fn for_each_class<B>(
    decl: &Decl,
    place: Place,
    flatten: fn(&mut Planner, &Decl) -> Option<Block<Field>>,
    schedule: impl Fn(Block<Field>) -> Option<(Block<B>, i128)>,
) -> Vec<Plan<B>> {
    let plan = |versions: Vec<RangeInclusive<u32>>| {
        let mut planner = Planner::new(*versions[0].start(), place);
        let block = flatten(&mut planner, decl)?;
        let least_bits = planner::fields(&block).map(|field| field.length.range.least).sum();
        let (block, window_bytes) = schedule(block)?;
        let variables = planner.scope.variables;
        let is_worth_it = least_bits > 0 && window_bytes <= MOST_WINDOW_BYTES;
        is_worth_it.then_some(Plan { versions, variables, block, least_bits, window_bytes })
    };
    let classes = versions::classes(decl);
    if classes.len() > MOST_CLASSES {
        return Vec::new();
    }
    classes.into_iter().map(plan).collect::<Option<_>>().unwrap_or_default()
}
