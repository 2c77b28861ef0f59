//! Vectors for the graph's budgets, sending, channels and dormancy.

use serde_json::json;

use super::script::{Script, script};

/// At 30 Hz, this is 200 bits a frame.
const SLOW: u32 = 750;

#[rustfmt::skip]
pub(super) fn budgets() -> Vec<Script> {
    let slow = || json!({ "bytes_per_second": SLOW });
    let fast = |script: Script| script.node("buckets", json!({ "buckets": 4, "fast_path": true })).each(json!({ "fast_bits": 50, "cull_distance": 1_000 }));
    vec![
        script("budget/last-overdraws", "budget.check budget.credit", "The check comes after each actor, and a debt of 0 leaves room.")
            .client(slow()).actors(&[1_000, 2_000, 3_000, 4_000, 5_000]).until(3, "order starved"),
        script("budget/first-always-goes", "budget.check budget.credit", "One actor goes in each frame, however deep the debt.")
            .client(slow()).each(json!({ "bits": 5_000 })).actors(&[1_000, 2_000]).until(4, "order starved"),
        script("budget/credit", "budget.credit budget.check", "An idle connection saves up two frames' worth, and no more.")
            .client(slow()).at(6).actors(&[1_000, 2_000, 3_000, 4_000, 5_000, 6_000, 7_000]).until(6, "order starved"),
        script("budget/starved-stays-open", "budget.starved budget.check budget.credit channel.timeout score.sum", "A starved actor and its dependent keep their channels.")
            .client(slow()).declare("classes", json!({ "name": "B", "route": [] })).actors(&[100]).along(&[0], json!({ "class": "B" })).depends(1, 0)
            .at(2).actor(0, json!({ "bits": 9_000, "bias": -5 })).at(14).to(2, "destroy").until(14, "opened starved"),
        script("budget/opening", "budget.opening budget.check budget.credit", "Opening sends are free until their own budget is used.")
            .settings(json!({ "opening_budget": 150 })).client(slow()).actors(&[1_000, 2_000, 3_000, 4_000, 5_000, 6_000]).until(1, "order starved"),
        fast(script("fast/rotation", "fast.pass fast.channel node.emptiest", "The start moves on in each frame, and the pass ends once over budget."))
            .settings(json!({ "fast_budget": 50, "fast_skip": 1 })).actors(&[100, 200, 300, 400]).until(9, "fast"),
        fast(script("fast/ahead-or-near", "fast.eligible fast.channel node.emptiest", "Behind the viewer, the share is of the squared cull distance."))
            .actors(&[900, -310, -320, -900]).until(6, "fast"),
        fast(script("fast/period", "fast.channel node.emptiest", "The fast path opens no channel, and keeps to its own period."))
            .actor(100, json!({ "fast_period": 2 })).actor(200, json!({ "fast_bits": 0 })).until(10, "sent fast"),
    ]
}

#[rustfmt::skip]
pub(super) fn sending() -> Vec<Script> {
    let family = |script: Script| script.declare("classes", json!({ "name": "B", "route": [], "settings": { "cull_distance": 10 } }));
    let child = || json!({ "class": "B" });
    vec![
        script("send/opens-once", "send.steps", "Only the first send opens a channel.")
            .each(json!({ "bits": 70, "opening_bits": 400 })).actors(&[100]).until(2, "opened bits"),
        script("send/pre-replication", "send.pre-replication", "It runs once for two connections, and not for an actor that is not due.")
            .connect(1, [0, 0, 0]).actors(&[100]).actor(200, json!({ "period": 2 })).until(3, "pre_replicated"),
        family(script("send/dependents", "send.dependents", "Dependents go depth first, ignore their distance and keep to their period."))
            .actors(&[100]).along(&[900], json!({ "class": "B", "settings": { "period": 2 } })).along(&[900, 900], child())
            .depends(1, 0).depends(2, 0).depends(3, 1).at(4).op("remove_dependent", json!({ "actor": 0, "dependent": 2 })).until(4, "order"),
        family(script("send/dependent-lingers", "send.dependents channel.timeout", "A dependent's channel lasts as long as its parent's."))
            .actor(100, json!({ "cull_distance": 500, "channel_timeout": 8 })).along(&[0], child()).depends(1, 0).at(2).view([9_000, 0, 0]).until(13, "closed"),
        family(script("send/cycle", "send.cycle", "A cycle ends, even when all of it is forced."))
            .actors(&[100]).along(&[0], child()).depends(1, 0).depends(0, 1).depends(1, 1).at(2).to(0, "force").to(1, "force").until(2, "order"),
        family(script("send/dependent-level", "send.dependent-level", "A dependent waits for its level."))
            .actors(&[100]).along(&[0], json!({ "class": "B", "level": 1 })).depends(1, 0)
            .at(2).op("set_client", json!({ "connection": 0, "bytes_per_second": 0, "levels": [1] })).until(2, "order"),
        script("channel/timeout", "channel.timeout", "A channel closes 7 frames on, unless its timeout is 0 or its actor is in the map.")
            .each(json!({ "cull_distance": 500 })).actors(&[100]).actor(100, json!({ "period": 3 })).actor(100, json!({ "channel_timeout": 0 }))
            .along(&[100], json!({ "in_map": true })).at(2).view([9_000, 0, 0]).until(12, "closed"),
        script("channel/closing", "channel.closing channel.timeout", "Nothing is sent until the close is acknowledged.")
            .each(json!({ "cull_distance": 500 })).client(json!({ "ack_delay": 2 })).actors(&[100]).at(2).view([9_000, 0, 0]).at(9).view([0, 0, 0]).until(11, "sent closed"),
        script("channel/limit", "channel.limit channel.closing destroy.notice", "A refusal uses up the period, and a closing channel takes a place.")
            .each(json!({ "period": 2 })).client(json!({ "max_channels": 1 })).actors(&[100, 2_000]).at(2).to(0, "destroy").until(7, "sent refused"),
        script("channel/temporary", "channel.temporary channel.closing", "A temporary actor is sent again and again.")
            .actor(100, json!({ "temporary": true })).until(6, "opened closed"),
    ]
}

#[rustfmt::skip]
pub(super) fn lifetimes() -> Vec<Script> {
    let dormant = || json!({ "dormancy": "dormant" });
    vec![
        script("dormancy/settle", "dormancy.settle", "An actor is dormant only once its send is acknowledged.")
            .client(json!({ "ack_delay": 2 })).actors(&[100]).at(3).to(0, "sleep").until(7, "bits closed"),
        script("dormancy/flush", "dormancy.flush dormancy.settle channel.closing", "Flushing and forcing send once more, and waking for good.")
            .client(json!({ "ack_delay": 0 })).along(&[100, 200, 300, 400], dormant()).at(3).to(0, "flush").to(1, "force").to(2, "wake").until(5, "sent closed"),
        script("dormancy/flush-while-settling", "dormancy.flush dormancy.settle", "A flush starts the wait again.")
            .along(&[100], dormant()).at(3).to(0, "flush").until(7, "bits closed"),
        script("dormancy/initial", "dormancy.initial dormancy.settle", "Only an actor of the map waits for a flush.")
            .client(json!({ "ack_delay": 0 })).along(&[100], json!({ "dormancy": "initial", "in_map": true })).along(&[200], json!({ "dormancy": "initial" }))
            .at(3).to(0, "flush").until(4, "sent"),
        script("destroy/who-is-told", "destroy.notice dormancy.settle", "A notice goes where the client has the actor but no channel.")
            .each(json!({ "cull_distance": 500 })).client(json!({ "ack_delay": 0 })).actors(&[100, 900]).along(&[200], dormant()).along(&[900], json!({ "in_map": true }))
            .at(3).to(0, "destroy").to(1, "destroy").to(2, "destroy").to(3, "destroy").at(4).connect(1, [0, 0, 0]).until(4, "closed notices"),
        script("destroy/parked", "destroy.range destroy.notice", "A parked notice waits for the viewer to move half the range.")
            .each(json!({ "cull_distance": 1 })).along(&[16_000], json!({ "in_map": true })).spawn([15_000, 0, 9_000], json!({ "in_map": true }))
            .at(2).to(0, "destroy").to(1, "destroy").at(3).view([7_500, 0, 0]).at(4).view([7_501, 0, 0]).until(4, "notices"),
    ]
}
