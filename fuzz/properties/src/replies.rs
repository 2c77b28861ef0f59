//! Whatever an adapter replies, and whatever it is asked, the runner gives a sound report.

use std::collections::BTreeSet;

use posewire_spec::Schema;
use posewire_vectors::Vector;
use serde_json::{Value as Json, json};

use super::seeds::Seeds;
use posewire_conformance::check::{Filter, KnownFailures, Own, Reference, Replies, Suite};

struct Fixture {
    suite: Suite,
    reference: Reference,
}

thread_local! {
    static FIXTURE: Fixture = {
        let ids = ["yaw/flagged-zero", "worked/sync-one", "worked/nan", "worked/tenths", "worked/yaw-cut"];
        let mut vectors = posewire_vectors::all();
        vectors.retain(|vector| ids.contains(&vector.id.as_str()));
        let suite = Suite::new(&vectors, Schema::standard(), &Filter::default());
        let reference = Reference::new(Own::Codec, Schema::standard());
        Fixture { suite: suite.expect("published vectors"), reference }
    };
}

/// Any text as a reply to every request, as a request, and as a file of replies or known failures.
pub fn adapter_replies(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    let json: Json = serde_json::from_str(&text).unwrap_or_default();
    FIXTURE.with(|Fixture { suite, reference }| {
        assert_eq!(reference.reply(&json)["id"], json["id"]);
        let mut parrot =
            |request: &Json| if request["op"] == "hello" { json!({}) } else { json.clone() };
        let mut report = suite.run(&mut parrot).expect("a sound hello");
        let totals = report.totals();
        assert!(report.complaint().is_some(), "one reply cannot be right for every case");
        assert_eq!(
            report.records(&str::to_owned).len(),
            totals.passed + totals.failed + totals.unsupported + 1
        );
        for shown in [report.text(&str::to_owned), report.junit(&str::to_owned)] {
            assert!(shown.chars().all(|c| c == '\n' || !c.is_control()), "{shown:?}");
        }
        if let Ok(known) = KnownFailures::parse(&text) {
            known.updated(&report).apply(&mut report);
            let updated = report.totals();
            assert_eq!((updated.known, updated.failed, updated.stale), (totals.failed, 0, 0));
        }
        if let Ok(Ok(report)) = Replies::parse(&text).map(|mut replies| suite.run(&mut replies)) {
            assert_eq!(report.totals().not_run, 0);
        }
    });
}

/// For each type and kind of answer, one vector's request and its reply. Also its id, as a line of
/// a known-failures file.
pub(super) fn seeds(vectors: &[Vector]) -> Seeds {
    let mut seen = BTreeSet::new();
    let is_new = |vector: &&Vector| {
        seen.insert(format!("{}{}{:?}", vector.op, vector.input["type"], vector.result))
    };
    let texts = |vector: &Vector| {
        let [mut request, mut reply] = [vector.input.clone(), vector.output.clone()];
        request["id"] = json!(1);
        request["op"] = json!(vector.op);
        reply["id"] = json!(vector.id);
        [request.to_string(), reply.to_string(), format!("{} # a reason\nyaw/*\n", vector.id)]
    };
    vectors.iter().filter(is_new).flat_map(texts).map(String::into_bytes).collect()
}
