//! Replies that were saved to a file, by something that the runner cannot start.

use std::collections::HashMap;

use serde_json::{Value as Json, json};

use super::{Adapter, Breakdown};

/// Saved replies, by id.
#[derive(Clone, Debug)]
pub struct Replies(HashMap<String, Json>);

impl Replies {
    /// Reads JSON values in any order, or a log in which some lines end with one.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut replies = HashMap::new();
        for (line, reply) in located(text)? {
            let id = reply["id"].as_str().ok_or(format!("line {line}: this reply has no `id`"))?;
            if replies.insert(id.to_owned(), reply.clone()).is_some_and(|other| other != reply) {
                return Err(format!("line {line}: an earlier reply with this `id` differs"));
            }
        }
        if replies.is_empty() {
            return Err("there are no replies here".to_owned());
        }
        replies.entry("hello".to_owned()).or_insert(json!({}));
        Ok(Self(replies))
    }
}

fn located(text: &str) -> Result<Vec<(usize, Json)>, String> {
    let error = match posewire_input::json::values(text) {
        Ok(values) => {
            let each = |found: posewire_input::json::Located| match found.value {
                Json::Array(items) => items.into_iter().map(|item| (found.line, item)).collect(),
                value => vec![(found.line, value)],
            };
            return Ok(values.into_iter().flat_map(each).collect());
        }
        Err(error) => error.to_string(),
    };
    let logged = |(number, line): (usize, &str)| {
        let reply = &line[line.find('{').filter(|_| line.contains("\"id\""))?..];
        let reply =
            serde_json::from_str(reply).map_err(|_| format!("line {number}: this is not JSON"));
        Some(reply.map(|reply| (number, reply)))
    };
    let replies: Vec<_> = (1..).zip(text.lines()).filter_map(logged).collect::<Result<_, _>>()?;
    if replies.is_empty() { Err(error) } else { Ok(replies) }
}

impl Adapter for Replies {
    fn ask(&mut self, request: &Json) -> Result<Json, Breakdown> {
        let reply = request["id"].as_str().and_then(|id| self.0.get(id));
        reply.cloned().ok_or_else(|| Breakdown::new("the file has no reply with this id"))
    }
}
