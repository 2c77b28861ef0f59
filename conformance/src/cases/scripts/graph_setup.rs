//! Random setups of a graph, from few enough values that they interact.

use serde_json::{Value as Json, json};

use super::dice::Dice;
use crate::operations::types::merged;

const NODES: [&str; 3] = ["a", "b", "c"];
pub(super) const CLASSES: [&str; 3] = ["A", "B", "C"];

pub(super) fn setup(kinds: &[&str], dice: &mut Dice<'_>) -> Json {
    let settings = json!({
        "tick_rate": [20, 60], "channel_grace": [0], "max_distance": [2000], "max_starvation": [4],
        "viewers_first": [false], "opening_budget": [200, 350], "fast_budget": [0, 80],
        "fast_distance_share": [0.25], "fast_skip": [1], "notice_distance": [1000],
    });
    let names = &NODES[..dice.roll(1..=3) as usize];
    let nodes: Vec<Json> = names.iter().map(|name| node(name, kinds, dice)).collect();
    let classes: Vec<Json> = (0..CLASSES.len()).map(|index| class(index, names, dice)).collect();
    json!({ "settings": dice.some_of(4, settings), "nodes": nodes, "classes": classes })
}

pub(super) fn actor_settings(dice: &mut Dice<'_>) -> Json {
    let common = json!({
        "cull_distance": [0, 500, 1000, 1500, 2500], "period": [1, 2, 5], "fast_bits": [40, 90],
    });
    let rare = json!({
        "distance_scale": [0, 0.5, 3], "starvation_scale": [0, 4], "bias": [-1, 0.25],
        "frequency": [4, 12], "channel_timeout": [0, 1], "fast_period": [2], "temporary": [false, true],
        "bits": [0, 300], "opening_bits": [200],
    });
    merged(dice.some_of(2, common), dice.some_of(6, rare))
}

fn class(index: usize, nodes: &[&str], dice: &mut Dice<'_>) -> Json {
    let mut class = json!({ "name": CLASSES[index], "settings": actor_settings(dice) });
    if index > 0 && dice.one_in(2) {
        class["parent"] = json!(dice.pick(&CLASSES[..index]));
    }
    if index == 0 || !dice.one_in(4) {
        let first = *dice.pick(nodes);
        let route = nodes.iter().filter(|&&node| node == first || dice.one_in(4));
        class["route"] = route.copied().collect();
    }
    let filing = json!({ "placement": ["static", "dormancy"], "rebuilds_grid": [false, true] });
    merged(class, dice.some_of(2, filing))
}

fn node(name: &str, kinds: &[&str], dice: &mut Dice<'_>) -> Json {
    let kind = *dice.pick(kinds);
    let settings = match kind {
        "buckets" => buckets(dice),
        "spatial_frequency" => zones(dice),
        "dormancy" => dormancy(dice),
        "cell" | "grid" => grid(kinds.contains(&"spatial_frequency"), dice),
        "always_relevant" => dice.some_of(2, json!({ "classes": [["A"], ["B", "C"]] })),
        "team" => dice.some_of(2, json!({ "culled": [true] })),
        "frustum" => dice.some_of(2, json!({ "min_dot": [0, 1], "near": [750] })),
        "limiter" => dice.some_of(2, json!({ "per_frame": [1, 3] })),
        _ => json!({}),
    };
    let place = dice.some_of(8, json!({ "per_connection": [true] }));
    merged(json!({ "name": name, "kind": kind }), merged(place, settings))
}

fn buckets(dice: &mut Dice<'_>) -> Json {
    let thresholds = json!([{ "max_actors": 2, "buckets": 1 }, { "max_actors": 4, "buckets": 2 }]);
    let choices = json!({
        "buckets": [1, 2, 8], "fast_path": [true], "fast_modulo": [1, 2], "thresholds": [thresholds],
    });
    dice.some_of(2, choices)
}

fn zones(dice: &mut Dice<'_>) -> Json {
    let zone = |max_dot: f64| json!({ "max_dot": max_dot, "distance": [0.2, 0.9], "period": [1, 7], "fast_period": [1, 4] });
    let tables = json!([[zone(0.5)], [zone(1.0)]]);
    let choices =
        json!({ "budget": [0, 250], "max_nearest": [2, 4], "zones": tables, "fast_zones": tables });
    dice.some_of(2, choices)
}

fn dormancy(dice: &mut Dice<'_>) -> Json {
    dice.some_of(2, json!({ "trickle": [true, false], "trickle_after": [0, 2] }))
}

fn grid(may_have_zones: bool, dice: &mut Dice<'_>) -> Json {
    let mut grid = json!({
        "cell_size": dice.pick(&[1000, 4000]), "bias": [-1000, -2000],
        "moving": buckets(dice), "dormancy": dormancy(dice),
    });
    if may_have_zones && dice.one_in(4) {
        grid["spatial_frequency"] = zones(dice);
    }
    merged(grid, dice.some_of(4, json!({ "far_corner": [[1500, 2000]], "max_z": [0, 400] })))
}
