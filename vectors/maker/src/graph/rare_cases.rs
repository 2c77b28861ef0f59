//! Vectors for the halves of rules that ordinary play seldom reaches.

use serde_json::{Value as Json, json};

use super::script::{Script, script};

/// At 30 Hz, this is 200 bits a frame.
fn slow() -> Json {
    json!({ "connection": 0, "bytes_per_second": 750 })
}

fn culled() -> Json {
    json!({ "cull_distance": 500 })
}

fn dormant() -> Json {
    json!({ "dormancy": "dormant" })
}

fn link(script: Script, actor: u32, settings: Json) -> Script {
    script.op("set_link", json!({ "actor": actor, "connection": 0, "settings": settings }))
}

#[rustfmt::skip]
pub(super) fn sending() -> Vec<Script> {
    let child = |script: Script, period: u32| script.declare("classes", json!({ "name": "B", "route": [], "settings": { "period": period } }))
        .actor(100, culled()).along(&[0], json!({ "class": "B" })).depends(1, 0);
    let fast = |script: Script| script.node("buckets", json!({ "fast_path": true })).each(json!({ "fast_bits": 9, "cull_distance": 1_000 }));
    vec![
        script("score/force-lasts", "score.sum graph.viewers", "A force counts in the score until the actor is sent, and not only in its own frame.")
            .actors(&[100, 200]).at(2).viewers(json!([])).to(1, "force").at(3).view([0, 0, 0]).until(3, "order"),
        script("filter/force-lasts", "filter.due graph.viewers", "A force keeps an actor due until it is sent, and not only in its own frame.")
            .actor(100, json!({ "period": 5 })).at(2).viewers(json!([])).to(0, "force").at(3).view([0, 0, 0]).until(4, "sent"),
        script("score/second-viewer", "score.viewer", "Any viewer's target goes first, and not only the first viewer's.")
            .viewers(json!([{}, { "target": 1 }])).actors(&[100, 9_000]).until(1, "order"),
        script("filter/lifted-waits", "filter.due filter.lifted node.viewer", "An actor whose cull distance is lifted still waits for its period.")
            .node("viewer", json!({})).viewers(json!([{ "target": 0 }])).actor(100, json!({ "period": 3 })).until(4, "sent"),
        script("budget/unlimited-forgets-credit", "budget.credit budget.check layer.client", "One turn with no limit wipes out credit too.")
            .client(slow()).at(3).op("set_client", json!({ "connection": 0, "bytes_per_second": 0 }))
            .at(4).op("set_client", slow()).actors(&[1_000, 2_000, 3_000, 4_000, 5_000]).until(4, "order starved"),
        script("budget/closing-starves", "budget.starved budget.check budget.credit channel.temporary channel.closing", "An actor whose channel is closing is starved like any other.")
            .client(slow()).actor(100, json!({ "temporary": true })).at(2).actor(100, json!({ "bits": 900, "bias": -5 })).until(2, "starved"),
        script("channel/over-the-limit", "channel.limit layer.client", "A connection that is already over its limit keeps its channels, and opens no more.")
            .actors(&[100, 200]).at(2).op("set_client", json!({ "connection": 0, "max_channels": 1 })).actors(&[300]).until(2, "sent refused"),
        child(script("send/forced-dependent", "send.dependents", "A forced dependent is due, whatever its period."), 5)
            .at(3).to(1, "force").until(4, "sent"),
        child(script("send/waiting-dependent", "send.dependents channel.close-frame channel.timeout", "A dependent that is not due still has its close frame refreshed."), 3)
            .at(4).view([9_000, 0, 0]).until(12, "closed"),
        link(fast(script("fast/own-cull-distance", "fast.eligible fast.channel layer.connection node.emptiest", "The fast path goes by the link's cull distance, and not the actor's."))
            .actors(&[-900]).at(5), 0, json!({ "cull_distance": 5_000 })).until(7, "fast"),
        fast(script("fast/further-viewer", "fast.eligible fast.channel node.emptiest", "An actor that is behind its nearest viewer may be ahead of another."))
            .viewers(json!([{}, { "location": [-5_000, 0, 0] }])).actors(&[-900]).until(5, "fast"),
        link(fast(script("fast/own-period", "fast.channel layer.connection node.emptiest", "A link's fast period can be set."))
            .actors(&[100]), 0, json!({ "fast_period": 3 })).until(8, "fast"),
        script("destroy/while-closing", "destroy.notice dormancy.settle channel.closing", "A channel that is closing cannot tell of a destruction, so a notice does.")
            .client(json!({ "ack_delay": 2 })).along(&[100], dormant()).at(4).to(0, "destroy").until(5, "closed notices"),
        script("destroy/moved-before", "destroy.range destroy.notice", "A viewer's move is noted even while no notice is parked.")
            .along(&[24_000], json!({ "in_map": true, "settings": culled() })).at(2).view([8_000, 0, 0]).at(3).to(0, "destroy")
            .at(4).view([10_000, 0, 0]).at(5).view([16_000, 0, 0]).until(5, "notices"),
    ]
}

#[rustfmt::skip]
pub(super) fn routes() -> Vec<Script> {
    let zoned = |script: Script, zones| script.node("spatial_frequency", json!({ "zones": zones })).each(json!({ "cull_distance": 1_000 }));
    let zone = |max_dot: i32, distance: f64, period: [u32; 2]| json!({ "max_dot": max_dot, "distance": [distance, distance], "period": period });
    vec![
        script("layer/empty-route", "layer.route", "An empty route is not left out: it replaces the parent's.")
            .declare("classes", json!({ "name": "B", "parent": "A", "route": [] })).actors(&[100]).along(&[200], json!({ "class": "B" })).until(1, "sent"),
        script("layer/no-owner", "layer.owner", "An owner can be taken away.")
            .node("list", json!({ "per_connection": true })).along(&[100], json!({ "owner": 0 })).at(2).to(0, "set_owner").at(3).to(0, "reroute").until(3, "sent"),
        script("team/no-team", "node.team", "A team can be taken away.")
            .node("team", json!({})).client(json!({ "team": 1 })).along(&[100], json!({ "team": 1 })).at(2).to(0, "set_team").until(2, "sent"),
        script("buckets/not-dealt-again", "node.thresholds node.emptiest", "A threshold that gives the number that there is already deals nothing again.")
            .node("buckets", json!({ "buckets": 2, "thresholds": [{ "max_actors": 9, "buckets": 2 }] })).actors(&[100, 200, 300, 400]).at(2).to(0, "destroy").until(3, "sent"),
        zoned(script("spatial-frequency/forced", "zone.send zone.period", "A forced actor is due in a zone too."), json!([zone(1, 0.5, [5, 5])]))
            .actors(&[100]).at(3).to(0, "force").until(4, "sent"),
        zoned(script("spatial-frequency/on-the-step", "zone.period zone.send", "Where a zone's two distances are the same, an actor exactly there has the near period."), json!([zone(1, 0.5, [1, 3])]))
            .actors(&[500, 501]).until(4, "sent"),
        zoned(script("spatial-frequency/at-the-viewer", "graph.arithmetic zone.choice zone.period zone.send", "An actor at the viewer's own location is dead ahead."), json!([zone(0, 0.5, [3, 3]), zone(1, 0.5, [1, 1])]))
            .actors(&[0]).until(3, "sent"),
    ]
}

#[rustfmt::skip]
pub(super) fn cells() -> Vec<Script> {
    let sleepers = |script: Script, after: u32| script.node("dormancy", json!({ "trickle_after": after })).each(culled()).client(json!({ "ack_delay": 0 }));
    let grid = |cell_size: u32, trickle_after: u32| json!({ "cell_size": cell_size, "bias": [0, 0], "moving": { "buckets": 1 }, "dormancy": { "trickle_after": trickle_after } });
    let still = |script: Script| script.declare("classes", json!({ "name": "S", "parent": "A", "placement": "static" }));
    let sleeper = |cull_distance: u32| json!({ "class": "S", "dormancy": "dormant", "settings": { "cull_distance": cull_distance } });
    vec![
        sleepers(script("trickle/dormant-again", "dormancy.trickle-order dormancy.settle send.dependents", "A dependent that closes again has not newly become dormant, and holds no trickle back."), 4)
            .declare("nodes", json!({ "name": "m", "kind": "list" })).declare("classes", json!({ "name": "B", "route": ["m"] }))
            .along(&[900, 100], dormant()).along(&[100], json!({ "class": "B" })).at(3).depends(1, 2).until(6, "opened"),
        sleepers(script("trickle/skipped-turns", "dormancy.trickle-order dormancy.settle graph.viewers", "An actor is newly dormant until the next gather, however many frames that takes."), 1)
            .along(&[900, 100], dormant()).at(2).viewers(json!([])).at(4).view([0, 0, 0]).until(5, "sent"),
        link(sleepers(script("trickle/own-cull-distance", "dormancy.trickle-order layer.connection", "An actor whose link has no cull distance does not use up the trickle."), 0)
            .along(&[900, 900], dormant()), 1, json!({ "cull_distance": 0 })).until(2, "sent"),
        still(script("trickle/first-gather", "dormancy.trickle-order dormancy.settle grid.routes", "In a cell's first gather, every dormant actor is newly dormant."))
            .node("grid", grid(1_000, 0)).client(json!({ "ack_delay": 0 })).view([600, 0, 0]).along(&[1_900], sleeper(100)).along(&[900], sleeper(500))
            .at(4).view([1_100, 0, 0]).until(5, "sent"),
        still(script("trickle/after-rebuild", "grid.rebuild dormancy.trickle-order grid.routes", "A rebuild starts each cell's count of gathers again."))
            .node("grid", grid(10_000, 3)).along(&[900], sleeper(500)).at(3).actors(&[-1]).until(6, "opened"),
        script("grid/viewers-apart", "grid.viewer graph.viewers", "Each viewer's cell is gathered.")
            .node("grid", grid(1_000, 10)).viewers(json!([{}, { "location": [5_000, 0, 0] }])).actors(&[100, 5_100]).until(1, "sent"),
        script("grid/clamped-from-below", "grid.clamp grid.rounding filter.exact", "With a far corner, a location below the bias is clamped before the reach is added.")
            .node("grid", json!({ "cell_size": 1_000, "bias": [0, 0], "far_corner": [9_000, 9_000], "moving": { "buckets": 1 } })).view([1_100, 0, 0])
            .actor(-900, json!({ "cull_distance": 1_500, "distance_scale": 0 })).until(1, "sent"),
        script("grid/inherited-clamp", "grid.clamp layer.class", "A class takes `rebuilds_grid` from its parent.")
            .node("grid", grid(1_000, 10)).declare("classes", json!({ "name": "B", "parent": "A", "rebuilds_grid": false })).declare("classes", json!({ "name": "C", "parent": "B" }))
            .along(&[-5_000], json!({ "class": "C" })).until(1, "sent"),
        still(script("tear-off/real-location", "node.tear-off layer.location grid.routes channel.timeout", "A torn-off actor is where it really is, and not where the grid had it."))
            .node("grid", grid(1_000, 10)).each(culled()).along(&[100], json!({ "class": "S" })).at(2).move_to(0, [9_000, 0, 0]).to(0, "tear_off").until(8, "sent closed"),
    ]
}
