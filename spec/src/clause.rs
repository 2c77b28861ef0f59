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
    /// The Markdown after the standing: the rule, with its schema, examples and notes.
    pub text: &'static str,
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
    let clause = |chapter, section| {
        let (id, standing, text) = heading(section)?;
        Some(Clause { id, standing, summary: first_sentence(text), text: text.trim(), chapter })
    };
    let in_chapter = |&(chapter, text): &(&'static str, &'static str)| {
        sections(text).into_iter().filter_map(move |section| clause(chapter, section))
    };
    CHAPTERS.iter().flat_map(in_chapter).collect()
}

/// Cuts a chapter before each clause, each title, and its link to the next chapter.
fn sections(chapter: &str) -> Vec<&str> {
    let mut sections = Vec::new();
    let mut start = 0;
    let mut end = 0;
    let mut is_in_block = false;
    for line in chapter.split_inclusive('\n') {
        is_in_block ^= line.starts_with("```");
        let starts_section = id_in(line).is_some() || line.starts_with('#');
        if !is_in_block && (starts_section || line.starts_with("Next: ")) {
            sections.push(&chapter[start..end]);
            start = end;
        }
        end += line.len();
    }
    sections.push(&chapter[start..]);
    sections
}

fn first_sentence(text: &str) -> String {
    let paragraph = text.lines().take_while(|line| !line.is_empty());
    let words = paragraph.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    words.split_inclusive(". ").next().unwrap_or("").trim_end().to_owned()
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
