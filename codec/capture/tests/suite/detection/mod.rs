//! Whether traffic is Unreal's, which engine sent it, and what the game has changed.

mod changes;
mod diagnoses;
mod engines;
mod proof;
mod replaced;
