//! Vectors for where a node meets another rule.

use serde_json::{Value as Json, json};

use super::script::{Script, script};

fn dormant() -> Json {
    json!({ "dormancy": "dormant" })
}

#[rustfmt::skip]
pub(super) fn lists() -> Vec<Script> {
    let culled = || json!({ "cull_distance": 500 });
    let kinds = ["always_relevant", "buckets", "spatial_frequency", "dormancy", "cell", "grid", "team", "frustum", "limiter", "viewer"];
    let levels = kinds.map(|kind| {
        let id = format!("{}/hidden-level", kind.replace('_', "-"));
        let level = |level: u32| json!({ "level": level, "team": 1, "owner": 0 });
        script(&id, "node.list", "This node offers nothing in a hidden level either.")
            .node(kind, json!({})).client(json!({ "levels": [1], "team": 1 })).along(&[100], level(1)).along(&[200], level(2)).until(1, "sent")
    });
    let others = [
        script("viewer/any-level", "node.viewer node.list", "A view target needs no route, owner or visible level.")
            .node("viewer", json!({})).declare("classes", json!({ "name": "B", "route": [] })).along(&[100], json!({ "class": "B", "level": 1 }))
            .viewers(json!([{ "controller": 9 }, { "target": 0 }])).until(1, "sent"),
        script("tear-off/any-level", "node.tear-off node.list", "A torn-off actor goes though its level is hidden, and takes its dependents along.")
            .client(json!({ "levels": [1] })).declare("classes", json!({ "name": "B", "route": [] })).along(&[100], json!({ "level": 1 })).along(&[0], json!({ "class": "B" })).depends(1, 0)
            .at(2).op("set_client", json!({ "connection": 0 })).at(3).to(0, "tear_off").until(4, "order closed"),
        script("tear-off/out-of-range", "node.tear-off channel.timeout dormancy.settle", "A torn-off actor stops settling, and out of range it times out.")
            .each(culled()).along(&[100], dormant()).at(2).to(0, "tear_off").view([9_000, 0, 0]).at(9).view([0, 0, 0]).until(13, "sent closed"),
        script("tear-off/dormant-dependent", "node.tear-off send.dependents dormancy.settle channel.closing", "Tearing off ends dormancy where there is a channel, and outranks being temporary.")
            .client(json!({ "ack_delay": 1 })).actors(&[100]).along(&[200], dormant()).at(4).depends(1, 0)
            .at(5).op("set_actor", json!({ "actor": 1, "settings": { "temporary": true } })).to(1, "tear_off").until(6, "bits closed"),
        script("limiter/hidden-place", "node.limiter node.list", "An actor in a hidden level keeps its place in a group.")
            .node("limiter", json!({})).along(&[100], json!({ "level": 1 })).actors(&[200, 300]).until(2, "sent"),
        script("frustum/directions", "node.frustum graph.arithmetic", "A short direction is not normalised, and any viewer will do.")
            .node("frustum", json!({ "min_dot": 0.6 })).viewers(json!([{ "direction": [0.5, 0, 0] }, { "direction": [0, 1, 0] }])).around(&[[100, 0, 0], [0, 100, 0], [0, 0, 0]]).until(1, "sent"),
        script("buckets/dealt-again", "node.thresholds node.emptiest", "A removal can change the number too, actors are dealt by id, and streaming ones do not count.")
            .node("buckets", json!({ "thresholds": [{ "max_actors": 3, "buckets": 2 }, { "max_actors": 9, "buckets": 3 }] })).client(json!({ "levels": [1] }))
            .actors(&[100, 200, 300, 400]).along(&[500], json!({ "level": 1 })).at(4).to(1, "destroy").until(5, "sent"),
    ];
    levels.into_iter().chain(others).collect()
}

#[rustfmt::skip]
pub(super) fn zones() -> Vec<Script> {
    let zone = |period: [u32; 2], fast: Json| json!([{ "max_dot": 1, "distance": [0.25, 0.75], "period": period, "fast_period": fast }]);
    let plain = |period| json!([{ "max_dot": 1, "distance": [0.25, 0.75], "period": [period, period + 2] }]);
    let zoned = |script: Script, settings| script.node("spatial_frequency", settings).each(json!({ "cull_distance": 1_000 }));
    let fast = || json!({ "fast_bits": 10 });
    vec![
        zoned(script("spatial-frequency/one-queue", "zone.send zone.period fast.channel", "A fast send that is more overdue goes before a full one."), json!({ "zones": plain(1), "fast_zones": zone([9, 9], json!([1, 1])), "budget": 0 }))
            .actor(100, fast()).actors(&[200]).until(6, "sent fast"),
        zoned(script("spatial-frequency/fast-deadline", "zone.period zone.send fast.channel", "A shorter fast period does not bring the next fast send nearer, and direction does not matter."), json!({ "fast_zones": zone([20, 20], json!([1, 5])) }))
            .actor(-900, fast()).at(3).move_to(0, [-100, 0, 0]).until(8, "fast"),
        zoned(script("spatial-frequency/dependent", "send.once zone.send zone.period", "An actor that went as a dependent does not go again from the queue, nor by its score."), json!({ "zones": plain(1) }))
            .declare("nodes", json!({ "name": "m", "kind": "list" })).declare("classes", json!({ "name": "B", "parent": "A", "route": ["m", "n"] }))
            .actors(&[100, 100]).along(&[100], json!({ "class": "B" })).depends(2, 0).until(2, "order"),
        zoned(script("spatial-frequency/who-counts", "zone.choice zone.period zone.send dormancy.settle", "A controller and an actor in no zone count among the nearest, and a dormant one does not."), json!({ "zones": [{ "max_dot": 0, "distance": [0, 0], "period": [1, 1] }], "max_nearest": 3 }))
            .client(json!({ "ack_delay": 0 })).viewers(json!([{ "controller": 0 }])).actors(&[-100, 200]).along(&[-300], dormant()).actors(&[-400, -400]).until(2, "sent"),
        zoned(script("spatial-frequency/no-cull", "zone.period zone.send channel.close-frame channel.timeout", "With no cull distance the near period holds, and each gather refreshes the close frame."), json!({ "zones": plain(3) }))
            .actor(9_000, json!({ "cull_distance": 0 })).actors(&[900]).at(3).move_to(1, [2_000, 0, 0]).until(13, "sent closed"),
        zoned(script("spatial-frequency/nearest-viewer", "zone.choice graph.viewers zone.period zone.send", "The zone is the nearest viewer's, and of two the first's."), json!({ "zones": [{ "max_dot": 0, "distance": [0, 1], "period": [1, 1] }] }))
            .viewers(json!([{}, { "location": [400, 0, 0] }])).actors(&[100, 200, 300]).until(1, "sent"),
        zoned(script("spatial-frequency/global-first", "graph.order zone.send budget.check", "Global nodes are gathered before a connection's own, and their sends are no debt."), json!({ "per_connection": true }))
            .client(json!({ "bytes_per_second": 30 })).declare("nodes", json!({ "name": "m", "kind": "spatial_frequency" })).declare("nodes", json!({ "name": "l", "kind": "list" }))
            .declare("classes", json!({ "name": "B", "route": ["m"] })).declare("classes", json!({ "name": "C", "route": ["l"], "settings": { "bits": 1 } }))
            .along(&[100, 200], json!({ "class": "C" })).along(&[100], json!({ "owner": 0 })).along(&[100], json!({ "class": "B" })).until(1, "order"),
    ]
}

#[rustfmt::skip]
pub(super) fn trickles() -> Vec<Script> {
    let sleeping = |script: Script, after: u32| script.node("dormancy", json!({ "trickle_after": after })).each(json!({ "cull_distance": 500 }));
    vec![
        sleeping(script("dormancy-node/who-trickles", "dormancy.trickle-order dormancy.trickle", "An actor in range takes a turn, and one that is awake, hidden or never culled does not."), 0)
            .along(&[900, 100], dormant()).actors(&[900]).along(&[900], json!({ "dormancy": "dormant", "level": 1 }))
            .along(&[900], json!({ "dormancy": "dormant", "settings": { "cull_distance": 0 } })).until(3, "opened"),
        sleeping(script("dormancy-node/counts", "dormancy.trickle layer.client", "Gathers count while the node is empty, and a disconnect forgets them."), 3)
            .connect(1, [0, 0, 0]).at(3).along(&[900], dormant()).op("disconnect", json!({ "connection": 1 })).connect(1, [0, 0, 0]).until(6, "opened"),
        sleeping(script("dormancy-node/flush-ends-lift", "dormancy.trickle dormancy.trickle-order dormancy.flush", "A flush ends the lift, and the actor waits its turn again."), 0)
            .along(&[900, 900], dormant()).at(3).to(0, "flush").to(1, "flush").until(4, "sent"),
        sleeping(script("dormancy-node/earlier-sleeper", "dormancy.trickle-order dormancy.settle", "An actor that has just become dormant holds up only those before it."), 1)
            .client(json!({ "ack_delay": 0 })).along(&[100, 900], dormant()).until(3, "opened"),
        sleeping(script("dormancy-node/shared-lift", "dormancy.trickle-order dormancy.trickle", "A second node sees the first one's lift, and takes the next actor."), 0)
            .declare("nodes", json!({ "name": "m", "kind": "dormancy", "trickle_after": 0 })).declare("classes", json!({ "name": "B", "parent": "A", "route": ["n", "m"] }))
            .along(&[900, 900, 900], json!({ "class": "B", "dormancy": "dormant" })).until(2, "opened"),
    ]
}

#[rustfmt::skip]
pub(super) fn grids() -> Vec<Script> {
    let grid = |id, clauses, why, more| super::grid::on_grid(script(id, clauses, why), more);
    let class = |name: &str| json!({ "class": name });
    vec![
        grid("grid/pins", "layer.location grid.routes", "A static actor stays pinned as it sleeps, one on the dormancy route is pinned where it does, and a reroute pins afresh.", json!({}))
            .along(&[9_000], class("S")).along(&[9_000], class("D")).along(&[9_000], class("S"))
            .at(2).move_to(0, [0, 0, 0]).move_to(1, [0, 0, 0]).move_to(2, [0, 0, 0]).to(0, "sleep").to(1, "sleep").to(2, "reroute").move_to(1, [9_000, 0, 0]).until(2, "sent"),
        grid("grid/pin-is-shared", "layer.location layer.route", "A list uses the location at which a grid has pinned its actor, and a child inherits a placement.", json!({}))
            .declare("nodes", json!({ "name": "m", "kind": "list" })).declare("classes", json!({ "name": "B", "parent": "S", "route": ["m", "n"] }))
            .along(&[9_000, 100], class("B")).at(2).move_to(0, [0, 0, 0]).move_to(1, [9_000, 0, 0]).until(2, "sent"),
        grid("cell/no-pin", "node.cell layer.location", "A cell by itself pins nothing, and has no ceiling.", json!({})).node("cell", json!({ "max_z": -1 }))
            .along(&[9_000], class("S")).at(2).move_to(0, [0, 0, 0]).until(2, "sent"),
        grid("grid/dynamic-sleeper", "grid.routes node.emptiest", "A dynamic actor keeps its bucket as it falls asleep.", json!({ "moving": { "buckets": 3 } }))
            .actors(&[100, 200]).to(0, "destroy").at(2).to(1, "sleep").until(4, "sent"),
        grid("grid/shared-cell", "grid.viewer dormancy.trickle", "Two viewers in a cell are one gather, and exactly max_z is not above it.", json!({ "max_z": 0, "dormancy": { "trickle_after": 3 } }))
            .each(json!({ "cull_distance": 10 })).viewers(json!([{}, { "location": [1, 1, 0] }])).spawn([500, 500, 0], json!({ "class": "S", "dormancy": "dormant" })).until(4, "opened"),
        grid("grid/rebuild-forgets", "grid.rebuild node.emptiest dormancy.trickle", "A rebuild deals the buckets afresh, and starts the count of gathers again.", json!({ "moving": { "buckets": 3 }, "dormancy": { "trickle_after": 3 } }))
            .each(json!({ "cull_distance": 100 })).view([500, 500, 0]).around(&[[500, 500, 0], [500, 500, 0]]).spawn([800, 800, 0], json!({ "class": "S", "dormancy": "dormant" })).to(0, "destroy")
            .at(3).along(&[-5_500], class("S")).until(6, "sent"),
        grid("grid/next-bias", "grid.rebuild grid.rounding", "A second actor moves the bias only if it is below where the first has put it.", json!({}))
            .each(json!({ "cull_distance": 0 })).view([100, 100, 0]).actors(&[-5_200, -5_600, -800, -600, 200, 400]).until(1, "sent"),
        grid("grid/reach-kept", "grid.reach grid.routes layer.connection", "Falling asleep files an actor again with its old reach.", json!({}))
            .along(&[4_000], class("D")).at(2).op("set_actor", json!({ "actor": 0, "settings": { "cull_distance": 4_500, "distance_scale": 0 } })).to(0, "sleep").at(3).to(0, "reroute").until(3, "sent"),
    ]
}
