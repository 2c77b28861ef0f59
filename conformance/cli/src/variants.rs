//! A scenario, and the variants of it that `--set` asks for. Every command that plays one shares this.

use std::path::{Path, PathBuf};

use clap::Args;
use posewire_sim::scenario::{Overrides, Rates, Scenario};
use serde_json::Value as Json;

use crate::failure::{Failure, Result, note};
use crate::input::{Contents, read_beside};
use crate::limits;

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// A scenario in TOML, or - for standard input
    pub scenario: PathBuf,

    /// Replace a value. With several values, run each side by side; may be repeated
    #[arg(long, value_name = "KEY=A,B,C")]
    set: Vec<String>,

    /// Take the tick rate and the client rate from a game's ini file; a later one overrides it
    #[arg(long, value_name = "FILE")]
    ini: Vec<PathBuf>,
}

/// The keys that differ between variants, with their values in one.
#[derive(Clone, Default)]
pub struct Choices(pub Vec<(String, String)>);

impl Choices {
    /// A JSON record of this type, which says which variant it is about.
    pub fn record(&self, kind: &str, more: Json) -> Json {
        let mut record = serde_json::json!({ "type": kind });
        for (key, value) in &self.0 {
            record["variant"][key] = value.as_str().into();
        }
        more.as_object().into_iter().flatten().for_each(|(key, value)| record[key] = value.clone());
        record
    }
}

impl Options {
    pub fn contents(&self) -> Result<Contents> {
        Contents::read(Some(&self.scenario))
    }

    /// Every combination of the values, the last key's changing fastest.
    pub fn variants(&self, contents: &Contents) -> Result<Vec<(Choices, Scenario)>> {
        let keys = self.keys()?;
        let mut combinations: Vec<Vec<(&str, &str)>> = vec![Vec::new()];
        for (key, values) in &keys {
            if combinations.len() * values.len() > limits::VARIANTS {
                return Err(Failure::cannot_run(format!(
                    "--set makes more than the limit of {} variants",
                    limits::VARIANTS
                )));
            }
            let extend = |earlier: &Vec<_>| -> Vec<_> {
                values.iter().map(|&value| [&earlier[..], &[(*key, value)]].concat()).collect()
            };
            combinations = combinations.iter().flat_map(extend).collect();
        }
        let text = contents.text()?;
        let ini_files = self.ini_files()?;
        let folder = self.scenario.parent().unwrap_or(Path::new(""));
        let variant = |values: &Vec<(&str, &str)>| {
            let overrides = Overrides { values, ini_files: &ini_files };
            let scenario =
                Scenario::parse_with(&text, &overrides, &mut |name| read_beside(folder, name));
            let varied = values.iter().zip(&keys).filter(|(_, (_, all))| all.len() > 1);
            let choices = varied.map(|(&(key, value), _)| (key.to_owned(), value.to_owned()));
            Ok((Choices(choices.collect()), scenario.map_err(|error| contents.wrong(error))?))
        };
        let variants: Vec<_> = combinations.iter().map(variant).collect::<Result<_>>()?;
        let mut notes: Vec<_> = variants.iter().map(|(_, scenario)| scenario.notes()).collect();
        notes.dedup();
        notes.into_iter().flatten().for_each(note);
        Ok(variants)
    }

    pub fn sets(&self, key: &str) -> bool {
        self.keys().is_ok_and(|keys| keys.iter().any(|(other, _)| *other == key))
    }

    /// Each key of `--set`, with its values.
    fn keys(&self) -> Result<Vec<(&str, Vec<&str>)>> {
        let mut keys = Vec::new();
        for set in &self.set {
            let refusal = || Failure::cannot_run(format!("--set {set} is not KEY=VALUE"));
            let (key, values) = set.split_once('=').ok_or_else(refusal)?;
            keys.push((key.trim(), split_values(values)));
        }
        Ok(keys)
    }

    fn ini_files(&self) -> Result<Vec<(String, String)>> {
        let read = |path: &PathBuf| {
            let contents = Contents::read(Some(path))?;
            Ok((contents.name.clone(), contents.text()?.into_owned()))
        };
        let files: Vec<_> = self.ini.iter().map(read).collect::<Result<_>>()?;
        // A mistake in one of them is not the scenario's.
        Rates::read(&files).map_err(Failure::wrong)?;
        Ok(files)
    }
}

/// Splits at the commas that are outside brackets and quotes.
fn split_values(values: &str) -> Vec<&str> {
    let mut depth = 0;
    let mut is_quoted = false;
    let is_separator = |c: char| {
        match c {
            '"' => is_quoted = !is_quoted,
            '[' | '{' if !is_quoted => depth += 1,
            ']' | '}' if !is_quoted => depth -= 1,
            _ => {}
        }
        c == ',' && depth == 0 && !is_quoted
    };
    values.split(is_separator).map(str::trim).collect()
}
