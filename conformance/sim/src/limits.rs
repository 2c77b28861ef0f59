//! Every limit on a scenario or a trace. Each is far above real use, and its refusal names it.

pub(crate) const SCENARIO_BYTES: usize = 16 << 20;
pub(crate) const SCENARIO_FRAMES: u32 = 10_000_000;
pub(crate) const SCENARIO_ACTORS: u32 = 2_000_000;
pub(crate) const SCENARIO_CONNECTIONS: u32 = 10_000;
/// Actors times the cells that each is filed in.
pub(crate) const GRID_ENTRIES: usize = 200_000_000;
/// Tables of `[paths]`, counted once for each group that follows one.
pub(crate) const PATH_BYTES: usize = 64 << 20;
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
/// Poses that are kept of a capture, at about 100 bytes each: ten minutes of 400 actors at 30 Hz.
pub(crate) const SURVEYED_POSES: usize = 8_000_000;
/// Times that a client of a capture came to have an actor.
pub(crate) const SURVEYED_STAYS: usize = 2_000_000;
/// Rows of paths in an imported scenario, which then fits [`SCENARIO_BYTES`].
pub(crate) const IMPORTED_ROWS: usize = 300_000;
/// Gaps between packets from which a rate is found. Any more are not considered.
pub(crate) const MEASURED_GAPS: usize = 100_000;
