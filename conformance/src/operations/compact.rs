//! `compact_send` and `compact_receive`: a whole stream of compact messages, at either end.

use serde_json::Value as Json;

use super::play::compact::{receive, send};
use super::{Operation, Types};
use crate::check::Own;

pub(super) struct Send;
pub(super) struct Receive;

impl Operation for Send {
    fn name(&self) -> &'static str {
        "compact_send"
    }

    fn answer(&self, input: &Json, own: Own, types: &Types) -> Result<Json, String> {
        send(input, own, types)
    }
}

impl Operation for Receive {
    fn name(&self) -> &'static str {
        "compact_receive"
    }

    fn answer(&self, input: &Json, own: Own, types: &Types) -> Result<Json, String> {
        receive(input, own, types)
    }
}
