//! Every limit on a scenario or a trace. Each is far above real use, and its refusal names it.

pub(crate) const SCENARIO_BYTES: usize = 16 << 20;
pub(crate) const SCENARIO_FRAMES: u32 = 10_000_000;
pub(crate) const SCENARIO_ACTORS: u32 = 2_000_000;
pub(crate) const SCENARIO_CONNECTIONS: u32 = 10_000;
/// Actors times the cells that each is filed in.
pub(crate) const GRID_ENTRIES: usize = 200_000_000;
/// Files that `ini` or `--ini` names.
pub(crate) const INI_FILES: usize = 16;
/// Parts of an override's dotted key.
pub(crate) const KEY_STEPS: usize = 8;
/// Keys of one table that are tried in search of a mistake's line. Past it, the line is the table's.
pub(crate) const KEYS_TRIED: usize = 32;
/// Each client predicts every other, so memory goes with the square of this.
pub(crate) const SIMULATED_CONNECTIONS: u32 = 1000;
pub(crate) const SWEPT_INTERVALS: usize = 32;
/// Over four years at 30 Hz, and still exact as seconds.
pub(crate) const MOST_TRACE_FRAME: u64 = u32::MAX as u64;
/// Frames times players, dead or alive: an hour of 400 players at 30 Hz.
pub(crate) const MOST_TRACE_POSES: u64 = 50_000_000;
/// Over a day at 60 frames a second.
pub(crate) const MOST_DIAGNOSED_FRAMES: u64 = 6_000_000;
/// Past this many, further places are not considered. Nothing is refused.
pub(crate) const MOST_NO_PAWN_CANDIDATES: usize = 100_000;
