//! The reader as a stream: cuts, faults of its input, and the limit of a block.

use std::io::{self, ErrorKind, Read};

use posewire_capture::CaptureReader;

use super::frames::*;

/// Gives a byte at a time with an interruption before each, and fails at its end.
struct Pipe<'a> {
    bytes: &'a [u8],
    is_interrupted: bool,
}

impl Read for Pipe<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.is_interrupted = !self.is_interrupted;
        match self.bytes {
            _ if self.is_interrupted => Err(ErrorKind::Interrupted.into()),
            [] => Err(io::Error::other("the disk is gone")),
            _ => self.bytes.read(&mut buffer[..1]),
        }
    }
}

#[test]
fn a_datagram_is_given_before_more_is_asked_for() {
    let file = pcap(1, &[frame(), frame()]);
    let (datagrams, words) = read(Pipe { bytes: &file, is_interrupted: false });
    assert_eq!((datagrams.len(), &*words.concat()), (2, "the disk is gone"));
}

#[test]
fn a_file_that_is_cut_anywhere_gives_all_before_the_cut() {
    let file = pcap(1, &[frame(), frame()]);
    let record = 16 + frame().len();
    for cut in 4..=file.len() {
        let (datagrams, words) = read(&file[..cut]);
        let whole = cut.saturating_sub(24) / record;
        let is_clean = cut == 24 + whole * record;
        let error = if is_clean {
            String::new()
        } else {
            format!("the file is cut off after packet {whole}")
        };
        assert_eq!((datagrams.len(), words.concat()), (whole, error), "{cut}");
    }
}

#[test]
fn what_is_no_capture_is_refused_at_once() {
    for start in [&b""[..], b"\xd4\xc3\xb2", b"packet,time", b"\x1f\x8b\x08 and no more gzip"] {
        let error = CaptureReader::new(start).err().unwrap();
        assert!(matches!(error, posewire_capture::Error::NotACapture), "{error}");
    }
}

#[test]
fn a_file_may_be_much_longer_than_the_buffer() {
    let payloads: Vec<Vec<u8>> = (0..=255).map(|byte| vec![byte; 40 * usize::from(byte)]).collect();
    let frames: Vec<_> = payloads.iter().map(|payload| in_udp(50_000, &[payload])).collect();
    let (datagrams, _) = read(&pcap(1, &frames)[..]);
    assert!(datagrams.iter().map(|datagram| &datagram.payload).eq(&payloads));
}

#[test]
fn a_block_has_at_most_8_mib() {
    let with_block = |len: usize| read(&pcap(1, &[frame(), vec![0; len], frame()])[..]);
    assert_eq!(with_block((8 << 20) - 16).0.len(), 2);
    let (datagrams, words) = with_block(9 << 20);
    assert_eq!(datagrams.len(), 1);
    assert_eq!(words, ["the file is damaged after packet 1: a block is past the limit of 8 MiB"]);
}
