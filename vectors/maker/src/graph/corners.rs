//! Vectors for where two rules meet, which is where implementations have differed.

use serde_json::{Value as Json, json};

use super::script::{Script, script};

/// At 30 Hz, this is 200 bits a frame.
fn slow() -> Json {
    json!({ "bytes_per_second": 750 })
}

fn dormant() -> Json {
    json!({ "dormancy": "dormant" })
}

/// An actor of the class `B`, which has no route.
fn child() -> Json {
    json!({ "class": "B" })
}

fn family(script: Script) -> Script {
    script.declare("classes", json!({ "name": "B", "route": [] }))
}

#[rustfmt::skip]
pub(super) fn layers() -> Vec<Script> {
    let period = |class: &str, period: u32| json!({ "class": class, "settings": { "period": period } });
    vec![
        script("frame/worked", "graph.frame score.sum budget.check dormancy.settle dormancy.flush channel.timeout", "The worked trace of the specification.")
            .asking(worked_trace()),
        script("layer/set-client", "layer.client channel.limit", "What set_client leaves out goes back to its default.")
            .client(json!({ "levels": [1], "max_channels": 1 })).along(&[100], json!({ "level": 1 })).actors(&[200, 300])
            .at(2).op("set_client", json!({ "connection": 0 })).until(2, "sent refused"),
        script("layer/set-client-keeps", "layer.client budget.credit budget.check dormancy.settle", "The debt, and a wait that has begun, outlast set_client.")
            .client(slow()).along(&[100], json!({ "dormancy": "dormant", "settings": { "bits": 900 } })).actors(&[200])
            .at(2).op("set_client", json!({ "connection": 0, "bytes_per_second": 750, "ack_delay": 0 })).until(5, "sent closed"),
        script("layer/reconnect", "layer.client layer.owner dormancy.settle", "A connection's node outlasts it, and its links do not.")
            .node("list", json!({ "per_connection": true })).along(&[100], json!({ "owner": 1, "dormancy": "dormant" }))
            .at(2).connect(1, [0, 0, 0]).at(6).op("disconnect", json!({ "connection": 1 })).connect(1, [0, 0, 0]).until(6, "opened"),
        script("layer/later-spawns", "layer.class", "A change to a class reaches its later actors, and not its earlier ones.")
            .actors(&[100]).op("set_class", period("A", 2)).actors(&[200]).until(3, "sent"),
        script("layer/no-copy-above", "layer.class", "A spawn makes a copy for its own class, and for no ancestor.")
            .declare("classes", json!({ "name": "B", "parent": "A" })).declare("classes", json!({ "name": "C", "parent": "B" }))
            .along(&[100], json!({ "class": "C" })).op("set_class", period("A", 2)).along(&[200], child()).until(3, "sent"),
        script("layer/frequency-ties", "layer.frequency", "A half rounds up, and a period outranks a frequency.")
            .actor(1, json!({ "frequency": 12 })).actor(2, json!({ "frequency": 10, "period": 2 })).until(5, "sent"),
        script("layer/actor-at-once", "layer.connection", "A new size counts at once, a new period never, and a link's new period after the next send.")
            .each(json!({ "period": 3 })).actors(&[100, 200]).at(2).op("set_actor", json!({ "actor": 0, "settings": { "bits": 7, "period": 1 } }))
            .op("set_link", json!({ "actor": 1, "connection": 0, "settings": { "bits": 7, "frequency": 30 } })).until(6, "bits"),
        family(script("presence/dependents", "graph.presence send.dependent-level dormancy.initial node.tear-off", "A dependent needs no route, but may not be waiting, torn off or destroyed."))
            .actors(&[100]).along(&[0], json!({ "class": "B", "dormancy": "initial", "in_map": true })).along(&[0], json!({ "class": "B", "settings": { "cull_distance": 1 }, "location": [900, 0, 0] }))
            .along(&[0], child()).depends(1, 0).depends(2, 0).depends(3, 0).at(2).to(2, "tear_off").to(3, "destroy").at(3).to(1, "force").until(3, "order"),
        script("presence/odd-operations", "graph.operations node.tear-off", "A torn-off actor can move, and a dependent that is added twice keeps its place.")
            .each(json!({ "cull_distance": 500 })).actors(&[100, 200, 900, 900]).depends(2, 0).depends(3, 0).depends(2, 0)
            .op("remove_dependent", json!({ "actor": 0, "dependent": 99 })).at(2).to(1, "tear_off").move_to(1, [900, 0, 0]).at(3).move_to(1, [200, 0, 0]).until(4, "order"),
        script("presence/waiting", "graph.presence dormancy.initial node.always-relevant node.viewer", "A waiting actor is not found by class or as a target, and neither sleep nor reroute ends its wait.")
            .node("always_relevant", json!({ "classes": ["A"] })).declare("nodes", json!({ "name": "m", "kind": "viewer" })).viewers(json!([{ "target": 0 }]))
            .along(&[100], json!({ "dormancy": "initial", "in_map": true })).at(2).to(0, "sleep").to(0, "reroute").at(3).to(0, "wake").until(3, "sent"),
    ]
}

/// The request in the chapter's one block of JSON.
fn worked_trace() -> Json {
    let is_trace = |(name, _): &&(&str, &str)| name.ends_with("07-trace.md");
    let (_, chapter) = posewire_spec::CHAPTERS.iter().find(is_trace).expect("the chapter");
    let block = chapter.split("```").find_map(|part| part.strip_prefix("json"));
    serde_json::from_str(block.expect("a block")).expect("a request")
}

#[rustfmt::skip]
pub(super) fn sending() -> Vec<Script> {
    vec![
        script("send/once", "send.once send.dependents", "An actor that went as a dependent does not go again by its score.")
            .actors(&[100, 200, 300]).depends(2, 0).until(2, "order"),
        script("send/once-refused", "send.once channel.limit send.pre-replication", "An actor that was refused as a dependent is not refused again, and takes no dependents along.")
            .client(json!({ "max_channels": 1 })).actors(&[100, 200]).along(&[900], json!({ "settings": { "cull_distance": 1 } })).depends(1, 0).depends(2, 1).until(1, "refused pre_replicated"),
        script("send/once-not-starved", "send.once budget.check budget.credit", "Dependents count against the budget, and one that has gone is not starved.")
            .client(slow()).each(json!({ "bits": 150 })).actors(&[100, 200, 300]).depends(2, 0).until(1, "order starved"),
        script("send/dormant-dependent", "send.dependents dormancy.settle channel.closing", "A dormant dependent goes again with its parent, and stays dormant.")
            .client(json!({ "ack_delay": 1 })).actors(&[100]).along(&[200], dormant()).at(5).depends(1, 0)
            .at(6).op("remove_dependent", json!({ "actor": 0, "dependent": 1 })).until(9, "bits closed"),
        family(script("send/closing-parent", "send.steps channel.temporary channel.closing", "A closing actor keeps its counters, and takes no dependents along."))
            .client(json!({ "ack_delay": 2 })).actor(100, json!({ "temporary": true, "period": 2 })).along(&[0], child()).depends(1, 0).until(5, "order pre_replicated"),
        family(script("channel/close-frame", "channel.close-frame send.dependents channel.timeout", "A dependent takes its parent's close frame if that is later, even with no timeout of its own."))
            .actor(100, json!({ "cull_distance": 500 })).along(&[0], json!({ "class": "B", "settings": { "channel_timeout": 0 } }))
            .along(&[0], json!({ "class": "B", "settings": { "channel_timeout": 6 } })).depends(1, 0).depends(2, 0).at(2).view([9_000, 0, 0]).until(10, "closed"),
        script("channel/close-frame-rises", "channel.close-frame channel.timeout layer.connection", "A shorter timeout does not bring the close frame nearer, and an actor that is not due does not refresh it.")
            .each(json!({ "cull_distance": 500 })).actor(100, json!({ "channel_timeout": 9 })).actor(100, json!({ "period": 3 }))
            .at(2).op("set_actor", json!({ "actor": 0, "settings": { "channel_timeout": 1 } })).at(3).view([9_000, 0, 0]).until(13, "closed"),
        script("channel/skipped-turns", "channel.timeout graph.viewers dormancy.settle channel.closing", "What fell due while a connection was skipped happens in its next turn.")
            .each(json!({ "cull_distance": 500 })).actors(&[100]).along(&[100], dormant()).at(2).viewers(json!([])).at(10).view([9_000, 0, 0])
            .at(11).viewers(json!([])).at(15).view([0, 0, 0]).until(16, "sent closed"),
        script("channel/temporary-sleeper", "channel.temporary channel.closing", "A temporary actor never becomes dormant.")
            .client(json!({ "ack_delay": 1 })).along(&[100], json!({ "dormancy": "dormant", "settings": { "temporary": true } })).until(4, "opened closed"),
        script("channel/no-delay", "channel.closing channel.temporary channel.limit", "With no delay, a closed channel still takes a place until the end of the turn.")
            .client(json!({ "ack_delay": 0, "max_channels": 1 })).actor(100, json!({ "temporary": true })).actors(&[200]).until(2, "opened refused"),
        script("dormancy/closes-first", "channel.closing dormancy.settle dormancy.flush", "A flush just after falling dormant must wait for the close.")
            .client(json!({ "ack_delay": 2 })).along(&[100], dormant()).at(4).to(0, "flush").until(6, "sent closed"),
        script("dormancy/settling-stays", "channel.timeout dormancy.settle", "A settling channel does not time out.")
            .each(json!({ "cull_distance": 500 })).client(json!({ "ack_delay": 9 })).along(&[100], dormant()).at(2).view([9_000, 0, 0]).until(10, "closed"),
        script("dormancy/flush-is-not-force", "dormancy.flush dormancy.settle", "A flushed actor waits for its period, and sleeping twice is no flush.")
            .each(json!({ "period": 4 })).client(json!({ "ack_delay": 0 })).along(&[100, 200, 300], dormant()).at(2).to(0, "flush").to(1, "force").to(2, "sleep").until(5, "sent"),
        script("budget/unlimited-forgets", "budget.credit budget.check layer.client", "One turn with no limit wipes out a debt, and earns no credit.")
            .client(slow()).actor(100, json!({ "bits": 5_000, "period": 9 })).at(2).op("set_client", json!({ "connection": 0, "bytes_per_second": 0 }))
            .at(3).op("set_client", json!({ "connection": 0, "bytes_per_second": 750 })).actors(&[1_000, 2_000, 3_000, 4_000]).until(3, "order starved"),
        script("budget/rounds-down", "budget.credit budget.check", "753 bytes a second are 200 bits a frame, and not 201.")
            .client(json!({ "bytes_per_second": 753 })).actor(100, json!({ "bits": 201 })).actors(&[200]).until(1, "order starved"),
        script("budget/closing-has-its-try", "budget.check budget.credit channel.temporary channel.closing", "In debt, the one try can go to an actor that writes nothing.")
            .client(slow()).actor(100, json!({ "bits": 900, "temporary": true, "bias": -5 })).actors(&[200]).until(3, "order starved"),
        family(script("budget/opening-dependents", "budget.opening budget.check budget.credit", "A dependent's bits go to its parent's budget, and a budget that is just used up is closed."))
            .settings(json!({ "opening_budget": 200 })).client(slow()).actors(&[100, 2_000, 3_000, 4_000, 5_000]).along(&[0], child()).depends(5, 0).until(2, "order starved"),
        family(script("budget/starved-grandchild", "budget.starved budget.check budget.credit channel.timeout score.sum", "A starved actor keeps its dependents' channels, and not theirs."))
            .client(slow()).actors(&[100]).along(&[0, 0], child()).depends(1, 0).depends(2, 1).at(2).actor(0, json!({ "bits": 9_000, "bias": -5 })).until(9, "closed"),
        script("fast/edges", "fast.eligible fast.channel node.emptiest", "Exactly abeam is not ahead, exactly the share is near, and no cull distance is near everywhere.")
            .settings(json!({ "fast_distance_share": 0.25 })).node("buckets", json!({ "fast_path": true })).each(json!({ "fast_bits": 9, "cull_distance": 1_000 }))
            .around(&[[0, 900, 0], [-500, 0, 0], [900, 0, 0]]).actor(-900, json!({ "cull_distance": 0 })).at(4).move_to(2, [5_000, 0, 0]).until(10, "fast closed"),
        script("fast/after-full", "fast.channel node.emptiest dormancy.settle budget.check", "There is no fast send after a full one, a settling channel will do, and the bits are no debt.")
            .node("buckets", json!({ "fast_path": true })).client(slow()).each(json!({ "fast_bits": 900 })).declare("nodes", json!({ "name": "m", "kind": "list" }))
            .declare("classes", json!({ "name": "B", "parent": "A", "route": ["n", "m"], "settings": { "period": 2 } })).along(&[100, 200], child()).along(&[300], dormant()).until(7, "sent fast"),
        script("destroy/real-location", "destroy.range destroy.notice layer.location", "A notice is for where the actor was, and not for where the grid had it.")
            .node("grid", json!({})).declare("classes", json!({ "name": "S", "parent": "A", "placement": "static" })).along(&[50_000, 20_000], json!({ "class": "S", "in_map": true }))
            .at(2).move_to(0, [100, 0, 0]).to(0, "destroy").to(1, "destroy").at(3).viewers(json!([{}, { "location": [6_000, 0, 0] }])).until(3, "notices"),
        script("destroy/after-close", "destroy.notice channel.timeout channel.temporary dormancy.settle", "A client keeps a temporary actor and not one that timed out, and a settling channel closes as destroyed.")
            .each(json!({ "cull_distance": 500 })).actors(&[100]).actor(100, json!({ "temporary": true })).at(2).view([900, 0, 0]).at(8).along(&[900], json!({ "dormancy": "dormant", "in_map": true }))
            .at(9).to(0, "destroy").to(1, "destroy").to(2, "destroy").until(9, "closed notices"),
    ]
}
