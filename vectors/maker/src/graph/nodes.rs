//! Vectors for each node but the grid.

use serde_json::json;

use super::script::{Script, script};

#[rustfmt::skip]
pub(super) fn lists() -> Vec<Script> {
    let culled = || json!({ "cull_distance": 500 });
    let on = |team: u32| json!({ "team": team });
    vec![
        script("list/levels", "node.list", "A streaming level's actors are offered only while it is visible.")
            .client(json!({ "levels": [1] })).actors(&[100]).along(&[200], json!({ "level": 1 })).along(&[300], json!({ "level": 2 }))
            .at(2).op("set_client", json!({ "connection": 0, "bytes_per_second": 0, "levels": [2] })).until(2, "sent"),
        script("always-relevant/classes", "node.always-relevant", "It finds descendants of its classes, which are culled all the same.")
            .node("always_relevant", json!({ "classes": ["B"] })).declare("classes", json!({ "name": "B", "route": [] }))
            .declare("classes", json!({ "name": "C", "parent": "B", "settings": culled() })).declare("classes", json!({ "name": "D", "route": [] }))
            .actors(&[90_000]).along(&[100, 900], json!({ "class": "C" })).along(&[100], json!({ "class": "D" })).at(2).along(&[100], json!({ "class": "B" })).until(2, "sent"),
        script("viewer/own-actors", "node.viewer", "The controller and view target are not culled, and a former target is.")
            .node("viewer", json!({})).each(culled()).connect(1, [0, 0, 0]).along(&[100, 900, 900, 900], json!({ "owner": 0 }))
            .viewers(json!([{ "controller": 1, "target": 2 }])).at(2).viewers(json!([{ "controller": 1, "target": 3 }])).until(2, "sent"),
        script("tear-off/once-more", "node.tear-off", "It goes once more when due, and only where it has a channel.")
            .each(json!({ "cull_distance": 500, "period": 3 })).connect(1, [9_000, 0, 0]).actors(&[100])
            .at(2).to(0, "tear_off").op("view", json!({ "connection": 1, "viewers": [{}] })).until(8, "sent closed"),
        script("team/lifted", "node.team", "Team-mates come from any distance, and having no team is not a team.")
            .node("team", json!({})).each(culled()).client(on(1)).connect(1, [0, 0, 0]).along(&[100, 1_000], on(1)).along(&[100], on(2)).actors(&[100]).until(1, "sent"),
        script("team/culled", "node.team", "Without the lift, a far team-mate is culled.")
            .node("team", json!({ "culled": true })).each(culled()).client(on(1)).along(&[100, 1_000], on(1)).until(1, "sent"),
        script("frustum/cone", "node.frustum", "The cone turns with the viewer, and direction does not matter nearby.")
            .node("frustum", json!({ "min_dot": 0.6, "near": 200 })).spawn([300, 400, 0], json!({})).spawn([300, 401, 0], json!({})).actors(&[-200, -201])
            .at(2).viewers(json!([{ "direction": [-1, 0, 0] }])).until(2, "sent"),
        script("limiter/groups", "node.limiter", "A short last group has a frame of its own.")
            .node("limiter", json!({})).actors(&[100, 200, 300, 400, 500]).until(4, "sent"),
    ]
}

#[rustfmt::skip]
pub(super) fn buckets() -> Vec<Script> {
    let buckets = |script: Script| script.node("buckets", json!({}));
    let thresholds = json!([{ "max_actors": 2, "buckets": 1 }, { "max_actors": 4, "buckets": 2 }]);
    vec![
        script("buckets/streaming", "node.buckets", "An actor in a streaming level is in no bucket.")
            .node("buckets", json!({})).client(json!({ "levels": [1] })).along(&[100], json!({ "level": 1 })).until(3, "sent"),
        buckets(script("buckets/turns", "node.emptiest node.buckets", "A newcomer fills the gap that another left."))
            .actors(&[100, 200, 300, 400]).at(4).to(1, "destroy").actors(&[500]).until(6, "sent"),
        buckets(script("buckets/real-interval", "node.buckets node.emptiest", "Three buckets turn a period of 4 into 6."))
            .actor(100, json!({ "period": 4 })).until(15, "sent"),
        script("buckets/too-many", "node.buckets node.emptiest channel.timeout channel.closing", "With 8 buckets a channel closes between turns.")
            .node("buckets", json!({ "buckets": 8 })).client(json!({ "ack_delay": 0 })).actors(&[100]).until(16, "opened closed"),
        script("buckets/fast", "node.fast-buckets node.emptiest fast.channel", "The other buckets go on the fast path, in every second frame.")
            .node("buckets", json!({ "fast_path": true, "fast_modulo": 2 })).each(json!({ "fast_bits": 30 })).actors(&[100, 200, 300]).until(8, "fast"),
        script("buckets/thresholds", "node.thresholds node.emptiest", "The first threshold that holds wins, and past the last nothing changes.")
            .node("buckets", json!({ "thresholds": thresholds })).actors(&[100, 200]).at(3).actors(&[300]).at(5).actors(&[400, 500]).until(6, "sent"),
    ]
}

#[rustfmt::skip]
pub(super) fn zones() -> Vec<Script> {
    let zone = |max_dot: f64, period: [u32; 2]| json!({ "max_dot": max_dot, "distance": [0.25, 0.75], "period": period });
    let zoned = |script: Script, settings| script.node("spatial_frequency", settings).each(json!({ "cull_distance": 1_000 }));
    vec![
        zoned(script("spatial-frequency/zones", "zone.choice zone.period zone.send", "The first zone at or above the dot product is taken, and with none nothing is sent."), json!({ "zones": [zone(0.0, [3, 3]), zone(0.8, [2, 2])] }))
            .actors(&[-500, 500, -1_001]).spawn([0, 500, 0], json!({})).spawn([300, 400, 0], json!({})).until(5, "sent"),
        zoned(script("spatial-frequency/nearest", "zone.choice zone.send", "The view target is left out, and does not count among the nearest."), json!({ "max_nearest": 2 }))
            .actors(&[0, 400, 300, 200]).viewers(json!([{ "target": 0 }])).until(1, "sent"),
        zoned(script("spatial-frequency/period", "zone.period zone.send", "The period rounds up, and follows the distance at once."), json!({ "zones": [zone(1.0, [1, 5])] }))
            .actors(&[250, 260, 500, 900]).at(4).move_to(3, [100, 0, 0]).until(7, "sent"),
        zoned(script("spatial-frequency/budget", "zone.send zone.period", "The most overdue goes first, and the last may overdraw."), json!({ "zones": [zone(1.0, [1, 1])], "budget": 100 }))
            .actors(&[300, 200, 100]).until(4, "order"),
        zoned(script("spatial-frequency/defaults", "zone.choice zone.period zone.send fast.channel", "Actors with fast data have their own table."), json!({}))
            .actors(&[50, 600, -50]).actor(50, json!({ "fast_bits": 20 })).actor(-50, json!({ "fast_bits": 20 })).until(8, "sent fast"),
    ]
}

#[rustfmt::skip]
pub(super) fn dormancy() -> Vec<Script> {
    let sleeping = |script: Script, settings| script.node("dormancy", settings).each(json!({ "cull_distance": 500 }));
    let dormant = || json!({ "dormancy": "dormant" });
    vec![
        sleeping(script("dormancy-node/copies", "node.dormancy dormancy.settle dormancy.flush", "Each connection has its own list, which a flush refills."), json!({ "trickle": false }))
            .along(&[100, 900], dormant()).at(6).connect(1, [0, 0, 0]).at(14).to(0, "flush").until(14, "opened"),
        sleeping(script("dormancy-node/trickle", "dormancy.trickle", "An actor out of range is sent after ten gathers."), json!({}))
            .along(&[900], dormant()).until(11, "opened"),
        sleeping(script("dormancy-node/trickle-order", "dormancy.trickle-order dormancy.settle", "It starts from the end, and pauses after an actor falls asleep."), json!({ "trickle_after": 1 }))
            .client(json!({ "ack_delay": 0 })).along(&[900, 900, 900], dormant()).until(7, "opened"),
    ]
}
