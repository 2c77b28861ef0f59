//! Works out the framing, and which end is the server, by trying each on the same packets.

pub(super) mod detector;
pub(super) mod family;
pub(super) mod ranking;
mod score;
