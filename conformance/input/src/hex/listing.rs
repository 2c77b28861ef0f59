//! Dumps whose rows start with an offset, as from `xxd`, Wireshark or a debugger.

use super::row::{self, Row};
use crate::lines::Line;
use crate::{Error, limits};

const HEADINGS: [&str; 7] = ["Path:", "Label:", "Offset", "------", "Frame ", "$ ", "PS "];
const RULER: &str = "00 01 02 03 04 05 06 07 08 09 0A 0B 0C 0D 0E 0F";

/// The lines below any heading, if they are a listing.
pub(super) fn rows<'a>(lines: &'a [Line<'a>]) -> Option<&'a [Line<'a>]> {
    let rows = &lines[lines.iter().position(|line| !is_heading(line.text))?..];
    row::starts_listing(rows[0].text, lines.len() > 1).then_some(rows)
}

pub(super) fn bytes(lines: &[Line]) -> Result<Vec<u8>, Error> {
    let mut listing = Listing::default();
    for line in lines {
        listing.push(line.text, lines.len() == 1).map_err(|error| error.at(line.number))?;
    }
    if let (Some(last), true) = (lines.last(), listing.is_repeating) {
        let cause = "no offset after `*` says how often the row repeats";
        return Err(Error::new(cause, "copy the dump's last line too").at(last.number));
    }
    Ok(listing.bytes)
}

/// Keeps a row of a listing from being read as plain digits, offset and all.
pub(super) fn refuse_offset(line: &Line) -> Result<(), Error> {
    if !row::starts_listing(line.text, false) {
        return Ok(());
    }
    let fix = "write each message on one line, with no offsets";
    Err(Error::about(line.text, "seems to start with an offset", fix).at(line.number))
}

fn is_heading(line: &str) -> bool {
    // tcpdump starts each packet with `10:11:12.345678 IP a > b: UDP`, and -v adds a line.
    let is_packet_summary = line.contains(" > ") || line.contains(" IP (");
    HEADINGS.iter().any(|heading| line.starts_with(heading))
        || line.eq_ignore_ascii_case(RULER)
        || (is_packet_summary && !row::starts_listing(line, true))
}

#[derive(Default)]
struct Listing {
    bytes: Vec<u8>,
    first_offset: Option<u64>,
    last_row: Vec<u8>,
    /// A `*` stands for copies of the last row, up to the next offset.
    is_repeating: bool,
}

impl Listing {
    fn push(&mut self, line: &str, is_alone: bool) -> Result<(), Error> {
        if line == "*" {
            self.is_repeating = true;
            return Ok(());
        }
        let row = Row::parse(line)?;
        if is_alone && !row.has_sure_offset {
            let fix = "remove an offset, or group all the digits alike";
            return Err(Error::about(line, "may start with an offset or with data", fix));
        }
        let first_offset = *self.first_offset.get_or_insert(row.offset);
        let position = row.offset.checked_sub(first_offset);
        let position = position.map(|position| usize::try_from(position).unwrap_or(usize::MAX));
        if let (Some(position), true) = (position, std::mem::take(&mut self.is_repeating)) {
            limits::LISTING_BYTES.check(position)?;
            while !self.last_row.is_empty() && self.bytes.len() < position {
                self.bytes.extend(&self.last_row);
            }
        }
        if position != Some(self.bytes.len()) {
            let expected = u128::from(first_offset) + self.bytes.len() as u128;
            let fault = format!("does not follow the rows above, which end at {expected:#x}");
            return Err(Error::about(line, &fault, "give one dump, with no rows left out"));
        }
        self.bytes.extend(&row.bytes);
        self.last_row = row.bytes;
        limits::LISTING_BYTES.check(self.bytes.len())
    }
}
