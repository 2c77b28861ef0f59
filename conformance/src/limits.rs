//! Every limit of this crate.

/// Bytes in one reply of an adapter.
pub const REPLY_BYTES: usize = 16 << 20;

/// Bytes kept from the end of an adapter's standard error.
pub const STDERR_BYTES: usize = 2000;

/// A run ends after this many breakdowns of an adapter in a row, in all, or that were hangs.
pub const BREAKDOWNS_IN_A_ROW: usize = 8;
pub const BREAKDOWNS: usize = 100;
pub const HANGS: usize = 3;

/// Bits before the value in a request to encode.
pub const OFFSET_BITS: usize = 1 << 20;

/// Smaller cases that are tried in shrinking a disagreement.
pub const SHRINK_STEPS: usize = 5000;

/// Random plans that are drawn for one case, before giving up on finding one with an answer.
pub const DRAWS: usize = 100;

/// Operations that are shown with a graph's failure.
pub const SHOWN_OPERATIONS: usize = 16;
