//! Each file obeys the JSON Schema, and survives being read and written.

use posewire_vectors::{FILES, File, SCHEMA};
use serde_json::Value as Json;

fn validate(text: &str) -> Result<(), String> {
    let mut compiler = boon::Compiler::new();
    let mut schemas = boon::Schemas::new();
    compiler.add_resource("file:///vectors.json", serde_json::from_str(SCHEMA).unwrap()).unwrap();
    let schema = compiler.compile("file:///vectors.json", &mut schemas).unwrap();
    let file: Json = serde_json::from_str(text).unwrap();
    schemas.validate(&file, schema).map_err(|error| format!("{error:#}"))
}

#[test]
fn each_file_is_valid_and_loses_nothing_in_parsing() {
    assert!(FILES.len() >= 8);
    for (name, text) in FILES {
        assert_eq!(validate(text), Ok(()), "{name}");
        let rewritten: Json = serde_json::from_str(&File::parse(text).unwrap().to_text()).unwrap();
        assert!(rewritten == serde_json::from_str::<Json>(text).unwrap(), "{name}");
    }
}

#[test]
fn the_schema_refuses_what_is_malformed() {
    let (_, text) = FILES.iter().find(|(name, _)| *name == "core.json").unwrap();
    for key in ["format", "clauses", "net_version", "canonical", "at"] {
        assert!(
            validate(&text.replacen(&format!("\"{key}\":"), "\"other\":", 1)).is_err(),
            "{key}"
        );
    }
}
