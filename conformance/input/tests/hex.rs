//! Every accepted form of hex gives its bytes, and every doubtful one its message.

use posewire_input::hex::{self, Datagram, Direction};

const SYNC: &str = "0248264e2c077200000000";

fn read(text: &str) -> String {
    hex::format(&hex::parse(text).unwrap_or_else(|error| panic!("{text}\n{error}")).bytes)
}

fn read_all(text: &str) -> Vec<(String, Option<usize>)> {
    hex::parse_all(text).unwrap().iter().map(|dump| (hex::format(&dump.bytes), dump.bits)).collect()
}

#[test]
fn digits_with_any_separator() {
    for text in [
        "0248264E2C077200000000",
        "0x0248264e2c077200000000",
        "02 48 26 4e 2c 07\r\n72 00 00 00 00\r\n",
        "02:48:26:4e:2c:07:72:00:00:00:00",
        "02-48-26-4E-2C-07-72-00-00-00-00",
        "[02, 48, 26, 4e, 2c, 07, 72, 00, 00, 00, 00]",
        "0248 264e 2c07 7200 0000 00",
        "0248264e 2c077200 000000",
        "0248264e2c0\n77200000000",
        "“0248264e2c077200000000”",
        "```text\n# a sync\n0248264e2c077200000000 // one player\n```",
        r"\x02\x48\x26\x4e\x2c\x07\x72\x00\x00\x00\x00",
        r"b'\x02\x48\x26\x4e\x2c\x07\x72\x00\x00\x00\x00'",
    ] {
        assert_eq!(read(text), SYNC, "{text}");
    }
    assert_eq!(read("0248 26"), "024826");
    assert_eq!(read(" \n"), "");
}

#[test]
fn source_code() {
    let items = "0x2, 0x48, 0X26, 0x4E, /* it's {x} */ 0x2c,\n0x07, 0x72, 0, 0, 0, 0x00, // end\n";
    for text in [
        format!("static const uint8 Data[11] = {{\n{items}}};"),
        format!("unsigned char a_bin[] = {{{items}}};\nunsigned int a_bin_len = 11;"),
        format!("TArray<uint8> Data{{{items}}};"),
        format!("var data = new byte[] {{{items}}};"),
        format!("let data: [u8; 11] = [{items}];"),
        format!("data = \"{SYNC}\""),
    ] {
        assert_eq!(read(&text), SYNC, "{text}");
    }
}

#[test]
fn listings() {
    for text in [
        "00000000: 0248 264e 2c07 7200 0000 00              .H&N,.r....",
        "00000000  02 48 26 4e 2c 07 72 00  00 00 00                 |.H&N,.r....|\n0000000b",
        "0000   02 48 26 4e 2c 07 72 00 00 00 00                  .H&N,.r....",
        "0000   02 48 26 4e 2c 07 72 00 00 00 00",
        "0000  0248264e2c07\n0006  7200000000",
        "0x000001F2A3B4C5D1  02 48 26 4e 2c 07  .H&N,.\n0x000001F2A3B4C5D7  72 00 00 00 00  r....",
        "000001f2`a3b4c5d0  02 48 26 4e 2c 07 72 00-00 00 00  .H&N,.r....",
        "0000000 02 48 26 4e 2c 07 72 00\n0000010 00 00 00\n0000013",
        "10:11:12.345678 IP a.1 > b.2: UDP\n\t0x0000:  0248 264e 2c07 7200 0000 00  .H&N,.r....",
        "   Path: C:\\a.bin\n\n   00 01 02 03 04 05 06 07 08 09 0A 0B 0C 0D 0E 0F\n\n\
         00000000   02 48 26 4E 2C 07 72 00 00 00 00                 .H&N,.r....",
        "   Label: C:\\a.bin\n\n  Offset Bytes     Ascii\n\
         00 01 02 03 04 05 06 07 08 09 0A 0B 0C 0D 0E 0F\n  ------ ---------- -----\n\
         0000000000000000 02 48 26 4E 2C 07 72 00 00 00 00                �H&N,�r",
    ] {
        assert_eq!(read(text), SYNC, "{text}");
    }
}

#[test]
fn a_text_column_is_never_data() {
    assert_eq!(read("0000  61 62  ab"), "6162");
    assert_eq!(read("00000000: 6361 6665 2031 32  cafe 12"), "63616665203132");
    assert_eq!(read("0000  68 65 78 3d 30 31   hex=01"), "6865783d3031");
    assert_eq!(read("0000  30 31 00 00 00 00 00 00  01"), "303100000000000001");
    let row = format!("0000000000000000 {}{}", "61 ".repeat(16), "a".repeat(16));
    assert_eq!(read(&row), "61".repeat(16));
}

#[test]
fn a_star_repeats_a_row() {
    assert_eq!(read("0000  01 02  |..|\n*\n0006  03  |.|\n0007"), "01020102010203");
}

#[test]
fn log_lines_and_lengths() {
    assert_eq!(read("[2026.01.05-10.11.12:345][ 42]LogTemp: Display: 0248264E"), "0248264e");
    assert_eq!(read("LogTemp: Warning: Payload: 02 48"), "0248");
    for text in [
        "LogPosewire: Display: bits=84 hex=0248264E2C077200000000",
        "LogPosewire: Display: bits=84 hex=0248264E2C0\n77200000000",
        "hex=0248264E2C077200000000, bits=84",
        "0248264e2c077200000000/84",
        "0248264e2c07\n7200000000/84",
    ] {
        assert_eq!(read_all(text), [(SYNC.to_owned(), Some(84))], "{text}");
    }
    assert_eq!(read_all("00/1\n0100/9"), [("00".into(), Some(1)), ("0100".into(), Some(9))]);
}

#[test]
fn a_log_may_have_suffixes_colour_codes_and_nuls() {
    for log in [
        "LogTemp: Display: 0248264E [Sync.cpp:40]",
        "LogTemp: Display: 02 48 26 4E (4 bytes)",
        "LogTemp: hex=0248264E sent to 3 clients",
        "\x1b[32mLogTemp: Display: 0248264E\x1b[0m",
        "LogTemp: Display: 0248264E\0\n\0\0LogNet: a crash left these",
    ] {
        assert_eq!(read(&posewire_input::text(log.as_bytes()).unwrap()), "0248264e", "{log}");
    }
}

#[test]
fn unrelated_log_lines_are_passed_over() {
    let log = "Log file open, 01/05/26 10:11:12\n\
               LogInit: Added\n\
               LogInit: 10:11:12\n\
               LogLoad: 10/12\n\
               [2026.01.05-10.11.12:345][ 42]LogPosewire: Display: bits=9 hex=0100\n\
               [2026.01.05-10.11.12:346][ 42]LogNet: Session: ABCDEF01\n\
               [2026.01.05-10.11.12:347][ 43]LogTemp: 0248264E\n";
    assert_eq!(read_all(log), [("0100".into(), Some(9)), ("0248264e".into(), None)]);
}

#[test]
fn datagrams() {
    let datagram = |direction| Ok(Some(Datagram { direction, bytes: vec![2, 0x48] }));
    assert_eq!(hex::datagram("< 02 48", 1), datagram(Some(Direction::Left)));
    assert_eq!(hex::datagram(">0248 # reply", 1), datagram(Some(Direction::Right)));
    assert_eq!(hex::datagram("02:48\r", 1), datagram(None));
    assert_eq!(hex::datagram("  # note", 1), Ok(None));
    assert_eq!(hex::datagram("", 1), Ok(None));
    assert_eq!(hex::datagram("> 024", 7).unwrap_err().line(), Some(7));
    assert_eq!(hex::datagram("0000  02 48", 8).unwrap_err().line(), Some(8));
}

#[test]
fn refusals() {
    let texts = [
        "02482",
        "2 48 6",
        "02\n4g",
        "0248264e…",
        "02\u{1b}[2J",
        "[12, 72, 38]",
        "{0x02, 72}",
        "0x4802, 0x4e26",
        "uint32 a[] = {0x1, 0x2};",
        "char a[] = {0x01,",
        "char a[] = {0x01};\nchar b[] = {0x02};",
        "02 /* 48",
        r"b'\x02,\x07'",
        "0000000 4802 4e26 072c\n0000006",
        "00000000: 4e264802 0072072c  .H&N,.r.",
        "00000000:     0205    ..",
        "0248264e 2c 07",
        "0000  02 48\n0010  26 4e",
        "0000  02 48   .X",
        "0x00401000  02 ?? ??  ...",
        "0000  02 48\n*",
        "0000  02 48\n*\nffffffffffff",
        "bits=84 hex=0248",
        "bits=many hex=0248",
        "0248\n264e/16",
        "LogTemp: 0000  02 48",
        "LogTemp: 02\nLogTemp: 48",
        "LogTemp: 02\nLogTemp: 0248264E2",
        "LogInit: starting\nLogInit: done",
    ];
    let messages = texts.map(|text| format!("{text:?}\n  {}", hex::parse(text).expect_err(text)));
    insta::assert_snapshot!(messages.join("\n"));
}
