//! What the vectors of the compact message cannot ask: capacities, floats and allocation.

use posewire::compact::{Receiver, Sender, Settings};
use posewire::{ErrorKind, NetVersion, Player, Pose};

const UE5: NetVersion = NetVersion::UE5_7;

fn crowd<const COUNT: usize>(location: [i32; 3]) -> [Player; COUNT] {
    std::array::from_fn(|index| Player { uid: u64::MAX - index as u64, location, yaw: 1 })
}

#[test]
fn floats_arrive_as_a_sync_message_gives_them() {
    for version in [NetVersion::UE4_27, UE5] {
        let mut sender = Sender::<1>::default();
        let mut receiver = Receiver::<1>::default();
        let mut compact = [0; 40];
        let mut sync = [0; 40];
        for step in 0..40 {
            let real = f64::from(step - 20) * 0.25;
            let poses = [Pose { uid: 7, location: [real, -real * 90.0, 0.5], yaw: real * 101.0 }];
            let bits = posewire::encode(&poses, version, &mut sync).unwrap();
            let expected = posewire::decode(bits, version).unwrap();
            let bits = sender.send(&poses, version, &mut compact).unwrap();
            assert!(receiver.receive(bits).unwrap().unwrap().poses().eq(expected.poses()));
        }
    }
}

#[test]
fn what_cannot_be_sent_is_refused() {
    let refusal = |x: f64, version| {
        let poses = [Pose { uid: 7, location: [x, 0.0, 0.0], yaw: 0.0 }];
        Sender::<1>::default().send(&poses, version, &mut [0; 40]).err().map(|error| error.kind())
    };
    assert_eq!(refusal(f64::NAN, UE5), Some(ErrorKind::NonFinite));
    assert_eq!(refusal(2_147_483_647.0, UE5), None);
    assert_eq!(refusal(2_147_483_648.0, UE5), Some(ErrorKind::OutOfRange));
    assert_eq!(refusal(1_048_576.0, NetVersion::UE4_27), Some(ErrorKind::OutOfRange));

    let accepts = |losses, refresh| {
        let mut settings = Settings::default();
        settings.losses = losses;
        settings.refresh = refresh;
        Sender::<1>::new(settings).is_ok()
    };
    assert_eq!([accepts(15, 1), accepts(16, 1), accepts(0, 0)], [true, false, false]);
}

#[test]
fn the_longest_message_just_fits_and_needs_as_many_slots() {
    let mut settings = Settings::default();
    settings.losses = 0;
    settings.first_number = u32::MAX;
    let mut buffer = [0; Sender::<16>::MOST_BYTES];
    let mut sender = Sender::<16>::new(settings).unwrap();
    let too_many = sender.send(&crowd::<17>([0; 3]), UE5, &mut buffer);
    assert_eq!(too_many.unwrap_err().kind(), ErrorKind::OutOfRange);
    let bits = sender.send(&crowd::<16>([i32::MIN; 3]), UE5, &mut buffer).unwrap();
    assert_eq!(bits.len(), 8 * Sender::<16>::MOST_BYTES);
    assert_eq!(Receiver::<15>::default().receive(bits).unwrap_err().kind(), ErrorKind::BufferFull);
    assert_eq!(Receiver::<16>::default().receive(bits).unwrap().unwrap().players().count(), 16);
}

#[test]
fn nothing_is_allocated() {
    let allocations = allocation_counter::measure(|| {
        let mut sender = Sender::<50>::default();
        let mut receiver = Receiver::<50>::default();
        let mut buffer = [0; Sender::<50>::MOST_BYTES];
        for step in 0..40 {
            let bits = sender.send(&crowd::<50>([step * 30, 0, 0]), UE5, &mut buffer).unwrap();
            if !(5..10).contains(&step) {
                let placed = receiver.receive(bits).unwrap().unwrap().players().count();
                assert_eq!(placed, if step < 5 { 50 } else { (2 * (step as usize - 9)).min(50) });
            }
        }
    });
    assert_eq!(allocations.count_total, 0);
}
