//! Encodings, the test for text, and escaping.

use posewire_input::{is_text, printable, spreadsheet_safe, text};
use rand::{Rng, SeedableRng};

#[test]
fn every_encoding_gives_the_same_text() {
    let plain = "02 48 26 4e 2c 07 72 00  é\r\n00\r00\n";
    let mut files = vec![plain.chars().map(|c| c as u8).collect::<Vec<u8>>()];
    for source in [plain.to_owned(), format!("\u{feff}{plain}")] {
        files.push(source.encode_utf16().flat_map(u16::to_le_bytes).collect());
        files.push(source.encode_utf16().flat_map(u16::to_be_bytes).collect());
        files.push(source.into_bytes());
    }
    for file in files {
        assert_eq!(text(&file).unwrap(), "02 48 26 4e 2c 07 72 00  é\n00\n00\n");
        assert!(is_text(&file), "{file:?}");
    }
}

#[test]
fn binary_and_damaged_files_are_refused() {
    insta::assert_snapshot!(text(b"PK\x03\x04\x14\0\0\0").unwrap_err(), @"the input is binary, not text; save it as plain text, such as CSV from a spreadsheet");
    insta::assert_snapshot!(text(b"\xff\xfe0\x002").unwrap_err(), @"the input is marked as UTF-16LE but is damaged or cut; save it again as UTF-8");
}

#[test]
fn short_hex_is_text_and_random_bytes_are_not() {
    assert!(is_text(b"00") && is_text(b"0100/9\r\n"));
    assert!(!is_text(b"\x02H&N,\x07r\0\0\0\0") && !is_text(b"H&N"));
    let mut random = rand_pcg::Pcg32::seed_from_u64(1);
    for length in 1..48 {
        let mut sample = || (0..length).map(|_| random.random()).collect::<Vec<u8>>();
        let mistaken = (0..2000).filter(|_| is_text(&sample())).count();
        assert!(mistaken <= if length <= 3 { 25 } else { 5 }, "{mistaken} at length {length}");
    }
}

#[test]
fn text_cannot_act_on_a_terminal_or_a_spreadsheet() {
    assert_eq!(printable("Héros\\1"), "Héros\\1");
    assert_eq!(printable("a\x1b[2J\n\u{9b}\u{202e}"), r"a\u{1b}[2J\n\u{9b}\u{202e}");
    assert_eq!(["=1", " +1", "-1", "@a"].map(spreadsheet_safe), ["'=1", "' +1", "'-1", "'@a"]);
    assert_eq!(["a=1", "\t=1"].map(spreadsheet_safe), ["a=1", r"\t=1"]);
}
