//! A compiled program reads what the interpreter reads.

use posewire_spec::run::{Fault, Node, Program, Tape};
use posewire_spec::{FaultKind, Stream};
use serde_json::json;

/// Both give the same value, length, fault and non-canonical field, and show the value alike.
/// Measuring gives the same length and references.
pub fn runs_as_interpreted(program: &Program, stream: Stream<'_>, tape: &mut Tape, context: &str) {
    let layout = program.layout();
    let start = stream.parts().1;
    let measured = program.measure(stream, tape);
    let references = tape.references().to_vec();
    let real = program.real(stream, tape);
    let (reading, noncanonical) = program.read_watching_form(stream, tape);
    let root = reading.root();
    let context = format!("{stream:02x?}: {context}");
    let found = |fault| in_value(fault, start);
    let expected = |fault: posewire_spec::Fault| (fault.kind, fault.bit_offset, fault.clause);
    match layout.read(stream) {
        Ok(decoded) => {
            assert_eq!(reading.whole().map(Node::value), Ok(decoded.value.clone()), "{context}");
            assert_eq!((root.first_bit(), root.bits()), (start, decoded.bits), "{context}");
            assert_eq!(reading.end(), root.end(), "{context}");
            let noncanonical = noncanonical.map(found);
            assert_eq!(noncanonical, decoded.noncanonical.map(expected), "{context}");
            assert_eq!(json!(root.shown(&())), layout.show(&decoded.value), "{context}");
        }
        Err(fault) => {
            assert!(!root.is_whole() || fault.kind == FaultKind::TrailingBits, "{context}");
            assert_eq!(reading.fault().map(found), Some(expected(fault)), "{context}");
        }
    }
    assert!(is_nested(root), "{context}");
    assert_eq!(
        measured,
        reading.whole().ok().filter(|_| reading.handles_rise()).map(Node::end),
        "{context}"
    );
    assert_eq!(real.map(f64::to_bits), root.real().map(f64::to_bits), "{context}");
    assert!(measured.is_none() || references == tape.references(), "{context}");
}

fn in_value(fault: Fault<'_>, start: usize) -> (FaultKind, usize, String) {
    (fault.kind, fault.bit - start, fault.clause.to_owned())
}

/// Each node's children lie within it, in order, and only the last can be cut short.
fn is_nested(node: Node<'_>) -> bool {
    let mut position = node.first_bit();
    let mut is_cut = false;
    for child in node.children() {
        if is_cut || child.first_bit() < position || !is_nested(child) {
            return false;
        }
        position = child.end();
        is_cut = !child.is_whole();
    }
    position <= node.end() && !(is_cut && node.is_whole())
}
