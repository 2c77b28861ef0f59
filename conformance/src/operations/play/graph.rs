//! Plays a `graph` request.

use posewire_model::graph::{
    ActorId, ConnectionId, Error, Frame, Graph, Op, Path, Reason, Sent, Setup, Turn,
};
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::unknown_keys;

#[derive(Deserialize)]
struct Request {
    setup: Setup,
    frames: Vec<Vec<Op>>,
    report: Vec<String>,
}

impl Request {
    fn read(input: &Json) -> Result<Self, String> {
        let request = Self::deserialize(input);
        let request = request.or_else(|_| Self::deserialize(&unknown_keys::dropped(input)));
        request.map_err(|error| error.to_string())
    }

    /// Applies the operations of each frame, and leaves it to `step` to run the frame.
    fn play(&self, mut step: impl FnMut(&mut Graph)) -> Result<(), Error> {
        let mut graph = Graph::new(&self.setup)?;
        for ops in &self.frames {
            ops.iter().try_for_each(|op| graph.apply(op))?;
            step(&mut graph);
            graph.check_size()?;
        }
        Ok(())
    }
}

/// The model's reason for what it did with an actor in a frame.
pub(crate) fn explain(input: &Json, frame: usize, connection: u32, actor: u32) -> Option<Reason> {
    let request = Request::read(input).ok()?;
    let mut reason = None;
    let step = |graph: &mut Graph| {
        if graph.world().frame() as usize != frame {
            graph.step();
        } else if let Ok(why) = graph.step_and_explain(ActorId(actor), ConnectionId(connection)) {
            reason = why.reasons.into_iter().next();
        }
    };
    request.play(step).ok()?;
    reason
}

pub fn decide(input: &Json) -> Result<Json, String> {
    let request = Request::read(input)?;
    let mut frames = Vec::new();
    request.play(|graph| frames.push(graph.step().clone())).map_err(|error| error.to_string())?;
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
