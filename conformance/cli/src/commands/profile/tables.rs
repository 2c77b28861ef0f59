//! A profile, for a terminal or a spreadsheet.

use std::io::{self, Write};

use posewire_capture::profile::{Change, Comparison, Kind, Phase, Profile, Row};
use posewire_input::printable;

use crate::output::{Table, connection_name, counted};

/// Names come last in every table, since they can be of any length.
const COLUMNS: [&str; 8] = ["bits", "share", "count", "mean", "largest", "in join", "bit/s", "row"];
/// How many rows a failed gate names.
const CULPRITS: usize = 5;

pub fn write_profile(out: &mut dyn Write, profile: &Profile, top: usize) -> io::Result<()> {
    for line in [headline(profile)].into_iter().chain(costliest_property(profile)) {
        writeln!(out, "{line}")?;
    }
    writeln!(out)?;
    let mut sizes = Vec::new();
    profile.directions.iter().for_each(|direction| collect_sizes(direction, &mut sizes));
    sizes.sort_unstable_by(|a, b| b.cmp(a));
    let least_bits = sizes.get(top - 1).copied().unwrap_or(0);
    let mut tree = Tree { profile, least_bits, table: Table::new(COLUMNS) };
    profile.directions.iter().for_each(|row| tree.push(row, format!("from {}", row.name), 0));
    tree.table.write_aligned(out, &["row"])?;

    let mut waste = Table::new(["bits", "share", "waste"]);
    for it in profile.waste.iter().take(top.div_ceil(3)) {
        let share = share(it.bits, profile);
        waste.push([it.bits.to_string(), share, format!("{}: {}", it.path.join(" / "), it.reason)]);
    }
    if let more @ 1.. = profile.waste.len().saturating_sub(top.div_ceil(3)) {
        waste.push([String::new(), String::new(), format!("and {more} more")]);
    }
    let mut largest = Table::new(["largest packets", "bytes", "from", "connection", "time", "in"]);
    for it in &profile.largest {
        largest.push([
            it.packet.to_string(),
            it.bytes.to_string(),
            it.from.to_owned(),
            connection_name(it.connection),
            decimal(it.time, 3),
            if it.phase == Phase::Join { "join" } else { "steady play" }.to_owned(),
        ]);
    }
    for table in [waste, largest].iter().filter(|table| !table.is_empty()) {
        writeln!(out)?;
        table.write_aligned(out, &["waste", "largest packets"])?;
    }
    Ok(())
}

fn headline(profile: &Profile) -> String {
    let clients = counted(profile.clients as usize, "client");
    let each = |seconds: f64| seconds / profile.clients as f64;
    let join = each(profile.seconds.join);
    let steady = each(profile.seconds.steady);
    if join + steady == 0.0 {
        return format!("{} bits, {clients}. With no times there are no rates.", profile.bits());
    }
    format!(
        "{} bits, {clients}: {join:.1} s of join and {steady:.1} s of steady play{}. bit/s is {}.",
        profile.bits(),
        if profile.clients == 1 { "" } else { " on average" },
        if join == 0.0 { "for one client" } else { basis(profile.seconds.has_steady_play()) },
    )
}

/// Over all classes, which the tree keeps apart.
fn costliest_property(profile: &Profile) -> Option<String> {
    let mut costliest = None;
    profile.for_each_leaf(|_, path, row| {
        let bits = row.total().bits;
        if row.kind == Kind::Property && costliest.as_ref().is_none_or(|(most, _)| bits > *most) {
            let mark = if row.guessed_bits > 0 { " (guessed)" } else { "" };
            costliest = Some((bits, path.join(" / ") + mark));
        }
    });
    let (bits, path) = costliest?;
    Some(format!("The costliest property is {}, with {}.", printable(&path), share(bits, profile)))
}

fn basis(is_steady_only: bool) -> &'static str {
    if is_steady_only { "for one client, in steady play" } else { "for one client, with the join" }
}

fn collect_sizes(row: &Row, sizes: &mut Vec<u64>) {
    for child in &row.children {
        sizes.push(child.total().bits);
        collect_sizes(child, sizes);
    }
}

/// The top of the tree: the rows that have at least so many bits.
struct Tree<'a> {
    profile: &'a Profile,
    least_bits: u64,
    table: Table,
}

impl Tree<'_> {
    fn push(&mut self, row: &Row, name: String, depth: usize) {
        let total = row.total();
        let is_guess = row.children.is_empty() && row.guessed_bits > 0;
        self.table.push([
            total.bits.to_string(),
            share(total.bits, self.profile),
            decimal(total.mean().map(|_| total.count as f64), 0),
            decimal(total.mean(), 1),
            decimal(total.mean().map(|_| total.largest as f64), 0),
            row.amounts.join.bits.to_string(),
            decimal(self.profile.rate(row), 0),
            format!("{}{name}{}", "  ".repeat(depth), if is_guess { " (guessed)" } else { "" }),
        ]);
        let large = row.children.partition_point(|child| child.total().bits >= self.least_bits);
        // A row with nothing large beneath it says all by itself.
        if large == 0 {
            return;
        }
        // A line that stands for one row might as well be that row.
        let shown = if large + 1 == row.children.len() { large + 1 } else { large };
        let (shown, rest) = row.children.split_at(shown);
        shown.iter().for_each(|child| self.push(child, child.name.clone(), depth + 1));
        if !rest.is_empty() {
            self.push_rest(rest, depth + 1);
        }
    }

    fn push_rest(&mut self, rest: &[Row], depth: usize) {
        let bits: u64 = rest.iter().map(|row| row.total().bits).sum();
        self.table.push([
            bits.to_string(),
            share(bits, self.profile),
            String::new(),
            String::new(),
            String::new(),
            rest.iter().map(|row| row.amounts.join.bits).sum::<u64>().to_string(),
            decimal(rest.iter().map(|row| self.profile.rate(row)).sum(), 0),
            format!("{}and {} more", "  ".repeat(depth), rest.len()),
        ]);
    }
}

/// Every leaf, with its path in columns that a pivot table can group by.
pub fn leaves(profile: &Profile) -> Table {
    let figures =
        ["bits", "count", "mean", "largest", "join_bits", "guessed_bits", "bits_per_second"];
    let mut table = Table::new(PLACE.into_iter().chain(figures));
    profile.for_each_leaf(|from, path, row| {
        let total = row.total();
        table.push(place(from, path).into_iter().chain([
            total.bits.to_string(),
            total.count.to_string(),
            decimal(total.mean(), 2),
            total.largest.to_string(),
            row.amounts.join.bits.to_string(),
            row.guessed_bits.to_string(),
            decimal(profile.rate(row), 2),
        ]));
    });
    table
}

pub fn changes(comparison: &Comparison) -> Table {
    let figures = ["old_bits_per_second", "bits_per_second", "percent"];
    let mut table = Table::new(PLACE.into_iter().chain(figures));
    for change in &comparison.changes {
        let figures =
            [Some(change.old_bits_per_second), Some(change.bits_per_second), change.percent];
        let figures = figures.map(|figure| decimal(figure, 2));
        table.push(place(&change.from, &change.path).into_iter().chain(figures));
    }
    table
}

const PLACE: [&str; 4] = ["from", "class", "subobject", "name"];

fn place(from: &str, path: &[impl AsRef<str>]) -> [String; 4] {
    let (name, owners) = path.split_last().map_or(("", path), |(it, rest)| (it.as_ref(), rest));
    let owner = |depth: usize| owners.get(depth).map_or("", AsRef::as_ref);
    [from, owner(0), owner(1), name].map(str::to_owned)
}

pub fn write_comparison(
    out: &mut dyn Write,
    comparison: &Comparison,
    top: usize,
) -> io::Result<()> {
    writeln!(out, "bit/s is {}.\n", basis(comparison.is_steady_only))?;
    let mut shown: Vec<&Change> = comparison.changes.iter().collect();
    shown.sort_by(|a, b| b.growth().abs().total_cmp(&a.growth().abs()));
    shown.truncate(top);
    shown.sort_by(|a, b| b.growth().total_cmp(&a.growth()));
    let mut table = Table::new(["old bit/s", "new bit/s", "change", "percent", "from", "row"]);
    for change in [&comparison.total].into_iter().chain(shown) {
        let is_total = change.path.is_empty();
        table.push([
            format!("{:.1}", change.old_bits_per_second),
            format!("{:.1}", change.bits_per_second),
            format!("{:+.1}", change.growth()),
            change.percent.map_or_else(String::new, |percent| format!("{percent:+.1}%")),
            if is_total { "both".to_owned() } else { change.from.clone() },
            if is_total { "total".to_owned() } else { change.path.join(" / ") },
        ]);
    }
    table.write_aligned(out, &["row"])?;
    match comparison.changes.len().saturating_sub(top) {
        0 => Ok(()),
        more => writeln!(out, "and {more} more"),
    }
}

/// Why the gate failed, with the rows that grew most.
pub fn verdict(comparison: &Comparison, limit: f64) -> String {
    let growth = |change: &Change| {
        let percent = change.percent.map_or("new".to_owned(), |percent| format!("{percent:+.1}%"));
        format!(
            "{:.0} to {:.0} bit/s ({percent})",
            change.old_bits_per_second, change.bits_per_second
        )
    };
    let mut text = format!(
        "one client's rate grew from {}, and --max-growth allows {limit}%. These grew most:",
        growth(&comparison.total)
    );
    for change in comparison.changes.iter().take(CULPRITS).filter(|it| it.growth() > 0.0) {
        let row = format!("{}: {}", change.from, change.path.join(" / "));
        text += &format!("\n  {}, from {}", printable(&row), growth(change));
    }
    text
}

fn share(bits: u64, profile: &Profile) -> String {
    format!("{:.1}%", 100.0 * bits as f64 / profile.bits() as f64)
}

fn decimal(number: Option<f64>, places: usize) -> String {
    number.map_or_else(String::new, |number| format!("{number:.places$}"))
}
