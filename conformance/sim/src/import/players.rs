//! The players of the sync messages, and the pawns that are theirs.

use std::collections::{BTreeMap, BTreeSet};

use posewire_model::predict::distance;

use crate::survey::Survey;
use crate::survey::actor::{Actor, ClassName};
use crate::survey::track::Track;

/// Nothing on the wire ties a pawn to a UID, but they are within this many centimetres of each other.
const SAME_PLACE: f64 = 200.0;
/// At this many of a pawn's sightings.
const PROBES: usize = 5;

/// The messages place every player all the time, where a pawn is seen only while it is near.
pub(super) struct Players<'a> {
    /// In order of UID, each with the finer sightings of its pawns.
    pub tracks: Vec<Track>,
    /// The class of their pawns, if any was seen.
    pub class: Option<&'a ClassName>,
    /// The numbers of the actors that the tracks stand for.
    pub pawns: BTreeSet<usize>,
}

impl<'a> Players<'a> {
    pub fn new(survey: &'a Survey) -> Self {
        let mut tracks: Vec<Track> = survey.messages.players.values().cloned().collect();
        let mut by_class = BTreeMap::<&ClassName, Vec<(usize, usize)>>::new();
        for (number, actor) in survey.actors.iter().enumerate() {
            if let Some(player) = player_of(actor, &tracks) {
                by_class.entry(&actor.class).or_default().push((number, player));
            }
        }
        let movements = |pairs: &[(usize, usize)]| -> u64 {
            pairs.iter().map(|&(number, _)| survey.actors[number].movements).sum()
        };
        let (class, pairs) = by_class.into_iter().max_by_key(|(_, pairs)| movements(pairs)).unzip();
        let pairs = pairs.unwrap_or_default();
        for &(number, player) in &pairs {
            tracks[player].absorb(&survey.actors[number].track);
        }
        Self { tracks, class, pawns: pairs.into_iter().map(|(number, _)| number).collect() }
    }
}

fn player_of(actor: &Actor, players: &[Track]) -> Option<usize> {
    if actor.movements == 0 || actor.class.is_none() {
        return None;
    }
    let stride = actor.track.len().div_ceil(PROBES).max(1);
    let probes: Vec<_> = actor.track.sightings().step_by(stride).collect();
    let usual_gap = |player: &Track| {
        let gaps = probes.iter().filter_map(|probe| {
            Some(distance(player.at(probe.seconds)?.location, probe.pose.location))
        });
        let mut gaps: Vec<f64> = gaps.collect();
        gaps.sort_by(f64::total_cmp);
        gaps.get(gaps.len() / 2).copied().filter(|&gap| gap <= SAME_PLACE)
    };
    let near = players.iter().enumerate().filter_map(|(at, track)| Some((at, usual_gap(track)?)));
    near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(player, _)| player)
}
