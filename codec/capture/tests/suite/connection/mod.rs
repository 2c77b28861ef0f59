//! From datagrams to whole bunches.

mod bunches;
mod clock;
mod copies;
mod flaws;
mod packets;
mod sequences;
mod sessions;
mod waiting;
