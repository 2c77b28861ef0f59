//! `ReplicatedMovement`, whose settings are not on the wire.

use posewire::{Movement, MovementSettings};

use super::entry::{Entry, Passed, Stop};
use super::reader::BunchReader;
use super::value::Finding;
use crate::catalog::PropertySlot;
use crate::{Cause, Event, limits};

const SCALES: [u8; 3] = [100, 10, 1];
/// Nearer to the origin than this, in centimetres, an actor could be anywhere at any scale.
const LEAST_DISTANCE: f64 = 50.0;
/// How far an actor may have gone since it spawned, as a share of its distance from the origin.
const LEEWAY: f64 = 0.25;

const ASSUMED_SCALE: &str = "no opening has shown the scale of this class's movement";

impl BunchReader<'_, '_> {
    #[inline(never)]
    pub(super) fn movement(
        &mut self,
        written: Option<MovementSettings>,
        slot: &PropertySlot,
        entry: &Entry,
    ) -> Result<Passed, Stop> {
        let usual = written.unwrap_or_default();
        let known = self.known_settings(usual, entry).or(written);
        let settings = known.unwrap_or(usual);
        self.content.has_assumed_scale |= known.is_none();
        let (movement, passed) =
            self.movement_with(settings, entry).ok_or(Stop::Fault(Cause::Movement))?;
        let end = passed.end;
        let MovementSettings { location_scale, angle_bits, velocity_scale } = settings;
        let ty = format_args!("Movement({location_scale},{angle_bits},{velocity_scale})");
        self.note_type("movement", ty, entry.rest.start..end);
        self.property_span(entry, end, Some(slot), false);
        let bits = end - entry.rest.start;
        let handle = self.wants_details().then_some(entry.handle);
        let event = Event::Movement { movement: movement.into(), settings, handle, bits };
        let name = handle.map(|_| slot.name.clone());
        let doubt = (known.is_none() && self.wants_details()).then_some(ASSUMED_SCALE);
        self.content.findings.push(Finding { name, ..self.finding(event, doubt) });
        self.content.evidence.movements += 1;
        Ok(passed)
    }

    /// Anything odd is more likely the fault of the settings than of the data, so this is strict.
    #[inline]
    fn movement_with(
        &self,
        settings: MovementSettings,
        entry: &Entry,
    ) -> Option<(Movement, Passed)> {
        let mut reader = self.codec(entry.rest.clone()).strict();
        let movement = reader.movement(settings).ok()?;
        let end = entry.rest.start + reader.position();
        let next = self.follower(entry, end, limits::HANDLE)?;
        Some((movement, Passed { end, next: Some(next) }))
    }

    /// Those of the options; or else the description's, at the scale that an opening has shown.
    fn known_settings(
        &mut self,
        usual: MovementSettings,
        entry: &Entry,
    ) -> Option<MovementSettings> {
        if let Some(given) = self.known.options.movement_of(self.content.actor.class.as_deref()) {
            return Some(given);
        }
        let spawned_at = self.content.actor.spawned_at.take();
        let shown = spawned_at.and_then(|place| self.scale_that_gives(place, usual, entry));
        let name = &self.content.actor.class;
        if let Some((name, scale)) = name.as_ref().zip(shown) {
            self.lessons.keep_scale(name, scale);
        }
        let location_scale = shown.or_else(|| self.lessons.scale(name.as_deref()))?;
        Some(MovementSettings { location_scale, ..usual })
    }

    /// The scale at which an actor's first movement is about where it spawned.
    fn scale_that_gives(
        &self,
        place: [f64; 3],
        usual: MovementSettings,
        entry: &Entry,
    ) -> Option<u8> {
        let from_origin = distance(place, [0.0; 3]);
        let is_near = |&location_scale: &u8| {
            let read = self.movement_with(MovementSettings { location_scale, ..usual }, entry);
            let location = read.map(|(it, _)| it.location.to_floats(location_scale.into()));
            location.is_some_and(|location| distance(location, place) <= LEEWAY * from_origin)
        };
        // A vector that is sent unscaled is the same at every scale, and shows nothing.
        let mut near = SCALES.into_iter().filter(is_near);
        near.next().filter(|_| from_origin >= LEAST_DISTANCE && near.next().is_none())
    }
}

fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
}
