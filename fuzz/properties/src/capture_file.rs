//! A capture file is refused or read, wherever it was damaged or cut.

use std::time::Duration;

use arbitrary::Unstructured;
use posewire_capture::{CaptureReader, CaptureWriter};
use posewire_vectors::Vector;

use super::capture::{conversations, decode, ends, messages, play};
use super::capture_forms::{COMPRESSIONS, TUNNELS, compressed, tunnelled};
use super::seeds::Seeds;

/// The file's header and the record's, in a pcap file of one frame.
const BEFORE_FRAME: usize = 24 + 16;

/// Any bytes are refused or read as a capture file. A file that is cut anywhere gives the start of
/// what the whole one gives, and no tunnel or compression changes that.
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
    let sent = played.datagrams.into_iter().map(|(_, from_server, bytes)| (from_server, bytes));
    let sent: Vec<_> = sent.collect();
    let [low, high, ..] = cut.to_le_bytes();
    let tunnels = &data[..data.len().min(usize::from(high % 4))];
    let file = compressed(&in_tunnels(&sent, tunnels), low);
    assert_eq!(read(&file), read(&pcap(&sent)));
    assert_eq!(messages(&decode(cut_gives_a_start(&file, cut))), played.messages);
}

fn pcap(sent: &[(bool, Vec<u8>)]) -> Vec<u8> {
    let mut file = CaptureWriter::new(Vec::new()).expect("memory");
    for ((from_server, bytes), index) in sent.iter().zip(0..) {
        let (from, to) = ends(*from_server);
        file.write(Duration::from_millis(100 * index), from, to, bytes).expect("memory");
    }
    file.into_inner()
}

/// The same as `pcap` gives, with every frame in these tunnels, the innermost first.
fn in_tunnels(sent: &[(bool, Vec<u8>)], tunnels: &[u8]) -> Vec<u8> {
    let mut file = pcap(&[]);
    for (one, index) in sent.chunks(1).zip(0..) {
        let frame = pcap(one).split_off(BEFORE_FRAME);
        let frame = tunnels.iter().fold(frame, |frame, &tunnel| tunnelled(&frame, tunnel));
        let len = frame.len() as u32;
        file.extend([index / 10, index % 10 * 100_000, len, len].map(u32::to_le_bytes).concat());
        file.extend(frame);
    }
    file
}

/// A section, an interface whose times are nanoseconds, and an enhanced block for each datagram.
fn pcapng(sent: &[(bool, Vec<u8>)]) -> Vec<u8> {
    let block = |kind: u32, words: &[u32], data: &[u8]| {
        let len = (12 + 4 * words.len() + data.len()).next_multiple_of(4);
        let head = [&[kind, len as u32], words].concat().into_iter().flat_map(u32::to_le_bytes);
        let mut block: Vec<u8> = head.chain(data.iter().copied()).collect();
        block.resize(len - 4, 0);
        block.extend((len as u32).to_le_bytes());
        block
    };
    let mut file = block(0x0a0d_0d0a, &[0x1a2b_3c4d, 1, u32::MAX, u32::MAX], &[]);
    file.extend(block(1, &[1, 1 << 18, 0x1_0009, 9, 0], &[]));
    for (one, time) in sent.chunks(1).zip(0..) {
        let frame = &pcap(one)[BEFORE_FRAME..];
        file.extend(block(6, &[0, time, 0, frame.len() as u32, frame.len() as u32], frame));
    }
    file
}

pub(super) fn seeds(vectors: &[Vector]) -> Seeds {
    let conversations = conversations(vectors);
    let mut seeds: Seeds =
        conversations.iter().flat_map(|sent| [pcap(sent), pcapng(sent)]).collect();
    if let Some(sent) = conversations.first() {
        seeds.extend((0..TUNNELS).map(|tunnel| in_tunnels(sent, &[tunnel])));
        seeds.extend((1..COMPRESSIONS).map(|choice| compressed(&pcapng(sent), choice)));
        seeds.extend([[pcap(sent), pcapng(sent), pcap(sent)].concat()]);
    }
    seeds
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tunnels_nest_up_to_the_limit() {
        let sent = [(true, vec![1, 2, 3])];
        let read = |tunnels: &[u8]| {
            let file = in_tunnels(&sent, tunnels);
            let mut reader = CaptureReader::new(&file[..]).unwrap();
            (reader.by_ref().flatten().collect::<Vec<_>>(), reader.notes())
        };
        for inner in 0..TUNNELS {
            (0..TUNNELS).for_each(|outer| assert_eq!(read(&[inner, outer]), read(&[])));
        }
        assert_eq!(read(&[6; 22]).0[0].payload, [1, 2, 3]);
        assert_eq!(read(&[6; 23]).1, ["passed over 1 packet nested past the limit of 24 headers"]);
    }
}
