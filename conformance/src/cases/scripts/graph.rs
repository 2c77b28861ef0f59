//! Random `graph` requests: a small world, and then operations that the model accepts.

use std::collections::BTreeSet;

use posewire_model::graph::{Graph, Op, Setup};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::dice::Dice;
use super::graph_setup::{CLASSES, actor_settings, setup};
use crate::operations::Types;
use crate::operations::types::merged;

const REPORTS: &str = "order bits scores opened fast starved refused closed notices pre_replicated";
/// Ids are drawn from so few that most operations name an actor that exists.
const LAST_ACTOR: i32 = 8;

pub(super) fn plan(examples: &[Json], dice: &mut Dice<'_>) -> Json {
    let setup = setup(&kinds(examples), dice);
    let mut first = vec![client("connect", 0, dice), view(0, dice)];
    if dice.one_in(2) {
        first.extend([client("connect", 1, dice), view(1, dice)]);
    }
    for _ in 0..dice.roll(3..=12) {
        first.push(spawn(dice));
    }
    let mut frames = vec![first];
    // Timeouts and trickles need a run of quiet frames.
    let busiest = dice.roll(1..=4);
    for _ in 0..dice.roll(4..=30) {
        frames.push((0..dice.roll(-1..=busiest)).map(|_| operation(dice)).collect());
    }
    drop_refused(&setup, &mut frames);
    json!({ "setup": setup, "frames": frames, "report": Vec::from_iter(REPORTS.split(' ')) })
}

pub(super) fn request(plan: &Json, _: &Types) -> Option<Json> {
    plan["report"].get(0).map(|_| plan.clone())
}

fn kinds(examples: &[Json]) -> Vec<&str> {
    let nodes = examples.iter().filter_map(|input| input["setup"]["nodes"].as_array()).flatten();
    let kinds: BTreeSet<&str> = nodes.filter_map(|node| node["kind"].as_str()).collect();
    if kinds.is_empty() { vec!["list"] } else { kinds.into_iter().collect() }
}

/// Whether an operation is refused depends on those before it, and not on any frame.
fn drop_refused(setup: &Json, frames: &mut [Vec<Json>]) {
    let graph = Setup::deserialize(setup).ok().and_then(|setup| Graph::new(&setup).ok());
    let Some(mut graph) = graph else { return };
    for ops in frames {
        ops.retain(|op| Op::deserialize(op).is_ok_and(|op| graph.apply(&op).is_ok()));
    }
}

fn operation(dice: &mut Dice<'_>) -> Json {
    let connection = *dice.pick(&[0, 0, 1, 2]);
    let (op, more) = match dice.roll(0..=39) {
        0..=1 => return client("connect", connection, dice),
        2..=3 => return client("set_client", connection, dice),
        4 => return json!({ "op": "disconnect", "connection": connection }),
        5..=10 => return view(connection, dice),
        11..=13 => return spawn(dice),
        14 => {
            let class = dice.pick(&CLASSES);
            return json!({ "op": "set_class", "class": class, "settings": actor_settings(dice) });
        }
        15..=19 => ("move", json!({ "location": location(dice) })),
        20..=27 => {
            (*dice.pick(&["sleep", "sleep", "wake", "flush", "force", "reroute"]), json!({}))
        }
        28..=30 => (*dice.pick(&["destroy", "tear_off"]), json!({})),
        31..=34 => ("add_dependent", json!({ "dependent": dice.roll(0..=LAST_ACTOR) })),
        35 => ("remove_dependent", json!({ "dependent": dice.roll(0..=LAST_ACTOR) })),
        36 if dice.one_in(2) => {
            ("set_owner", json!({ "owner": dice.pick(&[Some(connection), None]) }))
        }
        36 => ("set_team", json!({ "team": dice.pick(&[Some(0), Some(1), None]) })),
        37..=38 => ("set_actor", json!({ "settings": actor_settings(dice) })),
        _ => ("set_link", json!({ "connection": connection, "settings": actor_settings(dice) })),
    };
    merged(json!({ "op": op, "actor": dice.roll(0..=LAST_ACTOR) }), more)
}

fn client(op: &str, connection: i32, dice: &mut Dice<'_>) -> Json {
    let choices = json!({
        "bytes_per_second": [0, 3, 750, 1500], "ack_delay": [0, 1, 6], "max_channels": [2, 4, 100],
        "team": [0, 1], "levels": [[0], [0, 1]],
    });
    merged(json!({ "op": op, "connection": connection }), dice.some_of(2, choices))
}

fn view(connection: i32, dice: &mut Dice<'_>) -> Json {
    let count = *dice.pick(&[1, 1, 1, 1, 1, 1, 1, 2, 2, 0]);
    let viewer = |_| {
        let choices = json!({
            "direction": [[0, -1, 0], [-0.6, 0.8, 0], [0.5, 0, 0.5]],
            "controller": [dice.roll(0..=LAST_ACTOR)], "target": [dice.roll(0..=LAST_ACTOR)],
        });
        merged(json!({ "location": location(dice) }), dice.some_of(3, choices))
    };
    json!({ "op": "view", "connection": connection, "viewers": Vec::from_iter((0..count).map(viewer)) })
}

fn spawn(dice: &mut Dice<'_>) -> Json {
    let actor = dice.roll(0..=LAST_ACTOR);
    let class = dice.pick(&CLASSES);
    let spawn =
        json!({ "op": "spawn", "actor": actor, "class": class, "location": location(dice) });
    let common =
        json!({ "dormancy": ["dormant", "dormant", "initial"], "owner": [0, 1], "team": [0, 1] });
    let rare = json!({ "in_map": [true], "level": [0, 1], "settings": [actor_settings(dice)] });
    merged(spawn, merged(dice.some_of(2, common), dice.some_of(4, rare)))
}

/// Mostly on a coarse lattice, so that ties, cell edges and exact cull distances are common.
fn location(dice: &mut Dice<'_>) -> [i32; 3] {
    let nudge = *dice.pick(&[0, 0, 0, 1, -1, 77]);
    let [x, y] = [9, 5].map(|most| dice.roll(-most..=most) * 250);
    [x + nudge, y, *dice.pick(&[0, 0, 0, 500])]
}
