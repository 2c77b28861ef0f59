//! Vectors for the grid and its cells.

use serde_json::{Value as Json, json};

use super::script::{Script, script};
use posewire_conformance::operations::types::merged;

/// Cells of 1,000 cm with a corner at the origin, and one bucket. `S` is static, and `D` takes the
/// dormancy route.
pub(super) fn on_grid(script: Script, more: Json) -> Script {
    let grid = json!({ "cell_size": 1_000, "bias": [-5_000, -5_000], "moving": { "buckets": 1 } });
    script
        .node("grid", merged(grid, more))
        .each(json!({ "cull_distance": 1_200 }))
        .declare("classes", json!({ "name": "S", "parent": "A", "placement": "static" }))
        .declare("classes", json!({ "name": "D", "parent": "A", "placement": "dormancy" }))
}

#[rustfmt::skip]
pub(super) fn grids() -> Vec<Script> {
    let grid = |id, clauses, why| on_grid(script(id, clauses, why), json!({}));
    let unculled = || json!({ "cull_distance": 1_200, "distance_scale": 0 });
    let three = || json!({ "moving": { "buckets": 3 } });
    let asleep = |class: &str| json!({ "class": class, "dormancy": "dormant" });
    vec![
        grid("grid/own-cell", "grid.cells", "A viewer reads one cell, and no cull distance files an actor in one.")
            .view([500, 500, 0]).spawn([1_500, 500, 0], json!({})).spawn([1_500, 500, 0], json!({ "settings": { "cull_distance": 0 } }))
            .spawn([900, 900, 0], json!({ "settings": { "cull_distance": 0 } })).until(1, "sent"),
        grid("grid/edges", "grid.rounding filter.exact", "A square that ends on an edge reaches the cell after it, and corners count.")
            .each(unculled()).actors(&[-1_201, -1_200, 2_199, 2_200]).spawn([2_100, 2_100, 0], json!({})).until(1, "sent"),
        on_grid(script("grid/max-z", "grid.viewer", "A viewer above the limit gets nothing."), json!({ "max_z": 300 }))
            .actors(&[100]).view([100, 100, 299]).at(2).view([100, 100, 301]).until(2, "sent"),
        grid("grid/routes", "grid.routes", "A static actor is not followed, and the other two are.")
            .actors(&[9_000]).along(&[9_000], json!({ "class": "S" })).along(&[9_000], json!({ "class": "D" }))
            .at(2).move_to(0, [100, 0, 0]).move_to(1, [100, 0, 0]).move_to(2, [100, 0, 0]).until(2, "sent"),
        grid("grid/flush-does-not-move", "grid.routes dormancy.flush layer.location", "On the dormancy route, only waking makes a move count.")
            .along(&[9_000, 9_000], asleep("D")).at(2).move_to(0, [100, 0, 0]).move_to(1, [100, 0, 0]).to(0, "flush").to(1, "wake").until(2, "sent"),
        grid("grid/refile", "grid.refile filter.exact grid.rounding", "A diagonal step gains and loses corners, and a jump shares no cell.")
            .each(unculled()).view([500, 500, 0]).connect(1, [3_500, 3_500, 0]).connect(2, [3_500, 500, 0]).connect(3, [500, 3_500, 0]).spawn([1_500, 1_500, 0], json!({}))
            .at(2).move_to(0, [2_500, 2_500, 0]).at(3).move_to(0, [2_500, 1_500, 0]).at(4).move_to(0, [-500, 4_500, 0]).at(5).move_to(0, [1_900, 1_900, 0]).until(5, "sent"),
        on_grid(script("grid/keeps-bucket", "grid.refile node.emptiest", "An actor keeps its bucket in the cells that it stays in."), three())
            .actors(&[100, 200]).at(2).to(0, "destroy").move_to(1, [900, 0, 0]).until(7, "sent"),
        grid("grid/reach", "grid.reach layer.connection", "A longer cull distance reaches new cells only after a reroute.")
            .along(&[4_000], json!({ "class": "S" })).at(2).op("set_actor", json!({ "actor": 0, "settings": { "cull_distance": 4_500 } }))
            .op("set_link", json!({ "actor": 0, "connection": 0, "settings": { "cull_distance": 4_500 } })).at(3).to(0, "reroute").until(3, "sent"),
        grid("grid/rebuild", "grid.rebuild", "The bias moves to half a cell below the actor, and every edge moves with it.")
            .each(json!({ "cull_distance": 0 })).view([100, 100, 0]).actors(&[-100, 200, 400, -4_000]).at(2).move_to(3, [-5_200, 0, 0]).until(2, "sent"),
        grid("grid/clamped-class", "grid.clamp", "A clamped actor joins the edge cell, and leaves the bias alone.")
            .each(json!({ "cull_distance": 0 })).declare("classes", json!({ "name": "C", "parent": "A", "rebuilds_grid": false }))
            .view([-4_500, 100, 0]).along(&[-20_200], json!({ "class": "C" })).actors(&[-4_100, -3_900]).until(1, "sent"),
        on_grid(script("grid/far-corner", "grid.clamp", "Actors and viewers outside the bounds meet in the nearest cell."), json!({ "far_corner": [2_500, 2_500] }))
            .each(json!({ "cull_distance": 0 })).view([9_000, 100, 0]).actors(&[30_000, 2_100, 1_900, -9_000]).until(1, "sent"),
        on_grid(script("cell/parts", "node.cell node.emptiest dormancy.settle", "Still actors go in every frame, moving ones by bucket, and sleeping ones once."), json!({})).node("cell", three())
            .client(json!({ "ack_delay": 0 })).along(&[100], json!({ "class": "S" })).actors(&[200]).along(&[300], asleep("S")).at(3).to(0, "sleep").at(5).to(2, "wake").until(6, "sent"),
        on_grid(script("cell/spatial-frequency", "node.cell zone.period zone.send", "A spatial frequency node can hold a cell's moving actors."), json!({ "spatial_frequency": {} }))
            .actors(&[100, 700]).until(7, "sent"),
    ]
}
