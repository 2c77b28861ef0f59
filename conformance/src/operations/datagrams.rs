//! `datagrams`: the bunches that a server's datagrams deliver.

use posewire::NetVersion;
use posewire_capture::{Bunch, Framing};
use serde_json::{Value as Json, json};

use super::{Operation, Types};
use crate::check::Own;

pub(super) struct Datagrams;

impl Operation for Datagrams {
    fn name(&self) -> &'static str {
        "datagrams"
    }

    fn answer(&self, input: &Json, _: Own, _: &Types) -> Result<Json, String> {
        let (framing, datagrams) =
            request(input).ok_or("it needs net_version, session_ids and datagrams in hex")?;
        let reply = |bunch: &Bunch| {
            let hex = format!("{:x}", bunch.payload());
            let bits = bunch.payload().len();
            json!({ "channel": bunch.channel(), "open": bunch.opens(), "close": bunch.closes(), "hex": hex, "bits": bits })
        };
        let bunches = posewire_capture::reassemble(&framing, datagrams.iter().map(Vec::as_slice));
        Ok(json!({ "bunches": bunches.iter().map(reply).collect::<Vec<_>>() }))
    }
}

fn request(input: &Json) -> Option<(Framing, Vec<Vec<u8>>)> {
    let mut framing = Framing::new(NetVersion(input["net_version"].as_u64()?.try_into().ok()?));
    framing.session_ids = input["session_ids"].as_bool()?;
    let datagrams =
        input["datagrams"].as_array()?.iter().map(|datagram| hex::decode(datagram.as_str()?).ok());
    Some((framing, datagrams.collect::<Option<_>>()?))
}
