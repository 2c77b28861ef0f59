//! Numbers in any locale's spelling.

use crate::Error;

/// Below this, a whole number survives a trip through a double.
const EXACT_IN_DOUBLE: u64 = 1 << 53;
/// Marks that group thousands and never start a fraction.
const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{2009}', '\u{202f}', '\'', '’'];

/// The table's decimal mark. One cell cannot always tell: `1,234` is read by its neighbours.
#[derive(Clone, Copy)]
pub(super) struct Decimal {
    mark: char,
    /// A cell showed the mark; otherwise it is only the custom for the table's separator.
    is_shown: bool,
}

impl Decimal {
    pub fn infer<'a>(mut cells: impl Iterator<Item = &'a str>, separator: u8) -> Self {
        let shown = cells.find_map(shown_mark);
        let customary = if separator == b';' { ',' } else { '.' };
        Self { mark: shown.unwrap_or(customary), is_shown: shown.is_some() }
    }

    /// The number as Rust writes it: no grouping, a point, and an ASCII minus.
    fn respell(self, cell: &str) -> Result<String, Error> {
        let text = cell.replace('−', "-");
        let grouping = other(self.mark);
        let unsigned = text.trim_start_matches(['-', '+']);
        let sign = &text[..text.len() - unsigned.len()];
        let (whole, fraction) =
            unsigned.split_at(unsigned.find(self.mark).unwrap_or(unsigned.len()));
        if cell.contains(grouping) && !self.is_shown && is_grouped(whole, &[grouping]) {
            let fault = "may have a decimal mark or a thousands mark";
            return Err(Error::about(cell, fault, "save numbers with no thousands marks"));
        }
        let whole = if is_grouped(whole, &[grouping]) || is_grouped(whole, &SPACERS) {
            whole.replace(|c: char| !c.is_ascii_digit(), "")
        } else {
            whole.to_owned()
        };
        if whole.contains(grouping) || fraction.contains(grouping) {
            let fault = format!("is not a number with this table's decimal mark, `{}`", self.mark);
            return Err(Error::about(cell, &fault, "write every number the same way"));
        }
        Ok(format!("{sign}{whole}{}", fraction.replace(',', ".")))
    }
}

pub(super) fn real(cell: &str, decimal: Decimal) -> Result<f64, Error> {
    let fix = "write digits with any minus sign first, as in -12.5";
    decimal.respell(cell)?.parse().map_err(|_| Error::about(cell, "is not a number", fix))
}

pub(super) fn whole(cell: &str, decimal: Decimal) -> Result<u64, Error> {
    let rounded = || {
        let fault = "is in floating-point form, so digits may have been lost";
        Error::about(
            cell,
            fault,
            "enter the full numbers again as text; --format excel writes them so",
        )
    };
    if cell.contains(['e', 'E']) && cell.replace(',', ".").parse::<f64>().is_ok() {
        return Err(rounded());
    }
    let text = decimal.respell(cell)?;
    let (digits, fraction) = text.split_once('.').unwrap_or((&text, ""));
    match digits.parse() {
        Ok(number) if text.contains('.') && number >= EXACT_IN_DOUBLE => Err(rounded()),
        Ok(number) if fraction.bytes().all(|digit| digit == b'0') => Ok(number),
        _ => {
            let fault = format!("is not a whole number from 0 to {}", u64::MAX);
            Err(Error::about(cell, &fault, "write it in decimal digits"))
        }
    }
}

/// The decimal mark that this cell must have, if it allows only one.
fn shown_mark(cell: &str) -> Option<char> {
    let digits = cell.trim_start_matches(['-', '+', '−']);
    let last = digits.chars().rfind(|c| matches!(c, '.' | ','))?;
    if !is_grouped(digits, &[last]) {
        Some(last)
    } else {
        (digits.matches(last).count() > 1).then_some(other(last))
    }
}

/// Whether the text is digits in thousands, such as `12,345,678`.
fn is_grouped(text: &str, marks: &[char]) -> bool {
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    text.split_once(marks).is_some_and(|(first, rest)| {
        (1..=3).contains(&first.len())
            && is_digits(first)
            && !first.starts_with('0')
            && rest.split(marks).all(|group| group.len() == 3 && is_digits(group))
    })
}

fn other(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}
