//! The capture reader invents nothing, and loses nothing that it was given whole.

use std::net::SocketAddr;
use std::time::Duration;

use arbitrary::{Result, Unstructured};
use posewire::{Movement, MovementSettings, NetVersion, PackedVector, Player};
use posewire_capture::profile::Profiler;
use posewire_capture::{Datagram, Decoder, Event, Framer, Framing, Options, Record};
use posewire_vectors::Vector;

use super::seeds::{Seeds, choices, of_operation};

const VERSIONS: [NetVersion; 4] =
    [NetVersion::UE4_27, NetVersion::UE5_0, NetVersion::UE5_4, NetVersion::UE5_7];
const CHANNEL: u32 = 2;

type Message = Vec<Player<PackedVector>>;

/// The datagrams of a match in the order sent, each with the index of the message that it is part of.
pub(super) struct Match {
    pub datagrams: Vec<(Option<usize>, bool, Vec<u8>)>,
    pub messages: Vec<Message>,
}

pub(super) fn play(data: &mut Unstructured<'_>) -> Result<Match> {
    let version = *data.choose(&VERSIONS)?;
    let start = data.int_in_range(16_360..=16_400)?;
    let mut framer = Framer::new(Framing::new(version), start, data.arbitrary()?);
    let greeting = framer.connect().expect("a known version");
    let mut played = Match {
        datagrams: greeting.into_iter().map(|(from, bytes)| (None, from, bytes)).collect(),
        messages: Vec::new(),
    };
    framer.open(CHANNEL, 10, "PlayerSyncInfoReplicator").expect("a short name");
    played.datagrams.extend(
        framer.flush().expect("it fits").into_iter().map(|packet| (None, true, packet.bytes)),
    );
    for index in 0..data.int_in_range(2..=12)? {
        // Messages of one size split at the same bit, so a wrong join would still parse.
        let player = |n: i64| Player {
            uid: 1000 * index as u64 + n as u64,
            location: PackedVector::Scaled([70_000 + n, -n, index as i64]),
            yaw: 9,
        };
        let message: Message =
            (0..*data.choose(&[1, 3, 100, 100, 100, 220])?).map(player).collect();
        framer
            .sync(CHANNEL, posewire::encode(&message, version, &mut [0; 4096]).expect("it fits"))
            .expect("it fits");
        played.datagrams.extend(
            framer
                .flush()
                .expect("it fits")
                .into_iter()
                .map(|packet| (Some(index), true, packet.bytes)),
        );
        played.messages.push(message);
    }
    Ok(played)
}

pub(super) fn ends(from_server: bool) -> (SocketAddr, SocketAddr) {
    let server = ([10, 0, 0, 1], 7777).into();
    let client = ([10, 0, 0, 2], 50_000).into();
    if from_server { (server, client) } else { (client, server) }
}

pub(super) fn decode(datagrams: impl IntoIterator<Item = Datagram>) -> Vec<Record> {
    let mut decoder = Decoder::new(Options::default()).expect("the defaults").explaining(7..=7);
    let mut counter = Decoder::new(Options::default()).expect("the defaults").summary_only();
    let datagrams: Vec<Datagram> = datagrams.into_iter().collect();
    check_profile(&datagrams);
    for datagram in datagrams {
        counter.push(datagram.clone());
        decoder.push(datagram);
    }
    counter.finish();
    decoder.finish();
    let summary = decoder.summary();
    assert_eq!(format!("{summary:?}"), format!("{:?}", counter.summary()));
    assert_eq!(counter.records().count(), 0);
    let records: Vec<Record> = decoder.records().collect();
    assert_eq!(
        summary.connections.iter().map(|connection| connection.messages).sum::<u64>(),
        messages(&records).len() as u64
    );
    assert!(summary.notes().iter().all(|note| !note.is_empty()));
    records
}

/// A profile's rows hold every bit of the connections' payloads, whatever those are.
fn check_profile(datagrams: &[Datagram]) {
    let profiler = Profiler::new((), true);
    let options = Options::default().profiled_by(&profiler);
    let mut decoder = Decoder::new(options).expect("the defaults").summary_only();
    datagrams.iter().for_each(|datagram| decoder.push(datagram.clone()));
    decoder.finish();
    let connections = decoder.summary().connections;
    let bytes: u64 = connections.iter().map(|it| it.from_server.bytes + it.from_client.bytes).sum();
    assert_eq!(profiler.finish().bits(), 8 * bytes);
}

pub(super) fn messages(records: &[Record]) -> Vec<Message> {
    let players = |record: &Record| {
        if let Event::Sync { players, .. } = &record.event { Some(players.clone()) } else { None }
    };
    records.iter().filter_map(players).collect()
}

/// Under any loss, duplication and reordering, the messages that come out are exactly those whose
/// datagrams are all there.
pub fn lossy_links(data: &[u8]) {
    let run = |mut data: Unstructured<'_>| -> Result<()> {
        let Match { datagrams: sent, messages: mut whole } = play(&mut data)?;
        let mut arrivals = Vec::new();
        for (position, (message, from_server, bytes)) in sent.iter().enumerate() {
            let copies = *data.choose(&[1, 1, 1, 1, 1, 0, 2])?;
            if let Some(message) = message.filter(|_| copies == 0) {
                whole[message].clear();
            }
            for _ in 0..copies {
                // Only data is delayed: a handshake that came late would look like a new connection.
                let delay =
                    if position < 5 { 0 } else { *data.choose(&[0, 0, 0, 0, 1, 2, 5, 20])? };
                arrivals.push((position + delay, *from_server, bytes.clone()));
            }
        }
        arrivals.sort_by_key(|(time, ..)| *time);
        let datagram = |(index, (_, from_server, bytes)): (usize, (usize, bool, Vec<u8>))| {
            Datagram::new(index as u64 + 1, None, ends(from_server).0, ends(from_server).1, bytes)
        };
        whole.retain(|message| !message.is_empty());
        assert_eq!(messages(&decode(arrivals.into_iter().enumerate().map(datagram))), whole);
        Ok(())
    };
    let _ = run(Unstructured::new(data));
}

/// Damaged and foreign datagrams are counted or decoded, and give the same records every time.
/// After an even first byte they are listed, and after an odd one they are a damaged match.
pub fn datagram_sequences(data: &[u8]) {
    let mut data = Unstructured::new(data);
    let sent = if data.arbitrary() == Ok(true) { damaged(&mut data) } else { listed(&mut data) };
    let Ok(sent) = sent else { return };
    let datagram = |((from_server, bytes), number): (&(bool, Vec<u8>), u64)| {
        let (from, to) = ends(*from_server);
        let time = Duration::from_millis(100 * number);
        Datagram::new(number, Some(time), from, to, bytes.clone())
    };
    let bare =
        |((_, bytes), number): (&(bool, Vec<u8>), u64)| Datagram::bare(number, None, bytes.clone());
    let records = decode(sent.iter().zip(1..).map(datagram));
    assert_eq!(format!("{records:?}"), format!("{:?}", decode(sent.iter().zip(1..).map(datagram))));
    let mut both = records.into_iter().chain(decode(sent.iter().zip(1..).map(bare)));
    assert!(both.all(|record| (1..=sent.len() as u64).contains(&record.packet)));
}

/// Each has its direction, two bytes of length, and its bytes.
fn listed(data: &mut Unstructured<'_>) -> Result<Vec<(bool, Vec<u8>)>> {
    let mut sent = Vec::new();
    while !data.is_empty() {
        let (from_server, len): (bool, u16) = data.arbitrary()?;
        sent.push((from_server, data.bytes(usize::from(len).min(data.len()))?.to_vec()));
    }
    Ok(sent)
}

fn damaged(data: &mut Unstructured<'_>) -> Result<Vec<(bool, Vec<u8>)>> {
    let played = play(data)?.datagrams.into_iter();
    let mut sent: Vec<_> = played.map(|(_, from_server, bytes)| (from_server, bytes)).collect();
    while !data.is_empty() {
        let index = data.choose_index(sent.len())?;
        let at: u16 = data.arbitrary()?;
        let bytes = &mut sent[index].1;
        let at = usize::from(at) % bytes.len().max(1);
        match data.int_in_range(0..=3)? {
            0 => *bytes = data.arbitrary()?,
            1 => bytes.truncate(at),
            // The headers are where damage goes furthest.
            kind => {
                if let Some(byte) = bytes.get_mut(if kind == 2 { at % 40 } else { at }) {
                    *byte = data.arbitrary()?;
                }
            }
        }
    }
    Ok(sent)
}

/// The vectors' datagrams, and in each engine version a short match with a message and a movement.
pub(super) fn conversations(vectors: &[Vector]) -> Vec<Vec<(bool, Vec<u8>)>> {
    let of_vector = |vector: &Vector| {
        let datagrams = vector.input["datagrams"].as_array().into_iter().flatten();
        datagrams.filter_map(|digits| Some((true, hex::decode(digits.as_str()?).ok()?))).collect()
    };
    let played = VERSIONS.map(|version| short_match(version).expect("it fits"));
    of_operation(vectors, "datagrams").map(of_vector).chain(played).collect()
}

fn short_match(version: NetVersion) -> Option<Vec<(bool, Vec<u8>)>> {
    let mut framer = Framer::new(Framing::new(version), 16_380, 7);
    let mut sent = framer.connect().ok()?;
    framer.open(CHANNEL, 10, "PlayerSyncInfoReplicator").ok()?;
    framer.open(CHANNEL + 1, 12, "BP_Hero_C").ok()?;
    let players = [Player { uid: 7, location: [100, -200, 300], yaw: 64 }; 3];
    for _ in 0..2 {
        framer.sync(CHANNEL, posewire::encode(&players, version, &mut [0; 64]).ok()?).ok()?;
        framer.movement(CHANNEL + 1, &Movement::default(), MovementSettings::default()).ok()?;
        for packet in framer.flush().ok()? {
            framer.arrive(&packet);
            sent.extend([(true, packet.bytes), (false, framer.acknowledge().ok()?)]);
        }
    }
    framer.close(CHANNEL + 1, 1).ok()?;
    sent.extend(framer.flush().ok()?.into_iter().map(|packet| (true, packet.bytes)));
    Some(sent)
}

pub(super) fn seeds(vectors: &[Vector]) -> Seeds {
    let entry = |(from_server, bytes): (bool, Vec<u8>)| {
        [&[from_server.into()][..], &(bytes.len() as u16).to_le_bytes(), &bytes].concat()
    };
    let list = |sent: Vec<_>| [0].into_iter().chain(sent.into_iter().flat_map(entry)).collect();
    conversations(vectors).into_iter().map(list).chain(choices(8, 80)).collect()
}
