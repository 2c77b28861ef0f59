//! A match of any engine, written with the framer.

use posewire::{Movement, MovementSettings, PackedVector, Player};
use posewire_capture::{Framer, Framing};

use super::Capture;

pub const REPLICATOR: u32 = 2;
pub const PAWN: u32 = 3;

pub struct Match {
    pub framer: Framer,
    pub capture: Capture,
    framing: Framing,
}

impl Match {
    /// Seven datagrams: the handshake, the `Hello`, the two openings and their acknowledgement.
    pub fn new(framing: Framing) -> Self {
        Self::starting_at(framing, 4000, 9000)
    }

    pub fn starting_at(framing: Framing, server: u16, client: u16) -> Self {
        let mut framer = Framer::new(framing, server, client);
        let mut capture = Capture::default();
        for (from_server, bytes) in framer.connect().unwrap() {
            capture.add(from_server, bytes);
        }
        framer.open(REPLICATOR, 10, "PlayerSyncInfoReplicator").unwrap();
        framer.open(PAWN, 14, "BP_Hero_C").unwrap();
        let mut played = Self { framer, capture, framing };
        played.tick(true);
        played
    }

    /// Goes on with a message of `count` players in each tick.
    pub fn with_messages(mut self, ticks: i32, count: i32) -> Self {
        for step in 0..ticks {
            self.sync(&players(count, step));
            self.tick(true);
        }
        self
    }

    /// Goes on with a movement in each tick.
    pub fn with_walk(mut self, ticks: i64) -> Self {
        for step in 0..ticks {
            self.walk(step);
            self.tick(true);
        }
        self
    }

    pub fn sync(&mut self, players: &[Player]) {
        let mut buffer = [0; 8192];
        let message = posewire::encode(players, self.framing.version, &mut buffer).unwrap();
        self.framer.sync(REPLICATOR, message).unwrap();
    }

    /// The pawn is at 3000 cm along x, and one more for each step.
    pub fn walk(&mut self, step: i64) {
        let mut movement = Movement::default();
        movement.location = PackedVector::Scaled([300_000 + 100 * step, -120_050, 9_000]);
        movement.rotation = [0, 128, 0];
        movement.velocity = PackedVector::Scaled([-600, 0, 0]);
        self.framer.movement(PAWN, &movement, MovementSettings::default()).unwrap();
    }

    /// Takes 100 ms: sends what is queued, and then the client's word on it.
    pub fn tick(&mut self, arrives: bool) {
        self.capture.wait(70);
        for packet in self.framer.flush().unwrap() {
            if arrives {
                self.framer.arrive(&packet);
            }
            self.capture.add(true, packet.bytes);
        }
        self.capture.wait(30);
        self.capture.add(false, self.framer.acknowledge().unwrap());
    }
}

/// Players with the UIDs from 1, spread over a few kilometres.
pub fn players(count: i32, step: i32) -> Vec<Player> {
    let player = |n: i32| Player {
        uid: 1 + n as u64,
        location: [(n * 37 % 100 - 50) * 4001 + 120 * step, (n * 61 % 100 - 50) * 3001, 90 + 7 * n],
        yaw: (n * 64 % 256) as u8,
    };
    (0..count).map(player).collect()
}
