//! `posewire spec`

use std::io::Write;

use clap::Args;
use posewire_spec::{Clause, clauses};

use crate::failure::{Failure, Result};
use crate::output::Output;

/// The text of a clause of the specification
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The id that an error or a vector cites. A family such as `vector`, or nothing, lists ids
    clause: Option<String>,
}

const EXAMPLES: &str = "\
Examples:
  posewire spec sync.count
  posewire spec vector
  posewire spec";

/// No id is this long, so the rest of a wrong one is neither compared nor repeated.
const LONGEST_ID: usize = 64;
const MOST_SUGGESTIONS: usize = 5;
const LEAST_SIMILARITY: f64 = 0.85;

pub fn run(arguments: &Arguments) -> Result {
    let clauses = clauses();
    let text = match &arguments.clause {
        None => list(&clauses.iter().collect::<Vec<_>>()),
        Some(typed) => look_up(&clauses, &id_from(typed))?,
    };
    let mut output = Output::open(None)?;
    output.write_all(text.as_bytes())?;
    output.finish()
}

/// An id is often pasted with the brackets or quotes that it was printed in.
fn id_from(typed: &str) -> String {
    let bare = typed.trim_matches(|c: char| !c.is_alphanumeric());
    bare.chars().take(LONGEST_ID).collect::<String>().to_lowercase()
}

fn look_up(clauses: &[Clause], id: &str) -> Result<String> {
    if let Some(clause) = clauses.iter().find(|clause| clause.id == id) {
        return Ok(page(clause));
    }
    let prefix = format!("{id}.");
    let family: Vec<&Clause> = clauses.iter().filter(|c| c.id.starts_with(&prefix)).collect();
    if !family.is_empty() {
        return Ok(list(&family));
    }
    let advice = match near_matches(clauses, id).as_slice() {
        [] => "`posewire spec` lists them all".to_owned(),
        near => format!("did you mean {}?", near.join(", ")),
    };
    Err(Failure::wrong(format!("there is no clause `{id}`; {advice}")))
}

fn near_matches(clauses: &[Clause], id: &str) -> Vec<&'static str> {
    let similarity = |known: &str| {
        let spellings = known.split('.').chain([known]);
        spellings.map(|spelling| strsim::jaro_winkler(id, spelling)).fold(0.0, f64::max)
    };
    let mut scored: Vec<_> = clauses.iter().map(|c| (similarity(c.id), c.id)).collect();
    scored.retain(|(score, _)| *score >= LEAST_SIMILARITY);
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(MOST_SUGGESTIONS).map(|(_, id)| id).collect()
}

fn list(clauses: &[&Clause]) -> String {
    let width = clauses.iter().map(|clause| clause.id.len()).max().unwrap_or(0);
    let row = |c: &&Clause| format!("{:width$}  {:9}  {}\n", c.id, c.standing.name(), c.summary);
    clauses.iter().map(row).collect()
}

fn page(clause: &Clause) -> String {
    let heading = format!("{} ({}), in spec/{}", clause.id, clause.standing.name(), clause.chapter);
    let mut lines = vec![heading, String::new()];
    let mut is_in_block = false;
    for line in clause.text.lines() {
        if line.starts_with("```") {
            is_in_block = !is_in_block;
        } else if is_in_block {
            lines.push(format!("    {line}").trim_end().to_owned());
        } else {
            lines.push(line.trim_start_matches("> ").replace("**", ""));
        }
    }
    lines.join("\n") + "\n"
}
