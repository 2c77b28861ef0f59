//! A capture file is refused or read, wherever it was damaged or cut.

use std::time::Duration;

use arbitrary::Unstructured;
use posewire_capture::{CaptureReader, CaptureWriter};
use posewire_vectors::Vector;

use super::capture::{conversations, decode, ends, messages, play};
use super::seeds::Seeds;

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
    let sent = played.datagrams.into_iter().map(|(_, from_server, bytes)| (from_server, bytes));
    let file = pcap(&sent.collect::<Vec<_>>());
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

/// A section, an interface whose times are nanoseconds, and an enhanced block for each datagram.
fn pcapng(sent: &[(bool, Vec<u8>)]) -> Vec<u8> {
    /// The file's header and the record's, in a pcap file of one frame.
    const BEFORE_FRAME: usize = 24 + 16;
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
    conversations(vectors).iter().flat_map(|sent| [pcap(sent), pcapng(sent)]).collect()
}
