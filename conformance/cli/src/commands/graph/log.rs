//! Every decision of every frame.

use std::io::Write;

use posewire_model::graph::{ActorId, Path, Turn};
use posewire_sim::scenario::Run;
use serde_json::{Value as Json, json};

use super::report::{Report, Variant};
use crate::failure::Result;
use crate::output::{Format, Output, Table};

const COLUMNS: [&str; 10] =
    ["frame", "connection", "type", "actor", "class", "bits", "opened", "how", "score", "parent"];

/// JSON and CSV are written a frame at a time. A table is aligned, so it waits for the end.
pub struct Log {
    format: Format,
    table: Table,
    has_header: bool,
}

impl Log {
    pub fn new(format: Format) -> Self {
        Self { format, table: Table::default(), has_header: false }
    }
}

fn decisions(turn: &Turn, run: &Run<'_>) -> Vec<(&'static str, ActorId, Json)> {
    let sent = turn.sent.iter().map(|sent| {
        let mut more = json!({ "bits": sent.bits, "opened": sent.opened, "how": sent.path.name() });
        if sent.unchanged {
            more["unchanged"] = json!(true);
        }
        match sent.path {
            Path::Scored(score) if score == f64::from(f32::MIN) => more["how"] = json!("viewer"),
            Path::Scored(score) => more["score"] = json!((score * 1e4).round() / 1e4),
            Path::Dependent(parent) => more["parent"] = json!(run.scenario().actor_name(parent)),
            _ => {}
        }
        ("sent", sent.actor, more)
    });
    let closed = turn
        .closed
        .iter()
        .map(|close| ("closed", close.actor, json!({ "how": close.reason.name() })));
    let plain = [("starved", &turn.starved), ("refused", &turn.refused), ("notice", &turn.notices)];
    let plain = plain
        .into_iter()
        .flat_map(|(kind, actors)| actors.iter().map(move |&actor| (kind, actor, json!({}))));
    sent.chain(plain).chain(closed).collect()
}

impl Report for Log {
    fn after_frame(&mut self, variant: &Variant, run: &Run<'_>, out: &mut Output) -> Result {
        let scenario = run.scenario();
        let frame = run.graph().last_frame();
        let columns = || variant.choices.0.iter().map(|(key, _)| key.as_str()).chain(COLUMNS);
        if self.table.is_empty() {
            self.table = Table::new(columns());
        }
        for turn in frame
            .turns
            .iter()
            .filter(|turn| variant.connection.is_none_or(|id| id == turn.connection))
        {
            let connection = scenario.connection_name(turn.connection);
            for (kind, actor, more) in decisions(turn, run) {
                let class = run
                    .graph()
                    .world()
                    .actor(actor)
                    .map(|actor| &scenario.setup().classes[actor.class].name);
                let whose = json!({
                    "frame": frame.number,
                    "connection": connection,
                    "actor": scenario.actor_name(actor),
                    "class": class,
                });
                let mut record = variant.choices.record(kind, whose);
                more.as_object()
                    .into_iter()
                    .flatten()
                    .for_each(|(key, value)| record[key] = value.clone());
                if self.format == Format::Json {
                    out.json(&record)?;
                    continue;
                }
                let cell = |column| match &record[column] {
                    Json::Null => String::new(),
                    Json::String(text) => text.clone(),
                    other => other.to_string(),
                };
                self.table.push(
                    variant
                        .choices
                        .0
                        .iter()
                        .map(|(_, value)| value.clone())
                        .chain(COLUMNS.map(cell)),
                );
            }
        }
        if self.format == Format::Csv {
            let mut whole = Vec::new();
            let mut header = Vec::new();
            std::mem::take(&mut self.table).write_csv(&mut whole)?;
            if std::mem::replace(&mut self.has_header, true) {
                Table::new(columns()).write_csv(&mut header)?;
            }
            out.write_all(&whole[header.len()..])?;
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut Output) -> Result {
        if self.format == Format::Table {
            self.table.write_aligned(out, &[])?;
        }
        Ok(())
    }
}
