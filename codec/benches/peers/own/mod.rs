//! Types that a user would generate: the bunch header, and the manual's three sample structs.

#[rustfmt::skip]
mod generated;
mod plain;
mod with_bitstream_io;
mod workload;

use std::fmt::Debug;
use std::hint::black_box;

use generated::{
    HitResult, InventoryChange, VehicleState, read_bunch_header, read_inventory_change__each,
};
use plain::{Inventory, Items};
use posewire::{Bits, Error, NetVersion, Reader, Writer};
use rand::SeedableRng;
use rand_pcg::Pcg64;

use crate::race::{Race, Ratio};

const VERSION: NetVersion = NetVersion::UE5_7;

/// Too many for a branch predictor to learn.
const VALUES: usize = 60_000;

/// Exact bytes, and how many of their bits were written.
struct Input {
    bytes: Vec<u8>,
    bits: usize,
}

/// One type's inputs.
struct Workload {
    name: &'static str,
    values_in_input: usize,
    write: fn(&mut Pcg64, &mut Writer<'_>) -> Result<(), Error>,
}

pub fn race() {
    let (version, max_packet) = black_box((VERSION, workload::MAX_PACKET));
    let values_in_input = workload::BUNCHES_IN_PACKET;
    Workload { name: "bunch-header", values_in_input, write: workload::packet }.race(
        |input, items| {
            let bits = Bits::new(&input.bytes, 0, input.bits).unwrap_or_default();
            let mut reader = Reader::unwatched(bits, version);
            while !reader.rest().is_empty() {
                let header = reader.read(|r| read_bunch_header(r, max_packet))?;
                items.bunch(&header);
                reader.bits(header.length as usize)?;
            }
            Ok(())
        },
        |input, items| with_bitstream_io::bunches(&input.bytes, input.bits, max_packet, items),
    );
    Workload { name: "hit", values_in_input: 1, write: workload::hit }.race(
        |input, items| {
            Ok(items.hit(&HitResult::read(&mut Reader::unwatched(&input.bytes, version))?))
        },
        |input, items| with_bitstream_io::hit(&input.bytes, items),
    );
    Workload { name: "vehicle", values_in_input: 1, write: workload::vehicle }.race(
        |input, _| VehicleState::read(&mut Reader::unwatched(&input.bytes, version)),
        |input, _| with_bitstream_io::vehicle(&input.bytes),
    );
    Workload { name: "inventory", values_in_input: 1, write: workload::inventory }.race(
        |input, items| {
            let mut reader = Reader::unwatched(&input.bytes, version);
            let InventoryChange { owner, revision, .. } = reader.read(|r| {
                read_inventory_change__each(r, |_, slot| {
                    items.slot(&slot);
                    Ok(())
                })
            })?;
            Ok(Inventory { owner, revision })
        },
        |input, items| with_bitstream_io::inventory(&input.bytes, items),
    );
}

impl Workload {
    fn inputs(&self) -> Vec<Input> {
        let mut random = Pcg64::seed_from_u64(1);
        let mut buffer = [0; workload::MAX_PACKET as usize];
        let input = |_| {
            let mut writer = Writer::new(&mut buffer, VERSION);
            (self.write)(&mut random, &mut writer).unwrap();
            let bits = writer.finish();
            Input { bytes: bits.as_raw().0.to_vec(), bits: bits.len() }
        };
        (0..VALUES / self.values_in_input).map(input).collect()
    }

    fn race<T: Debug + PartialEq>(
        &self,
        ours: impl Fn(&Input, &mut Items) -> Result<T, Error>,
        peer: impl Fn(&Input, &mut Items) -> std::io::Result<T>,
    ) {
        let name = format!("own-{}-bitstream-io", self.name);
        let Some(race) = Race::of([Ratio { name, peer: "bitstream-io", ours: "posewire" }]) else {
            return;
        };
        let inputs = self.inputs();
        // Bound again so that it is dropped before the inputs that it borrows.
        let mut race = race;
        for input in &inputs {
            let mut our_items = Items::default();
            let mut peer_items = Items::default();
            assert_eq!(ours(input, &mut our_items).unwrap(), peer(input, &mut peer_items).unwrap());
            assert_eq!(our_items, peer_items);
        }
        race.enter("posewire", &inputs, with_items(ours));
        race.enter("bitstream-io", &inputs, with_items(peer));
        race.run(&format!("{}: nanoseconds a value", self.name), self.values_in_input);
    }
}

/// Gives a reader buffers of its own, emptied for each input.
fn with_items<R>(read: impl Fn(&Input, &mut Items) -> R) -> impl FnMut(&Input) -> R {
    let mut items = Items::default();
    move |input| {
        items.clear();
        read(input, black_box(&mut items))
    }
}
