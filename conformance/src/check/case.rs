//! What is asked of an implementation, and how an answer can differ.

use posewire_vectors::Vector;
use serde_json::{Value as Json, json};

use crate::operations::types::merged;

/// What passes or fails as one: a vector, or one kind of variation on it.
#[derive(Clone, Debug)]
pub(crate) struct Case {
    /// The vector's id, and then for a variation its name, as in `yaw/zero:offsets`.
    pub id: String,
    pub op: String,
    /// The clause that a variation adds to the vector's own.
    pub variation_clause: Option<&'static str>,
    pub clauses: Vec<String>,
    pub why: String,
    pub ty: Option<String>,
    pub dialect: Option<String>,
    pub probes: Vec<Probe>,
}

/// The keys of one request, and of the right reply.
#[derive(Clone, Debug)]
pub(crate) struct Probe {
    pub input: Json,
    pub output: Json,
}

/// The first place where a reply is wrong.
#[derive(Clone, Debug)]
pub(crate) struct Mismatch {
    /// Where in the reply, as in `value.players[3].uid`.
    pub key: String,
    pub expected: Json,
    pub got: Json,
    /// The first bit that differs, from the start of the value, and the field that holds it.
    pub bit: Option<usize>,
    pub field: Option<String>,
    pub scene: Option<Scene>,
}

/// Where a graph first went wrong, and what led there.
#[derive(Clone, Debug)]
pub(crate) struct Scene {
    pub frame: usize,
    /// Pre-replication belongs to no connection.
    pub connection: Option<u32>,
    pub actor: u32,
    /// Lines for people, each with a short label.
    pub story: Vec<(String, String)>,
}

impl Case {
    pub fn of(vector: &Vector) -> Self {
        let probe = Probe::new(vector.input.clone(), vector.output.clone());
        Self { id: vector.id.clone(), ..Self::derived(vector, "", None, [probe]) }
    }

    pub fn derived(
        vector: &Vector,
        variation: &str,
        variation_clause: Option<&'static str>,
        probes: impl IntoIterator<Item = Probe>,
    ) -> Self {
        Self {
            id: format!("{}:{variation}", vector.id),
            op: vector.op.clone(),
            variation_clause,
            clauses: vector.clauses.clone(),
            why: vector.why.clone(),
            ty: vector.input["type"].as_str().map(str::to_owned),
            dialect: vector.dialect.clone(),
            probes: probes.into_iter().collect(),
        }
    }

    pub fn vector_id(&self) -> &str {
        self.id.split(':').next().unwrap_or(&self.id)
    }

    pub fn all_clauses(&self) -> impl Iterator<Item = &str> {
        self.clauses.iter().map(String::as_str).chain(self.variation_clause)
    }

    /// Its operation, type and dialect.
    pub fn features(&self) -> impl Iterator<Item = &str> {
        [self.op.as_str()].into_iter().chain(self.ty.as_deref()).chain(self.dialect.as_deref())
    }

    /// The id comes from the content, so it gives no hint, and saved replies outlive a change of filter.
    pub fn request(&self, probe: &Probe) -> Json {
        let id = fingerprint(&format!("{}{}", self.op, probe.input));
        merged(json!({ "id": id, "op": self.op }), probe.input.clone())
    }
}

impl Probe {
    pub fn new(input: Json, output: Json) -> Self {
        Self { input, output }
    }
}

impl Mismatch {
    pub fn new(expected: &Json, got: &Json) -> Self {
        let expected = expected.clone();
        let got = got.clone();
        Self { key: String::new(), expected, got, bit: None, field: None, scene: None }
    }

    /// The same, seen from one level further out.
    pub fn under(self, key: &str) -> Self {
        let dot = if self.key.is_empty() || self.key.starts_with('[') { "" } else { "." };
        Self { key: format!("{key}{dot}{}", self.key), ..self }
    }
}

/// The 64-bit FNV-1a hash of a text, in hex. Saved replies and locks hold it, so it may never change.
#[doc(hidden)]
pub fn fingerprint(text: &str) -> String {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", text.bytes().fold(0xcbf2_9ce4_8422_2325, step))
}
