//! A view gives back what was written, wherever its records lie and whichever path reads them.

use posewire::{Bits, NetVersion, PackedVector, Player, Reader, Writer};

#[test]
fn rare_forms_may_stand_anywhere_among_common_ones() {
    let version = NetVersion::UE5_7;
    let rare_forms = [PackedVector::Scaled([1 << 40, 0, -3]), PackedVector::Float64([1e300; 3])];
    let common = |n: usize| Player {
        uid: 5 << (n * 7),
        location: PackedVector::Scaled([1 << (n * 2), -7, 0]),
        yaw: n as u8 % 3,
    };
    for (rare, index) in rare_forms.into_iter().flat_map(|rare| (0..9).map(move |n| (rare, n))) {
        let mut players: Vec<_> = (0..9).map(common).collect();
        players[index].location = rare;
        let mut buffer = [0xff; 300];
        let mut writer = Writer::at(&mut buffer, index, version);
        writer.sync(&players).unwrap();
        let len = writer.position();
        for bytes in [&buffer[..(index + len).div_ceil(8)], &buffer] {
            let message = posewire::decode(Bits::new(bytes, index, len).unwrap(), version).unwrap();
            assert_eq!(message.players().collect::<Vec<_>>(), players);
            assert_eq!(message.poses().skip(4).len(), 5);
        }
    }
}

#[test]
fn a_view_finds_its_noncanonical_field_whether_or_not_its_reader_watched() {
    // After three other bits, a count of zero in two groups.
    let bits = Bits::new(&[0x08, 0x00, 0x00], 0, 19).unwrap();
    let version = NetVersion::UE4_27;
    for mut reader in [Reader::new(bits, version), Reader::unwatched(bits, version)] {
        reader.bits(3).unwrap();
        let found = reader.sync().unwrap().noncanonical().unwrap();
        assert_eq!((found.bit_offset(), found.clause()), (3, "int.packed"));
    }
}
