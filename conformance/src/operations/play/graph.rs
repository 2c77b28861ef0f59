//! Plays a `graph` request.

use posewire_model::graph::{ActorId, Frame, Graph, Op, Path, Sent, Setup, Turn};
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

pub fn decide(input: &Json) -> Result<Json, String> {
    #[derive(Deserialize)]
    struct Request {
        setup: Setup,
        frames: Vec<Vec<Op>>,
        report: Vec<String>,
    }
    let request = Request::deserialize(input).map_err(|error| error.to_string())?;
    let mut graph = Graph::new(&request.setup).map_err(|error| error.to_string())?;
    let mut frames = Vec::new();
    for ops in &request.frames {
        ops.iter().try_for_each(|op| graph.apply(op)).map_err(|error| error.to_string())?;
        frames.push(graph.step().clone());
    }
    let column = |key: &String| {
        let rows =
            frames.iter().map(|frame| rows(key, frame).ok_or(format!("no such report as {key}")));
        Ok((key.clone(), rows.collect::<Result<Json, String>>()?))
    };
    request.report.iter().map(column).collect::<Result<Map<_, _>, String>>().map(Json::from)
}

/// One frame of one report.
fn rows(key: &str, frame: &Frame) -> Option<Json> {
    if key == "pre_replicated" {
        let mut actors = frame.pre_replicated.clone();
        actors.sort();
        return Some(json!(actors));
    }
    let mut all = Vec::new();
    for turn in &frame.turns {
        let mut own = entries(key, turn)?;
        if key != "order" {
            own.sort_by_key(|&(actor, _)| actor);
        }
        let row = |(actor, more): (ActorId, Option<Json>)| {
            Json::from_iter([json!(turn.connection), json!(actor)].into_iter().chain(more))
        };
        all.extend(own.into_iter().map(row));
    }
    Some(all.into())
}

fn entries(key: &str, turn: &Turn) -> Option<Vec<(ActorId, Option<Json>)>> {
    let plain = |actors: &[ActorId]| actors.iter().map(|&actor| (actor, None)).collect();
    let (fast, full): (Vec<&Sent>, Vec<&Sent>) =
        turn.sent.iter().partition(|sent| sent.path == Path::Fast);
    let score = |path| match path {
        Path::Scored(score) if score > f32::MIN.into() => Some(json!((score * 1e4).round() / 1e4)),
        _ => None,
    };
    Some(match key {
        "sent" | "order" => full.iter().map(|sent| (sent.actor, None)).collect(),
        "fast" => fast.iter().map(|sent| (sent.actor, None)).collect(),
        "opened" => full.iter().filter(|sent| sent.opened).map(|sent| (sent.actor, None)).collect(),
        "bits" => full.iter().map(|sent| (sent.actor, Some(json!(sent.bits)))).collect(),
        "scores" => {
            full.iter().filter_map(|sent| Some((sent.actor, Some(score(sent.path)?)))).collect()
        }
        "closed" => {
            turn.closed.iter().map(|close| (close.actor, Some(json!(close.reason)))).collect()
        }
        "starved" => plain(&turn.starved),
        "refused" => plain(&turn.refused),
        "notices" => plain(&turn.notices),
        _ => return None,
    })
}
