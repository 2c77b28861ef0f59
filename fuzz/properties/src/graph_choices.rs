//! Arbitrary graph setups and operations, as JSON, from few enough values that they interact.

use arbitrary::{Result, Unstructured};
use serde_json::{Value as Json, json};

const NODES: [&str; 4] = ["a", "b", "c", "d"];
const CLASSES: [&str; 4] = ["A", "B", "C", "D"];
pub(super) const CONNECTIONS: u32 = 3;

/// An object with some of these keys, each with one of its values.
fn some_of(data: &mut Unstructured<'_>, choices: Json) -> Result<Json> {
    let mut chosen = json!({});
    for (key, values) in choices.as_object().expect("keys") {
        if data.ratio(2, 5)? {
            chosen[key] = data.choose(values.as_array().expect("values"))?.clone();
        }
    }
    Ok(chosen)
}

fn with(mut object: Json, more: Json) -> Json {
    object
        .as_object_mut()
        .expect("an object")
        .extend(more.as_object().cloned().unwrap_or_default());
    object
}

fn changes(data: &mut Unstructured<'_>) -> Result<Json> {
    let rare = some_of(
        data,
        json!({
            "distance_scale": [0, 0.5, 3], "starvation_scale": [0, 4], "bias": [-1, 0.25], "frequency": [4, 12],
            "channel_timeout": [0, 1], "fast_period": [2], "temporary": [false, false, true],
        }),
    )?;
    let common = some_of(
        data,
        json!({
            "cull_distance": [0, 500, 1000, 1500, 2500], "period": [1, 2, 5], "bits": [0, 300],
            "opening_bits": [200], "fast_bits": [40, 90],
        }),
    )?;
    Ok(if data.ratio(1, 2)? { with(common, rare) } else { common })
}

fn node(data: &mut Unstructured<'_>) -> Result<Json> {
    let thresholds = json!([{ "max_actors": 2, "buckets": 1 }, { "max_actors": 5, "buckets": 2 }, { "max_actors": 7, "buckets": 4 }]);
    let buckets = some_of(
        data,
        json!({ "buckets": [1, 2, 8], "fast_path": [true], "fast_modulo": [2], "thresholds": [thresholds] }),
    )?;
    let zone =
        json!({ "max_dot": 0.5, "distance": [0.2, 0.9], "period": [1, 7], "fast_period": [1, 2] });
    let zones = some_of(
        data,
        json!({ "budget": [0, 250], "max_nearest": [2], "zones": [[zone]], "fast_zones": [[zone]] }),
    )?;
    let dormancy = some_of(data, json!({ "trickle": [true, false], "trickle_after": [0, 2] }))?;
    let grid = some_of(
        data,
        json!({ "far_corner": [[1500, 2000]], "max_z": [400], "spatial_frequency": [zones, null] }),
    )?;
    let grid = with(
        grid,
        json!({ "cell_size": data.choose(&[1000, 4000])?, "bias": [-1000, -2000], "moving": buckets, "dormancy": dormancy }),
    );
    let (kind, settings) = match data.int_in_range(0..=14)? {
        0 => ("list", json!({})),
        1 => ("buckets", buckets),
        2 => ("spatial_frequency", zones),
        3 => ("dormancy", dormancy),
        4 => ("cell", grid),
        5 => ("always_relevant", some_of(data, json!({ "classes": [["B"], ["C", "D"]] }))?),
        6 => ("viewer", json!({})),
        7 => ("team", some_of(data, json!({ "culled": [true] }))?),
        8 => ("frustum", some_of(data, json!({ "min_dot": [0, 1], "near": [750] }))?),
        9 => ("limiter", some_of(data, json!({ "per_frame": [1, 3] }))?),
        _ => ("grid", grid),
    };
    Ok(with(settings, json!({ "kind": kind, "per_connection": data.ratio(1, 6)? })))
}

pub(super) fn setup(data: &mut Unstructured<'_>) -> Result<Json> {
    let settings = some_of(
        data,
        json!({
            "channel_grace": [0], "max_distance": [2000], "max_starvation": [4], "viewers_first": [false],
            "opening_budget": [350], "fast_budget": [60], "fast_distance_share": [0.5], "notice_distance": [1000],
        }),
    )?;
    let mut nodes = Vec::new();
    let mut classes = Vec::new();
    for (index, (node_name, name)) in NODES.into_iter().zip(CLASSES).enumerate() {
        nodes.push(with(node(data)?, json!({ "name": node_name })));
        let class = some_of(
            data,
            json!({ "placement": ["static", "dormancy", "dormancy"], "rebuilds_grid": [false] }),
        )?;
        let route =
            json!([[node_name], [node_name, data.choose(&NODES)?], [data.choose(&NODES)?], null]);
        let parent = CLASSES[..index].get(data.int_in_range(0..=3)?);
        let route = &route[data.int_in_range(0..=3)?];
        let settings = changes(data)?;
        classes.push(with(
            class,
            json!({ "name": name, "parent": parent, "route": route, "settings": settings }),
        ));
    }
    Ok(json!({ "settings": settings, "nodes": nodes, "classes": classes }))
}

/// Mostly on a coarse lattice, so that ties, cell edges and exact cull distances are common.
fn location(data: &mut Unstructured<'_>) -> Result<[f64; 3]> {
    let nudge = *data.choose(&[0.0, 0.0, 0.005, -0.005, 0.02, 77.7])?;
    let mut axis = || Ok(f64::from(data.int_in_range(-9..=9)?) * 250.0 + nudge);
    Ok([axis()?, axis()?, *data.choose(&[0.0, 0.0, 0.0, 500.0])?])
}

pub(super) fn op(data: &mut Unstructured<'_>, actors: u32) -> Result<Json> {
    let actor = data.int_in_range(0..=actors)?;
    let other = data.int_in_range(0..=actors)?;
    let connection = data.int_in_range(0..=CONNECTIONS - 1)?;
    let client = json!({
        "bytes_per_second": [0, 3, 600, 1500], "ack_delay": [0, 1, 6], "max_channels": [4],
        "team": [0, 1], "levels": [[0], [0, 1]],
    });
    let to_actor = |op: &str| json!({ "op": op, "actor": actor });
    Ok(match data.int_in_range(0..=39)? {
        0..=2 => with(some_of(data, client)?, json!({ "op": "connect", "connection": connection })),
        3 => with(some_of(data, client)?, json!({ "op": "set_client", "connection": connection })),
        4..=9 => {
            let mut viewers = Vec::new();
            for _ in 0..*data.choose(&[1, 1, 1, 1, 1, 2, 2, 0])? {
                let own = json!({ "direction": [[0, -1, 0], [-0.6, 0.8, 0]], "target": [actor], "controller": [other] });
                viewers.push(with(some_of(data, own)?, json!({ "location": location(data)? })));
            }
            json!({ "op": "view", "connection": connection, "viewers": viewers })
        }
        10..=16 => {
            let spawn = some_of(
                data,
                json!({
                    "dormancy": ["dormant", "dormant", "initial"], "in_map": [true, false], "level": [0, 1, null, null],
                    "owner": [0, 1], "team": [0, 1],
                }),
            )?;
            let settings = if data.ratio(1, 4)? { changes(data)? } else { json!({}) };
            let class = data.choose(&CLASSES)?;
            let location = location(data)?;
            with(
                spawn,
                json!({ "op": "spawn", "actor": actors, "class": class, "location": location, "settings": settings }),
            )
        }
        17..=22 => with(to_actor("move"), json!({ "location": location(data)? })),
        23..=30 => to_actor(
            data.choose(&["sleep", "sleep", "wake", "flush", "flush", "force", "reroute"])?,
        ),
        31 => to_actor(data.choose(&["destroy", "tear_off"])?),
        32..=34 => with(
            to_actor(data.choose(&["add_dependent", "add_dependent", "remove_dependent"])?),
            json!({ "dependent": other }),
        ),
        35 if data.arbitrary()? => with(to_actor("set_owner"), json!({ "owner": connection })),
        35 => with(to_actor("set_team"), json!({ "team": connection })),
        36 => json!({ "op": "set_actor", "actor": actor | 3, "settings": changes(data)? }),
        37 => with(
            to_actor("set_link"),
            json!({ "connection": connection, "settings": changes(data)? }),
        ),
        38 => {
            json!({ "op": "set_class", "class": data.choose(&CLASSES)?, "settings": changes(data)? })
        }
        _ if data.ratio(1, 3)? => json!({ "op": "disconnect", "connection": connection }),
        _ => to_actor("destroy"),
    })
}
