//! `posewire predict CAPTURE --interval N`

use posewire_spec::Schema;

use super::arguments::Arguments;
use super::trace;
use crate::failure::{Failure, Result, note};
use crate::input::Source;
use crate::survey::{self, Part};

/// In seconds.
const SHORT: f64 = 5.0;

pub fn run(arguments: &Arguments, source: Source) -> Result {
    if arguments.client_fps.is_some() {
        return Err(Failure::cannot_run(
            "--client-fps replays a capture's own messages, and --interval sends new ones: give one of them",
        ));
    }
    let mut sending = trace::sending(arguments)?;
    let name = source.name.clone();
    let settings = arguments.capture.settings(arguments.version.given(), &Schema::standard())?;
    let part = Part { span: arguments.span, client: arguments.connection };
    let survey = survey::read(source, settings, part, None)?;
    sending.tick_rate = arguments.tick_rate.unwrap_or_else(|| survey.tick_rate().into());
    let pawns = survey.pawns(&arguments.class, sending.tick_rate);
    let pawns = pawns.map_err(|error| Failure::wrong(format!("{name}: {error}")))?;

    note(format!(
        "the trace is the movement of {}, and a UID is a network id",
        pawns.taken.join(", ")
    ));
    if arguments.class.is_empty() && !pawns.left_out.is_empty() {
        note(format!("--class takes others that move: {}", pawns.left_out.join(", ")));
    }
    if arguments.tick_rate.is_none() {
        let rate = sending.tick_rate;
        note(format!("{rate} Hz is a guess from when packets came; --tick-rate gives another"));
    }
    let seconds = pawns.recording.frames().count() as f64 / sending.tick_rate;
    if seconds < SHORT {
        note(format!(
            "it has only {seconds:.1} s, and the first is not scored, so the figures are rough"
        ));
    }
    trace::play(arguments, &name, &pawns.recording, sending)
}
