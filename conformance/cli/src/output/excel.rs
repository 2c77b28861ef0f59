//! CSV that Excel opens without changing a cell.

use std::io::{self, Write};

/// Without it, Excel reads the file in the system's code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// From this many digits on, Excel shows a number as `1.23E+11`, and saves it so in CSV.
const ROUNDED_DIGITS: usize = 12;
/// Excel refuses a formula with a longer string.
const STRING_CHARS: usize = 255;

/// Passes CSV on, with the digits that Excel would change written as text.
pub struct Excel<W> {
    out: W,
    /// As much of a cell as has been written.
    cell: Vec<u8>,
    is_quoted: bool,
    has_started: bool,
}

impl<W: Write> Excel<W> {
    pub fn new(out: W) -> Self {
        Self { out, cell: Vec::new(), is_quoted: false, has_started: false }
    }

    fn end_cell(&mut self, text: &mut Vec<u8>) {
        let (before, after) = match self.cell.len() {
            _ if !would_change(&self.cell) => ("", ""),
            ..=STRING_CHARS => (r#""="""#, r#"""""#),
            _ => ("'", ""),
        };
        text.extend(before.bytes());
        text.append(&mut self.cell);
        text.extend(after.bytes());
    }
}

/// Whether the cell is an id, bits or hex that Excel would take for a number, and not give back.
fn would_change(cell: &[u8]) -> bool {
    let is_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    if let Some(at) = cell.iter().position(|&byte| byte == b'e') {
        return is_digits(&cell[..at]) && is_digits(&cell[at + 1..]);
    }
    let digits = cell.strip_prefix(b"-").unwrap_or(cell);
    is_digits(digits) && (digits.len() >= ROUNDED_DIGITS || matches!(digits, [b'0', _, ..]))
}

impl<W: Write> Write for Excel<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut text = Vec::with_capacity(bytes.len());
        if !self.has_started {
            self.has_started = true;
            text.extend(BYTE_ORDER_MARK.bytes());
        }
        for &byte in bytes {
            self.is_quoted ^= byte == b'"';
            if matches!(byte, b',' | b'\n') && !self.is_quoted {
                self.end_cell(&mut text);
                text.push(byte);
            } else {
                self.cell.push(byte);
            }
        }
        self.out.write_all(&text)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A byte at a time, since a write may end anywhere.
    fn for_excel(row: &str) -> String {
        let mut excel = Excel::new(Vec::new());
        format!("{row}\n").bytes().for_each(|byte| excel.write_all(&[byte]).unwrap());
        let text = String::from_utf8(excel.out).unwrap();
        text.strip_prefix(BYTE_ORDER_MARK).unwrap().trim_end().to_owned()
    }

    #[test]
    fn only_what_excel_would_change_becomes_text() {
        for kept in ["0,-5,0.25,99999999999,1700000000.400000,e5,02ff,", r#""a,007,""b"",007""#] {
            assert_eq!(for_excel(kept), kept);
        }
        for cell in ["100000000000", "-9223372036854775808", "0100", "1e05"] {
            assert_eq!(for_excel(&format!("1,{cell},2")), format!(r#"1,"=""{cell}""",2"#));
        }
        let longest = "1".repeat(STRING_CHARS);
        assert!(for_excel(&longest).starts_with("\"="));
        assert_eq!(for_excel(&format!("{longest}1")), format!("'{longest}1"));
    }
}
