//! What a class or a group says of its actors that is not a setting of the graph.

use posewire_model::graph::Dormancy;
use posewire_model::limits::SCALE;

use super::error::Error;
use super::fields::Fields;

/// What is `None` is left to the class, or to its parent.
#[derive(Clone, Copy, Default)]
pub(super) struct Traits {
    pub dormancy: Option<Dormancy>,
    /// Changes a second. With none, an actor has changed whenever it is sent.
    pub change_rate: Option<f64>,
    pub skip_owner: Option<bool>,
    /// In seconds. As in the engine, 0 is for ever.
    pub lifetime: Option<f64>,
}

impl Traits {
    pub fn read(fields: &mut Fields<'_>, inherited: Self) -> Result<Self, Error> {
        Ok(Self {
            dormancy: fields.take("dormancy")?.or(inherited.dormancy),
            change_rate: fields.number("change_rate", 0.0..=SCALE)?.or(inherited.change_rate),
            skip_owner: fields.take("skip_owner")?.or(inherited.skip_owner),
            lifetime: fields.number("lifetime", 0.0..=SCALE)?.or(inherited.lifetime),
        })
    }

    /// How many frames an actor lives, unless it is for ever.
    pub fn frames_to_live(&self, tick_rate: u32) -> Option<u32> {
        let seconds = self.lifetime.filter(|&seconds| seconds > 0.0)?;
        Some(((seconds * f64::from(tick_rate)).round() as u32).max(1))
    }
}
