//! Why an actor did or did not reach a connection, in the last frame and before it.

use std::io::Write;

use posewire_input::printable;
use posewire_model::graph::{CloseReason, Explanation, Path, Reason};
use posewire_sim::scenario::{Error, Run};
use serde_json::{Value as Json, json};

use super::report::{Report, Variant};
use crate::failure::Result;
use crate::output::{Format, Output, Table, counted};

const WIDTH: usize = 96;
/// A channel that times out this often is worth a warning.
const FLAPPING: usize = 3;

pub struct Why {
    format: Format,
    explanation: Option<Explanation>,
    history: History,
    csv: Table,
    answers: usize,
}

#[derive(Default)]
struct History {
    sends: usize,
    last_sent: Option<u32>,
    opened: usize,
    timeouts: usize,
    last_close: Option<(u32, CloseReason)>,
}

impl Why {
    pub fn new(format: Format) -> Self {
        Self {
            format,
            explanation: None,
            history: History::default(),
            csv: Table::default(),
            answers: 0,
        }
    }
}

impl History {
    fn in_words(&self, is_open: bool) -> String {
        let Some(last) = self.last_sent else {
            return "It has never been sent to this connection.".to_owned();
        };
        let channel = match self.last_close {
            _ if is_open => "Its channel is open".to_owned(),
            Some((frame, reason)) => {
                format!("Its channel closed in frame {frame} ({})", reason.name())
            }
            None => "It has no channel".to_owned(),
        };
        let times = |count| if count == 1 { "once".to_owned() } else { counted(count, "time") };
        let sends = times(self.sends);
        let opened = times(self.opened);
        format!(
            "It has been sent {sends}, last in frame {last}. {channel}, and has opened {opened}."
        )
    }

    /// What no single frame shows.
    fn lasting_trouble(&self, reasons: &[Reason], never_closes: bool) -> Option<Reason> {
        let is_relevant = reasons.iter().all(|reason| reason.is_passing || reason.cause == "sent");
        if is_relevant && self.timeouts >= FLAPPING {
            let text = format!(
                "Its channel has timed out {} times, and each time the client destroys it.",
                self.timeouts
            );
            let remedy = "Raise its `channel_timeout`, or have it offered more often.";
            return Some(Reason::new("flapping", "channel.timeout", text).remedy(remedy));
        }
        let text = "Its channel stays open all the same, since its `channel_timeout` is 0.";
        (never_closes && !is_relevant).then(|| Reason::new("never_closes", "channel.timeout", text))
    }
}

fn write_wrapped(out: &mut Output, mut lead: &str, text: &str) -> Result {
    let text = printable(text);
    let mut line = String::new();
    for word in text.split(' ') {
        if !line.is_empty() && lead.len() + line.len() + word.len() > WIDTH {
            writeln!(out, "{lead}{}", std::mem::take(&mut line).trim_end())?;
            lead = &"  "[..lead.len()];
        }
        line = line + word + " ";
    }
    Ok(writeln!(out, "{lead}{}", line.trim_end())?)
}

impl Report for Why {
    fn step(&mut self, variant: &Variant, run: &mut Run<'_>) -> Result<(), Error> {
        match variant
            .actor
            .zip(variant.connection)
            .filter(|_| run.graph().world().frame() == variant.last_frame)
        {
            Some((actor, connection)) => {
                self.explanation = Some(run.step_and_explain(actor, connection)?)
            }
            None => _ = run.step()?,
        }
        Ok(())
    }

    fn after_frame(&mut self, variant: &Variant, run: &Run<'_>, _: &mut Output) -> Result {
        let frame = run.graph().last_frame();
        let history = &mut self.history;
        let Some(turn) = variant.connection.and_then(|connection| frame.turn(connection)) else {
            return Ok(());
        };
        for sent in turn
            .sent
            .iter()
            .filter(|sent| Some(sent.actor) == variant.actor && sent.path != Path::Fast)
        {
            history.sends += 1;
            history.last_sent = Some(frame.number);
            history.opened += usize::from(sent.opened);
        }
        for close in turn.closed.iter().filter(|close| Some(close.actor) == variant.actor) {
            history.last_close = Some((frame.number, close.reason));
            history.timeouts += usize::from(close.reason == CloseReason::Timeout);
        }
        Ok(())
    }

    fn after_run(&mut self, variant: &Variant, run: &Run<'_>, out: &mut Output) -> Result {
        let Some(explanation) = self.explanation.take() else { return Ok(()) };
        let Explanation { frame, sent, mut reasons, .. } = explanation;
        let Some((actor, connection)) = variant.actor.zip(variant.connection) else {
            return Ok(());
        };
        let graph = run.graph();
        let history = std::mem::take(&mut self.history);
        let is_open =
            graph.connection(connection).is_some_and(|connection| connection.is_open(actor));
        let has_no_timeout =
            graph.world().actor(actor).is_some_and(|actor| actor.settings().channel_timeout == 0);
        reasons
            .extend(history.lasting_trouble(&reasons, is_open && has_no_timeout && sent.is_none()));
        reasons.sort_by_key(|reason| reason.cause != "flapping");
        let actor = run.scenario().actor_name(actor);
        let connection = run.scenario().connection_name(connection);
        match self.format {
            Format::Json => {
                let reason = |Reason { cause, clause, text, remedy, .. }: &Reason| {
                    json!({
                        "cause": cause,
                        "clause": clause,
                        "text": text,
                        "remedy": remedy,
                    })
                };
                let answer = json!({
                    "frame": frame,
                    "actor": actor,
                    "connection": connection,
                    "sent": sent.is_some(),
                    "reasons": reasons.iter().map(reason).collect::<Json>(),
                    "sends": history.sends,
                    "last_sent": history.last_sent,
                    "opened": history.opened,
                    "open": is_open,
                });
                out.json(&variant.choices.record("why", answer))?;
            }
            Format::Csv => {
                for Reason { cause, clause, text, remedy, .. } in &reasons {
                    let names =
                        ["frame", "actor", "connection", "cause", "clause", "text", "remedy"];
                    let values: [&str; 7] =
                        [&frame.to_string(), &actor, &connection, cause, clause, text, remedy];
                    let cells = names
                        .into_iter()
                        .zip(values)
                        .map(|(name, value)| (name.to_owned(), value.to_owned()));
                    self.csv.push_named(variant.choices.0.iter().cloned().chain(cells).collect());
                }
            }
            Format::Table => {
                self.answers += 1;
                let gap = if self.answers > 1 { "\n" } else { "" };
                let with: String = variant
                    .choices
                    .0
                    .iter()
                    .map(|(key, value)| format!(", with {key}={value}"))
                    .collect();
                let headline = match sent {
                    Some(_) => format!("{actor} was sent to {connection}"),
                    None if is_open && reasons.iter().all(|reason| reason.is_passing) => {
                        format!("{actor} is reaching {connection}, but was not sent")
                    }
                    None => format!("{actor} was not sent to {connection}"),
                };
                writeln!(
                    out,
                    "{gap}{}",
                    printable(&format!("{headline} in frame {frame}{with}."))
                )?;
                for reason in &reasons {
                    write_wrapped(out, "- ", &format!("{} [{}]", reason.text, reason.clause))?;
                    if !reason.remedy.is_empty() {
                        write_wrapped(out, "  ", &reason.remedy)?;
                    }
                }
                write_wrapped(out, "", &history.in_words(is_open))?;
            }
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut Output) -> Result {
        if self.format == Format::Csv {
            self.csv.write_csv(out)?;
        }
        Ok(())
    }
}
