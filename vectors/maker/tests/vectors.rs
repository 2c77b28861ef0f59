//! The published vectors are fresh, never change, and are passed by both our implementations.

use std::fs;
use std::path::{Path, PathBuf};

use posewire_conformance::check::{Filter, Own, Reference, Suite, fingerprint};
use posewire_spec::{Schema, clauses};
use posewire_vectors::{File, Vector};
use serde_json::json;

fn path(folder: &str, name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder).join(name)
}

fn keep_fresh(path: &Path, text: &str) {
    if fs::read_to_string(path).ok().as_deref() != Some(text) {
        let may_update = std::env::var_os("POSEWIRE_UPDATE").is_some();
        assert!(may_update, "{} is stale: set POSEWIRE_UPDATE=1", path.display());
        fs::write(path, text).unwrap();
    }
}

/// Only what an implementation is held to counts. The words around it may improve.
fn lock_line(vector: &Vector) -> String {
    let mut promise = json!([vector.op, vector.input, vector.output, vector.canonical]);
    promise.sort_all_objects();
    format!("{} {}\n", fingerprint(&promise.to_string()), vector.id)
}

/// An update may add to a lock, but only a deliberate edit takes a line out.
fn hold_to_lock(name: &str, file: &File) {
    let path = path("locks", name).with_extension("txt");
    let fresh: String = file.vectors.iter().map(lock_line).collect();
    for line in fs::read_to_string(&path).unwrap_or_default().split_inclusive('\n') {
        assert!(fresh.contains(line), "{}: this vector would change or go: {line}", path.display());
    }
    keep_fresh(&path, &fresh);
}

#[test]
fn files_are_fresh_and_no_published_vector_changes() {
    let generated = posewire_vector_maker::files();
    for (name, file) in &generated {
        hold_to_lock(name, file);
        keep_fresh(&path("data", name), &file.to_text());
    }
    for (name, text) in posewire_vectors::FILES {
        if generated.iter().all(|(other, _)| other != name) {
            let file = File::parse(text).expect(name);
            assert!(file.vectors.iter().all(|vector| vector.origin != "generated"), "{name}");
            hold_to_lock(name, &file);
        }
    }
    for lock in fs::read_dir(path("locks", "")).unwrap() {
        let name = PathBuf::from(lock.unwrap().file_name()).with_extension("json");
        assert!(path("data", "").join(&name).exists(), "{} has gone", name.display());
    }
}

#[test]
fn every_vector_names_real_clauses_and_says_what_it_catches() {
    let known = clauses();
    for vector in posewire_vectors::all() {
        for id in &vector.clauses {
            assert!(known.iter().any(|clause| clause.id == id), "{} cites {id}", vector.id);
        }
        assert!(vector.why.len() > 15 && vector.why.ends_with('.'), "{}", vector.id);
    }
}

#[test]
fn the_codec_and_the_interpreter_pass() {
    let suite = Suite::new(&posewire_vectors::all(), Schema::standard(), &Filter::default());
    let mut suite = suite.unwrap();
    suite.require(&[]).unwrap();
    for own in [Own::Codec, Own::Interpreter] {
        let report = suite.run(&mut Reference::new(own, Schema::standard())).unwrap();
        assert_eq!(report.complaint(), None, "{}", report.text(&str::to_owned));
    }
}

#[test]
fn the_command_gives_out_the_files_that_are_made_here() {
    let names =
        |files: Vec<(String, File)>| Vec::from_iter(files.into_iter().map(|(name, _)| name));
    let given_out = names(posewire_vector_finder::published());
    assert_eq!(given_out, names(posewire_vector_maker::files()));
}
