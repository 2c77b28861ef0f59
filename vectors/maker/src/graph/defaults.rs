//! Vectors that leave a setting out, and stand on both sides of its default.

use serde_json::{Value as Json, json};

use super::script::{Script, script};

#[rustfmt::skip]
pub(super) fn settings() -> Vec<Script> {
    let fast = |script: Script, buckets: u32| script.node("buckets", json!({ "buckets": buckets, "fast_path": true }))
        .each(json!({ "fast_bits": 1, "cull_distance": 1_000, "channel_timeout": 0 }));
    vec![
        script("defaults/tick-rate", "graph.defaults layer.frequency", "Once a second is every 30 frames.")
            .actor(100, json!({ "frequency": 1 })).until(31, "sent"),
        script("defaults/rate", "graph.defaults budget.credit budget.check", "At 8 Hz, a frame has exactly 100,000 bits.")
            .settings(json!({ "tick_rate": 8 })).op("set_client", json!({ "connection": 0 }))
            .actor(100, json!({ "bits": 100_000 })).actor(200, json!({ "bits": 1 })).actors(&[300]).until(1, "order starved"),
        script("defaults/sizes", "graph.defaults send.steps", "A send is 100 bits, with no more for opening.")
            .actors(&[100]).until(2, "bits"),
        script("defaults/channels", "graph.defaults channel.limit", "The limit on channels does not fit in eight bits.")
            .crowd(256).until(1, "opened"),
        fast(script("defaults/fast-budget", "graph.defaults fast.pass fast.channel node.emptiest", "The pass goes on at 2,048 bits, and ends at 2,049."), 4)
            .settings(json!({ "fast_skip": 0 })).actor(100, json!({ "fast_bits": 2_048 })).actors(&[200, 300]).until(7, "fast"),
        fast(script("defaults/fast-skip", "graph.defaults fast.pass fast.channel node.emptiest", "The start moves on by three in each frame."), 8)
            .settings(json!({ "fast_budget": 0 })).actors(&[100, 200, 300, 400, 500, 600, 700, 800]).until(12, "fast"),
        fast(script("defaults/fast-share", "graph.defaults fast.eligible fast.channel node.emptiest", "Behind the viewer, the fast path ends between 316 and 317 of 1,000 cm."), 3)
            .actors(&[-316, -317]).until(5, "fast"),
        script("defaults/no-fast-data", "graph.defaults fast.channel node.fast-buckets node.emptiest", "An actor has no fast data, and buckets have no fast path, unless they say so.")
            .node("buckets", json!({ "fast_path": true })).declare("nodes", json!({ "name": "m", "kind": "buckets" })).declare("classes", json!({ "name": "B", "route": ["m"] }))
            .actors(&[100]).actor(200, json!({ "fast_bits": 10 })).along(&[300], json!({ "class": "B", "settings": { "fast_bits": 10 } })).until(5, "fast"),
        script("defaults/origin", "graph.defaults filter.exact", "A viewer and an actor with no location are both at the origin.")
            .each(json!({ "cull_distance": 0.001 })).viewers(json!([{}])).op("spawn", json!({ "actor": 0, "class": "A" })).until(1, "sent"),
        script("defaults/direction", "graph.defaults node.frustum", "A viewer looks exactly along x.")
            .node("frustum", json!({ "min_dot": 0 })).declare("nodes", json!({ "name": "m", "kind": "frustum", "min_dot": 1 })).declare("classes", json!({ "name": "B", "route": ["m"] }))
            .around(&[[0, 100, 0], [0, -100, 0], [0, 0, 100], [0, 0, -100], [-1, 100, 0]]).along(&[100], json!({ "class": "B" })).until(1, "sent"),
        script("defaults/nothing", "graph.defaults layer.route layer.owner node.team", "There is no route, parent, owner, team or visible level unless one is given.")
            .declare("nodes", json!({ "name": "own", "kind": "list", "per_connection": true })).declare("nodes", json!({ "name": "team", "kind": "team" }))
            .declare("classes", json!({ "name": "B" })).declare("classes", json!({ "name": "C", "route": ["own", "team"] }))
            .op("connect", json!({ "connection": 1, "team": 0 })).op("view", json!({ "connection": 1, "viewers": [{}] }))
            .actors(&[100]).along(&[100], json!({ "level": 0 })).along(&[100], json!({ "class": "B" }))
            .along(&[100], json!({ "class": "C" })).along(&[100], json!({ "class": "C", "team": 0 })).until(1, "sent"),
    ]
}

#[rustfmt::skip]
pub(super) fn nodes() -> Vec<Script> {
    let at = |x: f64, y: f64| json!({ "location": [x, y, 0] });
    let still = |script: Script| script.node("grid", json!({})).declare("classes", json!({ "name": "S", "parent": "A", "placement": "static" }));
    let edges = [[-1, 0], [0, -1], [0, 0], [9_999, 9_999], [10_000, 0], [0, 10_000], [-150_000, -200_000]];
    let edges = edges.into_iter().fold(still(script("defaults/grid", "graph.defaults grid.cells grid.rounding grid.rebuild", "Cells are 10,000 cm, and the bias moves only below (-150,000, -200,000).")),
        |script, [x, y]| script.spawn([x, y, 0], json!({ "class": "S" })));
    vec![
        script("defaults/frustum", "graph.defaults node.frustum", "The cone ends at a dot product of 0.5, and nothing behind is near enough.")
            .node("frustum", json!({})).around(&[[501, 866, 0], [499, 866, 0]]).spawn([0; 3], at(-0.005, 0.0)).until(1, "sent"),
        script("defaults/always-relevant", "graph.defaults node.always-relevant", "With no classes, it offers only what is routed to it.")
            .node("list", json!({ "per_connection": true })).declare("nodes", json!({ "name": "m", "kind": "always_relevant" }))
            .declare("classes", json!({ "name": "B", "route": ["m"] })).actors(&[100]).along(&[100], json!({ "class": "B" })).until(1, "sent"),
        edges.view([5_000, 5_000, 1_000_000_000]).at(2).spawn([-150_001, 0, 0], json!({ "class": "S" })).at(3).spawn([0, -200_001, 0], json!({ "class": "S" })).until(3, "sent"),
        still(script("defaults/cell", "graph.defaults node.cell grid.routes node.emptiest dormancy.trickle", "A cell has three buckets, in which a sleeping actor stays, and trickles after ten gathers."))
            .each(json!({ "cull_distance": 500 })).view([5_000, 0, 0]).along(&[5_000], json!({ "dormancy": "dormant" })).along(&[6_000], json!({ "class": "S", "dormancy": "dormant" })).until(11, "sent"),
        script("defaults/zone-budget", "graph.defaults zone.send", "The node goes on at 2,730 bits, and ends at 2,731.")
            .node("spatial_frequency", json!({})).actor(100, json!({ "bits": 2_730 })).actor(200, json!({ "bits": 1 })).actors(&[300]).until(1, "order"),
        zones(script("defaults/zones", "graph.defaults zone.choice zone.period zone.send", "Actors stand on both sides of each zone's edge, and of its first and last step."), 0, [24.0, 3.0, 4.0])
            .until(32, "sent"),
        zones(script("defaults/fast-zones", "graph.defaults zone.choice zone.period zone.send fast.channel", "The same, for actors with fast data."), 10, [1.0, 1.0, 24.0])
            .until(32, "sent fast"),
    ]
}

/// `steps` is each default zone's far period less its near one.
fn zones(script: Script, fast_bits: u32, steps: [f64; 3]) -> Script {
    const CULL: f64 = 100_000.0;
    let place = |dot: f64, share: f64| -> Json {
        let [x, y] = [dot, (1.0 - dot * dot).sqrt()].map(|part| (part * share * CULL).round());
        json!({ "location": [x as i32, y as i32, 0] })
    };
    let mut places = vec![place(0.005, 0.01), place(0.712, 0.01)];
    let zones = [(-0.005, 0.05, 0.1), (0.708, 0.05, 0.1), (1.0, 0.1, 0.5)];
    for ((dot, from, to), steps) in zones.into_iter().zip(steps) {
        let last_step = from + (to - from) * (steps - 1.0) / steps;
        let shares = [from * 0.998, from * 1.002, last_step * 0.998, last_step * 1.002, to * 1.5];
        places.extend(shares.map(|share| place(dot, share)));
    }
    let each = json!({ "cull_distance": CULL, "fast_bits": fast_bits, "bits": 1 });
    let script = script.node("spatial_frequency", json!({})).each(each);
    places.into_iter().fold(script, |script, place| script.spawn([0; 3], place))
}
