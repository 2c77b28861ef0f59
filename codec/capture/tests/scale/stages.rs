//! `reassemble` and `Decoder` run the same stages.

use posewire::{NetVersion, Player};
use posewire_capture::{Datagram, Decoder, Event, Framer, Framing, Options, reassemble};

const VERSION: NetVersion = NetVersion::UE5_7;

#[test]
fn both_read_a_late_packet_once() {
    let framing = Framing::new(VERSION);
    let mut framer = Framer::new(framing, 0, 0);
    framer.open(2, 10, "PlayerSyncInfoReplicator").unwrap();
    let mut packets = framer.flush().unwrap();
    for uid in 1..=2 {
        let players: [Player; 1] = [Player { uid, ..Player::default() }];
        framer.sync(2, posewire::encode(&players, VERSION, &mut [0; 64]).unwrap()).unwrap();
        packets.extend(framer.flush().unwrap());
    }
    let datagrams = [0, 2, 1, 1].map(|index| &packets[index].bytes[..]);

    let opens: Vec<bool> = reassemble(&framing, datagrams).iter().map(|it| it.opens()).collect();
    assert_eq!(opens, [true, false, false]);

    let mut options = Options::default();
    options.version = Some(VERSION);
    let mut decoder = Decoder::new(options).unwrap();
    for (number, bytes) in (1..).zip(datagrams) {
        decoder.push(Datagram::bare(number, Some(true), bytes.to_vec()));
        // Reading each at once leaves no chance to put them back in order.
        decoder.step();
    }
    let uids = decoder.records().filter_map(|record| match record.event {
        Event::Sync { players, .. } => Some(players[0].uid),
        _ => None,
    });
    assert_eq!(uids.collect::<Vec<_>>(), [2, 1]);
}

#[test]
fn reassemble_has_no_limit_on_names() {
    let framing = Framing::new(VERSION);
    let mut framer = Framer::new(framing, 0, 0);
    // The decoder keeps 8 MiB of them for a connection, which is fewer than 30,000 of these.
    (0..31_000).for_each(|actor| framer.open(3, 2 * actor + 10, &format!("{actor:0190}")).unwrap());
    let packets = framer.flush().unwrap();
    assert_eq!(reassemble(&framing, packets.iter().map(|it| &it.bytes[..])).len(), 31_000);
}
