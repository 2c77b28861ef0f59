//! Filters what was gathered, scores what is left, and sorts it.

use super::geometry::{distance_squared, nearest_squared};
use super::offers::Offers;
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
///
/// Spots, actors and links each get a pass of their own. In a large world they are seldom in the
/// processor's cache, and a short loop with no branch waits for many at once, not for one by one.
pub(super) fn rank(
    offers: &mut Offers,
    connection: &mut Connection,
    world: &mut World,
    ranked: &mut Vec<Candidate>,
) {
    let Offers { normal, unculled, fast, linked } = offers;
    let Connection { viewers, links, .. } = connection;
    let offered = normal.len();
    world.work.gathered += (offered + unculled.len() + fast.len()) as u64;
    match viewers[..] {
        [only] => keep_in_reach(normal, &world.spots, |to| distance_squared(only.location, to)),
        _ => keep_in_reach(normal, &world.spots, |to| nearest_squared(viewers, to)),
    }
    let mut culled = offered - normal.len();
    let distance = |id| nearest_squared(viewers, world.cached(id));
    ranked.clear();
    for (actors, can_be_culled) in [(normal, true), (unculled, false)] {
        keep(actors, |id| world.actor(id).is_some_and(|it| it.presence != Presence::Destroyed));
        linked.clear();
        let link = |&id| Some((id, links.slot_if_wanted(id, world)? as u32));
        linked.extend(actors.iter().filter_map(link));
        keep(linked, |(_, slot)| links.busy[slot as usize].dormant_since.is_none());
        keep(linked, |(id, slot)| {
            let actor = world.at(id);
            let link = &links.busy[slot as usize];
            let is_due = link.is_due(actor, world.frame);
            let is_culled = can_be_culled & link.is_culled(actor, distance(id));
            culled += usize::from(is_due & is_culled);
            is_due & !is_culled
        });
        ranked.extend(linked.iter().map(|&(id, slot)| {
            let actor = world.at(id);
            let link = &mut links.busy[slot as usize];
            let is_viewer = viewers.iter().any(|viewer| viewer.owns(id));
            link.keep_open(actor, world);
            Candidate { score: score(actor, link, distance(id), is_viewer, world), actor: id, slot }
        }));
    }
    ranked.sort_unstable_by_key(|candidate| (ordered(candidate.score), candidate.actor));
    ranked.dedup_by_key(|candidate| candidate.actor);
    world.work.culled += culled as u64;
    world.work.sorted += ranked.len() as u64;
}

/// Drops what no connection could have in range. Most offers end here, with no look at a link.
fn keep_in_reach(actors: &mut Vec<ActorId>, spots: &[Spot], distance: impl Fn(Vector) -> f64) {
    let is_in_reach = |spot: &Spot| distance(spot.location) <= f64::from(spot.reach_squared);
    keep(actors, |actor| spots.get(actor.index()).is_some_and(is_in_reach));
}

/// `Vec::retain`, with no branch and no store that must wait for an answer.
#[inline(always)]
fn keep<T: Copy>(items: &mut Vec<T>, mut is_wanted: impl FnMut(T) -> bool) {
    let list = &mut items[..];
    let mut kept = 0;
    for start in (0..list.len()).step_by(64) {
        let chunk = list[start..].iter().take(64).rev();
        let mut wanted = chunk.fold(0, |bits, &item| bits * 2 + u64::from(is_wanted(item)));
        while wanted != 0 {
            list[kept] = list[start + wanted.trailing_zeros() as usize];
            kept += 1;
            wanted = wanted & (wanted - 1);
        }
    }
    items.truncate(kept);
}

/// An integer that sorts as the score does. Adding zero makes -0 equal to 0.
fn ordered(score: f64) -> i64 {
    let bits = (score + 0.0).to_bits() as i64;
    bits ^ ((bits >> 63) & i64::MAX)
}

/// `score.sum`. Lower goes first.
fn score(actor: &Actor, link: &Link, distance_squared: f64, is_viewer: bool, world: &World) -> f64 {
    let own = &actor.settings;
    let all = &world.settings;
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
