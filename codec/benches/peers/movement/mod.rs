//! Replicated movement, one to an exact slice, with settings that are known only at run time.

mod with_bitstream_io;
mod with_bitter;

use std::hint::black_box;

use posewire::{Movement, MovementSettings, NetVersion, PackedVector, Reader, Writer};
use rand::{Rng, SeedableRng};

use crate::cpp;
use crate::race::{Race, Ratio};

/// Too many for a branch predictor to learn.
const MOVEMENTS: usize = 100_000;

/// Nine in ten are pawns, as in a capture of Lyra: only a yaw, and one in five standing still. The
/// rest are physics bodies. Where the version allows, one pawn in ten sends its acceleration.
fn movement<const UE5: bool>(random: &mut impl Rng) -> Movement {
    fn within(random: &mut impl Rng, reach: [i64; 3]) -> PackedVector {
        PackedVector::Scaled(reach.map(|reach| random.random_range(-reach..=reach)))
    }
    let mut movement = Movement::default();
    movement.location = within(random, [500_000, 500_000, 50_000]);
    if random.random_ratio(9, 10) {
        let speed = if random.random_ratio(1, 5) { 0 } else { 600 };
        movement.rotation = [0, random.random_range(0..256), 0];
        movement.velocity = within(random, [speed, speed, 0]);
        movement.acceleration =
            (UE5 && random.random_ratio(1, 10)).then(|| within(random, [2400, 2400, 0]));
    } else {
        movement.sleeping = random.random_ratio(1, 10);
        movement.rotation = [(); 3].map(|()| random.random_range(0..256));
        movement.velocity = within(random, [1500; 3]);
        movement.angular_velocity = Some(within(random, [360; 3]));
        movement.server_frame = UE5.then(|| random.random_range(1..100_000));
        movement.physics_handle = UE5.then(|| random.random_range(1..2000));
    }
    movement
}

/// The `max_bits` of a vector at one of the engine's three levels of precision.
#[inline(always)]
fn max_bits(scale: u8) -> u32 {
    match scale {
        ..10 => 24,
        10..100 => 27,
        100.. => 30,
    }
}

pub fn race<const UE5: bool>(dialect: &str, version: NetVersion) {
    let ratios = ["bitstream-io", "bitter"].map(|peer| Ratio {
        name: format!("movement-{dialect}-{peer}"),
        peer,
        ours: "posewire",
    });
    let Some(race) =
        Race::of(ratios.into_iter().chain(cpp::ratio("movement", dialect, "posewire")))
    else {
        return;
    };
    let (version, settings) = black_box((version, MovementSettings::default()));

    let mut random = rand_pcg::Pcg64::seed_from_u64(1);
    let encoded: Vec<Vec<u8>> = (0..MOVEMENTS)
        .map(|_| agreed::<UE5>(movement::<UE5>(&mut random), settings, version))
        .collect();
    let finer = MovementSettings { location_scale: 1, angle_bits: 16, velocity_scale: 10 };
    for _ in 0..1000 {
        agreed::<UE5>(movement::<UE5>(&mut random), finer, version);
    }

    // Bound again so that it is dropped before the inputs that it borrows.
    let mut race = race;
    race.enter("posewire", &encoded, move |bytes| {
        Reader::unwatched(bytes, version).movement(settings)
    });
    race.enter("posewire, watching", &encoded, move |bytes| {
        Reader::new(bytes, version).movement(settings)
    });
    race.enter("bitstream-io", &encoded, move |bytes| {
        with_bitstream_io::movement::<UE5>(bytes, settings)
    });
    race.enter("bitter", &encoded, move |bytes| with_bitter::movement::<UE5>(bytes, settings));
    cpp::enter(&mut race, "movement", version, &encoded);
    race.run(&format!("{dialect}: nanoseconds a movement"), 1);
}

/// The movement's bytes, once every reader has given it back, and refused it when cut short.
fn agreed<const UE5: bool>(
    movement: Movement,
    settings: MovementSettings,
    version: NetVersion,
) -> Vec<u8> {
    let mut buffer = [0; 128];
    let mut writer = Writer::new(&mut buffer, version);
    writer.movement(&movement, settings).unwrap();
    let (bytes, _) = writer.finish().as_raw();
    for (bytes, expected) in [(bytes, Some(movement)), (&bytes[..bytes.len() - 1], None)] {
        assert_eq!(Reader::new(bytes, version).movement(settings).ok(), expected);
        assert_eq!(with_bitstream_io::movement::<UE5>(bytes, settings).ok(), expected);
        assert_eq!(with_bitter::movement::<UE5>(bytes, settings), expected);
    }
    bytes.to_vec()
}
