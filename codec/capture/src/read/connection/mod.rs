//! The connection stage: from one connection's datagrams to the bunches in each new packet.

pub(super) mod handshake;
pub(super) mod header;
pub(super) mod packet;
pub(super) mod queue;
mod ring;
pub(super) mod schedule;
pub(super) mod session;
pub(super) mod window;
