//! A scenario that is ready to be written.

use std::collections::BTreeSet;

use posewire_capture::profile::Profile;
use posewire_model::limits::DISTANCE;
use posewire_model::predict::distance;

use super::cast::{Cast, ClassCast, Member};
use super::clock::Clock;
use super::paths;
use super::sizes::Sizes;
use crate::survey::{Survey, SurveyError, shown};

const NAME_CHARS: usize = 100;
/// In centimetres.
const LEAST_WORLD: f64 = 1000.0;

pub(super) struct Draft<'a> {
    pub survey: &'a Survey,
    pub clock: &'a Clock,
    /// The costliest first.
    pub classes: Vec<Class<'a>>,
    pub connections: usize,
    /// For the group that stands for the sync messages.
    pub messages_name: String,
    /// How far the paths may stray, in centimetres.
    pub tolerance: f64,
}

pub(super) struct Class<'a> {
    /// Safe as a bare key and in a comment. Its group of actors has the same.
    pub name: String,
    pub cast: ClassCast<'a>,
    pub sizes: Sizes,
    pub is_pawn: bool,
    /// The table of its members' paths, unless their number or their rate says all.
    pub paths: Option<String>,
    pub cull_distance: Option<f64>,
    /// What it costs a client in the scenario, once that has been played.
    pub played: f64,
}

/// The names that have been given.
#[derive(Default)]
struct Names(BTreeSet<String>);

impl Names {
    fn give(&mut self, wanted: &str) -> String {
        let plain = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
        let stem: String = wanted.chars().take(NAME_CHARS).map(plain).collect();
        let mut name = stem.clone();
        for number in 2.. {
            if !name.is_empty() && self.0.insert(name.clone()) {
                break;
            }
            name = format!("{stem}_{number}");
        }
        name
    }
}

impl<'a> Draft<'a> {
    pub fn new(
        cast: Cast<'a>,
        survey: &'a Survey,
        profile: &Profile,
        clock: &'a Clock,
    ) -> Result<Self, SurveyError> {
        let Cast { classes, connections, pawns } = cast;
        let mut names = Names::default();
        let class = |(number, cast): (usize, ClassCast<'a>)| Class {
            name: names.give(cast.class.map_or("Player", shown)),
            sizes: Sizes::new(&cast, connections, survey, profile, clock),
            is_pawn: pawns == Some(number),
            cast,
            paths: None,
            cull_distance: None,
            played: 0.0,
        };
        let mut classes: Vec<_> = classes.into_iter().enumerate().map(class).collect();
        classes.sort_by(|a, b| b.sizes.bytes_per_second.total_cmp(&a.sizes.bytes_per_second));

        let is_constant =
            |member: &Member<'_>| member.first == 0 && member.last + 1 == clock.frames;
        let needs_paths = |class: &&mut Class<'_>| {
            let cast = &class.cast;
            cast.spawning.is_none() && (cast.has_places() || !cast.members.iter().all(is_constant))
        };
        let with_paths: Vec<_> = classes.iter_mut().filter(needs_paths).collect();
        let groups: Vec<_> = with_paths.iter().map(|class| &class.cast.members[..]).collect();
        let paths::Tables { texts, tolerance } = paths::tables(&groups, clock)?;
        for (class, text) in with_paths.into_iter().zip(texts) {
            class.paths = Some(text);
        }
        let messages_name = names.give("sync_messages");
        Ok(Self { survey, clock, classes, connections, messages_name, tolerance })
    }

    /// The least and the greatest corner of everything that was seen, and the origin, which is where
    /// the rest is put.
    pub fn bounds(&self) -> [[f64; 3]; 2] {
        let members = self.classes.iter().flat_map(|class| &class.cast.members);
        let [least, most] = bounds(members).unwrap_or_default();
        [least.map(|axis| axis.min(0.0)), most.map(|axis| axis.max(0.0))]
    }

    /// The furthest that two things can be apart.
    pub fn across(&self) -> f64 {
        let [least, most] = self.bounds();
        distance(least, most).clamp(LEAST_WORLD, DISTANCE)
    }
}

/// The corners of the box in which some members were seen, in whole centimetres.
pub(super) fn bounds<'a>(members: impl Iterator<Item = &'a Member<'a>>) -> Option<[[f64; 3]; 2]> {
    let sightings = members.flat_map(|member| member.track.sightings());
    let boxes =
        sightings.map(|sighting| [sighting.pose.location.map(|axis| axis.round() + 0.0); 2]);
    boxes.reduce(|[least, most], [point, _]| {
        [[0, 1, 2].map(|at| least[at].min(point[at])), [0, 1, 2].map(|at| most[at].max(point[at]))]
    })
}
