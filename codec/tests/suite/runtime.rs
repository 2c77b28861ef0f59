//! What generated code calls, against plain arithmetic. The standard types use only some of it, and
//! a user's schema may use any.

use posewire::runtime::{self as rt, Cursor, Pack, Packer, Start, Unpack};
use posewire::{Bits, ErrorKind, List, NetVersion, Reader, Writer};

use crate::{field, noise};

const VERSION: NetVersion = NetVersion::UE5_7;

fn signed(bits: u64, width: usize) -> i64 {
    (i128::from(bits) - (i128::from(bits >> (width - 1)) << width)) as i64
}

fn biased(bits: u64, width: usize) -> i64 {
    (i128::from(bits) - (1 << (width - 1))) as i64
}

#[test]
fn fields_of_every_width_go_both_ways() {
    let bytes = noise(40);
    for (width, at) in (1..=64).map(|width| (width, width % 8)) {
        let bits = field(&bytes, at, width);
        let w = width as i64;
        let source = Bits::new(&bytes, at, width).unwrap();
        let reader = || Reader::new(source, VERSION);
        assert_eq!(reader().unsigned(width as u8), Ok(bits));
        assert_eq!(reader().read(|r| r.signed(w, "")), Ok(signed(bits, width)));
        assert_eq!(reader().read(|r| r.biased(w, "")), Ok(biased(bits, width)));
        assert_eq!(rt::known_unsigned_bits(bits, w), bits);
        assert_eq!(rt::known_signed_bits(signed(bits, width), w), bits);
        assert_eq!(rt::known_biased_bits(biased(bits, width), w), bits);

        let half = 1i128 << (width - 1);
        for value in [-half - 1, -half, -1, 0, half - 1, half, 2 * half - 1, 2 * half] {
            let fits = (-half..half).contains(&value);
            let wrapped = value.rem_euclid(2 * half) as u64;
            assert_eq!(rt::signed_bits(value, w), fits.then_some(wrapped));
            assert_eq!(rt::biased_bits(value, w), fits.then_some((value + half) as u64));
            assert_eq!(rt::unsigned_bits(value, w), (value == wrapped.into()).then_some(wrapped));
        }
    }
}

#[test]
fn widths_of_integers() {
    for int in (0..62).flat_map(|n| [1i64 << n, (1 << n) - 1, -(1 << n), -(1 << n) - 1]) {
        let length = (0..).find(|&n| int.unsigned_abs() < 1 << n).unwrap();
        let width = (1..).find(|&n| (-(1 << (n - 1))..1 << (n - 1)).contains(&int)).unwrap();
        let ints = [int, 0, int];
        let magnitudes = [int.unsigned_abs(), 0, int.unsigned_abs()];
        assert_eq!((rt::bit_length(ints), rt::signed_width(ints)), (length, width));
        assert_eq!(
            (rt::bit_length(magnitudes), rt::signed_width(magnitudes)),
            (length, length + 1)
        );
        for claimed in 1..=63 {
            assert_eq!(rt::has_bit_length(ints, claimed), claimed == length.max(1));
            assert_eq!(rt::has_signed_width(ints, claimed), claimed == width);
            assert_eq!(rt::has_signed_width(magnitudes, claimed), claimed == length + 1);
        }
    }
    assert_eq!(rt::signed_width::<i8, 0>([]), 0);
    assert_eq!([3, usize::MAX].map(rt::count), [3, u32::MAX.into()]);
}

#[test]
fn a_count_must_be_natural_and_leave_room_for_its_items() {
    let count = |count| Reader::new(&[0; 3], VERSION).read(|r| r.count(count, 8, ""));
    let negative = Err(ErrorKind::Forbidden);
    let large = Err(ErrorKind::CountTooLarge);
    let found = [-1, 0, 3, 4].map(|n| count(n).map_err(|error| error.kind()));
    assert_eq!(found, [negative, Ok(0), Ok(3), large]);
}

#[test]
fn the_earliest_odd_field_is_the_one_reported() {
    let mut reader = Reader::new(&[], VERSION);
    let fields =
        [(true, 0, "a"), (false, 5, "b"), (false, 2, "c"), (false, 2, "d"), (false, 7, "e")];
    let odd = reader.read(|r| {
        fields.into_iter().for_each(|(holds, at, clause)| r.canonical_if(holds, at, clause));
        Ok(())
    });
    assert_eq!((odd, reader.noncanonical().map(|error| error.clause())), (Ok(()), Some("c")));
}

#[test]
fn a_list_is_the_same_from_the_wire_and_from_a_slice() {
    let bytes = [1, 2, 3];
    let expected = [11, 12, 13];
    let read = |count| {
        let item =
            |r: &mut rt::Source<'_>, [more, ..]: rt::Captured| Ok(r.unsigned(8, "")? as i64 + more);
        let each = |index: usize, int| if int == expected[index] { Ok(()) } else { unreachable!() };
        Reader::new(&bytes, VERSION).read(|r| r.list(count, [10, 0, 0, 0], item, each)).unwrap()
    };
    let all = read(None);
    let two = read(Some(2));
    assert_eq!((all, two), (List::from(&expected), List::from(&expected[..2])));
    assert_ne!(all, two);
    assert_eq!((two.is_empty(), read(Some(0)).is_empty()), (false, true));
    assert_eq!(List::default(), read(Some(0)));
    assert_eq!((all.iter().len(), all.into_iter().last()), (3, Some(13)));
    assert_eq!(format!("{two:?} {}", serde_json::json!(two)), "[11, 12] [11,12]");
}

/// Checks each move of a cursor, and reads no record.
struct Tour;

impl Unpack<(), 40> for Tour {
    fn unpack(window: &[u8; 40], start: Start, _: bool) -> Option<((), Start)> {
        let mut cursor = Cursor::new(window, start);
        let mut at = usize::from(window[39]);
        let holds = |cursor: &Cursor<&[u8; 40]>, at, most| {
            assert_eq!(
                (cursor.flag(), cursor.unsigned_or_empty(0)),
                (field(window, at, 1) == 1, 0)
            );
            for (width, w) in (1..=most).zip(1..) {
                let bits = field(window, at, width);
                let [signed, biased] = [signed, biased].map(|read| read(bits, width));
                assert_eq!([cursor.unsigned(w), cursor.unsigned_or_empty(w)], [bits; 2]);
                assert_eq!([cursor.signed(w), cursor.biased(w)], [signed, biased]);
                let narrow = [cursor.signed32(w), cursor.biased32(w)].map(i64::from);
                assert!(width > 32 || narrow == [signed, biased]);
            }
        };
        holds(&cursor, at, 57);
        cursor.skip(3);
        cursor.skip_either(true, 5, 9);
        cursor.skip_either(false, 5, 9);
        at += 17;
        holds(&cursor, at, 40);
        cursor.load_first()?;
        holds(&cursor, at, 40);
        cursor.extend(30)?;
        holds(&cursor, at, 64);
        cursor.skip(60);
        at += 60;
        cursor.load()?;
        holds(&cursor, at, 57);
        cursor.look_ahead(50)?;
        cursor.extend_from_ahead(50);
        holds(&cursor, at, 64);
        cursor.stretch(2);
        cursor.stretch_either(true, 1, 4);
        cursor.stretch_either(false, 1, 4);
        cursor.skip(57);
        let next = cursor.end();
        assert_eq!(Cursor::new(window, next).unsigned(50), field(window, at + 57, 50));
        Some(((), next))
    }
}

#[test]
fn a_cursor_always_holds_the_bits_at_its_position() {
    for offset in 0..8 {
        let mut bytes = noise(40 + offset);
        bytes[39] = offset as u8;
        let mut reader = Reader::new(Bits::from(&bytes).skip(offset).unwrap(), VERSION);
        reader.read(|r| r.unpack(Tour, |_| panic!("the fast path declined"), drop)).unwrap();
        assert_eq!(reader.position(), 17 + 60 + 57);
    }
}

/// A flag that says which path took it, and 60 bits. The fast paths decline a value of 0.
struct Marked;

impl Pack<u64, 24> for Marked {
    fn pack(out: &mut Packer<'_, 24>, value: u64) -> Option<()> {
        rt::common(value != 0)?;
        out.put([(1, 1), rt::low_part(value, 60, 32)])?;
        out.put([rt::high_part(value, 60, 32)])
    }
}

impl Unpack<(bool, u64), 24> for Marked {
    fn unpack(window: &[u8; 24], start: Start, _: bool) -> Option<((bool, u64), Start)> {
        let mut cursor = Cursor::new(window, start);
        cursor.skip(1);
        cursor.extend(50)?;
        let value = cursor.unsigned(60);
        cursor.skip(60);
        cursor.look_ahead(0)?;
        (value != 0).then(|| ((true, value), cursor.end()))
    }
}

#[test]
fn fast_paths_take_every_record_that_they_can() {
    for (count, offset) in (0..12).flat_map(|count| [(count, 0), (count, 5), (count, 19)]) {
        let value = |n: usize| if n == 4 { 0 } else { field(&noise(100), 61 * n, 60) };
        let values: Vec<u64> = (0..count).map(value).collect();
        let expected: Vec<(bool, u64)> = values.iter().map(|&value| (value != 0, value)).collect();

        let mut buffer = [0xff; 150];
        let mut writer = Writer::at(&mut buffer, offset, VERSION);
        let exactly = |w: &mut rt::Sink<'_>, value: u64| w.unsigned(value << 1, 61, "");
        writer.write(|w| w.pack_all(values.iter().copied(), 61, Marked, exactly)).unwrap();
        let len = writer.position();
        let end = (offset + 61 * count).div_ceil(8);
        let record = |n| field(&buffer, offset + 61 * n, 61);
        assert!((0..count).map(record).map(|bits| (bits & 1 == 1, bits >> 1)).eq(expected.clone()));
        assert_eq!((len, field(&buffer, 0, offset)), (61 * count, (1 << offset) - 1));
        assert!(buffer[end..].iter().all(|&byte| byte == 0xff));

        let mut reader = Reader::new(Bits::new(&buffer, offset, len).unwrap(), VERSION);
        let mut found = vec![];
        let exactly = |r: &mut rt::Source<'_>| Ok((false, r.unsigned(61, "")? >> 1));
        let each = |index, record| {
            found.insert(index, record);
            Ok(())
        };
        assert_eq!(reader.read(|r| r.unpack_all(None, Marked, exactly, each)), Ok(count));
        assert_eq!((found, reader.position()), (expected, len));
    }
}
