//! A simulation's figures, as tables or as records.

use std::io::Write;

use posewire_input::printable;
use posewire_model::predict::Kind;
use posewire_sim::system::{Figures, Outcome};
use serde_json::{Value as Json, json};

use crate::failure::Result;
use crate::load::{self, Column, percent};
use crate::output::{self, Format, Output, Table, counted};
use crate::prediction::{cell, figure, rounded};
use crate::variants::Choices;

/// The keys that came after the first release, whose CSV has its columns before theirs.
const LATER_ENDINGS: [&str; 4] = ["_estimated", "_all", "_due", "_unsent"];

pub fn write(
    out: &mut Output,
    format: Format,
    outcomes: &[(Choices, Outcome)],
    with_sweep: bool,
) -> Result {
    let sweep = |outcome: &'_ Outcome| if with_sweep { outcome.sweep.clone() } else { Vec::new() };
    let records = outcomes.iter().flat_map(|(choices, outcome)| {
        let sweep = sweep(outcome).into_iter().map(move |run| (choices, "Sweep", record(&run)));
        [(choices, "Simulation", whole_run(outcome))].into_iter().chain(sweep)
    });
    match (format, outcomes) {
        (Format::Json, _) => {
            for (choices, kind, record) in records {
                out.json(&choices.record(kind, record))?;
            }
        }
        (Format::Csv, _) => {
            let mut table = Table::default();
            records.for_each(|(choices, kind, record)| {
                table.push_named(csv_row(choices, kind, record))
            });
            table.write_csv(out)?;
        }
        (Format::Table, [(_, outcome)]) => {
            writeln!(out, "{}", outcome.setting())?;
            load::write(out, &outcome.headlines(), &outcome.load)?;
            write_traffic(out, outcome)?;
            write_errors(out, &outcome.figures)?;
            if with_sweep {
                write_sweep(out, outcome)?;
            }
        }
        (Format::Table, _) => {
            let columns = outcomes.iter().map(|(choices, outcome)| column(choices, outcome));
            load::write_side_by_side(out, &columns.collect::<Vec<_>>())?;
            for (choices, outcome) in outcomes.iter().filter(|_| with_sweep) {
                let values = choices.0.iter().map(|(key, value)| format!("{key}={value}"));
                writeln!(out, "\nWith {}", printable(&values.collect::<Vec<_>>().join(", ")))?;
                write_sweep(out, outcome)?;
            }
        }
    }
    Ok(())
}

fn csv_row(choices: &Choices, kind: &str, mut record: Json) -> Column {
    let classes = record.as_object_mut().and_then(|record| record.shift_remove("classes"));
    let mut cells = output::rows("value", &record).concat();
    let is_later =
        |key: &str| LATER_ENDINGS.iter().any(|end| key.ends_with(end)) || load::KEYS.contains(&key);
    cells.sort_by_key(|(key, _)| is_later(key));
    let classes = output::rows("value", &json!({ "class": classes })).concat();
    [choices.0.clone(), vec![("type".to_owned(), kind.to_owned())], cells, classes].concat()
}

/// One variant, for comparison with the others.
fn column(choices: &Choices, outcome: &Outcome) -> Column {
    let Figures { traffic, accuracy, .. } = &outcome.figures;
    let unsent = traffic.messages_unsent() as f64 / traffic.messages_due as f64;
    let rows = [
        (
            "kB/s in all, with headers",
            cell(Some(traffic.for_a_client(traffic.all_bytes()) / 1e3), 2),
        ),
        ("messages never sent", percent((traffic.messages_due > 0).then_some(unsent))),
        ("messages lost", percent(traffic.message_loss())),
        ("mean error near, cm", cell(accuracy.near.mean(), 1)),
        ("mean error far, cm", cell(accuracy.far.mean(), 1)),
        ("reads with a player unseen", accuracy.unseen.to_string()),
    ];
    let rows = rows.map(|(name, cell)| (name.to_owned(), cell));
    [choices.0.clone(), load::column(&outcome.load), rows.into()].concat()
}

fn whole_run(outcome: &Outcome) -> Json {
    let mut whole = record(&outcome.figures);
    whole["clients"] = outcome.clients.into();
    whole["frames"] = outcome.frames.into();
    whole["tick_rate"] = outcome.tick_rate.into();
    for (key, _, bytes) in outcome.figures.traffic.parts() {
        whole["server_bytes_per_second"][key] = rounded(bytes / outcome.seconds()).into();
    }
    for (key, value) in load::of_client(&outcome.load.mean) {
        whole[key] = value;
    }
    for class in &outcome.load.classes {
        whole["classes"][&class.name] = load::object(load::of_class(class));
    }
    whole
}

fn record(Figures { interval, predictor, traffic, accuracy, .. }: &Figures) -> Json {
    let mut record = json!({
        "interval": interval,
        "predictor": predictor.name(),
        "messages": traffic.messages,
        "messages_due": traffic.messages_due,
        "messages_unsent": traffic.messages_unsent(),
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

fn write_traffic(out: &mut Output, outcome: &Outcome) -> Result {
    let traffic = &outcome.figures.traffic;
    let mut table = Table::new(["with headers, kB/s", "a client", "the server"]);
    for (_, words, bytes) in traffic.parts() {
        let [client, server] = [traffic.for_a_client(bytes), bytes / outcome.seconds()]
            .map(|rate| cell(Some(rate / 1e3), 2));
        table.push([words.to_owned(), client, server]);
    }
    writeln!(out)?;
    table.write_aligned(out, &[])?;
    writeln!(out)?;
    if let Some((bits, datagrams)) = traffic.bits_a_message().zip(traffic.datagrams_a_message()) {
        writeln!(out, "A message averages {bits:.0} bits, in {datagrams:.2} datagrams.")?;
    }
    let lost = |share: Option<f64>, count: u64, noun| {
        format!("{} of {}", percent(share.or(Some(0.0))), counted(count as usize, noun))
    };
    write!(out, "Lost: {}", lost(traffic.datagram_loss(), traffic.datagrams, "datagram"))?;
    if traffic.messages > 0 {
        write!(out, ", and {} sent", lost(traffic.message_loss(), traffic.messages, "message"))?;
    }
    Ok(writeln!(out, ".\n")?)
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

fn write_sweep(out: &mut Output, outcome: &Outcome) -> Result {
    let sweep = &outcome.sweep;
    if sweep.is_empty() {
        return Ok(());
    }
    let mut table = Table::new(
        ["interval", "wire kB/s", "in all", "lost or unsent"]
            .into_iter()
            .chain(Kind::ALL.iter().map(|kind| kind.name())),
    );
    for runs in sweep.chunks(Kind::ALL.len()) {
        let Figures { interval, traffic, .. } = &runs[0];
        let [wire, all] = [traffic.wire_bytes as f64, traffic.all_bytes()]
            .map(|bytes| cell(Some(traffic.for_a_client(bytes) / 1e3), 2));
        let cells = [interval.to_string(), wire, all, percent(traffic.messages_missed())];
        table
            .push(cells.into_iter().chain(runs.iter().map(|run| cell(run.accuracy.far.mean(), 1))));
    }
    writeln!(out, "\nMean error when far, in cm, over up to four clients:")?;
    table.write_aligned(out, &[])?;
    Ok(outcome.sweep_caution().map_or(Ok(()), |caution| writeln!(out, "{caution}"))?)
}
