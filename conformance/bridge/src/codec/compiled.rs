//! The standard types that have no generated code. The capture crate reads them with compiled
//! programs, so those are what is held to the vectors.

use posewire_spec::run::{Fault, Program, Tape};
use posewire_spec::{Layout, Stream};

use crate::{Problem, Reading};

pub(super) fn read(layout: &Layout, stream: Stream<'_>) -> Result<Reading, Problem> {
    let program = Program::new(layout);
    let mut tape = Tape::default();
    let start = stream.parts().1;
    let problem = |fault: Fault<'_>| Problem {
        kind: fault.kind.name(),
        bit_offset: fault.bit - start,
        clause: fault.clause.to_owned(),
    };
    let (reading, noncanonical) = program.read_watching_form(stream, &mut tape);
    Ok(Reading {
        value: reading.whole().map_err(problem)?.value(),
        bits: reading.end() - start,
        noncanonical: noncanonical.map(problem),
    })
}
