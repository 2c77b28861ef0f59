//! `posewire encode`

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use posewire::NetVersion;
use posewire_input::{csv, hex, json};
use posewire_spec::{Encoded, Layout, Precision, Schema, Value};
use serde_json::{Value as Json, json};

use crate::failure::{Failure, Result, note};
use crate::input::Contents;
use crate::options::{self, standard_name};
use crate::output::{self, Format, Table};

/// Bits from JSON, or from CSV with the columns uid, x, y, z and yaw
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Values, or the records that `decode` printed [default: standard input]
    file: Option<PathBuf>,

    #[command(flatten)]
    ty: options::Type,

    #[command(flatten)]
    version: options::Version,

    /// Do as the engine does with what it cannot send: saturate it, or send zero for NaN
    #[arg(long)]
    saturate: bool,

    /// Write the raw bytes of one value
    #[arg(long, conflicts_with = "format")]
    binary: bool,

    #[command(flatten)]
    output: output::Options,
}

const EXAMPLES: &str = "\
Examples:
  posewire encode --engine 4.27 players.csv
  echo '[100, -200, 300]' | posewire encode --engine 5.7 --type 'PackedVector(1,20)'
  posewire decode --engine 4.27 old.hex --format json | posewire encode --engine 5.7";

/// One value as it stands in the input.
struct Input {
    layout: Layout,
    shown: Json,
    /// The exact value, from a record that `decode` printed.
    wire: Option<Json>,
    line: usize,
    /// From CSV: the line of each player.
    player_lines: Vec<usize>,
}

pub fn run(arguments: &Arguments) -> Result {
    let version = arguments.version.required()?;
    let schema = arguments.ty.schema()?;
    let layout = arguments.ty.layout(&schema, version);
    let layout = if arguments.ty.name.is_some() { Ok(layout?) } else { layout };
    let contents = Contents::read(arguments.file.as_deref())?;
    let text = contents.text()?;
    // Records name their own types, so with them it is no matter that a schema has several.
    let layout =
        layout.or_else(|failure| first_record_layout(&text, &schema, version).ok_or(failure))?;
    let takes_csv = matches!(standard_name(&layout), "Sync" | "Players" | "Player");
    let inputs = match takes_csv
        && !text.lines().any(|line| line.trim_start().starts_with('{'))
        && !text.trim_start().starts_with('[')
    {
        true => from_csv(&text, &layout),
        false => from_json(&text, &schema, &layout, arguments.ty.name.is_some()),
    };
    let encode =
        |input: &Input| Ok((input.layout.name().to_owned(), input.encode(arguments.saturate)?));
    let encoded: Result<Vec<_>, String> =
        inputs.and_then(|inputs| inputs.iter().map(encode).collect());
    print(arguments, &encoded.map_err(|why| contents.wrong(why))?)
}

fn first_record_layout(text: &str, schema: &Schema, version: NetVersion) -> Option<Layout> {
    let first = json::values(text).ok()?.into_iter().next()?.value;
    let record = first.get(0).unwrap_or(&first);
    schema.layout(record.get("value").and(record["type"].as_str())?, version.0).ok()
}

fn from_csv(text: &str, layout: &Layout) -> Result<Vec<Input>, String> {
    let poses = csv::poses(text).map_err(|error| error.to_string())?;
    let mut uids = std::collections::HashSet::new();
    if let Some(again) = poses
        .iter()
        .find(|pose| !uids.insert(pose.uid))
        .filter(|_| standard_name(layout) != "Player")
    {
        note(format!(
            "line {}: UID {} stands twice, and all rows make one message; for several messages use JSON",
            again.line, again.uid
        ));
    }
    // JSON has no number for NaN, but the quantiser takes its name.
    let real = |real: f64| if real.is_finite() { json!(real) } else { json!(real.to_string()) };
    let player = |pose: &csv::PlayerRow| json!({ "uid": pose.uid, "location": pose.location.map(real), "yaw": real(pose.yaw) });
    let input = |shown, line, player_lines| Input {
        layout: layout.clone(),
        shown,
        wire: None,
        line,
        player_lines,
    };
    let players: Json = poses.iter().map(player).collect();
    let lines = poses.iter().map(|pose| pose.line).collect();
    Ok(match layout.name() {
        "Player" => poses.iter().map(|pose| input(player(pose), pose.line, Vec::new())).collect(),
        "Players" => vec![input(players, 1, lines)],
        _ => vec![input(json!({ "players": players }), 1, lines)],
    })
}

fn from_json(
    text: &str,
    schema: &Schema,
    layout: &Layout,
    type_is_given: bool,
) -> Result<Vec<Input>, String> {
    let mut values = json::values(text).map_err(|error| error.to_string())?;
    let is_record = |value: &Json| {
        value["type"].is_string() && layout.quantize(value, Precision::Double).is_err()
    };
    // Tools such as `jq -s` gather records into one list.
    if let [only] = &values[..]
        && let Some(records) =
            only.value.as_array().filter(|items| !items.is_empty() && items.iter().all(is_record))
    {
        values = records
            .iter()
            .map(|record| json::Located { line: only.line, value: record.clone() })
            .collect();
    }
    let mut inputs = Vec::new();
    for json::Located { line, mut value } in values {
        let mut input = Input {
            layout: layout.clone(),
            shown: Json::Null,
            wire: None,
            line,
            player_lines: Vec::new(),
        };
        if is_record(&value) {
            let name = value["type"].as_str().unwrap_or_default();
            if value.get("value").is_none() {
                note(format!("line {line}: passing over a `{name}` record, which has no value"));
                continue;
            }
            // A capture's movement has its arguments beside it.
            let settings = value
                .get("settings")
                .filter(|_| !type_is_given)
                .map(|settings| settings.to_string().replace('[', "(").replace(']', ")"));
            let name = format!("{name}{}", settings.unwrap_or_default());
            input.layout = record_layout(&name, schema, layout, type_is_given)
                .map_err(|why| format!("line {line}: {why}"))?;
            input.wire = value.get("wire").cloned();
            value = value["value"].take();
        }
        input.shown = if standard_name(&input.layout) == "Sync" && value.is_array() {
            json!({ "players": value })
        } else {
            value
        };
        inputs.push(input);
    }
    if inputs.is_empty() { Err("there is no value to encode".to_owned()) } else { Ok(inputs) }
}

fn record_layout(
    name: &str,
    schema: &Schema,
    given: &Layout,
    type_is_given: bool,
) -> Result<Layout, String> {
    if given.name() == name
        || type_is_given && given.declared().is_some_and(|(bare, _)| bare == name)
    {
        return Ok(given.clone());
    }
    if type_is_given {
        return Err(format!("this record is a {name}, but --type says {}", given.name()));
    }
    schema
        .layout(name, given.net_version())
        .map_err(|error| format!("{error}; say which type with --type"))
}

impl Input {
    fn encode(&self, saturate: bool) -> Result<Encoded, String> {
        let value = self.exact().map_or_else(|| self.quantized(saturate), Ok)?;
        self.layout.write(&value).map_err(|fault| {
            self.at(&fault.field, &format!("{} [{}]", fault.message, fault.clause))
        })
    }

    /// The record's wire value, unless someone has since changed its value or the engine.
    fn exact(&self) -> Option<Value> {
        let value = self.layout.from_wire_json(self.wire.as_ref()?).ok()?;
        (self.layout.show(&value) == self.shown && self.layout.write(&value).is_ok())
            .then_some(value)
    }

    fn quantized(&self, saturate: bool) -> Result<Value, String> {
        let quantized = self
            .layout
            .quantize(&self.shown, Precision::Double)
            .map_err(|error| self.at(&error.field, &error.message))?;
        for loss in &quantized.losses {
            match saturate {
                true => note(self.at(&loss.field, &loss.message)),
                false => {
                    return Err(self
                        .at(&loss.field, &format!("{}; --saturate does the same", loss.message)));
                }
            }
        }
        Ok(quantized.value)
    }

    /// A message about a field, with its line. In CSV, the line stands for the player's index.
    fn at(&self, field: &str, message: &str) -> String {
        let in_csv = || {
            let (index, field) = field.split_once('[')?.1.split_once("].")?;
            Some((*self.player_lines.get(index.parse::<usize>().ok()?)?, field))
        };
        match in_csv().unwrap_or((self.line, field)) {
            (line, "") => format!("line {line}: {message}"),
            (line, field) => format!("line {line}: {field}: {message}"),
        }
    }
}

fn print(arguments: &Arguments, encoded: &[(String, Encoded)]) -> Result {
    if arguments.binary && encoded.len() != 1 {
        return Err(Failure::wrong(format!(
            "--binary writes one value, but the input has {}",
            encoded.len()
        )));
    }
    let mut out = arguments.output.open()?;
    let format = arguments.output.format();
    let mut csv = Table::new(["type", "bits", "hex"]);
    for (name, Encoded { bytes, bits, .. }) in encoded {
        let hex = hex::format(bytes);
        match format {
            _ if arguments.binary => out.write_all(bytes)?,
            Format::Table => writeln!(out, "bits={bits} hex={hex}")?,
            Format::Json => out.json(&json!({ "type": name, "bits": bits, "hex": hex }))?,
            Format::Csv => csv.push([name.clone(), bits.to_string(), hex]),
        }
    }
    if !csv.is_empty() {
        csv.write_csv(&mut out)?;
    }
    out.finish()
}
