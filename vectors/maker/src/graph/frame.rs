//! Vectors for the graph's first two chapters.

use serde_json::json;

use super::script::{Script, script};

#[rustfmt::skip]
pub(super) fn state() -> Vec<Script> {
    vec![
        script("frame/every-connection", "graph.frame", "Each connection has its own counters.")
            .each(json!({ "period": 3 })).actors(&[100]).at(2).connect(1, [0, 0, 0]).until(6, "sent"),
        script("frame/offered-twice", "graph.gather", "An actor that two nodes offer is sent once.")
            .declare("nodes", json!({ "name": "m", "kind": "list" })).declare("classes", json!({ "name": "B", "route": ["n", "m"] }))
            .along(&[100], json!({ "class": "B" })).until(2, "sent"),
        script("frame/first", "graph.start score.sum", "Frame 0 sends, and counts as a send in later frames.")
            .starting_in_frame_zero().actors(&[0]).at(1).to(0, "sleep").until(1, "scores"),
        script("frame/split-screen", "graph.viewers score.sum", "Any viewer keeps an actor, and the nearest sets its score.")
            .each(json!({ "cull_distance": 20_000 })).viewers(json!([{ "location": [0, 0, 0] }, { "location": [70_000, 0, 0] }]))
            .actors(&[12_000, 35_000, 64_000]).until(1, "scores"),
        script("frame/no-viewer", "graph.viewers channel.timeout", "A connection with no viewer is skipped, timeouts and all.")
            .actors(&[100]).at(2).viewers(json!([])).at(12).view([0, 0, 0]).until(12, "sent opened"),
        script("frame/order", "graph.order node.limiter", "A list stays in order of id when an actor leaves it.")
            .node("limiter", json!({ "per_frame": 1 })).actors(&[1, 2, 3, 4]).to(0, "destroy").until(3, "sent"),
        script("frame/doubles", "graph.arithmetic filter.exact", "Single floats cannot tell these two distances apart.")
            .each(json!({ "cull_distance": 100_000_000 })).actors(&[100_000_000, 100_000_001]).until(1, "sent"),
        script("layer/inherit", "layer.class", "A child takes what it does not set, and misses changes after its first actor.")
            .each(json!({ "period": 2, "cull_distance": 500 }))
            .declare("classes", json!({ "name": "B", "parent": "A", "settings": { "cull_distance": 900 } }))
            .declare("classes", json!({ "name": "C", "parent": "A" })).along(&[700], json!({ "class": "B" }))
            .op("set_class", json!({ "class": "A", "settings": { "period": 3 } }))
            .along(&[700], json!({ "class": "B" })).along(&[100, 700], json!({ "class": "C" })).until(5, "sent"),
        script("layer/frequency", "layer.frequency", "The period is rounded to the nearest frame, and is at least 1.")
            .actor(1, json!({ "frequency": 100 })).actor(2, json!({ "frequency": 13 })).actor(3, json!({ "frequency": 8 })).until(6, "sent"),
        script("layer/connection", "layer.connection", "A change to an actor misses the connections that have a copy.")
            .each(json!({ "cull_distance": 500 })).actors(&[700]).at(2).op("set_actor", json!({ "actor": 0, "settings": { "cull_distance": 900 } }))
            .connect(1, [0, 0, 0]).at(4).op("set_link", json!({ "actor": 0, "connection": 0, "settings": { "cull_distance": 900, "period": 2 } })).until(6, "sent"),
        script("layer/not-routed", "layer.route", "An actor with no route is sent to nobody.")
            .declare("classes", json!({ "name": "B", "route": [] })).along(&[100], json!({ "class": "B" })).actors(&[200]).until(2, "sent"),
        script("layer/owner", "layer.owner", "A change of owner does nothing until the actor is rerouted.")
            .node("list", json!({ "per_connection": true })).connect(1, [0, 0, 0]).along(&[100], json!({ "owner": 0 })).actors(&[200])
            .at(2).op("set_owner", json!({ "actor": 0, "owner": 1 })).at(3).to(0, "reroute").until(3, "sent"),
        script("layer/location", "layer.location", "Outside a grid, the location follows the actor.")
            .each(json!({ "cull_distance": 500 })).actors(&[900]).at(2).move_to(0, [100, 0, 0]).until(2, "sent"),
    ]
}

#[rustfmt::skip]
pub(super) fn priority() -> Vec<Script> {
    let logged = [(2309.59, 3), (8419.37, 3), (12894.13, 3), (699.78, 1), (9709.84, 1), (14951.80, 1), (77347.03, 1)];
    let log = script("score/engine-log", "score.distance score.starvation", "These seven scores are from an engine's log.");
    let log = logged.into_iter().fold(log, |log, (x, period)| log.spawn([0; 3], json!({ "location": [x, 0, 0], "settings": { "period": period } })));
    vec![
        script("filter/period", "filter.due", "A forced actor is due once, and its period starts again from there.")
            .each(json!({ "period": 4 })).actors(&[100]).at(3).to(0, "force").until(8, "sent"),
        script("filter/forced-far", "filter.distance filter.due", "Forcing an update does not bring an actor into range.")
            .each(json!({ "cull_distance": 500 })).actors(&[499, 501]).actor(90_000, json!({ "cull_distance": 0 })).at(2).to(1, "force").until(2, "sent"),
        script("filter/exact", "filter.exact", "Exactly the cull distance is in range, and height counts.")
            .each(json!({ "cull_distance": 500 })).spawn([300, 400, 0], json!({})).spawn([300, 400, 1], json!({})).until(1, "sent"),
        script("filter/no-distance-scale", "filter.exact", "A distance scale of 0 turns culling off.")
            .each(json!({ "cull_distance": 500 })).actors(&[900]).actor(900, json!({ "distance_scale": 0 })).until(1, "sent"),
        script("filter/dormant", "filter.dormant dormancy.settle", "An actor is dormant on one connection at a time.")
            .each(json!({ "period": 5 })).along(&[100], json!({ "dormancy": "dormant" })).at(7).connect(1, [0, 0, 0]).until(12, "sent"),
        script("filter/lifted", "filter.lifted node.team", "A lifted cull distance comes back when the node stops lifting it.")
            .each(json!({ "cull_distance": 500 })).declare("nodes", json!({ "name": "m", "kind": "team" }))
            .declare("classes", json!({ "name": "B", "parent": "A", "route": ["n", "m"] })).client(json!({ "team": 1 }))
            .along(&[900], json!({ "class": "B", "team": 1 })).at(3).op("set_team", json!({ "actor": 0, "team": 2 })).until(4, "sent"),
        log.until(4, "scores"),
        script("score/scales", "score.sum", "The starvation scale is inside the clamp, and the distance scale outside.")
            .each(json!({ "period": 4 })).actor(30_000, json!({ "distance_scale": 3, "bias": 0.5 })).actor(90_000, json!({ "distance_scale": 2 }))
            .actor(0, json!({ "starvation_scale": 2 })).actor(0, json!({ "starvation_scale": 9 })).until(5, "scores"),
        script("score/dormant-and-forced", "score.sum dormancy.settle", "The dormancy term needs an earlier send, and the forced term lasts one.")
            .along(&[0], json!({ "dormancy": "dormant" })).actors(&[0]).at(2).to(1, "force").until(3, "scores"),
        script("score/no-starvation", "score.unstarved", "A starvation scale of 0 adds 0.")
            .actor(30_000, json!({ "starvation_scale": 0 })).until(2, "scores"),
        script("score/viewer-first", "score.viewer", "A viewer's own actor goes before any bias.")
            .actor(100, json!({ "bias": -50 })).actors(&[200]).viewers(json!([{ "target": 1 }])).until(1, "order"),
        script("score/viewer-ten", "score.viewer score.sum", "Otherwise it has 10 taken off.")
            .settings(json!({ "viewers_first": false })).actor(100, json!({ "bias": -50 })).actors(&[200]).viewers(json!([{ "controller": 1 }])).until(1, "order scores"),
        script("score/ascending", "score.order", "The lower score goes first.")
            .actors(&[30_000, 1_000]).actor(0, json!({ "bias": 2 })).actors(&[20_000]).until(2, "order"),
        script("score/tie", "score.tie", "Equal scores go in order of id.").actors(&[500, -500, 500]).until(1, "order"),
    ]
}
