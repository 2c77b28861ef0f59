//! However much a capture holds, the decoder keeps a bounded part of it, and says what it dropped.

use std::net::SocketAddr;
use std::time::Duration;

use posewire::{NetVersion, Player};
use posewire_capture::{Cause, Datagram, Decoder, Error, Event, Framer, Framing, Options};

const VERSION: NetVersion = NetVersion::UE5_7;

struct Network {
    decoder: Decoder,
    packets: u64,
    messages: usize,
}

impl Network {
    fn new() -> Self {
        let mut options = Options::default();
        options.version = Some(VERSION);
        Self { decoder: Decoder::new(options).unwrap(), packets: 0, messages: 0 }
    }

    fn send(&mut self, framer: &mut Framer, client_port: u16) {
        let server = SocketAddr::from(([10, 0, 0, 1], 7777));
        let client = SocketAddr::from(([10, 0, 0, 2], client_port));
        for packet in framer.flush().unwrap() {
            self.packets += 1;
            let time = Duration::from_millis(10 * self.packets);
            self.decoder.push(Datagram::new(
                self.packets,
                Some(time),
                server,
                client,
                packet.bytes,
            ));
            self.count_messages();
        }
    }

    fn finish(&mut self) {
        self.decoder.finish();
        self.count_messages();
    }

    fn count_messages(&mut self) {
        self.messages += self
            .decoder
            .records()
            .filter(|record| matches!(record.event, Event::Sync { .. }))
            .count();
    }
}

fn framer_with_a_message() -> Framer {
    let mut framer = Framer::new(Framing::new(VERSION), 0, 0);
    framer.open(2, 10, "PlayerSyncInfoReplicator").unwrap();
    let players: [Player; 2] = Default::default();
    framer.sync(2, posewire::encode(&players, VERSION, &mut [0; 64]).unwrap()).unwrap();
    framer
}

#[test]
fn quiet_connections_make_way_for_new_ones() {
    let mut network = Network::new();
    (0..2500).for_each(|client| network.send(&mut framer_with_a_message(), 40_000 + client));
    network.finish();
    let summary = network.decoder.summary();
    assert_eq!(
        (network.messages, summary.connections.len(), summary.dropped),
        (2500, 2500, 2500 - 2048)
    );
    assert!(summary.notes().iter().any(|note| note.contains("limit of 2048 connections")));
}

#[test]
fn endless_names_stop_at_the_limit_and_messages_go_on() {
    let mut network = Network::new();
    let mut framer = framer_with_a_message();
    let heap = allocation_counter::measure(|| {
        for actor in 0..40_000 {
            framer.open(3, 12 + 2 * actor, &format!("{actor:0190}")).unwrap();
            network.send(&mut framer, 50_000);
        }
    });
    let players: [Player; 2] = Default::default();
    framer.sync(2, posewire::encode(&players, VERSION, &mut [0; 64]).unwrap()).unwrap();
    network.send(&mut framer, 50_000);
    network.finish();
    assert!(network.decoder.summary().connections[0].faults.contains_key(&Cause::Limit));
    assert!(network.messages == 2 && heap.bytes_max < 32 << 20, "{} {heap:?}", network.messages);
}

#[test]
fn a_bunch_that_the_engine_would_refuse_is_not_written() {
    let result = framer_with_a_message().sync(2, (&vec![0; 1 << 16]).into());
    assert!(matches!(result, Err(Error::BunchTooLarge(_))));
}
