//! The datagram stage: when a datagram came, which two ends it is between, and who sent it.

pub(super) mod arrived;
pub(super) mod clock;
pub(super) mod copies;
pub(super) mod sides;
