//! The bunch stage: from the bunches in packets to whole bunches, in each channel's order.

pub(super) mod assembly;
mod fragments;
mod reliable;
mod tenure;
pub(super) mod value;
