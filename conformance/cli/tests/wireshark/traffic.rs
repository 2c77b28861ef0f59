//! Captures for the dissector to read.

use std::process::Command;
use std::time::Duration;

use posewire::{Bits, NetVersion, Player};
use posewire_capture::{CaptureWriter, Framer, Framing, Packet};
use posewire_spec::{Encoded, Layout, Precision, Schema};

use crate::dissection::output;

pub const REPLICATOR: &str = "PlayerSyncInfoReplicator";

/// A match from the Python framer, which shares no code with the dissector or the decoder.
pub fn independent(arguments: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("match.pcap");
    let framer = concat!(env!("CARGO_MANIFEST_DIR"), "/../adapters/python/framer.py");
    output(
        Command::new("python3")
            .args(["-B", framer])
            .args(arguments.split(' '))
            .arg("-o")
            .arg(&file),
    );
    std::fs::read(file).unwrap()
}

/// One connection, written a step at a time.
pub struct Traffic {
    pub framer: Framer,
    pub version: NetVersion,
    /// Each with whether the server sends it.
    pub datagrams: Vec<(bool, Vec<u8>)>,
}

impl Traffic {
    /// With an actor of this class on channel 2.
    pub fn new(framing: Framing, class: &str) -> Self {
        let mut framer = Framer::new(framing, 16_380, 100);
        let datagrams = framer.connect().unwrap();
        let mut traffic = Self { framer, version: framing.version, datagrams };
        traffic.framer.open(2, 14, class).unwrap();
        traffic.send();
        traffic
    }

    pub fn queue(&mut self, handle: u32, bytes: &[u8], bits: usize) {
        self.framer.properties(2, &[(handle, Bits::new(bytes, 0, bits).unwrap())]).unwrap();
    }

    /// Queues a sync message, whose UIDs count down from the largest.
    pub fn queue_players(&mut self, count: i32) {
        let player =
            |n: i32| Player { uid: u64::MAX - n as u64, location: [n, -200, 300], yaw: 64 };
        let players = (0..count).map(player).collect::<Vec<_>>();
        let mut buffer = [0; 8000];
        self.framer
            .sync(2, posewire::encode(&players, self.version, &mut buffer).unwrap())
            .unwrap();
    }

    pub fn capture(&mut self, packet: &Packet) {
        self.datagrams.push((true, packet.bytes.clone()));
    }

    pub fn acknowledge(&mut self) {
        self.datagrams.push((false, self.framer.acknowledge().unwrap()));
    }

    /// Everything that is queued arrives, and is acknowledged.
    pub fn send(&mut self) {
        for packet in self.framer.flush().unwrap() {
            self.framer.arrive(&packet);
            self.capture(&packet);
        }
        self.acknowledge();
    }

    pub fn file(&self, port: u16) -> Vec<u8> {
        let mut file = CaptureWriter::new(Vec::new()).unwrap();
        let server = ([10, 0, 0, 1], port).into();
        let client = ([10, 0, 0, 2], 50_000).into();
        for (index, (from_server, bytes)) in self.datagrams.iter().enumerate() {
            let (from, to) = if *from_server { (server, client) } else { (client, server) };
            file.write(Duration::from_millis(10 * index as u64), from, to, bytes).unwrap();
        }
        file.into_inner()
    }
}

fn read(file: &str) -> String {
    std::fs::read_to_string(format!("{}/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn layout(schema_file: &str, ty: &str, version: NetVersion) -> Layout {
    let schema = Schema::standard().with_files(&[(schema_file, &read(schema_file))]).unwrap();
    schema.layout(ty, version.0).unwrap()
}

/// The values in a file of JSON lines.
pub fn examples(layout: &Layout, file: &str) -> Vec<Encoded> {
    let encoded = |line: &str| {
        let quantized = layout.quantize(&line.parse().unwrap(), Precision::Double).unwrap();
        layout.write(&quantized.value).unwrap()
    };
    read(file).lines().map(encoded).collect()
}

/// SplitMix64.
pub fn entropy(mut state: u64) -> impl FnMut() -> u64 {
    move || {
        state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }
}

/// Seeded values, most of them near a boundary.
pub fn samples(layout: &Layout, count: usize) -> Vec<Encoded> {
    let mut entropy = entropy(1);
    (0..100 * count)
        .filter_map(|_| layout.write(&layout.sample(&mut entropy)).ok())
        .take(count)
        .collect()
}
