//! Bytes as hex digits, and bits as the chapters write them: `hex/bits`.

use super::Datum;
use crate::shape::Shape;

fn holds_bits(list: &Shape) -> bool {
    list.children() == [&Shape::Flag]
}

pub(super) fn to_hex(list: &Shape, items: &[Datum]) -> String {
    let int = |item: &Datum| item.int().unwrap_or(0);
    if !holds_bits(list) {
        return items.iter().map(|byte| format!("{:02x}", int(byte))).collect();
    }
    let byte = |bits: &[Datum]| bits.iter().rev().fold(0, |byte, bit| byte << 1 | int(bit));
    let digits: String = items.chunks(8).map(|bits| format!("{:02x}", byte(bits))).collect();
    format!("{digits}/{}", items.len())
}

pub(super) fn from_hex(list: &Shape, text: &str) -> Result<Datum, String> {
    let items = match (holds_bits(list), text.split_once('/')) {
        (false, _) => bytes(text).ok_or("expected pairs of hex digits, as in \"0aff\"")?,
        (true, parts) => {
            let (digits, count) = parts.map_or((text, None), |(d, count)| (d, Some(count)));
            bits(digits, count).ok_or("expected hex and a count of its bits, as in \"ff01/9\"")?
        }
    };
    match list {
        Shape::Array(_, len) if items.len() != *len => {
            Err(format!("expected {len} items, found {}", items.len()))
        }
        _ => Ok(Datum::Items(items.into_iter().map(|item| Datum::Int(item.into())).collect())),
    }
}

fn bytes(digits: &str) -> Option<Vec<u8>> {
    let digit = |digit: u8| char::from(digit).to_digit(16);
    let byte = |pair: &[u8]| Some((digit(pair[0])? << 4 | digit(*pair.get(1)?)?) as u8);
    digits.as_bytes().chunks(2).map(byte).collect()
}

/// The count must reach into the last byte, and leave out only zeros.
fn bits(digits: &str, count: Option<&str>) -> Option<Vec<u8>> {
    let bits_of = |byte: u8| (0..8).map(move |place| byte >> place & 1);
    let mut bits: Vec<u8> = bytes(digits)?.into_iter().flat_map(bits_of).collect();
    let count = count.map_or(Some(bits.len()), |count| count.parse().ok())?;
    let padding = bits.get(count..)?;
    if padding.len() >= 8 || padding.contains(&1) {
        return None;
    }
    bits.truncate(count);
    Some(bits)
}
