//! The posewire golden vectors. They are plain JSON, and this crate only embeds and parses them.
//!
//! ```
//! let vectors = posewire_vectors::all();
//! let yaw = vectors.iter().find(|vector| vector.id == "yaw/flagged-zero").unwrap();
//! assert_eq!(yaw.input["hex"], "0100");
//! assert_eq!(yaw.output["value"], 0);
//! ```

use serde::de::Error as _;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// The version of the file format.
pub const FORMAT: u32 = 1;

/// Each file's name and text.
pub const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// The JSON Schema of a file.
pub const SCHEMA: &str = include_str!("../vectors.schema.json");

/// Every vector of every file.
pub fn all() -> Vec<Vector> {
    let parse = |(_, text): &(&str, &str)| File::parse(text).expect("the tests parse each file");
    FILES.iter().map(parse).flat_map(|file| file.vectors).collect()
}

/// The vectors on one subject.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct File {
    /// The subject, in a sentence.
    #[serde(default)]
    pub about: String,
    /// The vectors.
    pub vectors: Vec<Vector>,
}

/// One request, and the right reply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Vector {
    /// Its permanent name, as in `yaw/flagged-zero`.
    pub id: String,
    /// The clauses that it tests, the main one first.
    pub clauses: Vec<String>,
    /// The mistake that it catches.
    pub why: String,
    /// Where the answer comes from: `model-worked` or `generated`.
    pub origin: String,
    /// `ue4` or `ue5`, if the answer depends on that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dialect: Option<String>,
    /// The operation of the adapter protocol, such as `decode`.
    pub op: String,
    /// The other keys of the request.
    pub input: Json,
    /// What kind of input this is.
    pub result: Validity,
    /// The keys of the reply.
    pub output: Json,
    /// For a non-canonical input, what is unusual about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// For a non-canonical input, the `hex` and `bits` that a writer sends for its value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub canonical: Option<Json>,
}

/// What kind of input a vector has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Validity {
    /// It has an answer.
    Valid,
    /// It must be refused.
    Invalid,
    /// It has a value, which a writer would have sent otherwise.
    Noncanonical,
}

impl File {
    /// A file of these vectors.
    pub fn new(about: &str, vectors: Vec<Vector>) -> Self {
        Self { about: about.to_owned(), vectors }
    }

    /// Reads a file, unless it is of another format version.
    pub fn parse(text: &str) -> Result<Self, serde_json::Error> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        match serde_json::from_str::<Header>(text)?.format {
            FORMAT => serde_json::from_str(text),
            other => Err(serde_json::Error::custom(format!(
                "this is format {other}, and only format {FORMAT} is known"
            ))),
        }
    }

    /// The file's text, with a vector on each line.
    pub fn to_text(&self) -> String {
        let lines: Vec<String> =
            self.vectors.iter().map(|vector| serde_json::json!(vector).to_string()).collect();
        let about = Json::from(self.about.as_str());
        let lines = lines.join(",\n");
        format!("{{\"format\":{FORMAT},\"about\":{about},\"vectors\":[\n{lines}\n]}}\n")
    }
}

impl Vector {
    /// A generated vector. It is invalid if the output has an `error`, and otherwise valid.
    pub fn new(id: &str, clauses: &[&str], why: &str, op: &str, input: Json, output: Json) -> Self {
        Self {
            id: id.to_owned(),
            clauses: clauses.iter().map(|&clause| clause.to_owned()).collect(),
            why: why.to_owned(),
            origin: "generated".to_owned(),
            dialect: None,
            op: op.to_owned(),
            input,
            result: if output["error"].is_null() { Validity::Valid } else { Validity::Invalid },
            output,
            reason: None,
            canonical: None,
        }
    }
}
