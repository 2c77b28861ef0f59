//! Our own answers to the adapter protocol.

use posewire_spec::Schema;
use serde_json::{Value as Json, json};

use super::Own;
use super::adapter::{Adapter, Breakdown, PROTOCOL};
use crate::operations::types::merged;
use crate::operations::{self, Types};

/// One of our own implementations, as an adapter.
#[derive(Clone, Debug)]
pub struct Reference {
    own: Own,
    types: Types,
}

impl Reference {
    /// The implementation, for the types of this schema.
    pub fn new(own: Own, schema: Schema) -> Self {
        Self { own, types: Types::new(schema) }
    }

    /// The reply to any JSON at all.
    pub fn reply(&self, request: &Json) -> Json {
        let answer = match request["op"].as_str().unwrap_or_default() {
            "hello" => {
                let name = if self.own == Own::Codec { "codec" } else { "interpreter" };
                Ok(json!({ "protocol": PROTOCOL, "name": format!("the posewire {name}") }))
            }
            op => operations::find(op)
                .ok_or_else(|| "no such operation".to_owned())
                .and_then(|operation| operation.answer(request, self.own, &self.types)),
        };
        let answer = answer.unwrap_or_else(|why| json!({ "unsupported": why }));
        merged(json!({ "id": request["id"] }), answer)
    }
}

impl Adapter for Reference {
    fn ask(&mut self, request: &Json) -> Result<Json, Breakdown> {
        Ok(self.reply(request))
    }
}
