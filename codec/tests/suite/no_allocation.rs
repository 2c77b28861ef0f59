//! Nothing allocates, on the common paths or the rare ones.

use posewire::{
    Movement, MovementSettings, NetVersion, PackedVector, Player, Pose, Reader, Writer,
};

#[test]
fn nothing_is_allocated() {
    let allocations = allocation_counter::measure(|| {
        for version in [NetVersion::UE4_27, NetVersion::UE5_7] {
            let mut poses = [Pose { uid: u64::MAX, location: [1.5, -2e5, 3.0], yaw: 45.0 }; 200];
            poses[7].location[0] = 1e30;
            poses[8].yaw = f64::NAN;
            let mut shared = [0; 4096];
            let mut packet = [0; 4096];
            assert!(posewire::encode(&poses, version, &mut shared).is_err());

            let mut writer = Writer::new(&mut shared, version).saturating();
            writer.sync(&poses).unwrap();
            let message = writer.finish();
            let mut writer = Writer::at(&mut packet, 5, version);
            writer.movement(&Movement::default(), MovementSettings::default()).unwrap();
            writer.splice(message).unwrap();

            let mut reader = Reader::new(writer.finish(), version).strict();
            reader.movement(MovementSettings::default()).unwrap();
            assert_eq!(reader.sync().unwrap().poses().count(), 200);
            let mut slots = [Player::<PackedVector>::default(); 200];
            assert!(posewire::decode_into(message, version, &mut slots).is_ok());
            assert_eq!(posewire::encoded_bits(&slots, version), Ok(message.len()));
            assert!(posewire::decode(message.take(20_000).unwrap(), version).is_err());
        }
    });
    assert_eq!(allocations.count_total, 0);
    assert_eq!(
        allocation_counter::measure(|| drop(std::hint::black_box(vec![0u8; 1]))).count_total,
        1
    );
}
