//! The engine's own names and units, which stand for a scenario's keys.

use super::error::{Error, unknown};
use super::fields::Fields;

/// The engine's name, ours, and how the engine's value differs from ours.
pub(super) type Name = (&'static str, &'static str, Unit);

#[derive(Clone, Copy)]
pub(super) enum Unit {
    Same,
    Squared,
    /// `ENetDormancy`
    Dormancy,
}

pub(super) const SETTINGS: &[Name] = &[
    ("NetServerMaxTickRate", "tick_rate", Unit::Same),
    ("MaxDistanceScaling", "max_distance", Unit::Squared),
    ("MaxFramesSinceLastRep", "max_starvation", Unit::Same),
    ("GlobalActorChannelFrameNumTimeout", "channel_grace", Unit::Same),
    ("DestructInfoMaxDistanceSquared", "notice_distance", Unit::Squared),
    ("MaxBitsPerFrame", "fast_budget", Unit::Same),
    ("DistanceRequirementPct", "fast_distance_share", Unit::Same),
    ("ListSkipPerFrame", "fast_skip", Unit::Same),
];

pub(super) const NODE: &[Name] = &[
    ("CellSize", "cell_size", Unit::Same),
    ("SpatialBias", "bias", Unit::Same),
    ("ConnectionMaxZ", "max_z", Unit::Same),
    ("NumBuckets", "buckets", Unit::Same),
    ("EnableFastPath", "fast_path", Unit::Same),
    ("FastPathFrameModulo", "fast_modulo", Unit::Same),
    ("MaxNearestActors", "max_nearest", Unit::Same),
    ("TargetActorsPerFrame", "per_frame", Unit::Same),
];

pub(super) const ACTOR: &[Name] = &[
    ("NetCullDistanceSquared", "cull_distance", Unit::Squared),
    ("NetCullDistance", "cull_distance", Unit::Same),
    ("NetUpdateFrequency", "frequency", Unit::Same),
    ("ReplicationPeriodFrame", "period", Unit::Same),
    ("FastPath_ReplicationPeriodFrame", "fast_period", Unit::Same),
    ("ActorChannelFrameTimeout", "channel_timeout", Unit::Same),
    ("DistancePriorityScale", "distance_scale", Unit::Same),
    ("StarvationPriorityScale", "starvation_scale", Unit::Same),
    ("AccumulatedNetPriorityBias", "bias", Unit::Same),
    ("bNetTemporary", "temporary", Unit::Same),
    ("NetDormancy", "dormancy", Unit::Dormancy),
    ("InitialLifeSpan", "lifetime", Unit::Same),
    ("InitialSpeed", "speed", Unit::Same),
    ("bNetStartup", "in_map", Unit::Same),
];

pub(super) const CONNECTION: &[Name] = &[
    ("MaxClientRate", "bytes_per_second", Unit::Same),
    ("CurrentNetSpeed", "bytes_per_second", Unit::Same),
];

const DORMANCIES: [(&str, &str); 5] = [
    ("DORM_Never", "awake"),
    ("DORM_Awake", "awake"),
    ("DORM_DormantAll", "dormant"),
    ("DORM_DormantPartial", "dormant"),
    ("DORM_Initial", "initial"),
];

/// What people copy from an actor, and the graph never asks it. Each has what to do instead.
const NEVER_READ: [(&str, &str); 5] = [
    ("NetPriority", "give a negative `AccumulatedNetPriorityBias` to send a class sooner"),
    ("MinNetUpdateFrequency", "it has no adaptive frequency, so give `change_rate`"),
    ("bAlwaysRelevant", "route the class to a `list` node, and give it no cull distance"),
    ("bOnlyRelevantToOwner", "route the class to a `viewer` node, and give its actors an `owner`"),
    ("bNetUseOwnerRelevancy", "give the class no route, and its actors a `dependent_of`"),
];

/// Puts our keys in the place of the engine's, in a table and in the tables within it.
pub(super) fn translate(fields: &mut Fields<'_>, names: &[Name]) -> Result<(), Error> {
    for key in fields.keys().into_iter().filter(|key| key.contains(char::is_uppercase)) {
        match names.iter().find(|(engines, ..)| *engines == key) {
            Some(name) => translate_key(fields, name)?,
            // Such as `Route`, for which one of our own keys is the better suggestion.
            None if !key.chars().skip(1).any(char::is_uppercase) => {}
            None => return Err(fields.error(&key, refusal(&key, names))),
        }
    }
    fields.each_table(|inner| translate(inner, names))
}

fn translate_key(fields: &mut Fields<'_>, &(engines, ours, unit): &Name) -> Result<(), Error> {
    let rivals =
        if matches!(ours, "frequency" | "period") { &["frequency", "period"][..] } else { &[ours] };
    for rival in rivals {
        match fields.outranks(engines, rival) {
            Some(true) => fields.discard(rival),
            Some(false) => {
                fields.discard(engines);
                return Ok(());
            }
            None => {
                let why = format!("`{engines}` and `{rival}` set the same thing: give one of them");
                return Err(fields.error(engines, why));
            }
        }
    }
    match unit {
        Unit::Same => fields.rename(engines, ours),
        Unit::Squared => {
            fields.rename(engines, ours);
            fields.mark_squared(ours);
        }
        Unit::Dormancy => {
            let word = dormancy(fields, engines)?;
            fields.put_word(ours, word);
        }
    }
    Ok(())
}

fn dormancy(fields: &mut Fields<'_>, key: &'static str) -> Result<&'static str, Error> {
    let given: String = fields.need(key)?;
    let found = DORMANCIES.iter().find(|(engines, _)| *engines == given);
    let refusal = || unknown("choice", &given, DORMANCIES.map(|(engines, _)| engines));
    found.map(|(_, ours)| *ours).ok_or_else(|| fields.error(key, refusal()))
}

fn refusal(key: &str, names: &[Name]) -> String {
    match NEVER_READ.iter().find(|(name, _)| *name == key) {
        Some((_, remedy)) => format!("the replication graph never reads `{key}`: {remedy}"),
        None => unknown("key", key, names.iter().map(|(engines, ..)| *engines)),
    }
}
