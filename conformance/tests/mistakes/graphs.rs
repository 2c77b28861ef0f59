//! Wrong graphs. Most are a right one that has been told of a slightly different world.

use std::collections::HashMap;

use posewire_conformance::operations::types::merged;
use serde_json::{Value as Json, json};

use crate::assert_caught_in;

/// Changes every object of a request, at any depth.
fn edited(mut json: Json, edit: &dyn Fn(&mut Json)) -> Json {
    let children: Vec<&mut Json> = match &mut json {
        Json::Array(items) => items.iter_mut().collect(),
        Json::Object(keys) => keys.values_mut().collect(),
        _ => Vec::new(),
    };
    children.into_iter().for_each(|child| *child = edited(child.take(), edit));
    if json.is_object() {
        edit(&mut json);
    }
    json
}

fn ignoring(key: &str, request: Json) -> Json {
    edited(request, &|object| _ = object.as_object_mut().unwrap().remove(key))
}

fn replacing(key: &str, request: Json, new: fn(&Json) -> Json) -> Json {
    edited(request, &|object| object.get_mut(key).into_iter().for_each(|old| *old = new(old)))
}

fn with_setting(key: &str, value: Json, mut request: Json) -> Json {
    request["setup"]["settings"][key] = value;
    request
}

/// Sets a key in every object whose `tag` is `name`.
fn setting_in((tag, name): (&str, &str), key: &str, value: Json, request: Json) -> Json {
    edited(request, &|object| {
        if object[tag] == name {
            object[key] = value.clone();
        }
    })
}

/// Puts other operations in the place of each that has this name.
fn instead_of(name: &str, mut request: Json, new: fn(Json) -> Vec<Json>) -> Json {
    for frame in request["frames"].as_array_mut().unwrap() {
        let ops = frame.as_array().unwrap().iter().cloned();
        *frame = ops.flat_map(|op| if op["op"] == name { new(op) } else { vec![op] }).collect();
    }
    request
}

fn also(name: &str, op: &Json) -> Json {
    json!({ "op": name, "actor": op["actor"] })
}

fn number(json: &Json) -> f64 {
    json.as_f64().unwrap()
}

/// The first viewer, and one more in each cell around it.
fn in_nine_cells(viewers: &Json) -> Json {
    let [x, y, z] = [0, 1, 2].map(|axis| number(&viewers[0]["location"][axis]));
    let steps = [-1_000.0, 0.0, 1_000.0];
    steps.iter().flat_map(|dx| steps.map(|dy| json!({ "location": [x + dx, y + dy, z] }))).collect()
}

#[test]
#[rustfmt::skip]
fn wrong_frames() {
    assert_caught_in(&["graph"], &[
        ("the higher score goes first", "score.order", |request, right| {
            let mut reply = right(&request);
            let frames = reply["order"].as_array_mut().into_iter().flatten();
            frames.for_each(|rows| rows.as_array_mut().unwrap().reverse());
            reply
        }),
        ("distance scales to 3 km", "score.distance", |r, right| right(&with_setting("max_distance", json!(300_000), r))),
        ("starvation takes 21 frames", "score.distance", |r, right| right(&with_setting("max_starvation", json!(21), r))),
        ("a starvation scale of 0 adds 1", "score.unstarved", |r, right| right(&replacing("starvation_scale", r, |_| json!(1e-9)))),
        ("viewers only have 10 taken off", "score.viewer", |r, right| right(&with_setting("viewers_first", json!(false), r))),
        ("culling ignores height", "filter.exact", |r, right| right(&replacing("location", r, |at| json!([at[0], at[1], 0])))),
        ("the cull distance itself is out", "filter.exact", |r, right| right(&replacing("cull_distance", r, |cm| json!(number(cm) * 0.99999)))),
        ("forcing does nothing", "filter.due", |r, right| right(&instead_of("force", r, |_| vec![]))),
        ("only the first viewer counts", "graph.viewers", |r, right| right(&replacing("viewers", r, |all| all.get(0).into_iter().cloned().collect()))),
        ("locations are single floats", "graph.arithmetic", |r, right| right(&replacing("location", r, |at| json!([0, 1, 2].map(|n| number(&at[n]) as f32))))),
        ("periods are rounded down", "layer.frequency", |r, right| right(&replacing("frequency", r, |hz| json!(30.0 / (30.0 / number(hz)).floor().max(1.0))))),
        ("a new owner is noticed", "layer.owner", |r, right| right(&instead_of("set_owner", r, |op| vec![op.clone(), also("reroute", &op)]))),
        ("there is no budget", "budget.check", |r, right| right(&replacing("bytes_per_second", r, |_| json!(0)))),
        ("opening has no budget of its own", "budget.opening", |r, right| right(&ignoring("opening_budget", r))),
        ("the fast share is of the radius", "fast.eligible", |r, right| right(&with_setting("fast_distance_share", json!(0.01), r))),
        ("the fast pass never rotates", "fast.pass", |r, right| right(&with_setting("fast_skip", json!(0), r))),
    ]);
}

#[test]
#[rustfmt::skip]
fn wrong_channels() {
    assert_caught_in(&["graph"], &[
        ("the timeout has no grace", "channel.timeout", |r, right| right(&with_setting("channel_grace", json!(0), r))),
        ("actors of the map time out", "channel.timeout", |r, right| right(&ignoring("in_map", r))),
        ("a close needs no acknowledgement", "channel.closing", |r, right| right(&setting_in(("op", "connect"), "ack_delay", json!(0), r))),
        ("channels have no limit", "channel.limit", |r, right| right(&ignoring("max_channels", r))),
        ("dependents are forgotten", "send.dependents", |r, right| right(&instead_of("add_dependent", r, |_| vec![]))),
        ("a flush wakes", "dormancy.flush", |r, right| right(&instead_of("flush", r, |op| vec![also("wake", &op)]))),
        ("initial dormancy is plain dormancy", "dormancy.initial", |r, right| right(&setting_in(("dormancy", "initial"), "dormancy", json!("dormant"), r))),
        ("notices go at any distance", "destroy.range", |r, right| right(&with_setting("notice_distance", json!(1e9), r))),
    ]);
}

#[test]
#[rustfmt::skip]
fn wrong_nodes() {
    assert_caught_in(&["graph"], &[
        ("levels are always visible", "node.list", |r, right| right(&ignoring("level", r))),
        ("the view target is culled", "node.viewer", |r, right| right(&ignoring("target", r))),
        ("tearing off destroys", "node.tear-off", |r, right| right(&instead_of("tear_off", r, |op| vec![also("destroy", &op)]))),
        ("team-mates are culled", "node.team", |r, right| right(&setting_in(("kind", "team"), "culled", json!(true), r))),
        ("the cone does not turn", "node.frustum", |r, right| right(&ignoring("direction", r))),
        ("there are two buckets", "node.buckets", |r, right| right(&setting_in(("kind", "buckets"), "buckets", json!(2), r))),
        ("the last threshold wins", "node.thresholds", |r, right| right(&replacing("thresholds", r, |all| all.as_array().unwrap().iter().rev().cloned().collect()))),
        ("the last zone wins", "zone.choice", |r, right| right(&replacing("zones", r, |all| all.as_array().unwrap().iter().rev().cloned().collect()))),
        ("nothing trickles", "dormancy.trickle", |r, right| right(&setting_in(("kind", "dormancy"), "trickle", json!(false), r))),
        ("the trickle starts a gather early", "dormancy.trickle", |r, right| right(&setting_in(("kind", "dormancy"), "trickle_after", json!(9), r))),
        ("a viewer reads three cells by three", "grid.cells", |r, right| right(&replacing("viewers", r, in_nine_cells))),
        ("static actors are followed", "grid.routes", |r, right| right(&ignoring("placement", r))),
        ("a move files an actor afresh", "grid.refile", |r, right| right(&instead_of("move", r, |op| vec![op.clone(), also("reroute", &op)]))),
        ("the bias never moves", "grid.rebuild", |r, right| right(&setting_in(("name", "A"), "rebuilds_grid", json!(false), r))),
        ("no class is clamped", "grid.clamp", |r, right| right(&ignoring("rebuilds_grid", r))),
    ]);
}

fn ops(request: &mut Json) -> impl Iterator<Item = &mut Json> {
    let frames = request["frames"].as_array_mut().unwrap();
    frames.iter_mut().flat_map(|frame| frame.as_array_mut().unwrap())
}

fn keeping_omitted_keys(mut request: Json) -> Json {
    let mut clients = HashMap::new();
    for op in ops(&mut request).filter(|op| op["op"] == "connect" || op["op"] == "set_client") {
        if op["op"] == "set_client" {
            *op = merged(clients.remove(&op["connection"]).unwrap(), op.take());
        }
        clients.insert(op["connection"].clone(), op.clone());
    }
    request
}

/// Connection 0 has no delay in each frame in which one of its actors becomes dormant.
fn with_instant_dormant_closes(mut request: Json, right: &dyn Fn(&Json) -> Json) -> Json {
    let closed = right(&merged(request.clone(), json!({ "report": ["closed"] })))["closed"].take();
    let client = ops(&mut request).find(|op| op["op"] == "connect").unwrap().clone();
    let mut was_instant = false;
    for (number, frame) in request["frames"].as_array_mut().unwrap().iter_mut().enumerate() {
        let is_instant = closed[number].as_array().unwrap().iter().any(|row| row[2] == "dormant");
        let mut op = merged(client.clone(), json!({ "op": "set_client" }));
        if is_instant {
            op["ack_delay"] = json!(0);
        }
        frame.as_array_mut().unwrap().extend((is_instant || was_instant).then_some(op));
        was_instant = is_instant;
    }
    request
}

fn with_no_temporary_sleepers(mut request: Json) -> Json {
    let sleepers = ops(&mut request).filter(|op| op["dormancy"] == "dormant");
    sleepers.for_each(|op| op["settings"]["temporary"] = json!(false));
    request
}

fn with_classes_frozen_by_a_spawn(mut request: Json) -> Json {
    let mut spawned = Vec::new();
    for op in ops(&mut request) {
        if op["op"] == "spawn" {
            spawned.push(op["class"].clone());
        } else if op["op"] == "set_class" && spawned.contains(&op["class"]) {
            op["settings"] = json!({});
        }
    }
    request
}

/// What went as a dependent goes again, if it would have gone by its score.
fn with_dependents_sent_twice(request: Json, right: &dyn Fn(&Json) -> Json) -> Json {
    let scores = |request: Json| right(&merged(request, json!({ "report": ["scores"] })));
    let alone = scores(instead_of("add_dependent", request.clone(), |_| vec![]));
    let mut reply = right(&request);
    let scored = scores(request);
    let frames = reply.get_mut("order").and_then(Json::as_array_mut).into_iter().flatten();
    for (number, rows) in frames.enumerate() {
        let sent = |reply: &Json| -> Vec<Json> {
            let rows = reply["scores"][number].as_array().unwrap();
            rows.iter().map(|row| json!([row[0], row[1]])).collect()
        };
        let again = sent(&alone).into_iter().filter(|row| !sent(&scored).contains(row));
        rows.as_array_mut().unwrap().extend(again);
    }
    reply
}

/// The full sends are those that would go if no fast send took any of the budget.
fn with_full_sends_first(request: Json, right: &dyn Fn(&Json) -> Json) -> Json {
    let mut reply = right(&request);
    reply["sent"] = right(&ignoring("fast_period", request))["sent"].take();
    reply
}

#[test]
#[rustfmt::skip]
fn wrong_where_rules_meet() {
    assert_caught_in(&["graph"], &[
        ("set_client keeps omitted keys", "layer.client", |r, right| right(&keeping_omitted_keys(r))),
        ("a dormant close skips the closing state", "channel.closing", |r, right| right(&with_instant_dormant_closes(r, right))),
        ("dormancy outranks temporary", "channel.temporary", |r, right| right(&with_no_temporary_sleepers(r))),
        ("set_class misses later spawns", "layer.class", |r, right| right(&with_classes_frozen_by_a_spawn(r))),
        ("a dependent goes twice in a frame", "send.once", with_dependents_sent_twice),
        ("zones put full sends first", "zone.send", with_full_sends_first),
    ]);
}
