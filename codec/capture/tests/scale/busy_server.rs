//! Many clients at once: no loss goes unreported, and memory stays bounded.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::Duration;

use posewire::{Bits, NetVersion, Player};
use posewire_capture::{Datagram, Decoder, Event, Framer, Framing, Options, Summary};

const VERSION: NetVersion = NetVersion::UE5_7;
const TICK: Duration = Duration::from_micros(16_667);

/// A server at 60 Hz, captured where it runs.
struct Server {
    decoder: Decoder,
    clients: Vec<Framer>,
    /// Each tick's acknowledgements, which are on their way.
    acks: VecDeque<Vec<Vec<u8>>>,
    round_trip_ticks: usize,
    now: Duration,
    packets: u64,
    messages: u64,
    guesses: u64,
    /// Where datagrams go in place of the decoder, so that the framers' memory is not measured.
    recording: Option<Vec<Datagram>>,
}

impl Server {
    fn new(clients: u16, round_trip_ticks: usize) -> Self {
        let mut server = Self {
            decoder: Decoder::new(Options::default()).unwrap(),
            clients: Vec::new(),
            acks: VecDeque::new(),
            round_trip_ticks,
            now: Duration::ZERO,
            packets: 0,
            messages: 0,
            guesses: 0,
            recording: None,
        };
        for client in 0..clients {
            let mut framer = Framer::new(Framing::new(VERSION), 37 * client, 101 * client);
            for (from_server, bytes) in framer.connect().unwrap() {
                server.capture(client.into(), from_server, bytes);
            }
            framer.open(2, 10, "PlayerSyncInfoReplicator").unwrap();
            server.clients.push(framer);
        }
        server
    }

    fn capture(&mut self, client: usize, from_server: bool, bytes: Vec<u8>) {
        let server: SocketAddr = ([10, 0, 0, 1], 7777).into();
        let client: SocketAddr = ([10, 0, 0, 2], 40_000 + client as u16).into();
        let (from, to) = if from_server { (server, client) } else { (client, server) };
        self.packets += 1;
        let datagram = Datagram::new(self.packets, Some(self.now), from, to, bytes);
        match &mut self.recording {
            Some(recording) => recording.push(datagram),
            None => self.decoder.push(datagram),
        }
        self.count_records();
    }

    fn count_records(&mut self) {
        for record in self.decoder.records().filter(|it| matches!(it.event, Event::Sync { .. })) {
            self.messages += 1;
            self.guesses += u64::from(record.guessed);
        }
    }

    /// Sends each client a message, and whatever `more` queues. A client that gets none is silent.
    fn tick(&mut self, arrives: bool, more: impl Fn(&mut Framer)) {
        self.now += TICK;
        let players: [Player; 2] = Default::default();
        let mut buffer = [0; 64];
        let message = posewire::encode(&players, VERSION, &mut buffer).unwrap();
        let mut acks = Vec::new();
        for client in 0..self.clients.len() {
            self.clients[client].sync(2, message).unwrap();
            more(&mut self.clients[client]);
            for packet in self.clients[client].flush().unwrap() {
                if arrives {
                    self.clients[client].arrive(&packet);
                }
                self.capture(client, true, packet.bytes);
            }
            acks.extend(arrives.then(|| self.clients[client].acknowledge().unwrap()));
        }
        self.acks.push_back(acks);
        if self.acks.len() > self.round_trip_ticks {
            self.deliver_acks();
        }
    }

    fn deliver_acks(&mut self) {
        for (client, bytes) in self.acks.pop_front().into_iter().flatten().enumerate() {
            self.capture(client, false, bytes);
        }
    }

    fn finish(&mut self) -> Summary {
        while !self.acks.is_empty() {
            self.deliver_acks();
        }
        while self.decoder.step() {
            self.count_records();
        }
        self.decoder.finish();
        self.count_records();
        self.decoder.summary()
    }
}

/// Fills the rest of a packet with a property that is not read.
fn fill(framer: &mut Framer) {
    framer.properties(3, &[(200, Bits::from(&[0x55; 880]))]).unwrap();
}

#[test]
fn four_hundred_clients_lose_nothing_in_silence() {
    let mut server = Server::new(400, 24);
    (0..70).for_each(|tick| server.tick(tick % 10 != 5, fill));
    let summary = server.finish();
    let lost: u64 = summary.connections.iter().map(|it| it.lost_messages).sum();
    assert_eq!((lost, server.messages, server.guesses), (400 * 7, 400 * 63, 0));
    assert!(summary.is_exact(), "{:#?}", summary.notes());
}

#[test]
fn a_wait_that_is_cut_short_is_noted_and_its_records_are_guesses() {
    let mut server = Server::new(1, 3);
    (0..800).for_each(|tick| server.tick(!(60..760).contains(&tick), |_| {}));
    let summary = server.finish();
    let note = summary.notes().into_iter().find(|note| note.contains("cut short")).unwrap();
    assert!(server.guesses > 600 && note.ends_with(&format!(": {}", server.guesses)), "{note}");
    assert!(!summary.is_exact());
}

/// Every store is filled past its limit at once: names without end, and then clients that fall
/// silent while full packets go on.
#[test]
fn a_hundred_clients_take_under_64_mb() {
    let mut server = Server::new(100, 3);
    server.recording = Some(Vec::new());
    for tick in 0..520 {
        server.tick(tick < 260, |framer| {
            for actor in 4 * tick..4 * tick + 4 {
                framer.open(3, 12 + 2 * actor, &format!("{actor:0190}")).unwrap();
            }
        });
    }
    let recording = server.recording.take().unwrap();
    let mut notes = Vec::new();
    let heap = allocation_counter::measure(|| {
        for datagram in &recording {
            server.decoder.push(datagram.clone());
            server.count_records();
        }
        notes = server.decoder.summary().notes();
    });
    for limit in ["names were forgotten", "cut short"] {
        assert!(notes.iter().any(|note| note.contains(limit)), "{notes:#?}");
    }
    assert!(heap.bytes_max < 60_000_000, "{heap:?}");
}
