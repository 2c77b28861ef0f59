//! The chapters agree with their own schema.
//!
//! The first line of an `example` block is written by its author, and the rest by this test. After
//! adding or changing one, run it with `POSEWIRE_UPDATE=1`.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use posewire_spec::{CHAPTERS, Layout, Precision, Schema, Stream, clauses, picture};

fn spec_folder() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files_below(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let is_ours = |path: &PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy();
        !name.starts_with('.') && name != "target" && name != "node_modules"
    };
    let below =
        |path: PathBuf| if path.is_dir() { files_below(&path, extension) } else { vec![path] };
    entries
        .filter(is_ours)
        .flat_map(below)
        .filter(|path| path.extension().is_some_and(|e| e == extension))
        .collect()
}

fn blocks<'a>(text: &'a str, language: &str) -> Vec<&'a str> {
    text.split(&format!("```{language}\n"))
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap())
        .collect()
}

/// `TYPE at version N = JSON` or `TYPE at version N reads HEX/BITS`, worked out.
fn worked(schema: &Schema, heading: &str) -> String {
    let (ty, rest) = heading.split_once(" at version ").expect(heading);
    let (version, rest) = rest.split_once(' ').expect(heading);
    let layout = schema
        .layout(ty, version.parse().unwrap())
        .unwrap_or_else(|error| panic!("{heading}: {error}"));
    let lines = match rest.split_once(' ').expect(heading) {
        ("=", json) => written(&layout, json),
        (_, stream) => read(&layout, stream),
    };
    format!("{heading}\n{lines}")
}

fn written(layout: &Layout, json: &str) -> String {
    let input: serde_json::Value = serde_json::from_str(json).expect(json);
    let quantized = layout.quantize(&input, Precision::Double).unwrap();
    let encoded = layout.write(&quantized.value).unwrap();
    let hex: String = encoded.bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    let (fields, _) = layout.explain(Stream::new(&encoded.bytes, 0, Some(encoded.bits)).unwrap());
    let shown = layout.show(&quantized.value);
    let back = if shown == input { String::new() } else { format!(", which reads as {shown}") };
    let losses: String =
        quantized.losses.iter().map(|loss| format!(" ({})", loss.kind.name())).collect();
    format!("is {hex}/{}{back}{losses}\n\n{}", encoded.bits, picture(&fields))
}

fn read(layout: &Layout, stream: &str) -> String {
    let (hex, bits) = stream.split_once('/').expect(stream);
    let bytes: Vec<u8> = (0..hex.len())
        .step_by(2)
        .map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap())
        .collect();
    let (fields, result) =
        layout.explain(Stream::new(&bytes, 0, Some(bits.parse().unwrap())).expect(stream));
    let outcome = match result {
        Ok(decoded) => {
            let remark =
                decoded.noncanonical.map(|fault| format!(", but\n{fault}")).unwrap_or_default();
            format!("as {}{remark}", layout.show(&decoded.value))
        }
        Err(fault) => format!("as {fault}"),
    };
    format!("{outcome}\n\n{}", picture(&fields))
}

#[test]
fn examples_are_what_the_schema_gives() {
    for path in files_below(spec_folder(), "md") {
        let text = fs::read_to_string(&path).unwrap();
        // A page that is not a chapter may declare types for its own examples.
        let is_chapter = CHAPTERS.iter().any(|(name, _)| path.ends_with(name));
        let own = if is_chapter { "" } else { &text };
        let schema = Schema::standard()
            .with_files(&[("page.md", own)])
            .unwrap_or_else(|e| panic!("{}: {e}", path.display()));
        let fresh = blocks(&text, "example").into_iter().fold(text.clone(), |text, block| {
            let worked = worked(&schema, block.lines().next().unwrap());
            text.replace(&format!("```example\n{block}```"), &format!("```example\n{worked}```"))
        });
        if fresh != text {
            assert!(
                std::env::var_os("POSEWIRE_UPDATE").is_some(),
                "{} has a stale example",
                path.display()
            );
            fs::write(&path, fresh).unwrap();
        }
    }
}

#[test]
fn every_type_has_an_example() {
    let examples: Vec<&str> =
        CHAPTERS.iter().flat_map(|(_, text)| blocks(text, "example")).collect();
    let shown: HashSet<&str> =
        examples.iter().filter_map(|block| block.split(['(', ' ']).next()).collect();
    let schema = Schema::standard();
    let missing: Vec<String> =
        schema.signatures().filter(|ty| !shown.contains(ty.split('(').next().unwrap())).collect();
    assert_eq!(missing, [""; 0]);
}

#[test]
fn clause_ids_are_unique_and_each_states_its_rule() {
    let mut seen = HashSet::new();
    for clause in clauses() {
        assert!(seen.insert(clause.id), "{} stands twice", clause.id);
        assert!(clause.summary.len() > 20 && clause.summary.ends_with('.'), "{clause:?}");
    }
    let headings =
        CHAPTERS.iter().flat_map(|(_, text)| text.lines()).filter(|line| line.starts_with("**`"));
    assert_eq!(headings.count(), seen.len(), "a clause's heading is malformed");
}

#[test]
fn every_cited_clause_exists() {
    let ids: HashSet<&str> = clauses().into_iter().map(|clause| clause.id).collect();
    let families: HashSet<&str> = ids.iter().filter_map(|id| id.split('.').next()).collect();
    let root = spec_folder().parent().unwrap();
    for path in [files_below(root, "rs"), files_below(root, "md")].concat() {
        let text = fs::read_to_string(&path).unwrap();
        let quoted = text
            .split('`')
            .chain(text.split('"'))
            .chain(text.split_whitespace().filter_map(|word| word.strip_prefix('@')));
        let is_id_like = |word: &&str| {
            word.split_once('.')
                .is_some_and(|(family, rest)| families.contains(family) && !rest.is_empty())
                && word
                    .chars()
                    .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || ".-".contains(c))
                && Path::new(word)
                    .extension()
                    .is_some_and(|e| !FILE_ENDINGS.contains(&e.to_str().unwrap()))
        };
        for cited in quoted.filter(is_id_like).filter(|word| !SCENARIO_KEYS.contains(word)) {
            let is_family =
                ids.iter().any(|id| id.starts_with(&format!("{}.", cited.trim_end_matches('.'))));
            assert!(
                ids.contains(cited) || is_family,
                "{} cites {cited}, which is no clause",
                path.display()
            );
        }
    }
}

/// These two lists hold what only looks like a clause.
const SCENARIO_KEYS: [&str; 1] = ["sync.interval"];
const FILE_ENDINGS: [&str; 15] = [
    "rs", "md", "json", "jsonl", "py", "csv", "toml", "hex", "bin", "pcap", "pcapng", "wire",
    "svg", "html", "lua",
];

#[test]
fn links_lead_somewhere() {
    for path in files_below(spec_folder().parent().unwrap(), "md") {
        let text = fs::read_to_string(&path).unwrap();
        let outside_blocks: String = text.split("```").step_by(2).collect();
        let prose: String = outside_blocks.split('`').step_by(2).collect();
        for target in prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            let exists = target.contains("://") || path.parent().unwrap().join(target).exists();
            assert!(exists, "{} links to {target}", path.display());
        }
    }
}
