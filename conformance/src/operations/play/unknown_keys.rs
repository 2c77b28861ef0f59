//! The protocol has an adapter ignore keys that it does not know. The model's types refuse them, to
//! catch slips in a scenario, so they are dropped from a `graph` request here.

use std::fmt;

use posewire_model::graph::{
    BucketSettings, Changes, Class, DormancySettings, FrequencySettings, NodeKind, Op, Settings,
    Setup, Threshold, Viewer, Zone,
};
use serde::de::value::MapDeserializer;
use serde::de::{self, DeserializeOwned};
use serde_json::Value as Json;

/// The request, with only the keys that the model knows.
pub(super) fn dropped(request: &Json) -> Json {
    let mut request = request.clone();
    for setup in below(&mut request, "setup") {
        keep_known::<Setup>(setup, &[]);
        keep_known_below::<Settings>(setup, "settings");
        for class in below(setup, "classes") {
            keep_known::<Class>(class, &[]);
            keep_known_below::<Changes>(class, "settings");
        }
        for node in below(setup, "nodes") {
            keep_known::<NodeKind>(node, &["kind", "name", "per_connection"]);
            keep_known_in_parts(node);
        }
    }
    for frame in below(&mut request, "frames") {
        for op in frame.as_array_mut().into_iter().flatten() {
            keep_known::<Op>(op, &["op"]);
            keep_known_below::<Changes>(op, "settings");
            keep_known_below::<Viewer>(op, "viewers");
        }
    }
    request
}

fn keep_known_in_parts(node: &mut Json) {
    keep_known_below::<Threshold>(node, "thresholds");
    keep_known_below::<Zone>(node, "zones");
    keep_known_below::<Zone>(node, "fast_zones");
    keep_known_below::<BucketSettings>(node, "moving");
    keep_known_below::<DormancySettings>(node, "dormancy");
    keep_known_below::<FrequencySettings>(node, "spatial_frequency");
    for part in ["moving", "spatial_frequency"] {
        below(node, part).iter_mut().for_each(keep_known_in_parts);
    }
}

/// The value of a key, or each of its items if it is a list.
fn below<'a>(object: &'a mut Json, key: &str) -> &'a mut [Json] {
    match object.get_mut(key) {
        Some(Json::Array(items)) => items,
        Some(value) => std::slice::from_mut(value),
        None => &mut [],
    }
}

fn keep_known_below<T: DeserializeOwned>(object: &mut Json, key: &str) {
    below(object, key).iter_mut().for_each(|part| keep_known::<T>(part, &[]));
}

/// `outer` are keys that stand beside the type's own. The first of them is an enum's tag.
fn keep_known<T: DeserializeOwned>(object: &mut Json, outer: &[&str]) {
    let tag = outer.first().and_then(|&tag| Some((tag, object[tag].as_str()?)));
    if let (Some(known), Some(keys)) = (keys_of::<T>(tag), object.as_object_mut()) {
        keys.retain(|key, _| known.contains(&key.as_str()) || outer.contains(&key.as_str()));
    }
}

/// The keys of a struct, or of the variant that a tag names. A type lists them when it refuses one.
pub fn keys_of<T: DeserializeOwned>(tag: Option<(&str, &str)>) -> Option<&'static [&'static str]> {
    let probe = MapDeserializer::<_, Refusal>::new(tag.into_iter().chain([("?", "")]));
    T::deserialize(probe).err()?.0
}

#[derive(Debug)]
struct Refusal(Option<&'static [&'static str]>);

impl de::Error for Refusal {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self(None)
    }

    fn unknown_field(_: &str, known: &'static [&'static str]) -> Self {
        Self(Some(known))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the probe was refused")
    }
}

impl std::error::Error for Refusal {}
