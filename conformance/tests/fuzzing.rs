//! Fuzzing finds a mistake in each operation that plays a script, and leaves little else in the case.

use posewire_conformance::check::{Filter, Own, Reference, Suite};
use posewire_spec::Schema;
use posewire_vectors::Vector;
use serde_json::{Value as Json, json};

/// Calls `edit` on every object, at any depth.
fn each_object(json: &mut Json, edit: &dyn Fn(&mut Json)) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(|item| each_object(item, edit)),
        Json::Object(keys) => {
            keys.values_mut().for_each(|value| each_object(value, edit));
            edit(json);
        }
        _ => {}
    }
}

fn suite(op: &str) -> Suite {
    let mut vectors = posewire_vectors::all();
    vectors.retain(|vector| vector.op == op);
    Suite::new(&vectors, Schema::standard(), &Filter::default()).unwrap()
}

/// Fuzzes our own implementation, which is given each object of a request as `misread` leaves it.
fn fuzz(op: &str, count: usize, misread: impl Fn(&mut Json)) -> (String, Option<Vector>) {
    let reference = Reference::new(Own::Interpreter, Schema::standard());
    let mut adapter = |request: &Json| {
        let mut request = request.clone();
        each_object(&mut request, &misread);
        reference.reply(&request)
    };
    let mut suite = suite(op);
    let (report, found) = suite.fuzz(&mut adapter, count, 1).unwrap();
    (report.text(&|id| format!("check --id {id}")), found)
}

#[test]
fn unknown_keys_are_ignored_at_any_depth() {
    for op in ["graph", "datagrams", "cadence", "predict"] {
        let (text, _) = fuzz(op, 40, |object| object["from_a_later_version"] = json!([{}]));
        assert_eq!(text, "the posewire interpreter: 40 passed, 0 failed, 0 unsupported\n", "{op}");
    }
}

#[test]
fn a_graph_failure_is_small_and_says_what_led_to_it() {
    let (text, _) = fuzz("graph", 200, |object| {
        if object["op"] == "force" {
            object["op"] = json!("flush");
        }
    });
    insta::assert_snapshot!(text);
}

#[test]
fn a_reader_that_skips_the_second_datagram_fails_on_two() {
    let (_, found) = fuzz("datagrams", 50, |request| {
        if let Some(datagram) = request.pointer_mut("/datagrams/1") {
            *datagram = json!("");
        }
    });
    let found = found.unwrap();
    assert_eq!(found.input["datagrams"].as_array().unwrap().len(), 2);
    assert_eq!(found.output["bunches"].as_array().unwrap().len(), 1);
}

#[test]
fn a_server_with_one_countdown_fails_on_a_few_steps() {
    let (_, found) = fuzz("cadence", 50, |step| {
        if step["do"] == "send" {
            step["connection"] = json!(0);
        }
    });
    let steps = found.unwrap().input["steps"].take();
    assert!(steps.as_array().unwrap().len() <= 4, "{steps}");
}

#[test]
fn a_client_that_forgets_pawns_fails_on_a_join_and_a_read() {
    let (_, found) = fuzz("predict", 50, |step| _ = step.as_object_mut().unwrap().remove("pawn"));
    let steps = found.unwrap().input["steps"].take();
    assert!(steps.as_array().unwrap().len() <= 2, "{steps}");
}
