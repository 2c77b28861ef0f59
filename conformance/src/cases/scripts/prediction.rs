//! Random `cadence` and `predict` requests.

use serde_json::{Value as Json, json};

use super::dice::Dice;
use crate::operations::play::prediction::show;
use crate::operations::types::merged;
use crate::operations::{Types, compare};

const UIDS: [&str; 3] = ["7", "4294967296", "18446744073709551615"];
const NO_PAWN: [i32; 3] = [0, 0, -1_000_000];

pub(super) fn server_plan(_: &[Json], dice: &mut Dice<'_>) -> Json {
    let mut steps = Vec::new();
    let mut frame = dice.roll(0..=1);
    for _ in 0..dice.roll(1..=40) {
        if dice.one_in(2) {
            steps.push(json!({ "do": "send", "connection": dice.pick(&[1, 1, 1, 2, 3]) }));
            continue;
        }
        let count = *dice.pick(&[0, 1, 1, 2, 3]);
        let player = |uid| {
            let pawn = pose([0; 3].map(|_| dice.roll(-5_000..=5_000)), dice);
            if dice.one_in(5) { json!({ "uid": uid }) } else { json!({ "uid": uid, "pawn": pawn }) }
        };
        let players: Vec<Json> = UIDS.iter().rev().take(count).map(player).collect();
        steps.push(json!({ "do": "collect", "frame": frame, "players": players }));
        frame += dice.pick(&[0, 1, 1, 1, 1, 2, 3, 9]);
    }
    let no_pawn = *dice.pick(&[NO_PAWN, [1, 2, 3]]);
    json!({ "interval": dice.roll(0..=6), "no_pawn": no_pawn, "steps": steps })
}

pub(super) fn client_plan(examples: &[Json], dice: &mut Dice<'_>) -> Json {
    let mut walkers = [UIDS[0], UIDS[2]].map(|uid| Walker { uid, location: [200, 300, 90] });
    let mut steps = Vec::from(walkers.each_ref().map(|it| json!({ "do": "join", "uid": it.uid })));
    let interval = dice.roll(1..=6);
    let mut ticks = 0;
    for frame in 0..dice.roll(2..=40) {
        // Sixty-fourths of a second are exact in any float.
        let now = json!({ "frame": frame, "time": f64::from(ticks) / 64.0 });
        let step = |what: Json| merged(what, now.clone());
        if dice.one_in(30) {
            steps.push(json!({ "do": dice.pick(&["join", "leave"]), "uid": UIDS[2] }));
        }
        if (frame % interval == 0) != dice.one_in(8) {
            let players: Vec<Json> = walkers.iter_mut().filter_map(|it| it.record(dice)).collect();
            steps.push(step(json!({ "do": "receive", "players": players })));
        }
        for _ in 0..dice.roll(0..=2) {
            let walker = dice.pick(&walkers);
            let mut read = json!({ "do": "read", "uid": walker.uid });
            if dice.one_in(12) {
                read["pawn"] = pose(walker.location, dice);
            }
            steps.push(step(read));
        }
        ticks += dice.pick(&[2, 2, 2, 2, 1, 3, 25]);
    }
    json!({
        "predictor": dice.pick(examples)["predictor"], "speed_factor": dice.pick(&[1.1, 1.0, 2.0]),
        "jump_distance": dice.pick(&[1_000, 300]), "no_pawn": NO_PAWN, "steps": steps,
    })
}

/// `client.tolerance`: no case may rest on which side of a threshold rounding falls. So one is left
/// out if its answer jumps when its numbers are nudged, by a few times a 32-bit float's error.
pub(super) fn client_request(plan: &Json, _: &Types) -> Option<Json> {
    let answer = show(plan).ok()?;
    let is_steady = |(key, factor): (&str, f64)| {
        let mut nudged = plan.clone();
        scale(&mut nudged, key, factor);
        show(&nudged).is_ok_and(|other| compare::within(&answer, &other, |_| 0.02).is_none())
    };
    let keys = ["time", "jump_distance", "speed_factor"];
    let mut nudges = keys.into_iter().flat_map(|key| [(key, 1.0 - 1e-6), (key, 1.0 + 1e-6)]);
    nudges.all(is_steady).then(|| plan.clone())
}

/// Multiplies a key of the request, or of each of its steps.
fn scale(object: &mut Json, key: &str, factor: f64) {
    if let Some(number) = object[key].as_f64() {
        object[key] = json!(number * factor);
    }
    for step in object.get_mut("steps").and_then(Json::as_array_mut).into_iter().flatten() {
        scale(step, key, factor);
    }
}

struct Walker {
    uid: &'static str,
    location: [i32; 3],
}

impl Walker {
    /// Moves on, and gives its record unless the message leaves it out.
    fn record(&mut self, dice: &mut Dice<'_>) -> Option<Json> {
        let stride = *dice.pick(&[0, 20, 90, 90, 90, 250, 1_200]);
        self.location = self.location.map(|axis| axis + dice.roll(-stride..=stride));
        let location = if dice.one_in(25) { NO_PAWN } else { self.location };
        (!dice.one_in(12)).then(|| merged(json!({ "uid": self.uid }), pose(location, dice)))
    }
}

fn pose(location: [i32; 3], dice: &mut Dice<'_>) -> Json {
    json!({ "location": location, "yaw": dice.roll(0..=359) })
}
