//! The capture reader invents nothing, and loses nothing that it was given whole.

use std::net::SocketAddr;
use std::time::Duration;

use arbitrary::{Result, Unstructured};
use posewire::{NetVersion, PackedVector, Player};
use posewire_capture::{
    CaptureReader, CaptureWriter, Datagram, Decoder, Event, Framer, Framing, Options, Record,
};

const VERSIONS: [NetVersion; 4] =
    [NetVersion::UE4_27, NetVersion::UE5_0, NetVersion::UE5_4, NetVersion::UE5_7];
const CHANNEL: u32 = 2;

type Message = Vec<Player<PackedVector>>;

/// The datagrams of a match in the order sent, each with the index of the message that it is part of.
struct Match {
    datagrams: Vec<(Option<usize>, bool, Vec<u8>)>,
    messages: Vec<Message>,
}

fn play(data: &mut Unstructured<'_>) -> Result<Match> {
    let (version, start) = (*data.choose(&VERSIONS)?, data.int_in_range(16_360..=16_400)?);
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

fn ends(from_server: bool) -> (SocketAddr, SocketAddr) {
    let (server, client) = (([10, 0, 0, 1], 7777).into(), ([10, 0, 0, 2], 50_000).into());
    if from_server { (server, client) } else { (client, server) }
}

fn decode(datagrams: impl IntoIterator<Item = Datagram>) -> Vec<Record> {
    let mut decoder = Decoder::new(Options::default()).expect("the defaults").explaining(7..=7);
    datagrams.into_iter().for_each(|datagram| decoder.push(datagram));
    decoder.finish();
    let summary = decoder.summary();
    let records: Vec<Record> = decoder.records().collect();
    assert_eq!(
        summary.connections.iter().map(|connection| connection.messages).sum::<u64>(),
        messages(&records).len() as u64
    );
    assert!(summary.notes().iter().all(|note| !note.is_empty()));
    records
}

fn messages(records: &[Record]) -> Vec<Message> {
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

/// Damaged and foreign datagrams, among good ones, are counted or decoded, and give the same
/// records every time.
pub fn datagram_sequences(data: &[u8]) {
    let run = |mut data: Unstructured<'_>| -> Result<()> {
        let mut sent = play(&mut data)?.datagrams;
        while !data.is_empty() {
            let (index, at): (usize, u16) = (data.choose_index(sent.len())?, data.arbitrary()?);
            let bytes = &mut sent[index].2;
            let at = usize::from(at) % bytes.len().max(1);
            match data.int_in_range(0..=3)? {
                0 => *bytes = data.arbitrary()?,
                1 => bytes.truncate(at),
                // The headers are where damage goes furthest.
                kind => bytes
                    .iter_mut()
                    .skip(if kind == 2 { at % 40 } else { at })
                    .take(1)
                    .try_for_each(|byte| data.arbitrary().map(|new| *byte = new))?,
            }
        }
        let datagrams = || {
            sent.iter()
                .zip(1..)
                .map(|((_, _, bytes), number)| Datagram::bare(number, None, bytes.clone()))
        };
        let records = decode(datagrams());
        assert!(records.iter().all(|record| (1..=sent.len() as u64).contains(&record.packet)));
        assert_eq!(format!("{records:?}"), format!("{:?}", decode(datagrams())));
        Ok(())
    };
    let _ = run(Unstructured::new(data));
}

/// Any bytes are refused or read as a capture file. A file that is cut anywhere gives the start of
/// what the whole one gives.
pub fn capture_files(data: &[u8]) {
    let read = |file: &[u8]| {
        CaptureReader::new(file)
            .into_iter()
            .flatten()
            .map_while(|datagram| datagram.ok())
            .collect::<Vec<_>>()
    };
    let cut_gives_a_start = |file: &[u8], cut: usize| {
        let all = read(file);
        assert!(all.starts_with(&read(&file[..cut % (file.len() + 1)])));
        assert!(all.is_sorted_by(|a, b| a.number < b.number));
        all
    };
    let cut = data.iter().fold(0, |sum, &byte| (sum * 31 + usize::from(byte)) % 65_536);
    decode(cut_gives_a_start(data, cut));
    let Ok(played) = play(&mut Unstructured::new(data)) else { return };
    let mut file = CaptureWriter::new(Vec::new()).expect("memory");
    for (index, (_, from_server, bytes)) in played.datagrams.iter().enumerate() {
        file.write(
            Duration::from_millis(100 * index as u64),
            ends(*from_server).0,
            ends(*from_server).1,
            bytes,
        )
        .expect("memory");
    }
    assert_eq!(messages(&decode(cut_gives_a_start(&file.into_inner(), cut))), played.messages);
}
