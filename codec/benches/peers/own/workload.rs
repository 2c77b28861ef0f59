//! Likely values of each type, written by the generated code.

use posewire::{Error, Writer};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

use super::generated::{
    BunchHeader, FName, FString, HitResult, InventoryChange, Item, SlotChange, SlotChangeChange,
    Ue5Vector, VehicleState, Wheel, write_bunch_header,
};

pub const BUNCHES_IN_PACKET: usize = 6;
pub const MAX_PACKET: u16 = 1024;

/// The index of the engine name `Actor`.
const ACTOR: u32 = 102;
const BONES: [&str; 5] = ["head\0", "pelvis\0", "spine_03\0", "upperarm_l\0", "thigh_r\0"];
const LABELS: [&str; 3] = ["Old Faithful\0", "spare\0", "Do not sell this\0"];

fn within(random: &mut Pcg64, reach: [i64; 3]) -> Ue5Vector {
    Ue5Vector::Scaled(reach.map(|reach| random.random_range(-reach..=reach)))
}

fn one_of<'a>(random: &mut Pcg64, texts: &[&'a str]) -> FString<'a> {
    FString::Narrow(texts.choose(random).unwrap().as_bytes().into())
}

/// Bunches with their payloads. Most are unreliable updates; a fifth are reliable, of which some
/// open or close a channel; and a tenth are fragments.
pub fn packet(random: &mut Pcg64, writer: &mut Writer<'_>) -> Result<(), Error> {
    for _ in 0..BUNCHES_IN_PACKET {
        let reliable = random.random_ratio(1, 5);
        let partial = random.random_ratio(1, 10);
        let first = partial && random.random();
        let header = BunchHeader {
            open: reliable && random.random_ratio(1, 3),
            close_reason: (reliable && random.random_ratio(1, 10)).then_some(0),
            reliable,
            channel: random.random_range(2..200),
            has_exports: first,
            partial,
            sequence: reliable.then(|| random.random_range(0..1024)),
            first,
            last: partial && !first,
            name: reliable.then_some(FName::Index(ACTOR)),
            length: random.random_range(40..600),
            ..BunchHeader::default()
        };
        writer.write(|w| write_bunch_header(w, header, MAX_PACKET))?;
        for _ in 0..header.length {
            writer.unsigned(random.random_range(0..2), 1)?;
        }
    }
    Ok(())
}

/// Half strike someone, and most of those name a bone.
pub fn hit(random: &mut Pcg64, writer: &mut Writer<'_>) -> Result<(), Error> {
    let has_victim: bool = random.random();
    let hit = HitResult {
        blocking: random.random_ratio(9, 10),
        surface: if has_victim { 0 } else { random.random_range(1..5) },
        impact: within(random, [20_000, 20_000, 2000]),
        normal: [(); 3].map(|()| random.random_range(-32_767..=32_767)),
        damage: random.random_range(5.0..120.0),
        victim: has_victim.then(|| random.random_range(2..5000)),
        bone: (has_victim && random.random_ratio(4, 5)).then(|| one_of(random, &BONES)),
    };
    hit.write(writer)
}

/// On a map 4 km across. One in ten is parked.
pub fn vehicle(random: &mut Pcg64, writer: &mut Writer<'_>) -> Result<(), Error> {
    let is_driven = random.random_ratio(9, 10);
    let vehicle = VehicleState {
        location: within(random, [20_000_000, 20_000_000, 500_000]),
        rotation: random.random(),
        velocity: within(random, if is_driven { [30_000, 30_000, 2000] } else { [0; 3] }),
        steering: random.random_range(-100..=100),
        gear: random.random_range(-1..=6),
        rpm: if is_driven { random.random_range(800..8000) } else { 0 },
        wheels: [(); 4].map(|()| Wheel {
            grounded: random.random_ratio(19, 20),
            suspension: random.random_range(0..64),
        }),
        time: random.random_range(0.0..3600.0),
    };
    vehicle.write(writer)
}

/// One to six slots. Most changes are counts, and few are names.
pub fn inventory(random: &mut Pcg64, writer: &mut Writer<'_>) -> Result<(), Error> {
    let count = random.random_range(1..=6);
    let slots: Vec<SlotChange<'_>> = (0..count).map(|_| slot(random)).collect();
    let owner = random.random();
    let revision = random.random_range(0..5000);
    InventoryChange { owner, revision, slots: (&slots).into() }.write(writer)
}

fn slot<'a>(random: &mut Pcg64) -> SlotChange<'a> {
    let change = match random.random_range(0..20) {
        0 => SlotChangeChange::Renamed(one_of(random, &LABELS)),
        1..8 => SlotChangeChange::Added(Item {
            class: random.random_range(3..2000),
            quantity: random.random_range(1..100),
            rarity: random.random_range(0..4),
        }),
        _ => SlotChangeChange::Counted(random.random_range(-30..=30)),
    };
    SlotChange { slot: random.random_range(0..40), change }
}
