//! The connection stage: from one connection's datagrams to the bunches in each new packet.

pub(super) mod packet;
pub(super) mod queue;
pub(super) mod schedule;
pub(super) mod window;
