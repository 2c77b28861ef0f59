//! A short way to write down wire vectors. It panics if one is not the kind that it was meant to be.

use std::rc::Rc;

use posewire_spec::Layout;
use posewire_vectors::{Validity, Vector};
use serde_json::{Value as Json, json};

use posewire_conformance::cases::request::{answered, stream};
pub(super) use posewire_conformance::cases::request::{doubles, singles};
use posewire_conformance::operations::bits::BitString;
use posewire_conformance::operations::{Types, types};

pub(super) const UE4: u32 = 17;
pub(super) const UE5: u32 = 43;
pub(super) const DIALECTS: [(&str, u32); 2] = [("ue4", UE4), ("ue5", UE5)];

/// Vectors so far, and what holds for the next ones until it is set again.
pub(super) struct Builder<'a> {
    pub vectors: Vec<Vector>,
    types: &'a Types,
    layout: Rc<Layout>,
    prefix: String,
    clauses: Vec<&'static str>,
    why: String,
}

impl<'a> Builder<'a> {
    pub fn new(types: &'a Types) -> Self {
        let layout = types.layout("flag", UE5).expect("a built-in type");
        Self {
            vectors: Vec::new(),
            types,
            layout,
            prefix: Default::default(),
            clauses: Vec::new(),
            why: Default::default(),
        }
    }

    /// Sets how ids start, and the type.
    pub fn of(&mut self, prefix: &str, ty: &str, net_version: u32) -> &mut Self {
        self.layout = self.types.layout(ty, net_version).expect(ty);
        self.prefix = prefix.to_owned();
        self
    }

    /// Sets the clauses, and the sentence on what is caught.
    pub fn about(&mut self, clauses: &[&'static str], why: &str) -> &mut Self {
        self.clauses = clauses.to_vec();
        self.why = why.to_owned();
        self
    }

    /// The canonical bits of a value.
    pub fn bits_of(&self, value: &Json) -> BitString {
        let value = self.layout.from_wire_json(value).expect("a value of the type");
        let written = self.layout.write(&value).expect("a value that can be written");
        BitString::new(&written.bytes, written.bits)
    }

    pub fn valid(&mut self, name: &str, value: Json) -> &mut Self {
        let vector = self.decoding(name, &self.bits_of(&value));
        self.push(vector, Validity::Valid)
    }

    /// A valid value in the form for people, where flags that are clear can be left out.
    pub fn shown(&mut self, name: &str, value: Json) -> &mut Self {
        let value =
            self.layout.quantize(&value, posewire_spec::Precision::Double).expect(name).value;
        self.valid(name, self.layout.to_wire_json(&value))
    }

    pub fn noncanonical(&mut self, name: &str, reason: &str, bits: &BitString) -> &mut Self {
        let mut vector = self.decoding(name, bits);
        vector.reason = Some(reason.to_owned());
        self.push(vector, Validity::Noncanonical)
    }

    pub fn invalid(&mut self, name: &str, kind: &str, bits: &BitString) -> &mut Self {
        let vector = self.decoding(name, bits);
        assert_eq!(vector.output["error"], kind, "{}", vector.id);
        self.push(vector, Validity::Invalid)
    }

    /// A value that a writer must refuse.
    pub fn unwritable(&mut self, name: &str, value: Json) -> &mut Self {
        self.ask(name, "encode", json!({ "value": value, "offset": 0 }), Validity::Invalid)
    }

    /// Any request about the type.
    pub fn ask(&mut self, name: &str, op: &str, mut more: Json, meant: Validity) -> &mut Self {
        if let Some(value) = more.get_mut("value") {
            *value = self.layout.to_wire_json(&self.layout.from_wire_json(value).expect(name));
        }
        let vector = self.answered(name, op, more);
        self.push(vector, meant)
    }

    fn decoding(&self, name: &str, bits: &BitString) -> Vector {
        self.answered(name, "decode", stream(bits))
    }

    fn answered(&self, name: &str, op: &str, more: Json) -> Vector {
        let id = format!("{}/{name}", self.prefix);
        let input = types::input(&self.layout, more);
        answered(&id, &self.clauses, &self.why, op, input, self.types).expect(&id)
    }

    fn push(&mut self, vector: Vector, meant: Validity) -> &mut Self {
        assert_eq!(vector.result, meant, "{}", vector.id);
        self.vectors.push(vector);
        self
    }
}

/// Bits from fields, each a number and a width.
pub(super) fn fields(fields: &[(i128, u32)]) -> BitString {
    BitString::of_fields(fields)
}

pub(super) fn joined(parts: &[&BitString]) -> BitString {
    BitString(parts.iter().flat_map(|part| part.0.iter().copied()).collect())
}

pub(super) fn scaled(xyz: [i64; 3]) -> Json {
    json!({ "scaled": xyz })
}
