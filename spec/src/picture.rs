//! Draws the bits of a value as a row of boxes, in plain text.

use crate::Field;

const COLUMNS: usize = 96;

/// The fields that hold bits, left to right in the order of the stream.
///
/// Each box has the number of its first bit above it, and holds the field's name, its bits with
/// the first on the left, and its number.
pub fn picture(fields: &[Field]) -> String {
    let mut rows: Vec<Vec<[String; 4]>> = vec![Vec::new()];
    let mut column = 0;
    for field in fields.iter().filter(|field| !field.raw.is_empty()) {
        let value =
            field.value.as_ref().map(|v| v.to_string().replace('"', "")).unwrap_or_default();
        let cell =
            [field.bits.start.to_string(), label(field).to_owned(), field.raw.clone(), value];
        column += width(&cell) + 3;
        if column > COLUMNS {
            rows.push(Vec::new());
            column = width(&cell) + 3;
        }
        rows.last_mut().into_iter().for_each(|row| row.push(cell.clone()));
    }
    rows.iter().filter(|row| !row.is_empty()).map(|row| boxes(row)).collect()
}

/// The last name in the path, with any index after it.
fn label(field: &Field) -> &str {
    if field.path.is_empty() { &field.name } else { field.path.rsplit('.').next().unwrap_or("") }
}

fn width(cell: &[String; 4]) -> usize {
    cell.iter().map(String::len).max().unwrap_or(0)
}

fn boxes(row: &[[String; 4]]) -> String {
    let text = |line: usize, edge: &str| {
        let cells = row.iter().map(|cell| format!(" {:1$} ", cell[line], width(cell)));
        format!("{edge}{}{edge}", cells.collect::<Vec<_>>().join(edge)).trim_end().to_owned()
    };
    let rule = |left: &str, middle: &str, right: &str| {
        let cells = row.iter().map(|cell| "─".repeat(width(cell) + 2));
        format!("{left}{}{right}", cells.collect::<Vec<_>>().join(middle))
    };
    let top = rule("┌", "┬", "┐");
    let bottom = rule("└", "┴", "┘");
    [text(0, " "), top, text(1, "│"), text(2, "│"), text(3, "│"), bottom].join("\n") + "\n"
}
