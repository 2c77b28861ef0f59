//! The numbered rules of the chapters, as data.

use crate::chapters::CHAPTERS;

/// One rule of the specification.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clause {
    /// The permanent id, as in `vector.ue4`.
    pub id: &'static str,
    /// What the rule rests on.
    pub standing: Standing,
    /// The rule's first sentence, which states its requirement.
    pub summary: String,
    /// The file that holds it.
    pub chapter: &'static str,
}

/// How much evidence there is for a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standing {
    /// Bytes that an engine wrote confirm it.
    Confirmed,
    /// Two or more sources agree on it.
    Agreed,
    /// Sources are silent, alone or in conflict, and this project decided.
    Ruling,
}

impl Standing {
    /// The word that the chapters use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Confirmed => "confirmed",
            Self::Agreed => "agreed",
            Self::Ruling => "ruling",
        }
    }

    /// The inverse of [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Confirmed, Self::Agreed, Self::Ruling].into_iter().find(|s| s.name() == name)
    }
}

/// Every clause, in the order of the chapters.
pub fn clauses() -> Vec<Clause> {
    let paragraphs =
        CHAPTERS.iter().flat_map(|(file, text)| text.split("\n\n").map(|p| (*file, p)));
    let clause = |(chapter, paragraph)| {
        let (id, standing, text) = heading(paragraph)?;
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let summary = text.split_inclusive(". ").next().unwrap_or("").trim_end().to_owned();
        Some(Clause { id, standing, summary, chapter })
    };
    paragraphs.filter_map(clause).collect()
}

pub(crate) fn id_in(line: &str) -> Option<&str> {
    heading(line).map(|(id, ..)| id)
}

/// A clause is a paragraph that starts with its id in bold and its standing in brackets.
fn heading(paragraph: &str) -> Option<(&str, Standing, &str)> {
    let (id, rest) = paragraph.strip_prefix("**`")?.split_once("`** (")?;
    let (standing, text) = rest.split_once(')')?;
    Some((id, Standing::from_name(standing)?, text))
}
