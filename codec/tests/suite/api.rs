//! The promises of the public API that comparing with the interpreter does not cover.

use posewire::ErrorKind::{
    BadArgument, BufferFull, CountTooLarge, NonFinite, OutOfRange, TooWide, TrailingBits, Truncated,
};
use posewire::{Bits, Error, ErrorKind, NetVersion, PackedVector, Player, Pose, Reader, Writer};

const UE4: NetVersion = NetVersion::UE4_27;
const UE5: NetVersion = NetVersion::UE5_7;
const PLAYER: Player = Player { uid: 7, location: [100, -200, 300], yaw: 64 };
const MESSAGE: [u8; 11] = [0x02, 0x48, 0x26, 0x4e, 0x2c, 0x07, 0x72, 0, 0, 0, 0];

fn fault<T>(result: Result<T, Error>) -> Option<(ErrorKind, usize)> {
    result.err().map(|error| (error.kind(), error.bit_offset()))
}

#[test]
fn one_fixture_runs_both_ways() {
    let mut buffer = [0; 11];
    assert_eq!(posewire::encode(&[PLAYER], UE4, &mut buffer).unwrap().as_raw(), (&MESSAGE[..], 0));
    let message = posewire::decode(&MESSAGE, UE4).unwrap();
    assert_eq!((message.len(), message.is_empty(), message.noncanonical()), (1, false, None));
    assert!(message.poses().eq([Pose { uid: 7, location: [100.0, -200.0, 300.0], yaw: 90.0 }]));
    assert_eq!(
        format!("{message:?}"),
        "[Player { uid: 7, location: Scaled([100, -200, 300]), yaw: 64 }]"
    );
}

#[test]
fn padding_is_allowed_only_where_the_length_is_unknown() {
    assert_eq!(
        fault(posewire::decode(Bits::new(&MESSAGE, 0, 85).unwrap(), UE4)),
        Some((TrailingBits, 84))
    );
    assert_eq!(fault(posewire::decode(&[0, 0], UE4)), Some((TrailingBits, 8)));
    assert!(posewire::decode(Bits::from(&[1, 0]).skip(1).unwrap(), UE4).unwrap().is_empty());
}

#[test]
fn a_count_that_cannot_fit_is_refused_before_any_record() {
    let error = posewire::decode(&[0xff, 0xff, 0xff, 0xff, 0x1e, 0, 0], UE5).unwrap_err();
    assert_eq!(
        (error.kind(), error.bit_offset(), error.clause()),
        (CountTooLarge, 40, "sync.count")
    );
    assert_eq!(error.to_string(), "too few bits remain for the list at bit 40 [sync.count]");
}

#[test]
fn a_wide_value_is_reported_and_not_cut() {
    let mut buffer = [0; 1000];
    for (location, fits_i32, fits_f32) in [
        (PackedVector::Scaled([i32::MIN.into(), 0, i32::MAX.into()]), true, true),
        (PackedVector::Scaled([1 << 31, 0, 0]), false, true),
        (PackedVector::Float32([1.0, 2.5, 3.0]), false, true),
        (PackedVector::Float64([1.0, 2.0, 3.0]), true, true),
        (PackedVector::Float64([1.0, 2.0, 1e300]), false, false),
    ] {
        let mut players = [Player { uid: 7, location: PackedVector::default(), yaw: 0 }; 20];
        players[3].location = location;
        let bits = posewire::encode(&players, UE5, &mut buffer).unwrap();
        let expected = |fits: bool| (!fits).then_some((TooWide, 8 + 3 * 44));
        assert_eq!(fault(posewire::decode_into(bits, UE5, &mut [PLAYER; 20])), expected(fits_i32));
        assert_eq!(
            fault(posewire::decode_into(bits, UE5, &mut [Pose::<f32>::default(); 20])),
            expected(fits_f32)
        );
    }
}

#[test]
fn short_slices_and_buffers_are_errors() {
    let mut buffer = [0; 200];
    let bits = posewire::encode(&[PLAYER; 20], UE4, &mut buffer).unwrap();
    for slots in 0..20 {
        let result =
            posewire::decode_into(bits, UE4, &mut vec![PLAYER; slots]).map(|players| players.len());
        assert_eq!(fault(result), Some((BufferFull, 8 + 76 * slots)));
    }
    for bytes in 0..bits.len().div_ceil(8) {
        let mut short = vec![0; bytes];
        let mut writer = Writer::new(&mut short, UE4);
        assert_eq!(writer.sync(&[PLAYER; 20]).map_err(|error| error.kind()), Err(BufferFull));
        assert_eq!((fault(writer.splice(bits)), writer.position()), (Some((BufferFull, 0)), 0));
    }
    assert_eq!(fault(Writer::at(&mut [0], usize::MAX, UE4).sync(&[PLAYER])), Some((BufferFull, 0)));
}

#[test]
fn a_loss_is_an_error_at_its_record_unless_saturation_is_asked_for() {
    let far = Player { location: [0, -2_000_000, 1 << 20], ..PLAYER };
    assert_eq!(fault(posewire::encoded_bits(&[PLAYER, far, far], UE4)), Some((OutOfRange, 8 + 76)));
    let lost = Pose { uid: 1, location: [0.0; 3], yaw: f32::NAN };
    let error = posewire::encoded_bits(&[lost], UE5).unwrap_err();
    assert_eq!((error.kind(), error.clause()), (NonFinite, "quantize.non-finite"));

    let mut buffer = [0; 64];
    let mut writer = Writer::new(&mut buffer, UE4).saturating();
    writer.player(&far).and_then(|()| writer.players(&[PLAYER, far])).unwrap();
    assert_eq!(writer.losses(), 2);
    let read: Player = Reader::new(writer.finish(), UE4).player().unwrap();
    assert_eq!(read.location, [0, -1_048_576, 1_048_575]);
}

#[test]
fn a_failure_leaves_the_reader_and_the_writer_where_they_were() {
    let mut reader = Reader::new(Bits::new(&MESSAGE, 0, 80).unwrap(), UE4);
    assert_eq!(reader.packed_int(), Ok(1));
    assert_eq!(fault(reader.player::<Player>()), Some((Truncated, 52)));
    assert_eq!((reader.position(), reader.rest().len()), (8, 72));
    assert_eq!(fault(reader.bits(73)), Some((Truncated, 8)));
    assert_eq!(reader.bits(12).unwrap().to_string(), "4806/12");

    let mut buffer = [0; 16];
    let mut writer = Writer::new(&mut buffer, UE4);
    writer.unsigned(5, 3).unwrap();
    assert_eq!(fault(writer.rotator([1, 1, 256], 8)), Some((OutOfRange, 22)));
    assert_eq!(writer.finish().as_raw().0, [5]);
}

#[test]
fn settings_out_of_range_are_errors() {
    let mut reader = Reader::new(&MESSAGE, UE4);
    let results = [
        fault(reader.bounded_int(0)),
        fault(reader.unsigned(65)),
        fault(reader.axis(17)),
        fault(reader.packed_vector(33)),
    ];
    assert_eq!(results, [Some((BadArgument, 0)); 4]);
    assert_eq!(fault(Writer::measuring(UE4).unsigned(0, 65)), Some((BadArgument, 0)));
}

#[test]
fn splicing_moves_any_bits_to_any_offset() {
    let source: Vec<u8> = (0..40u8).map(|n| n.wrapping_mul(151) ^ 0x5a).collect();
    for (from, to, len) in
        (0..9).flat_map(|from| (0..9).flat_map(move |to| (0..300).map(move |len| (from, to, len))))
    {
        let bits = Bits::new(&source[..usize::div_ceil(from + len, 8)], from, len).unwrap();
        let mut buffer = [0xff; 42];
        let mut writer = Writer::at(&mut buffer, to, UE4);
        writer.splice(bits).unwrap();
        let bit = |bytes: &[u8], at: usize| bytes[at / 8] >> (at % 8) & 1;
        let expected = |at: usize| match at {
            _ if at < to || at >= (to + len).next_multiple_of(8) => 1,
            _ if at < to + len => bit(&source, at - to + from),
            _ => 0,
        };
        assert!((0..42 * 8).all(|at| bit(&buffer, at) == expected(at)), "{from} {to} {len}");
    }
}

#[test]
fn releases_are_those_of_the_specification() {
    let chapter =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../spec/wire/01-bits.md"))
            .unwrap();
    let rows = chapter.lines().filter(|line| line.starts_with("| 4.") || line.starts_with("| 5."));
    let mut table = rows.map(|row| row.split('|').map(str::trim).collect::<Vec<_>>());
    assert_eq!(table.next().unwrap()[1..3], ["4.0 to 4.22", "read as 11"]);
    assert_eq!(["4.0", "4.22.3"].map(NetVersion::of_release), [Some(NetVersion(11)); 2]);
    assert!(
        table
            .map(|row| (row[1], NetVersion(row[2].parse().unwrap())))
            .eq(NetVersion::RELEASES.iter().copied())
    );
    let found = ["5.1.1", "5.10", "5", "4.27.x"].map(NetVersion::of_release);
    assert_eq!(found, [Some(NetVersion(30)), None, None, None]);
}

#[test]
fn bits_are_equal_when_their_length_and_contents_are() {
    let bits = |start, len| Bits::new(&[0x21, 0x04], start, len).unwrap();
    assert_eq!(bits(0, 4), bits(5, 4));
    assert!(bits(0, 4) != bits(0, 5) && bits(0, 4) != bits(4, 4));
    assert_eq!((bits(16, 0).is_empty(), bits(15, 1).is_empty()), (true, false));
    assert_eq!(format!("{:?}", bits(4, 9)), "Bits(4200/9)");
    let taken = Bits::from(&MESSAGE).take(85).unwrap();
    assert_eq!(fault(posewire::decode(taken, UE4)), Some((TrailingBits, 84)));
}

#[test]
fn a_reader_that_turns_strict_forgives_what_it_has_read() {
    let mut reader = Reader::new(&[0x01, 0x00], UE5);
    assert_eq!(reader.yaw(), Ok(0));
    assert_eq!(reader.strict().yaw(), Ok(0));
}

#[test]
fn an_odd_yaw_or_uid_is_reported_from_deep_in_a_message() {
    for version in [UE4, UE5] {
        for (yaw, uid, clause) in [((1, 9), (0, 33), "angle"), ((0, 1), (1, 65), "uid")] {
            let mut buffer = [0; 300];
            let mut writer = Writer::new(&mut buffer, version);
            writer.packed_int(21).and(writer.players(&[PLAYER; 10])).unwrap();
            writer.packed_vector(PackedVector::default(), 20).unwrap();
            for (flag, len) in [yaw, uid] {
                writer.unsigned(flag, 1).and(writer.unsigned(0, len - 1)).unwrap();
            }
            writer.players(&[PLAYER; 10]).unwrap();
            let message = posewire::decode(writer.finish(), version).unwrap();
            assert!(message.noncanonical().unwrap().clause().starts_with(clause));
        }
    }
}

#[test]
fn dialects_have_the_names_of_the_vectors() {
    assert_eq!([UE4, UE5].map(|version| version.dialect().name()), ["ue4", "ue5"]);
}

#[test]
fn offsets_count_from_the_writers_own_start_and_a_splice_may_fill_the_buffer() {
    let far = Player { location: [0, 0, 1 << 20], ..PLAYER };
    assert_eq!(fault(Writer::at(&mut [0; 40], 5, UE4).sync(&[far])), Some((OutOfRange, 8)));
    assert_eq!(Writer::new(&mut [0; 11], UE4).splice((&MESSAGE).into()), Ok(()));
}
