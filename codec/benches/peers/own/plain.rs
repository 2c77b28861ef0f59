//! What a program keeps of each type. Both contestants end with these, so both visit every item
//! of every list and string.

use posewire::PackedVector;

use super::generated::{self, FName, FString, SlotChangeChange, Ue5Vector};

/// The items of one input, in buffers that are used again so that nothing is allocated.
#[derive(Debug, Default, PartialEq)]
pub struct Items {
    pub narrow: Vec<u8>,
    pub wide: Vec<u16>,
    pub slots: Vec<Slot>,
    pub bunches: Vec<Bunch>,
}

/// A string's length. Its characters are in [`Items`].
#[derive(Debug, PartialEq)]
pub enum Text {
    Narrow(usize),
    Wide(usize),
}

#[derive(Debug, PartialEq)]
pub enum Name {
    Index(u32),
    Spelled(Text, i32),
}

#[derive(Debug, PartialEq)]
pub struct Bunch {
    pub open: bool,
    pub close_reason: Option<u8>,
    pub paused: bool,
    pub reliable: bool,
    pub channel: u32,
    pub has_exports: bool,
    pub has_mapped: bool,
    pub partial: bool,
    pub sequence: Option<u16>,
    pub first: bool,
    pub side_data: bool,
    pub last: bool,
    pub name: Option<Name>,
    pub length: u32,
}

#[derive(Debug, PartialEq)]
pub struct Hit {
    pub blocking: bool,
    pub surface: u8,
    pub impact: Ue5Vector,
    pub normal: [i16; 3],
    pub damage: f32,
    pub victim: Option<u64>,
    pub bone: Option<Text>,
}

/// Its slots are in [`Items`].
#[derive(Debug, PartialEq)]
pub struct Inventory {
    pub owner: u64,
    pub revision: u32,
}

#[derive(Debug, PartialEq)]
pub struct Slot {
    pub slot: u8,
    pub change: Change,
}

#[derive(Debug, PartialEq)]
pub enum Change {
    Added(generated::Item),
    Counted(i16),
    Renamed(Text),
}

/// A generated module has a vector type of its own.
#[inline(always)]
pub fn vector(vector: PackedVector) -> Ue5Vector {
    match vector {
        PackedVector::Scaled(xyz) => Ue5Vector::Scaled(xyz),
        PackedVector::Unscaled(xyz) => Ue5Vector::Unscaled(xyz),
        PackedVector::Float32(xyz) => Ue5Vector::Float32(xyz),
        PackedVector::Float64(xyz) => Ue5Vector::Float64(xyz),
    }
}

impl Items {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.narrow.clear();
        self.wide.clear();
        self.slots.clear();
        self.bunches.clear();
    }

    #[inline(always)]
    fn text(&mut self, text: &FString<'_>) -> Text {
        match text {
            FString::Narrow(units) => {
                let start = self.narrow.len();
                self.narrow.resize(start + units.len(), 0);
                units.copy_to(&mut self.narrow[start..]);
                Text::Narrow(units.len())
            }
            FString::Wide(units) => {
                self.wide.extend(units.iter());
                Text::Wide(units.len())
            }
        }
    }

    #[inline(always)]
    pub fn bunch(&mut self, header: &generated::BunchHeader<'_>) {
        let name = header.name.as_ref().map(|name| match name {
            FName::Index(index) => Name::Index(*index),
            FName::Spelled(name) => Name::Spelled(self.text(&name.text), name.number),
        });
        self.bunches.push(Bunch {
            open: header.open,
            close_reason: header.close_reason,
            paused: header.paused,
            reliable: header.reliable,
            channel: header.channel,
            has_exports: header.has_exports,
            has_mapped: header.has_mapped,
            partial: header.partial,
            sequence: header.sequence,
            first: header.first,
            side_data: header.side_data,
            last: header.last,
            name,
            length: header.length,
        });
    }

    #[inline(always)]
    pub fn hit(&mut self, hit: &generated::HitResult<'_>) -> Hit {
        let generated::HitResult { blocking, surface, impact, normal, damage, victim, .. } = *hit;
        let bone = hit.bone.as_ref().map(|bone| self.text(bone));
        Hit { blocking, surface, impact, normal, damage, victim, bone }
    }

    #[inline(always)]
    pub fn slot(&mut self, slot: &generated::SlotChange<'_>) {
        let change = match &slot.change {
            SlotChangeChange::Added(item) => Change::Added(*item),
            SlotChangeChange::Counted(more) => Change::Counted(*more),
            SlotChangeChange::Renamed(text) => Change::Renamed(self.text(text)),
        };
        self.slots.push(Slot { slot: slot.slot, change });
    }
}
