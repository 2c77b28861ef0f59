//! An outcome as one HTML page, with no script and nothing to fetch.

mod charts;

use posewire_model::predict::Kind;

use posewire_input::xml_safe;

use super::{Figures, Outcome};
use crate::scenario::Load;
use charts::{against_bandwidth, kilobytes_a_second};

impl Outcome {
    /// The page. `name` is what to call the scenario.
    pub fn report(&self, name: &str) -> String {
        let name = xml_safe(name);
        let setting = xml_safe(&self.setting());
        let style = include_str!("style.css");
        let sections = [
            self.tiles(),
            self.load(),
            self.trade_off(),
            self.bandwidth(),
            self.error(),
            self.caution(),
        ]
        .concat();
        format!(
            r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{name}: posewire simulation</title>
<style>
{style}</style>
</head>
<body>
<h1>{name}</h1>
<p>{setting}. Network version {}, link seed {}.</p>
{sections}</body>
</html>
"#,
            self.options.version.0, self.options.link.seed,
        )
    }

    fn tiles(&self) -> String {
        let Figures { traffic, accuracy, .. } = &self.figures;
        let load = &self.load.mean;
        let tiles = [
            ("Load on one client", figure(Some(load.bytes_per_second / 1e3), 1, " kB/s")),
            ("Of its budget", percent(load.share_of_budget())),
            ("Frames that starved", percent(Some(load.saturated))),
            ("Messages lost or unsent", percent(traffic.messages_missed())),
            ("Mean error, far", figure(accuracy.far.mean(), 1, " cm")),
        ];
        let tile = |(what, value)| format!("<div><dt>{what}</dt><dd>{value}</dd></div>");
        format!("<dl>{}</dl>\n", tiles.map(tile).concat())
    }

    fn load(&self) -> String {
        let line = |line: &String| format!("<li>{}</li>", xml_safe(line));
        format!(
            "<h2>Load by class</h2>
<ul>{}</ul>
<p>The load is what the budget is charged with: each actor at its size in the scenario, and the sync messages, with no
headers. A rate is for one actor on one client.</p>\n{}",
            self.headlines().iter().map(line).collect::<String>(),
            table(Load::COLUMNS, self.load.rows().into_iter().map(|row| (false, row.into()))),
        )
    }

    fn trade_off(&self) -> String {
        if self.sweep.is_empty() {
            return String::new();
        }
        let mean = |run: &Figures| run.accuracy.far.mean();
        let error = against_bandwidth(self, "Error against bandwidth", "cm", Kind::ALL, mean);
        let smooth: Vec<Kind> =
            Kind::ALL.iter().copied().filter(|&kind| kind != Kind::Hold).collect();
        let rough = |run: &Figures| run.accuracy.roughness();
        let roughness =
            against_bandwidth(self, "Roughness against bandwidth", "cm/frame²", &smooth, rough);
        let row = |runs: &[Figures]| {
            let interval = runs[0].interval;
            let cost = kilobytes_a_second(&runs[0]);
            let cells = [
                interval.to_string(),
                figure(Some(cost), 1, ""),
                percent(runs[0].traffic.messages_missed()),
            ];
            let errors = runs.iter().map(|run| figure(run.accuracy.far.mean(), 1, ""));
            (interval == self.options.interval, cells.into_iter().chain(errors).collect())
        };
        let columns = ["interval", "kB/s", "lost or unsent"]
            .into_iter()
            .chain(Kind::ALL.iter().map(|kind| kind.name()));
        format!(
            "<h2>What a shorter interval buys</h2>
<p>Each point is one interval, and the lower the better. Error is the mean for far players, and roughness is
how much a marker's step changes from frame to frame. Judge a predictor on both: <i>hold</i> jumps at every
message, and is off the second plot. Up to four of the clients
stand for the rest here, and have the same pawns at every interval. <b>{}</b></p>
<div class=\"pair\">{}{}</div>\n<p>The mean error of each predictor, in centimetres:</p>\n{}",
            self.sweep_caution().unwrap_or_default(),
            error.svg(""),
            roughness.svg(""),
            table(columns, self.sweep.chunks(Kind::ALL.len()).map(row)),
        )
    }

    fn bandwidth(&self) -> String {
        let traffic = &self.figures.traffic;
        let row = |(key, words, bytes): (&str, &str, f64)| {
            let [client, server] = [traffic.for_a_client(bytes), bytes / self.seconds()]
                .map(|rate| figure(Some(rate / 1e3), 2, ""));
            (key == "all", vec![words.to_owned(), client, server])
        };
        format!(
            "<h2>Bandwidth and loss</h2>
<p>A message averages {} in {} datagrams, and is lost if any of its datagrams is. The link lost {} of {} datagrams, and so {} of
{} messages. Other actors are counted at the sizes in the scenario, and are not in the figure for the wire. The rest
is the headers that they would need, and what a pawn has beside its movement.</p>
<div class=\"pair\">{}{}</div>\n",
            figure(traffic.bits_a_message(), 0, " bits"),
            figure(traffic.datagrams_a_message(), 2, ""),
            percent(traffic.datagram_loss()),
            traffic.datagrams,
            percent(traffic.message_loss()),
            traffic.messages,
            table(["kB/s", "to one client", "from the server"], traffic.parts().map(row)),
            charts::over_time(self).svg(""),
        )
    }

    fn caution(&self) -> String {
        let words = "<h2>What this reveals</h2>
<p>Every client is sent every player's position, enemies included. A modified client can show them all.</p>\n";
        self.options.message.map(|_| words.to_owned()).unwrap_or_default()
    }

    fn error(&self) -> String {
        let accuracy = &self.figures.accuracy;
        let rows = accuracy.parts().map(|(_, words, errors)| {
            let [mean, p99] =
                [errors.mean(), errors.quantile(0.99)].map(|value| figure(value, 1, ""));
            (false, vec![words.to_owned(), mean, p99, errors.count().to_string()])
        });
        format!(
            "<h2>Error near, far and at the hand-over</h2>
<p>Error is the distance from where the player truly is in the same frame, so it includes the latency. The first
second after a spawn or a teleport is left out. Reads in which a living player was not shown at all: {}.</p>
{}<div class=\"pair\">{}{}</div>\n",
            accuracy.unseen,
            table(["", "mean, cm", "p99, cm", "reads"], rows),
            charts::spread_of_error(self).svg(""),
            charts::after_hand_over(self).svg(""),
        )
    }
}

fn figure(value: Option<f64>, decimals: usize, unit: &str) -> String {
    value.map_or("–".to_owned(), |value| format!("{value:.decimals$}{unit}"))
}

fn percent(share: Option<f64>) -> String {
    figure(share.map(|share| share * 100.0), 1, "%")
}

/// Each row says whether it stands out.
fn table<'a>(
    columns: impl IntoIterator<Item = &'a str>,
    rows: impl IntoIterator<Item = (bool, Vec<String>)>,
) -> String {
    let head: String =
        columns.into_iter().map(|column| format!("<th>{}</th>", xml_safe(column))).collect();
    let row = |(stands_out, cells): (bool, Vec<String>)| {
        let cells: String =
            cells.iter().map(|cell| format!("<td>{}</td>", xml_safe(cell))).collect();
        format!("<tr{}>{cells}</tr>\n", if stands_out { r#" class="chosen""# } else { "" })
    };
    format!(
        "<div class=\"table\"><table>\n<tr>{head}</tr>\n{}</table></div>\n",
        rows.into_iter().map(row).collect::<String>()
    )
}
