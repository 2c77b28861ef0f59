//! What the graph says of its own decisions, in the situations of the golden vectors.

use std::collections::BTreeMap;
use std::fmt::Write;

use posewire_model::graph::*;
use serde::Deserialize;

use crate::VECTORS;
use posewire_properties::seeds::of_operation;

/// Plays every script, and calls `each` in place of each step.
fn play(mut each: impl FnMut(&str, &mut Graph)) {
    for vector in of_operation(&VECTORS, "graph") {
        let mut graph = Graph::new(&Setup::deserialize(&vector.input["setup"]).unwrap()).unwrap();
        for ops in Vec::<Vec<Op>>::deserialize(&vector.input["frames"]).unwrap() {
            ops.iter().for_each(|op| graph.apply(op).unwrap());
            each(&vector.id["graph/".len()..], &mut graph);
        }
    }
}

#[test]
fn every_reason_with_how_often_it_is_given() {
    let mut given = BTreeMap::<_, (u32, String)>::new();
    for actor in (0..3).map(ActorId) {
        play(|id, graph| {
            let Ok(why) = graph.step_and_explain(actor, ConnectionId(0)) else {
                graph.step();
                return;
            };
            for (rank, Reason { cause, clause, text, remedy, is_passing, .. }) in
                why.reasons.into_iter().enumerate()
            {
                let wording = text.replace(|c: char| c.is_ascii_digit() || "-.".contains(c), "");
                let (count, example) = given.entry((cause, clause, wording, rank)).or_default();
                let passing = if is_passing { ", passing" } else { "" };
                *count += 1;
                *example = format!("{id}{passing}\n  {text} {remedy}");
            }
        });
    }
    let mut shown = String::new();
    for ((cause, clause, _, rank), (count, example)) in given {
        writeln!(shown, "{cause} [{clause}] as reason {rank}, {count} times, last in {example}")
            .unwrap();
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn the_work_done() {
    let mut by_subject = BTreeMap::<String, Work>::new();
    play(|id, graph| {
        *by_subject.entry(id.split('/').next().unwrap().into()).or_default() += graph.step().work;
    });
    let line = |(subject, work)| format!("{subject}: {work:?}\n");
    insta::assert_snapshot!(by_subject.into_iter().map(line).collect::<String>());
}
