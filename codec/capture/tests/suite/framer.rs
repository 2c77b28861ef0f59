//! What the framer writes, against the chapters' layouts.

use posewire::{Bits, NetVersion};
use posewire_capture::{Error, Framer, Framing, Packet, reassemble};

use crate::support::VERSION;
use crate::support::bits::*;

fn framer() -> Framer {
    Framer::new(Framing::new(VERSION), 100, 9000)
}

/// A data packet as the framer has it, with the jitter clock of an engine that has none.
fn expected(sequence: u16, acked: u16, history: &[u32], bunches: &[Run]) -> Vec<u8> {
    let numbers =
        [uint(history.len() as u64 - 1, 4), uint(acked.into(), 14), uint(sequence.into(), 14)];
    let history = history.iter().flat_map(|&word| uint(word.into(), 32)).collect();
    let info = [flag(true), uint(1023, 10), flag(false)];
    to_bytes(
        &[uint(0, 6), numbers.concat(), history, info.concat(), bunches.concat(), uint(3, 2)]
            .concat(),
    )
}

fn only_packet(framer: &mut Framer) -> Packet {
    let [packet] = framer.flush().unwrap().try_into().unwrap();
    packet
}

#[test]
fn the_cookie_of_the_handshake_has_both_first_sequences() {
    for (version, has_ids, feature_bits) in [(17, false, 0), (35, true, 0), (36, true, 16)] {
        let sent =
            Framer::new(Framing::new(NetVersion(version)), 100, 16_384 + 9000).connect().unwrap();
        for (kind, seconds) in [0.0, 1.0, 1.0, -1.0f64].into_iter().enumerate() {
            let versioned = [uint(32, 6), flag(false), uint(0x0303, 16), uint(kind as u64, 48)];
            let start = if has_ids { versioned.concat() } else { uint(1, 2) };
            let cookie = uint(if kind == 0 { 0 } else { 9000 * 65_536 + 100 }, 160);
            let filler = uint(0, if has_ids { 64 } else { 0 });
            let bits = [
                start,
                uint(0, feature_bits + 1),
                uint(seconds.to_bits(), 64),
                cookie,
                filler,
                flag(true),
            ];
            assert_eq!(sent[kind], (kind % 2 == 1, to_bytes(&bits.concat())), "{version} {kind}");
        }
    }
    let hello = bunch("open @0 #809 =255", hello(0));
    assert_eq!(framer().connect().unwrap()[4], (false, expected(9000, 99, &[0], &[hello])));
}

#[test]
fn a_class_is_exported_once_and_the_level_with_the_first() {
    let mut framer = framer();
    for (channel, class) in [(2, "Door"), (3, "Lamp"), (4, "Door")] {
        framer.open(channel, 10 * u64::from(channel), class).unwrap();
    }
    let roles = update(&[(5, uint(1, 3)), (14, uint(3, 3))]);
    let opening = |actor, archetype| {
        [packed(actor), packed(archetype), packed(3), uint(0, 4), roles.clone()].concat()
    };
    let door = exports(&[export(5, "Default__Door", None), export(3, "PersistentLevel", None)]);
    let bunches = [
        bunch("open exports first @2 #101", door),
        bunch("last @2 #102", opening(20, 5)),
        bunch("open exports first @3 #101", exports(&[export(7, "Default__Lamp", None)])),
        bunch("last @3 #102", opening(30, 7)),
        bunch("open @4 #101", opening(40, 5)),
    ];
    assert_eq!(framer.queued(), 5);
    let packet = only_packet(&mut framer);
    assert_eq!((packet.bunches, packet.bytes), (5, expected(100, 8999, &[0], &bunches)));
    assert!(framer.queued() == 0 && framer.flush().unwrap().is_empty());
}

#[test]
fn only_reliable_bunches_are_sent_again_and_sequences_wrap() {
    let mut framer = Framer::new(Framing::new(VERSION), 16_383, 0);
    framer.properties(2, &[(20, Bits::from(&[7]))]).unwrap();
    framer.close(2, 1).unwrap();
    let lost = only_packet(&mut framer);
    let close = bunch("dormant @2 #0", Run::new());
    assert_eq!(
        lost.bytes,
        expected(16_383, 16_383, &[0], &[bunch("@2", update(&[(20, uint(7, 8))])), close.clone()])
    );
    framer.resend(&lost);
    assert_eq!(only_packet(&mut framer).bytes, expected(0, 16_383, &[0], &[close]));
}

#[test]
fn the_client_drops_a_late_packet_and_tells_of_an_old_loss() {
    let history = |lost: usize, count: usize| {
        let mut framer = framer();
        let mut send = || {
            framer.properties(2, &[]).unwrap();
            only_packet(&mut framer)
        };
        let packets: Vec<Packet> = (0..count).map(|_| send()).collect();
        (0..count).filter(|&it| it != lost).for_each(|it| assert!(framer.arrive(&packets[it])));
        assert!(!framer.arrive(&packets[lost]) && !framer.arrive(&packets[count - 1]));
        framer.acknowledge().unwrap()
    };
    assert_eq!(history(1, 4), expected(9000, 103, &[0b1011], &[]));
    assert_eq!(history(38, 40), expected(9000, 139, &[!0b10], &[]));
    assert_eq!(history(1, 100), expected(9000, 199, &[!0, !0, !0, 0b1011], &[]));
}

#[test]
fn the_server_acknowledges_every_packet_of_the_clients() {
    let mut framer = framer();
    let call = framer.client_bunch(2, Bits::from(&[7])).unwrap();
    assert_eq!(call, expected(9000, 99, &[0], &[bunch("@2", uint(7, 8))]));
    framer.acknowledge().unwrap();
    framer.properties(2, &[]).unwrap();
    assert_eq!(
        only_packet(&mut framer).bytes,
        expected(100, 9001, &[3], &[bunch("@2", update(&[]))])
    );
}

fn zeros(bytes: &[u8], bits: usize) -> Bits<'_> {
    Bits::new(bytes, 0, bits).unwrap()
}

#[test]
fn a_long_bunch_is_split_at_whole_bytes() {
    // 8192 bits, less 565 for headers and 6 for the prefix.
    let sent = |bits| {
        let mut framer = framer();
        framer.server_bunch(2, true, None, zeros(&[0; 2000], bits)).unwrap();
        framer.flush().unwrap().into_iter().map(|packet| packet.bytes).collect::<Vec<_>>()
    };
    assert_eq!(sent(7621), [expected(100, 8999, &[0], &[bunch("open @2 #101", uint(0, 7621))])]);
    let fragments = [bunch("open first @2 #101", uint(0, 7616)), bunch("last @2 #102", uint(0, 6))];
    assert_eq!(sent(7622), [expected(100, 8999, &[0], &fragments)]);
}

#[test]
fn a_packet_is_filled_to_its_last_bit() {
    let header = bunch("@2 #1", Run::new()).len();
    let room = 8192 - 82 - 2 - 2 * header;
    for (excess, lengths) in [(0, &[1024][..]), (1, &[517, 519])] {
        let mut framer = framer();
        for bits in [4000, room - 4000 + excess] {
            framer.server_bunch(2, false, None, zeros(&[0; 1024], bits)).unwrap();
        }
        assert_eq!(
            framer.flush().unwrap().iter().map(|it| it.bytes.len()).collect::<Vec<_>>(),
            lengths
        );
    }
}

#[test]
fn a_bunch_has_at_most_64_kib_at_both_ends() {
    let bytes = vec![0; 65_537];
    let mut framer = framer();
    let refused = framer.server_bunch(2, true, None, zeros(&bytes, 524_289));
    assert!(matches!(refused, Err(Error::BunchTooLarge(524_289))));
    framer.server_bunch(2, true, None, zeros(&bytes, 524_288)).unwrap();
    let mut packets: Vec<_> =
        framer.flush().unwrap().into_iter().map(|packet| packet.bytes).collect();
    let lengths = |packets: &[Vec<u8>]| -> Vec<usize> {
        let bunches = reassemble(&Framing::new(VERSION), packets.iter().map(Vec::as_slice));
        bunches.iter().map(|bunch| bunch.payload().len()).collect()
    };
    assert_eq!(lengths(&packets), [524_288]);
    packets[68] = packet(168, 0, 0, &[bunch("last @2 #169", uint(0, 524_289 - 68 * 7616))]);
    assert_eq!(lengths(&packets), [0; 0]);
}

#[test]
fn a_games_prefix_and_stop_bit_are_written_and_a_bad_framing_is_refused() {
    let mut framing = Framing::new(VERSION);
    framing.magic_bits = 40;
    framing.handler_bits = 8;
    framing.outer_stop = false;
    let mut stock = expected(9000, 99, &[0], &[]);
    *stock.last_mut().unwrap() &= !0b1000;
    assert_eq!(
        Framer::new(framing, 100, 9000).acknowledge().unwrap(),
        [vec![0; 6], stock].concat()
    );
    framing.max_packet = 127;
    assert!(matches!(Framer::new(framing, 0, 0).connect(), Err(Error::BadOption(_))));
}
