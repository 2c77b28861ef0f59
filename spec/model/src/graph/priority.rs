//! Filters what was gathered, scores what is left, and sorts it.

use super::gather::Offers;
use super::geometry::{distance_squared, nearest_squared};
use super::world::Spot;
use super::{Actor, ActorId, Connection, Link, Presence, Vector, World};

/// An actor that passed the filters.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub score: f64,
    pub actor: ActorId,
    pub slot: u32,
}

/// Fills `ranked` with the offers that pass, most urgent first and each once.
pub(super) fn rank(
    offers: &mut Offers,
    connection: &mut Connection,
    world: &mut World,
    ranked: &mut Vec<Candidate>,
) {
    let offered = offers.normal.len();
    match connection.viewers[..] {
        [only] => keep_in_reach(&mut offers.normal, &world.spots, |to| {
            distance_squared(only.location, to)
        }),
        ref viewers => {
            keep_in_reach(&mut offers.normal, &world.spots, |to| nearest_squared(viewers, to))
        }
    }
    let mut culled = offered - offers.normal.len();
    ranked.clear();
    for (actors, can_be_culled) in [(&offers.normal, true), (&offers.unculled, false)] {
        for &id in actors {
            let Some(actor) = world.actor(id).filter(|a| a.presence != Presence::Destroyed) else {
                continue;
            };
            let slot = connection.slot(id, world);
            let link = &connection.links[slot];
            if link.dormant_since.is_some() || !link.is_due(actor, world.frame) {
                continue;
            }
            let distance = nearest_squared(&connection.viewers, world.cached(id));
            if can_be_culled && link.is_culled(actor, distance) {
                culled += 1;
                continue;
            }
            let score = score(actor, link, distance, connection.is_viewer(id), world);
            connection.links[slot].keep_open(actor, world);
            ranked.push(Candidate { score, actor: id, slot: slot as u32 });
        }
    }
    ranked.sort_unstable_by_key(|candidate| (ordered(candidate.score), candidate.actor));
    ranked.dedup_by_key(|candidate| candidate.actor);
    world.work.gathered += (offered + offers.unculled.len() + offers.fast.len()) as u64;
    world.work.culled += culled as u64;
    world.work.sorted += ranked.len() as u64;
}

/// Drops what no connection could have in range. Most offers end here, with no look at a link and
/// no branch on the answer.
fn keep_in_reach(actors: &mut Vec<ActorId>, spots: &[Spot], distance: impl Fn(Vector) -> f64) {
    let (list, mut kept) = (&mut actors[..], 0);
    for index in 0..list.len() {
        let actor = list[index];
        let Some(spot) = spots.get(actor.index()) else { continue };
        list[kept] = actor;
        kept += usize::from(distance(spot.location) <= f64::from(spot.reach_squared));
    }
    actors.truncate(kept);
}

/// An integer that sorts as the score does. Adding zero makes -0 equal to 0.
fn ordered(score: f64) -> i64 {
    let bits = (score + 0.0).to_bits() as i64;
    bits ^ ((bits >> 63) & i64::MAX)
}

/// `score.sum`. Lower goes first.
fn score(actor: &Actor, link: &Link, distance_squared: f64, is_viewer: bool, world: &World) -> f64 {
    let (own, all) = (&actor.settings, &world.settings);
    let farness = (distance_squared / (all.max_distance * all.max_distance)).min(1.0);
    let mut score = own.bias + farness * own.distance_scale;
    if own.starvation_scale > 0.0 {
        let waited = f64::from(world.frame - link.last_sent.unwrap_or(0));
        score += 1.0 - (waited * own.starvation_scale / f64::from(all.max_starvation)).min(1.0);
    }
    if actor.wants_dormancy && link.last_sent.is_some() {
        score -= 1.5;
    }
    if actor.forced > link.last_sent {
        score -= 1.0;
    }
    match (is_viewer, all.viewers_first) {
        (true, true) => f64::from(f32::MIN),
        (true, false) => score - 10.0,
        (false, _) => score,
    }
}
