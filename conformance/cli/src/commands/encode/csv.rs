//! Players from CSV.

use std::collections::HashSet;

use posewire_input::csv::{self, PlayerRow};
use posewire_spec::Layout;
use serde_json::{Value as Json, json};

use super::input::Input;
use crate::failure::note;

pub fn inputs(text: &str, layout: &Layout) -> Result<Vec<Input>, String> {
    let rows = csv::poses(text).map_err(|error| error.to_string())?;
    if layout.name() == "Player" {
        let input = |row: &PlayerRow| Input::new(layout.clone(), player(row), row.line);
        return Ok(rows.iter().map(input).collect());
    }
    let mut uids = HashSet::new();
    if let Some(PlayerRow { line, uid, .. }) = rows.iter().find(|row| !uids.insert(row.uid)) {
        note(format!(
            "line {line}: UID {uid} stands twice, and all rows make one message; \
             for several messages use JSON"
        ));
    }
    let players: Json = rows.iter().map(player).collect();
    let shown = if layout.name() == "Players" { players } else { json!({ "players": players }) };
    let player_lines = rows.iter().map(|row| row.line).collect();
    Ok(vec![Input { player_lines, ..Input::new(layout.clone(), shown, 1) }])
}

fn player(row: &PlayerRow) -> Json {
    // JSON has no number for NaN, but the quantiser takes its name.
    let real = |real: f64| if real.is_finite() { json!(real) } else { json!(real.to_string()) };
    json!({ "uid": row.uid, "location": row.location.map(real), "yaw": real(row.yaw) })
}
