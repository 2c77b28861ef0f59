//! Says where a graph's reply first went wrong, and which operations led there.

use serde_json::Value as Json;

use super::compare::{difference, integer};
use super::play::graph::explain;
use crate::check::Scene;
use crate::limits::SHOWN_OPERATIONS;

/// `rows` are the right rows and the reply's, of one report in one frame.
pub(super) fn of(
    input: &Json,
    frame: usize,
    report: &str,
    rows: [&Json; 2],
    tolerance: f64,
) -> Option<Scene> {
    let (row, fault) = wrong_row(rows[0].as_array()?, rows[1].as_array()?, tolerance)?;
    let (connection, actor) = ids(row)?;
    let through = connection.map(|id| format!(", connection {id}")).unwrap_or_default();
    let place = format!("frame {frame}{through}, actor {actor}: `{report}` {fault}");
    let mut story = vec![("at".to_owned(), place)];
    if let Some(reason) = connection.and_then(|id| explain(input, frame, id, actor)) {
        story.push(("model".to_owned(), format!("{} ({})", reason.text, reason.clause)));
    }
    story.push(("setup".to_owned(), input["setup"].to_string()));
    story.extend(history(input, frame, connection, actor));
    Some(Scene { frame, connection, actor, story })
}

/// A row's connection, if it has one, and its actor.
fn ids(row: &Json) -> Option<(Option<u32>, u32)> {
    let id = |json: &Json| u32::try_from(integer(json)?).ok();
    if row.is_array() { Some((Some(id(&row[0])?), id(&row[1])?)) } else { Some((None, id(row)?)) }
}

/// The row to blame for the first difference, and what is wrong with it.
fn wrong_row<'a>(right: &'a [Json], got: &'a [Json], tolerance: f64) -> Option<(&'a Json, String)> {
    let is_same =
        |(ours, theirs): &(&Json, &Json)| difference(ours, theirs, &|_| tolerance).is_none();
    let same = right.iter().zip(got).take_while(is_same).count();
    let right = &right[same..];
    let got = &got[same..];
    let is_among = |row: &Json, rows: &[Json]| rows.iter().any(|other| ids(other) == ids(row));
    Some(match (right.first(), got.first()) {
        (Some(ours), _) if !is_among(ours, got) => (ours, "lacks it".to_owned()),
        (_, Some(theirs)) if !is_among(theirs, right) => {
            (theirs, "has a row too many for it".to_owned())
        }
        (Some(ours), Some(theirs)) if ids(ours) == ids(theirs) => {
            (ours, format!("should give {}", ours[2]))
        }
        (ours, _) => (ours?, "has it too late".to_owned()),
    })
}

/// The operations up to a frame. Of a long list, only the latest that name this connection or actor.
fn history(
    input: &Json,
    frame: usize,
    connection: Option<u32>,
    actor: u32,
) -> Vec<(String, String)> {
    let mut ops: Vec<(usize, &Json)> = Vec::new();
    for number in 0..=frame {
        ops.extend(input["frames"][number].as_array().into_iter().flatten().map(|op| (number, op)));
    }
    let all = ops.len();
    if all > SHOWN_OPERATIONS {
        ops.retain(|(_, op)| match (op.get("actor"), op.get("connection")) {
            (Some(named), _) => *named == actor || op["dependent"] == actor,
            (None, Some(named)) => connection.is_none_or(|id| *named == id),
            (None, None) => true,
        });
        ops.drain(..ops.len().saturating_sub(SHOWN_OPERATIONS));
    }
    let mut lines: Vec<_> = ops.iter().map(|(at, op)| (format!("frame {at}"), words(op))).collect();
    if all > ops.len() {
        lines.push((String::new(), format!("and {} more operations", all - ops.len())));
    }
    lines
}

/// As in `move actor=3 location=[0,0,0]`.
fn words(op: &Json) -> String {
    let keys = op.as_object().into_iter().flatten().filter(|(key, _)| *key != "op");
    let keys: String = keys.map(|(key, value)| format!(" {key}={value}")).collect();
    format!("{}{keys}", op["op"].as_str().unwrap_or_default())
}
