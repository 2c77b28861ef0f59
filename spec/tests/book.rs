//! The pages around the chapters stay true to them: the contents, the index and the references.

use std::fs;
use std::path::{Path, PathBuf};

use posewire_spec::{CHAPTERS, Clause, Standing, clauses};

const STANDINGS: [Standing; 3] = [Standing::Confirmed, Standing::Agreed, Standing::Ruling];

fn page(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

fn count_row(label: &str, clauses: &[&Clause]) -> String {
    let count = |standing| clauses.iter().filter(|clause| clause.standing == standing).count();
    let [confirmed, agreed, ruling] = STANDINGS.map(count);
    format!("| {label} | {confirmed} | {agreed} | {ruling} | {} |\n", clauses.len())
}

fn counts(clauses: &[Clause]) -> String {
    let mut folders = Vec::new();
    for folder in clauses.iter().filter_map(|clause| clause.chapter.split('/').next()) {
        if !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    let mut table = "| Chapters | confirmed | agreed | ruling | All |\n".to_owned();
    table += "|---|--:|--:|--:|--:|\n";
    for folder in folders {
        let within: Vec<_> = clauses.iter().filter(|c| c.chapter.starts_with(folder)).collect();
        table += &count_row(folder, &within);
    }
    table + &count_row("**All**", &clauses.iter().collect::<Vec<_>>())
}

fn index(clauses: &[Clause]) -> String {
    let mut by_id: Vec<&Clause> = clauses.iter().collect();
    by_id.sort_by_key(|clause| clause.id);
    let mut table = "| Clause | Standing | Chapter |\n|---|---|---|\n".to_owned();
    for Clause { id, standing, chapter, .. } in by_id {
        let name = chapter.trim_end_matches(".md");
        table += &format!("| `{id}` | {} | [{name}]({chapter}) |\n", standing.name());
    }
    table
}

#[test]
fn the_index_of_clauses_is_fresh() {
    let clauses = clauses();
    let old = fs::read_to_string(page("clauses.md")).unwrap();
    let introduction = old.split("\n## ").next().unwrap();
    let counts = counts(&clauses);
    let index = index(&clauses);
    let fresh = format!("{introduction}\n## By standing\n\n{counts}\n## By id\n\n{index}");
    if std::env::var_os("POSEWIRE_UPDATE").is_some() {
        fs::write(page("clauses.md"), fresh).unwrap();
    } else {
        assert!(old == fresh, "clauses.md is stale: run this test with POSEWIRE_UPDATE=1");
    }
}

#[test]
fn the_front_page_lists_every_chapter() {
    let front = fs::read_to_string(page("README.md")).unwrap();
    for (chapter, _) in CHAPTERS {
        assert!(front.contains(&format!("]({chapter}) |")), "README.md has no row for {chapter}");
    }
}

#[test]
fn notes_have_one_form_and_cite_known_sources() {
    let references = fs::read_to_string(page("references.md")).unwrap();
    for (chapter, text) in CHAPTERS {
        for note in text.split("\n\n").filter(|paragraph| paragraph.starts_with('>')) {
            assert!(note.starts_with("> **Evidence.** "), "{chapter}: {note}");
            let prose: String = note.split('`').step_by(2).collect();
            let bracketed = prose.split('[').skip(1).filter_map(|rest| rest.split_once(']'));
            for (source, _) in bracketed.filter(|(_, after)| !after.starts_with('(')) {
                let is_known = references.contains(&format!("\n| [{source}] |"));
                assert!(is_known, "{chapter} cites [{source}], which references.md lacks");
            }
        }
    }
}

#[test]
fn the_text_of_a_clause_is_its_own() {
    for Clause { id, text, summary, .. } in clauses() {
        let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(words.starts_with(&summary), "{id}");
        assert!(!text.contains("\n**`") && !text.contains("\nNext: "), "{id} runs on");
        assert_eq!(text.matches("```").count() % 2, 0, "{id} ends inside a block");
    }
}
