//! Every limit on a scenario or a trace. Each is far above real use, and its refusal names it.

pub(crate) const SCENARIO_BYTES: usize = 16 << 20;
pub(crate) const SCENARIO_FRAMES: u32 = 10_000_000;
pub(crate) const SCENARIO_ACTORS: u32 = 2_000_000;
pub(crate) const SCENARIO_CONNECTIONS: u32 = 10_000;
/// Actors times the cells that each is filed in.
pub(crate) const GRID_ENTRIES: usize = 200_000_000;
/// Parts of an override's dotted key.
pub(crate) const KEY_STEPS: usize = 8;
/// Keys of one table that are tried in search of a mistake's line. Past it, the line is the table's.
pub(crate) const KEYS_TRIED: usize = 32;
