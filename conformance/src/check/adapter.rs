//! Whatever answers requests, and what it says of itself.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::Case;

pub(super) const PROTOCOL: u32 = 1;

/// An implementation, as the runner sees it.
pub trait Adapter {
    /// The reply to a request of the adapter protocol.
    fn ask(&mut self, request: &Json) -> Result<Json, Breakdown>;
}

impl<F: FnMut(&Json) -> Json> Adapter for F {
    fn ask(&mut self, request: &Json) -> Result<Json, Breakdown> {
        Ok(self(request))
    }
}

/// Why there is no reply. This is never taken for a refusal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Breakdown {
    /// What happened.
    pub message: String,
    /// Whether it is no use asking again.
    pub is_final: bool,
}

impl Breakdown {
    /// A breakdown that the adapter can recover from.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), is_final: false }
    }
}

/// The reply to `hello`.
#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub(crate) struct Declaration {
    protocol: u32,
    pub name: String,
    operations: Option<Vec<String>>,
    types: Option<Vec<String>>,
    dialects: Option<Vec<String>>,
    pub strict: bool,
    pub fault_kinds: bool,
}

impl Default for Declaration {
    fn default() -> Self {
        Self {
            protocol: PROTOCOL,
            name: "the implementation".to_owned(),
            operations: None,
            types: None,
            dialects: None,
            strict: false,
            fault_kinds: true,
        }
    }
}

impl Declaration {
    pub fn request() -> Json {
        json!({ "id": "hello", "op": "hello", "protocol": PROTOCOL })
    }

    pub fn of(adapter: &mut dyn Adapter) -> Result<Self, String> {
        let reply = adapter.ask(&Self::request());
        let reply =
            reply.map_err(|breakdown| format!("no reply to `hello`: {}", breakdown.message))?;
        let declared = Self::deserialize(&reply)
            .map_err(|error| format!("the reply to `hello` is malformed: {error}"))?;
        match declared.protocol {
            PROTOCOL => Ok(declared),
            other => Err(format!("the adapter speaks protocol {other}, and this is {PROTOCOL}")),
        }
    }

    /// What the case needs and the implementation lacks.
    pub fn lacks(&self, case: &Case) -> Option<String> {
        let needs = [
            ("operation", Some(&case.op), &self.operations),
            ("type", case.ty.as_ref(), &self.types),
            ("dialect", case.dialect.as_ref(), &self.dialects),
        ];
        needs.into_iter().find_map(|(what, needed, declared)| {
            let needed = needed?;
            (!declared.as_ref()?.contains(needed)).then(|| format!("the {what} {needed}"))
        })
    }
}
