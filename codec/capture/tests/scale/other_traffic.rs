//! Other protocols, and random bytes, are never taken for Unreal's.

use std::net::SocketAddr;
use std::time::Duration;

use posewire::{NetVersion, Player};
use posewire_capture::{Datagram, Decoder, Framer, Framing, Options};
use rand::{RngCore, SeedableRng};
use rand_pcg::Pcg64;

/// Makes the `count`th payload of a flow, in the direction given.
type Protocol = fn(&mut Pcg64, u16, bool) -> Vec<u8>;

const PROTOCOLS: [(u16, Protocol); 9] = [
    (53, dns),
    (123, ntp),
    (443, quic),
    (5004, rtp),
    (3478, stun),
    (51820, wireguard),
    (19132, counter_and_zeros),
    (9000, noise),
    (7777, noise),
];

fn bytes(random: &mut Pcg64, len: usize) -> Vec<u8> {
    (0..len).map(|_| random.next_u32() as u8).collect()
}

fn noise(random: &mut Pcg64, _: u16, _: bool) -> Vec<u8> {
    let most = [16, 40, 300][random.next_u32() as usize % 3];
    let len = random.next_u32() as usize % most;
    bytes(random, len)
}

fn dns(random: &mut Pcg64, _: u16, is_reply: bool) -> Vec<u8> {
    let len = 1 + random.next_u32() as u8 % 12;
    let name: Vec<u8> = bytes(random, len.into()).iter().map(|byte| b'a' + byte % 26).collect();
    let counts = [1 | u8::from(is_reply) << 7, 0, 0, 1, 0, is_reply.into(), 0, 0, 0, 0, len];
    let answer = [&b"\xc0\x0c\0\x01\0\x01\0\0\0\x3c\0\x04"[..], &bytes(random, 4)].concat();
    let answer = if is_reply { &answer[..] } else { &[] };
    [&bytes(random, 2)[..], &counts, &name, b"\x03com\0\0\x01\0\x01", answer].concat()
}

fn ntp(random: &mut Pcg64, _: u16, is_reply: bool) -> Vec<u8> {
    match is_reply {
        true => [&[0x24, 2, 6, 0xec][..], &[0; 8], &bytes(random, 36)].concat(),
        false => [&[0xe3, 0, 6, 0xec][..], &[0; 36], &bytes(random, 8)].concat(),
    }
}

fn quic(random: &mut Pcg64, _: u16, _: bool) -> Vec<u8> {
    [&[0x40 | random.next_u32() as u8 & 0x3f][..], b"conn-id!", &bytes(random, 60)].concat()
}

fn rtp(random: &mut Pcg64, count: u16, is_reply: bool) -> Vec<u8> {
    let time = (160 * u32::from(count)).to_be_bytes();
    let sound = if is_reply { vec![0xff; 160] } else { bytes(random, 160) };
    [&[0x80, 0][..], &count.to_be_bytes(), &time, b"ssrc", &sound].concat()
}

fn stun(random: &mut Pcg64, _: u16, is_reply: bool) -> Vec<u8> {
    [&[is_reply.into(), 1, 0, 0, 0x21, 0x12, 0xa4, 0x42][..], &bytes(random, 12)].concat()
}

fn wireguard(random: &mut Pcg64, count: u16, _: bool) -> Vec<u8> {
    [&b"\x04\0\0\0peer"[..], &u64::from(count).to_le_bytes(), &bytes(random, 48)].concat()
}

/// As other games send: a sequence, an acknowledgement, and fields that are mostly zero.
fn counter_and_zeros(random: &mut Pcg64, count: u16, _: bool) -> Vec<u8> {
    let numbers = [count.to_le_bytes(), count.wrapping_sub(1).to_le_bytes()].concat();
    let zeros = vec![0; 4 + random.next_u32() as usize % 24];
    [&[0x84, 0, 0, 0][..], &numbers, &zeros, &bytes(random, 1)].concat()
}

/// Flows of 1 to 200 datagrams, each from a port of its own.
fn other_traffic(count: usize) -> Vec<Datagram> {
    let mut random = Pcg64::seed_from_u64(1);
    let mut datagrams = Vec::new();
    for (flow, (port, protocol)) in (0..).zip(PROTOCOLS.iter().cycle()) {
        let server: SocketAddr = ([10, 1, 0, 1], *port).into();
        let client: SocketAddr = ([10, 1, 0, 2], 20_000 + flow).into();
        let first = random.next_u32() as u16 % 30_000;
        for index in 0..[1, 2, 2, 4, 12, 40, 200][random.next_u32() as usize % 7] {
            let is_reply = index % 2 == 1;
            let (from, to) = if is_reply { (server, client) } else { (client, server) };
            let payload = protocol(&mut random, first + index / 2, is_reply);
            let number = datagrams.len() as u64 + 1;
            datagrams.push(Datagram::new(
                number,
                Some(Duration::from_millis(number)),
                from,
                to,
                payload,
            ));
            if datagrams.len() == count {
                return datagrams;
            }
        }
    }
    datagrams
}

#[test]
fn fifty_thousand_datagrams_give_no_record_and_no_server() {
    let mut decoder = Decoder::new(Options::default()).unwrap();
    other_traffic(50_000).into_iter().for_each(|datagram| decoder.push(datagram));
    decoder.finish();
    let summary = decoder.summary();
    let servers: Vec<_> = summary.connections.iter().map(|it| (it.server, it.framing)).collect();
    assert_eq!((servers, summary.unrelated, decoder.records().count()), (vec![], 50_000, 0));
}

#[test]
fn a_game_among_them_is_the_only_server() {
    let version = NetVersion::UE5_7;
    let server = ([10, 0, 0, 1], 9001).into();
    let client = ([10, 0, 0, 2], 50_000).into();
    let mut framer = Framer::new(Framing::new(version), 0, 0);
    framer.open(2, 10, "PlayerSyncInfoReplicator").unwrap();
    let mut decoder = Decoder::new(Options::default()).unwrap();
    for datagram in other_traffic(2_000) {
        let Datagram { number, time, .. } = datagram;
        decoder.push(datagram);
        if number % 50 == 0 {
            let players: [Player; 2] = Default::default();
            framer.sync(2, posewire::encode(&players, version, &mut [0; 64]).unwrap()).unwrap();
            let packet = framer.flush().unwrap().remove(0);
            decoder.push(Datagram::new(number, time, server, client, packet.bytes));
        }
    }
    decoder.finish();
    let found: Vec<_> =
        decoder.summary().connections.iter().map(|it| (it.server, it.messages)).collect();
    assert_eq!(found, [(server, 40)]);
}
