//! Captures of the arena's game, played to order.

use std::time::Duration;

use posewire::NetVersion;
use posewire_capture::CaptureWriter;
use posewire_properties::game::{Sender, Update};
use posewire_spec::Schema;
use serde_json::Value as Json;

pub const HERO: u32 = 2;
pub const SCHEMA: &str = "--schema samples/arena.wire";

/// Ten frames a second. The hero opens before the first, and `play` is called for each after it.
pub fn capture(frames: u32, mut play: impl FnMut(&mut Sender<'_>, u32)) -> Vec<u8> {
    let description = include_str!("../../samples/arena.wire");
    let schema = Schema::standard().with_files(&[("arena.wire", description)]).unwrap();
    let mut sender = Sender::new(&schema, NetVersion::UE5_7);
    let mut file = CaptureWriter::new(Vec::new()).unwrap();
    let server = ([10, 0, 0, 1], 7777).into();
    let client = ([10, 0, 0, 2], 50_000).into();
    sender.open(HERO, 10, "B_Hero_C", [0.0; 3], &[]);
    for frame in 0..frames {
        if frame > 0 {
            play(&mut sender, frame);
        }
        sender.flush();
        for (from_server, bytes) in sender.datagrams.drain(..) {
            let (from, to) = if from_server { (server, client) } else { (client, server) };
            file.write(Duration::from_millis(100) * frame, from, to, &bytes).unwrap();
        }
    }
    file.into_inner()
}

pub fn set(sender: &mut Sender<'_>, name: &str, value: impl Into<Json>) {
    let properties = vec![(name.to_owned(), value.into())];
    sender.update(HERO, &[Update { properties, ..Update::default() }]);
}
