//! The command's own limits. Each library that it uses has a `limits.rs` too.

/// An input that is read whole. Captures are streamed, and have no such limit.
pub const INPUT_BYTES: u64 = 256 << 20;
/// A line of `--datagrams`: room for the largest UDP payload, however its digits are spaced.
pub const LINE_BYTES: usize = 1 << 20;
/// `--frame` is below this, as a scenario's own frames are.
pub const FRAMES: i64 = 10_000_000;
/// Runs that `--set` asks for.
pub const VARIANTS: usize = 256;
/// The UIDs of a capture that are kept, to suggest a few. Nothing is refused.
pub const SUGGESTED_UIDS: usize = 10_000;
/// `--net-version`. Each release adds a few, and a far larger number was taken from the wrong place.
pub const NET_VERSION: u32 = 1_000;
/// Files of one capture that overlap in time and are read side by side. Any more wait their turn.
pub const OPEN_FILES: usize = 16;
/// How far into an input its kind is looked for.
pub const PEEK_BYTES: usize = 1 << 16;
