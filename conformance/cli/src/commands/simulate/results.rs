//! A simulation's figures, as tables or as records.

use std::io::Write;

use posewire_model::predict::Kind;
use posewire_sim::system::{Figures, Outcome};
use serde_json::{Value as Json, json};

use crate::failure::Result;
use crate::output::{self, Format, Output, Table, counted};
use crate::prediction::{cell, figure, rounded};

pub fn write(out: &mut Output, format: Format, outcome: &Outcome, with_sweep: bool) -> Result {
    let sweep = if with_sweep { &outcome.sweep[..] } else { &[] };
    let mut records =
        [whole_run(outcome)].into_iter().chain(sweep.iter().map(|run| record("Sweep", run)));
    match format {
        Format::Json => records.try_for_each(|record| out.json(&record)),
        Format::Csv => {
            let mut table = Table::default();
            records
                .flat_map(|record| output::rows("value", &record))
                .for_each(|row| table.push_named(row));
            Ok(table.write_csv(out)?)
        }
        Format::Table => {
            writeln!(out, "{}\n", outcome.setting())?;
            write_traffic(out, outcome)?;
            write_errors(out, &outcome.figures)?;
            write_sweep(out, sweep)
        }
    }
}

fn whole_run(outcome: &Outcome) -> Json {
    let mut whole = record("Simulation", &outcome.figures);
    whole["clients"] = outcome.clients.into();
    whole["frames"] = outcome.frames.into();
    whole["tick_rate"] = outcome.tick_rate.into();
    for (key, _, bytes) in outcome.figures.traffic.parts() {
        whole["server_bytes_per_second"][key] = rounded(bytes / outcome.seconds()).into();
    }
    whole
}

fn record(kind: &str, Figures { interval, predictor, traffic, accuracy, .. }: &Figures) -> Json {
    let mut record = json!({
        "type": kind,
        "interval": interval,
        "predictor": predictor.name(),
        "messages": traffic.messages,
        "messages_lost": traffic.lost_messages,
        "message_loss": traffic.message_loss(),
        "bits_per_message": figure(traffic.bits_a_message()),
        "datagrams_per_message": figure(traffic.datagrams_a_message()),
        "datagrams": traffic.datagrams,
        "datagrams_lost": traffic.lost_datagrams,
        "roughness": figure(accuracy.roughness()),
        "unseen": accuracy.unseen,
    });
    for (key, _, bytes) in traffic.parts() {
        record["client_bytes_per_second"][key] = rounded(traffic.for_a_client(bytes)).into();
    }
    for (key, _, errors) in accuracy.parts() {
        let mean = figure(errors.mean());
        let p99 = figure(errors.quantile(0.99));
        record["errors"][key] = json!({ "mean": mean, "p99": p99, "reads": errors.count() });
    }
    record
}

fn percent(share: Option<f64>) -> String {
    format!("{:.1}%", share.unwrap_or(0.0) * 100.0)
}

fn write_traffic(out: &mut Output, outcome: &Outcome) -> Result {
    let traffic = &outcome.figures.traffic;
    let mut table = Table::new(["bandwidth, kB/s", "a client", "the server"]);
    for (_, words, bytes) in traffic.parts() {
        let [client, server] = [traffic.for_a_client(bytes), bytes / outcome.seconds()]
            .map(|rate| cell(Some(rate / 1e3), 2));
        table.push([words.to_owned(), client, server]);
    }
    table.write_aligned(out, &[])?;
    if let Some((bits, datagrams)) = traffic.bits_a_message().zip(traffic.datagrams_a_message()) {
        writeln!(out, "\nA message averages {bits:.0} bits, in {datagrams:.2} datagrams.")?;
    }
    Ok(writeln!(
        out,
        "Lost: {} of {}, and {} of {}.\n",
        percent(traffic.datagram_loss()),
        counted(traffic.datagrams as usize, "datagram"),
        percent(traffic.message_loss()),
        counted(traffic.messages as usize, "message"),
    )?)
}

fn write_errors(out: &mut Output, Figures { accuracy, .. }: &Figures) -> Result {
    let mut table = Table::new(["error, cm", "mean", "p99", "reads"]);
    for (_, words, errors) in accuracy.parts() {
        table.push([
            words.to_owned(),
            cell(errors.mean(), 1),
            cell(errors.quantile(0.99), 1),
            errors.count().to_string(),
        ]);
    }
    table.write_aligned(out, &[])?;
    if accuracy.unseen > 0 {
        writeln!(
            out,
            "A living player was not shown in {}.",
            counted(accuracy.unseen as usize, "read")
        )?;
    }
    Ok(())
}

fn write_sweep(out: &mut Output, sweep: &[Figures]) -> Result {
    if sweep.is_empty() {
        return Ok(());
    }
    let mut table = Table::new(
        ["interval", "kB/s", "lost"].into_iter().chain(Kind::ALL.iter().map(|kind| kind.name())),
    );
    for runs in sweep.chunks(Kind::ALL.len()) {
        let Figures { interval, traffic, .. } = &runs[0];
        let cost = traffic.for_a_client(traffic.wire_bytes as f64) / 1e3;
        let cells = [interval.to_string(), cell(Some(cost), 2), percent(traffic.message_loss())];
        table
            .push(cells.into_iter().chain(runs.iter().map(|run| cell(run.accuracy.far.mean(), 1))));
    }
    writeln!(out, "\nMean error when far, in cm, over up to four clients:")?;
    Ok(table.write_aligned(out, &[])?)
}
