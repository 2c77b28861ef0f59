//! Traffic made to order, and what the decoder says of it in a few words.

pub mod bits;
mod capture;
mod decoded;
mod played;
mod talk;

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;

use posewire::NetVersion;
use posewire_capture::Options;
use posewire_spec::Schema;

pub use capture::{Capture, START};
pub use decoded::Decoded;
pub use played::{Match, PAWN, REPLICATOR, players};
pub use talk::Talk;

pub const VERSION: NetVersion = NetVersion::UE5_7;
pub const SERVER: SocketAddr = address(1, 7777);
pub const CLIENT: SocketAddr = address(2, 50_000);

pub const fn address(host: u8, port: u16) -> SocketAddr {
    SocketAddr::new(IpAddr::V4(Ipv4Addr::new(10, 0, 0, host)), port)
}

/// Options that leave nothing to be detected.
pub fn known() -> Options {
    let mut options = Options::default();
    options.port = Some(SERVER.port());
    options.version = Some(VERSION);
    options
}

/// The same, with every kind of record.
pub fn all() -> Options {
    let mut options = known();
    options.all = true;
    options
}

/// The same, for a game with this description.
pub fn described(description: &str) -> Options {
    let mut options = all();
    options.schema = Some(schema(description));
    options
}

pub fn schema(description: &str) -> Arc<Schema> {
    Schema::standard().with_files(&[("game.wire", description)]).unwrap().into()
}

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}
