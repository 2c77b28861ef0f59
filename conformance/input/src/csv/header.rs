//! Finds the header, and with it the separator and the place of each column.

use csv::{Reader, ReaderBuilder, StringRecord};

use crate::Error;
use crate::limits::CSV_TITLE_LINES;

const SEPARATORS: [u8; 4] = *b",;\t|";
const NAME_THE_COLUMNS: &str = "name every column in one header row";

pub(super) struct Header {
    /// The byte offset of the header's line.
    pub start: usize,
    pub separator: u8,
    pub width: usize,
    /// Where each wanted column stands in a row.
    pub places: Vec<usize>,
}

impl Header {
    pub fn find(text: &str, columns: &[&str]) -> Result<Self, Error> {
        let mut separators = SEPARATORS.to_vec();
        let mut nearest: Option<(Vec<&str>, usize, &str)> = None;
        let mut start = 0;
        let mut lines = text.split_inclusive('\n');
        for (number, line) in (1..).zip(lines.by_ref().take(CSV_TITLE_LINES.most + 1)) {
            if let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator, b'\n'] = line.as_bytes()
            {
                separators.insert(0, *separator);
            }
            for &separator in &separators {
                let Some(Ok(cells)) = reader(line, separator).into_records().next() else {
                    continue;
                };
                let mut missing = columns.to_vec();
                missing.retain(|column| named(&cells, column).next().is_none());
                if missing.is_empty() {
                    let places = columns.iter().map(|column| place(&cells, column));
                    let places = places.collect::<Result<_, _>>().map_err(|e| e.at(number))?;
                    return Ok(Self { start, separator, width: cells.len(), places });
                }
                if missing.len() < nearest.as_ref().map_or(columns.len(), |near| near.0.len()) {
                    nearest = Some((missing, number, line.trim()));
                }
            }
            start += line.len();
        }
        if let Some((missing, number, line)) = nearest {
            let fault = format!("has no column named {}", missing.join(" or "));
            return Err(Error::about(line, &fault, NAME_THE_COLUMNS).at(number));
        }
        let place = match lines.next() {
            _ if text.trim().is_empty() => ", since the text is empty".to_owned(),
            Some(_) => format!(" within the limit of {CSV_TITLE_LINES}"),
            None => String::new(),
        };
        let cause = format!("no header names the columns {}{place}", columns.join(", "));
        Err(Error::new(cause, NAME_THE_COLUMNS))
    }
}

pub(super) fn reader(text: &str, separator: u8) -> Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// A cell without its padding, or the `="7"` and `'7` that keep a spreadsheet from rounding it.
pub(super) fn content(cell: &str) -> &str {
    let cell = cell.trim();
    let quoted = cell.trim_start_matches('=').strip_prefix('"').and_then(|c| c.strip_suffix('"'));
    quoted.or_else(|| cell.strip_prefix('\'')).unwrap_or(cell).trim()
}

/// Whether `text` is blank or names the unit in which we read `column`.
pub(super) fn is_our_unit(text: &str, column: &str) -> bool {
    let unit = text.trim_matches([' ', '(', ')', '[', ']']).to_lowercase();
    let units: &[&str] = match column {
        "x" | "y" | "z" => &["cm", "uu", "centimetres", "centimeters"],
        "yaw" => &["deg", "degrees", "°"],
        _ => &["id", "#", "frame", "frames"],
    };
    unit.is_empty() || unit == "-" || units.contains(&unit.as_str())
}

/// If the cell names `column`, as `x` and `X (cm)` do, the unit that follows the name.
pub(super) fn unit_after_name<'a>(cell: &'a str, column: &str) -> Option<&'a str> {
    let (name, unit) = cell.split_at(cell.find(['(', '[']).unwrap_or(cell.len()));
    name.trim_matches([' ', '#']).eq_ignore_ascii_case(column).then_some(unit)
}

/// The place and unit of each cell that names `column`.
fn named<'a>(cells: &'a StringRecord, column: &str) -> impl Iterator<Item = (usize, &'a str)> {
    let cells = cells.iter().map(content).enumerate();
    cells.filter_map(move |(place, cell)| Some((place, unit_after_name(cell, column)?)))
}

fn place(cells: &StringRecord, column: &str) -> Result<usize, Error> {
    match named(cells, column).collect::<Vec<_>>()[..] {
        [(place, unit)] if is_our_unit(unit, column) => Ok(place),
        [(place, _)] => {
            let fix = "give locations in centimetres and yaw in degrees";
            Err(Error::about(&cells[place], "names another unit", fix))
        }
        _ => Err(Error::about(column, "names more than one column", "rename or remove the others")),
    }
}
