//! `--pcap` and `--received`

use posewire_capture::CaptureWriter;
use posewire_model::graph::ConnectionId;
use posewire_model::predict::Sample;
use posewire_sim::MessageKind;
use posewire_sim::system::{Log, Message};
use serde_json::{Value as Json, json};

use crate::failure::{Failure, Result};
use crate::output::Output;

/// Writes the capture, and the messages that decoding it must give.
pub struct Recorder {
    pcap: Option<CaptureWriter<Output>>,
    received: Option<Output>,
    only: Option<ConnectionId>,
    type_name: &'static str,
}

impl Recorder {
    pub fn new(
        pcap: Option<Output>,
        received: Option<Output>,
        only: Option<ConnectionId>,
        message: MessageKind,
    ) -> Result<Self> {
        let pcap = pcap.map(CaptureWriter::new).transpose().map_err(Failure::cannot_run)?;
        Ok(Self { pcap, received, only, type_name: message.type_name() })
    }

    pub fn write(&mut self, log: &Log) -> Result {
        let is_wanted = |connection| self.only.is_none_or(|only| only == connection);
        if let Some(pcap) = &mut self.pcap {
            for datagram in log.datagrams.iter().filter(|datagram| is_wanted(datagram.connection)) {
                pcap.write(datagram.time, datagram.from, datagram.to, &datagram.bytes)
                    .map_err(Failure::cannot_run)?;
            }
        }
        if let Some(received) = &mut self.received {
            let mut messages = log.messages.iter().filter(|message| is_wanted(message.connection));
            messages.try_for_each(|message| received.json(&record(message, self.type_name)))?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result {
        self.pcap
            .map(CaptureWriter::into_inner)
            .into_iter()
            .chain(self.received)
            .try_for_each(Output::finish)
    }
}

/// In the form that `decode` prints.
fn record(message: &Message, type_name: &str) -> Json {
    let number = |real: f64| if real.fract() == 0.0 { json!(real as i64) } else { json!(real) };
    let player = |Sample { uid, pose }: &Sample| {
        let location = pose.location.map(number);
        json!({ "uid": uid.to_string(), "location": location, "yaw": number(pose.yaw) })
    };
    json!({
        "time": message.time.as_micros() as f64 / 1e6,
        "connection": message.address.to_string(),
        "type": type_name,
        "value": { "players": message.players.iter().map(player).collect::<Json>() },
    })
}
