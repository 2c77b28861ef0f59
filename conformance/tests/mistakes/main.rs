//! Wrong implementations, each of which the vectors must fail under the right clause.

mod compact;
mod framing;
mod graph_defaults;
mod graphs;
mod layouts;
mod quantizers;
mod readers;

use posewire_conformance::check::{Adapter, Filter, Own, Reference, Suite};
use posewire_spec::Schema;
use serde_json::Value as Json;

/// Answers a request wrongly, with the help of a function that answers any request rightly.
type Mistake = fn(request: Json, right: &dyn Fn(&Json) -> Json) -> Json;

/// Each mistake has a name, and the clause under which it must fail.
fn assert_caught<A: Adapter>(mistakes: impl IntoIterator<Item = (&'static str, &'static str, A)>) {
    let vectors = posewire_vectors::all();
    let mut suite_of = std::collections::HashMap::new();
    let mut missed = Vec::new();
    for (name, clause, mut adapter) in mistakes {
        let suite = suite_of.entry(clause).or_insert_with(|| {
            let mut filter = Filter::default();
            filter.clauses.push(clause.to_owned());
            Suite::new(&vectors, Schema::standard(), &filter).unwrap()
        });
        let report = suite.run(&mut adapter).unwrap();
        if !report.failed_clauses().contains(&clause) {
            missed.push(format!("{name}: not {clause}, but {:?}", report.failed_clauses()));
        }
    }
    assert_eq!(missed, [""; 0]);
}

/// As [`assert_caught`], for mistakes that are made in the operations named, and no others.
fn assert_caught_in(operations: &[&str], mistakes: &[(&'static str, &'static str, Mistake)]) {
    let reference = &Reference::new(Own::Interpreter, Schema::standard());
    assert_caught(mistakes.iter().map(|&(name, clause, mistake)| {
        let adapter = move |request: &Json| match request["op"].as_str() {
            Some(op) if operations.contains(&op) => {
                mistake(request.clone(), &|request| reference.reply(request))
            }
            _ => reference.reply(request),
        };
        (name, clause, adapter)
    }));
}
