//! gzip, zstd and lz4: whole, joined, cut and damaged.

use std::io::Write;

use posewire_capture::is_capture;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use super::frames::*;

const ZSTD_MAGIC: &[u8] = b"\x28\xb5\x2f\xfd";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    compress_to_vec(bytes, CompressionLevel::Fastest)
}

fn lz4(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = lz4_flex::frame::FrameEncoder::new(Vec::new());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A zstd frame with a window of `1 << window_log` bytes, and blocks that are not compressed.
fn raw_zstd(window_log: u8, blocks: &[&[u8]]) -> Vec<u8> {
    let mut frame = [ZSTD_MAGIC, &[0, (window_log - 10) << 3]].concat();
    for (index, block) in blocks.iter().enumerate() {
        let header = block.len() << 3 | usize::from(index + 1 == blocks.len());
        frame.extend([&header.to_le_bytes()[..3], block].concat());
    }
    frame
}

fn file() -> Vec<u8> {
    pcap(1, &[frame(), frame(), frame()])
}

/// How many datagrams there are, and any error.
fn outcome_of(file: &[u8]) -> (usize, String) {
    let (datagrams, words) = read(file);
    (datagrams.len(), words.concat())
}

#[test]
fn frames_may_be_joined_anywhere() {
    for compress in [gzip, zstd, lz4] {
        let joined = [compress(&file()[..100]), compress(&file()[100..])].concat();
        assert!(is_capture(&joined[..4]));
        assert_eq!(read(&joined[..]), read(&file()[..]));
        assert!(outcome_of(&compress(b"some other file")).1.starts_with("this is not a pcap"));
    }
}

#[test]
fn zstd_skips_a_tools_own_frames() {
    let skippable = b"\x5e\x2a\x4d\x18\x03\0\0\0abc".to_vec();
    let parts = [skippable.clone(), zstd(&file()[..100]), skippable, zstd(&file()[100..])];
    assert_eq!(outcome_of(&parts.concat()), (3, String::new()));
}

#[test]
fn zstd_that_is_cut_gives_its_whole_blocks() {
    let whole = raw_zstd(20, &[&file()[..148], &file()[148..]]);
    assert_eq!(outcome_of(&whole), (3, String::new()));
    assert_eq!(
        outcome_of(&whole[..whole.len() - 1]),
        (2, "the file is cut off after packet 2".into())
    );
}

#[test]
fn zstds_window_has_at_most_8_mib() {
    assert_eq!(outcome_of(&raw_zstd(23, &[&file()])), (3, String::new()));
    let (_, error) = outcome_of(&raw_zstd(24, &[&file()]));
    assert!(error.contains("zstd's window is past the limit of 8 MiB;"), "{error}");
}

#[test]
fn damage_is_told_from_a_cut() {
    let flipped = |mut bytes: Vec<u8>, at: usize, bits: u8| {
        bytes[at] ^= bits;
        bytes
    };
    for (damaged, error) in [
        (
            flipped(zstd(&file()), zstd(&file()).len() - 1, 1),
            "after packet 3: zstd: the checksum is wrong",
        ),
        // The reserved type of block.
        (flipped(raw_zstd(20, &[&file()]), 6, 6), "damaged after packet 0: zstd: "),
        (
            [zstd(&file()), b"and then some text".to_vec()].concat(),
            "damaged after packet 3: zstd: ",
        ),
        (flipped(lz4(&file()), 6, 1), "damaged after packet 0: lz4: "),
        (lz4(&file())[..30].to_vec(), "cut off after packet 0"),
        (flipped(gzip(&file()), gzip(&file()).len() - 5, 1), "damaged after packet 3"),
        (gzip(&file())[..gzip(&file()).len() - 5].to_vec(), "cut off after packet 3"),
    ] {
        let (_, found) = outcome_of(&damaged);
        assert!(found.contains(error), "{error}: {found}");
    }
}
