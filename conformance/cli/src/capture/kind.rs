//! Tells a capture from other inputs, and names the formats that are not read.

use std::path::Path;

use posewire_input::hex;

use crate::failure::{Failure, Result};
use crate::input::Source;

const UNPACK: &str = "unpack it first: of compressed captures, posewire reads gzip, zstd and lz4";
const CONVERT: &str = "convert it with `editcap -F pcapng IN OUT`";

/// A format's first bytes, its name, and what to do with it.
const REFUSED: [(&[u8], &str, &str); 16] = [
    (b"\xfd7zX", "compressed with xz", UNPACK),
    (b"BZh", "compressed with bzip2", UNPACK),
    (b"LZIP", "compressed with lzip", UNPACK),
    (b"\x02\x21\x4c\x18", "in lz4's legacy format", UNPACK),
    (b"PK\x03\x04", "a zip archive or a workbook", "unpack it, or save the sheet as CSV"),
    (b"7z\xbc\xaf", "a 7z archive", UNPACK),
    (b"Rar!", "a RAR archive", UNPACK),
    (b"MSCF", "a cabinet archive", UNPACK),
    (b"snoo", "a snoop capture", CONVERT),
    (b"GMBU", "a Network Monitor capture", CONVERT),
    (b"RTSS", "a Network Monitor capture", CONVERT),
    (b"XCP\0", "a NetXRay or Sniffer capture", CONVERT),
    (b"TRSN", "a Sniffer capture", CONVERT),
    (b"\x7fver", "an OmniPeek capture", CONVERT),
    (b"\x7f\xe2\xa2\x1c", "an Unreal replay", "capture the game's UDP traffic instead"),
    (b"2CRT", "an Unreal Insights trace", "capture the game's UDP traffic instead"),
];

/// These have no magic number at their start, and are known by the ending of their name.
const REFUSED_ENDINGS: [(&str, &str, &str); 3] = [
    ("etl", "a Windows event trace", "convert it with `pktmon etl2pcap` or etl2pcapng"),
    ("erf", "an Endace capture", CONVERT),
    ("tar", "a tar archive", UNPACK),
];

/// Whether the input is a capture file, or datagrams in hex after `<` and `>`.
pub fn is_capture(source: &mut Source) -> Result<bool> {
    if posewire_capture::is_capture(&source.peek()?) {
        return Ok(true);
    }
    refuse_other_formats(source)?;
    let start = source.peek_until(|start| hex::has_arrows(start).is_some())?;
    Ok(hex::has_arrows(&[&start[..], b"\n"].concat()) == Some(true))
}

pub(super) fn refuse_other_formats(source: &mut Source) -> Result {
    let start = source.peek()?;
    let ending = Path::new(&source.name).extension().unwrap_or_default();
    let by_magic = REFUSED.iter().find(|(magic, ..)| start.starts_with(magic));
    let by_ending = REFUSED_ENDINGS.iter().find(|(known, ..)| ending.eq_ignore_ascii_case(known));
    match (by_magic, by_ending) {
        (Some((_, format, fix)), _) | (_, Some((_, format, fix))) => {
            Err(Failure::wrong(format!("{}: this is {format}; {fix}", source.name)))
        }
        _ => Ok(()),
    }
}
