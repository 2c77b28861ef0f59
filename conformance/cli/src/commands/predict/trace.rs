//! `posewire predict TRACE`

use std::io::Write;

use posewire_model::predict::{Kind, Settings};
use posewire_sim::MessageKind;
use posewire_sim::playback::{Playback, Recording, Score, Sending};
use posewire_sim::scenario::MessageName;
use serde_json::json;

use super::arguments::Arguments;
use super::print::{some_of, write_shown};
use crate::failure::{Failure, Result, note};
use crate::input::Contents;
use crate::output::{Format, Output, Table, counted};
use crate::prediction::{cell, figure};

pub fn run(arguments: &Arguments, contents: &Contents) -> Result {
    let sending = sending(arguments)?;
    let recording = Recording::read(&contents.text()?).map_err(|error| contents.wrong(error))?;
    play(arguments, &contents.name, &recording, sending)
}

/// `name` is what to call the recording in a message.
pub fn play(arguments: &Arguments, name: &str, recording: &Recording, sending: Sending) -> Result {
    let wrong = |why: String| Failure::wrong(format!("{name}: {why}"));
    let settings = arguments.tuning.settings()?;
    if let Some(uid) = arguments.uid.filter(|uid| !recording.uids().contains(uid)) {
        let known = some_of(recording.uids().iter());
        return Err(wrong(format!("there is no player {uid}; the UIDs are: {known}")));
    }
    let playback = Playback::new(recording, sending).map_err(|error| wrong(error.to_string()))?;
    if playback.sent() == playback.lost() {
        note("no message reached the client, so it shows nothing");
    }

    let uid = arguments.uid.unwrap_or(recording.uids()[0]);
    let kinds = arguments.predictor.as_ref().map_or(Kind::ALL, std::slice::from_ref);
    let present = recording.frames_of(uid).unwrap_or(recording.frames());
    arguments.write_plot(present, sending.tick_rate, |frames| {
        playback.plot(kinds, settings, uid, frames)
    })?;

    let mut out = arguments.output.open()?;
    match arguments.output.format() {
        Format::Csv => {
            let views = playback.views(arguments.predictor.unwrap_or_default(), settings);
            let views = views.filter(|view| arguments.uid.is_none_or(|uid| uid == view.uid));
            write_shown(
                &mut out,
                views.filter_map(|view| Some((view.frame, view.uid, view.shown?))),
            )?;
        }
        Format::Json => {
            write_records(&mut out, &playback, &scores(arguments, &playback, settings))?
        }
        Format::Table => {
            let players = arguments
                .uid
                .map_or(counted(recording.uids().len(), "player"), |uid| format!("Player {uid}"));
            let frames = counted(recording.frames().count(), "frame");
            let sent = counted(playback.sent(), "message");
            let lost = playback.lost();
            writeln!(out, "{players}, {frames} at {} Hz; {sent}, {lost} lost", sending.tick_rate)?;
            let scores = scores(arguments, &playback, settings);
            write_table(&mut out, &scores, arguments.predictor)?;
            if sending.message != MessageKind::Sync {
                write_cost(&mut out, &playback, &scores)?;
            }
        }
    }
    out.finish()
}

pub fn sending(arguments: &Arguments) -> Result<Sending> {
    let interval = arguments.interval.ok_or_else(|| {
        Failure::cannot_run(
            "a trace needs --interval N: 6, say, for five messages a second at 30 Hz",
        )
    })?;
    let mut sending = Sending::every(interval);
    sending.tick_rate = arguments.tick_rate.unwrap_or(sending.tick_rate);
    sending.version = arguments.version.given().unwrap_or(sending.version);
    sending.no_pawn = arguments.no_pawn;
    sending.link = arguments.network.link();
    sending.message = arguments.message.kind(MessageName::Sync)?.ok_or_else(|| {
        Failure::cannot_run("with --message none there is nothing to predict from")
    })?;
    Ok(sending)
}

fn scores(arguments: &Arguments, playback: &Playback, settings: Settings) -> Vec<(Kind, Score)> {
    let score = |&kind: &Kind| (kind, playback.score(kind, settings, arguments.uid));
    let scores: Vec<_> = Kind::ALL.iter().map(score).collect();
    if scores.iter().all(|(_, score)| score.errors.count() == 0) {
        note(
            "nothing was scored: no player was both shown and alive for a second, with a row in every frame",
        );
    }
    scores
}

fn write_records(out: &mut Output, playback: &Playback, scores: &[(Kind, Score)]) -> Result {
    scores.iter().try_for_each(|(kind, score)| {
        out.json(&json!({
            "type": "Score",
            "predictor": kind.name(),
            "default": *kind == Kind::default(),
            "poses": score.errors.count(),
            "mean_error": figure(score.errors.mean()),
            "p99_error": figure(score.errors.quantile(0.99)),
            "roughness": figure(score.roughness),
            "true_roughness": figure(score.true_roughness),
            "yaw_error": figure(score.yaw_error),
            "unseen": score.unseen,
            "bits_a_message": figure(playback.bits_a_message()),
        }))
    })
}

fn write_table(out: &mut Output, scores: &[(Kind, Score)], chosen: Option<Kind>) -> Result {
    let mut table = Table::new(["predictor", "mean cm", "p99 cm", "roughness", "yaw deg", ""]);
    for (kind, score) in scores {
        let figures =
            [score.errors.mean(), score.errors.quantile(0.99), score.roughness, score.yaw_error];
        let remark = match *kind {
            kind if Some(kind) == chosen => "chosen",
            kind if kind == Kind::default() => "default",
            _ => "",
        };
        let cells = [kind.name().to_owned()].into_iter().chain(figures.map(|value| cell(value, 1)));
        table.push(cells.chain([remark.to_owned()]));
    }
    table.write_aligned(out, &[])?;
    if let Some(truth) = scores.iter().find_map(|(_, score)| score.true_roughness) {
        writeln!(out, "Roughness is in cm a frame squared; the true paths have {truth:.1}.")?;
    }
    Ok(())
}

/// A compact message that cannot place a player shows in no error, so that is counted apart.
fn write_cost(out: &mut Output, playback: &Playback, scores: &[(Kind, Score)]) -> Result {
    let Some(((_, score), bits)) = scores.first().zip(playback.bits_a_message()) else {
        return Ok(());
    };
    let share = score.unseen as f64 / (score.unseen + score.errors.count()).max(1) as f64;
    let percent = 100.0 * share;
    writeln!(
        out,
        "A message has {bits:.0} bits; a living player is not shown {percent:.1}% of the time."
    )?;
    Ok(())
}
