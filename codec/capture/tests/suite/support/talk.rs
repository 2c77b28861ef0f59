//! One connection of UE 5.7, written bunch by bunch.

use super::bits::{self, Run, bunch, export, exports, opening, sync, update};
use super::{Capture, Decoded, REPLICATOR, known};

pub struct Talk {
    pub capture: Capture,
    /// The sequence of each end's next packet.
    pub server: u16,
    pub client: u16,
}

impl Talk {
    /// The capture starts in mid-match.
    pub fn new() -> Self {
        Self { capture: Capture::default(), server: 100, client: 9000 }
    }

    /// It starts with the client's `Hello`.
    pub fn greeted() -> Self {
        let mut talk = Self::new();
        talk.greet();
        talk
    }

    /// It starts with the opening of the replicator's channel.
    pub fn with_replicator() -> Self {
        let mut talk = Self::new();
        talk.open(REPLICATOR, "PlayerSyncInfoReplicator", Run::new());
        talk
    }

    pub fn greet(&mut self) {
        self.answer(0, &[bunch("open @0 #1 =255", bits::hello(0))]);
    }

    /// A packet from the server, which has had all of the client's.
    pub fn send(&mut self, bunches: &[Run]) {
        let bytes = bits::packet(self.server, self.client.wrapping_sub(1), u32::MAX, bunches);
        self.server += 1;
        self.capture.add(true, bytes);
    }

    /// A packet from the client. The history's lowest bit is for the server's latest packet.
    pub fn answer(&mut self, history: u32, bunches: &[Run]) {
        let bytes = bits::packet(self.client, self.server.wrapping_sub(1), history, bunches);
        self.client += 1;
        self.capture.add(false, bytes);
    }

    pub fn acknowledge(&mut self) {
        self.answer(u32::MAX, &[]);
    }

    /// A packet with one bunch.
    pub fn say(&mut self, words: &str, payload: Run) {
        self.send(&[bunch(words, payload)]);
    }

    /// The channel's first reliable bunch. Its actor's id is ten times its index.
    pub fn open(&mut self, channel: u32, class: &str, blocks: Run) {
        self.open_checksummed(channel, class, None, blocks);
    }

    pub fn open_checksummed(&mut self, channel: u32, class: &str, sum: Option<u32>, blocks: Run) {
        let actor = 10 * u64::from(channel);
        let archetype = exports(&[export(actor + 1, &format!("Default__{class}"), sum)]);
        let payload = [archetype, opening(actor, actor + 1, None), blocks].concat();
        self.say(&format!("open exports @{channel} #1"), payload);
    }

    /// An unreliable update of the actor's properties.
    pub fn set(&mut self, channel: u32, values: &[(u64, Run)]) {
        self.say(&format!("@{channel}"), update(values));
    }

    pub fn sync(&mut self, uids: &[u64]) {
        self.set(REPLICATOR, &[(16, sync(uids))]);
    }

    pub fn read(&self) -> Decoded {
        self.capture.read(known())
    }
}
