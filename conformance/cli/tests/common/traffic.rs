//! Made-up matches, written with the capture crate's framer.

use std::net::SocketAddr;
use std::time::Duration;

use posewire::{Movement, MovementSettings, NetVersion, PackedVector, Player};
use posewire_capture::{CaptureWriter, Framer, Framing};

pub const REPLICATOR: u32 = 2;
pub const PAWN: u32 = 3;
const START: Duration = Duration::from_secs(1_700_000_000);

/// One connection's datagrams, each with its time and whether the server sent it.
pub struct Traffic {
    pub framer: Framer,
    pub version: NetVersion,
    pub datagrams: Vec<(Duration, bool, Vec<u8>)>,
    pub now: Duration,
}

impl Traffic {
    /// Connects, and opens the replicator and a pawn.
    pub fn new(framing: Framing, replicator: &str) -> Self {
        let mut framer = Framer::new(framing, 4000, 9000);
        let datagrams = framer
            .connect()
            .unwrap()
            .into_iter()
            .map(|(from, bytes)| (START, from, bytes))
            .collect();
        framer.open(REPLICATOR, 10, replicator).unwrap();
        framer.open(PAWN, 14, "BP_Hero_C").unwrap();
        let mut traffic = Self { framer, version: framing.version, datagrams, now: START };
        traffic.tick(|_| true);
        traffic
    }

    pub fn sync(&mut self, players: &[Player]) {
        self.framer
            .sync(REPLICATOR, posewire::encode(players, self.version, &mut [0; 8192]).unwrap())
            .unwrap();
    }

    pub fn walk(&mut self, step: i64, settings: MovementSettings) {
        let mut movement = Movement::default();
        movement.location = PackedVector::Scaled([300_025 - 12_000 * step, -120_050, 9_000]);
        movement.rotation = [0, 1 << (settings.angle_bits - 1), 0];
        movement.velocity = PackedVector::Scaled([-600, 0, 0]);
        self.framer.movement(PAWN, &movement, settings).unwrap();
    }

    /// Sends what is queued, as seen at the server. The client acknowledges the packets that `arrive`.
    pub fn tick(&mut self, arrives: impl Fn(usize) -> bool) {
        self.now += Duration::from_millis(200);
        for (index, packet) in self.framer.flush().unwrap().into_iter().enumerate() {
            if arrives(index) {
                self.framer.arrive(&packet);
            }
            self.datagrams.push((self.now, true, packet.bytes));
        }
        self.datagrams.push((
            self.now + Duration::from_millis(30),
            false,
            self.framer.acknowledge().unwrap(),
        ));
    }

    pub fn pcap_between(&self, server: &str, client: &str) -> Vec<u8> {
        let server: SocketAddr = server.parse().unwrap();
        let client: SocketAddr = client.parse().unwrap();
        let mut file = CaptureWriter::new(Vec::new()).unwrap();
        for (time, from_server, bytes) in &self.datagrams {
            let (from, to) = if *from_server { (server, client) } else { (client, server) };
            file.write(*time, from, to, bytes).unwrap();
        }
        file.into_inner()
    }

    pub fn pcap(&self) -> Vec<u8> {
        self.pcap_between("10.0.0.1:7777", "10.0.0.2:50000")
    }
}

/// Players spread over a few kilometres, each running its own way.
pub fn players(count: i32, step: i32) -> Vec<Player> {
    let player = |n: i32| Player {
        uid: if n % 3 == 2 { 76_561_198_000_000_000 + n as u64 } else { 101 + n as u64 },
        location: [
            (n * 37 % 100 - 50) * 4001 + 120 * step,
            (n * 61 % 100 - 50) * 3001 - 15 * n * step,
            90 + 7 * n,
        ],
        yaw: (n * 64 % 256) as u8,
    };
    (0..count).map(player).collect()
}

/// Four players for two seconds. One message never arrives, one is empty, and a player leaves.
pub fn sample() -> Traffic {
    let mut traffic = Traffic::new(Framing::new(NetVersion::UE5_7), "PlayerSyncInfoReplicator");
    for step in 0..10 {
        traffic.sync(&players([4, 4, 4, 4, 4, 0, 4, 4, 3, 3][step as usize], step));
        traffic.walk(step.into(), MovementSettings::default());
        traffic.tick(|_| step != 3);
    }
    traffic.framer.close(PAWN, 0).unwrap();
    traffic.tick(|_| true);
    traffic
}

/// Ten messages of a hundred players, in two datagrams each.
pub fn crowd(framing: Framing) -> Traffic {
    let mut traffic = Traffic::new(framing, "PlayerSyncInfoReplicator");
    for step in 0..10 {
        traffic.sync(&players(100, step));
        traffic.tick(|_| true);
    }
    traffic
}
