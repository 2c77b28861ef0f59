//! A stream of compact messages from a movement trace.

use clap::{Args, value_parser};
use posewire::compact::{MOST_SLOTS, Sender};
use posewire::{NetVersion, PackedVector, Pose};
use posewire_input::csv::{PlayerRow, TraceRow};
use posewire_sim::playback::Recording;
use posewire_spec::Encoded;

use crate::compact::{self, COMPACT};
use crate::failure::note;

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// Send only the frames that N divides [default: every frame that has a row]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    interval: Option<u64>,

    #[command(flatten)]
    settings: compact::Settings,
}

impl Options {
    pub fn is_given(&self) -> bool {
        self.interval.is_some() || self.settings.is_given()
    }

    /// Each message, with the name of its type.
    pub fn encode(
        &self,
        text: &str,
        version: NetVersion,
        saturate: bool,
    ) -> Result<Vec<(String, Encoded)>, String> {
        let recording = Recording::read(text).map_err(|error| error.to_string())?;
        let sender = Sender::<MOST_SLOTS>::new(self.settings.or_defaults());
        let mut sender = sender.map_err(|error| error.to_string())?;
        let mut buffer = vec![0; Sender::<MOST_SLOTS>::MOST_BYTES];
        let is_sent = |frame: u64| frame.is_multiple_of(self.interval.unwrap_or(1));
        let mut messages = Vec::new();
        for (frame, rows) in recording.by_frame() {
            if rows.is_empty() || !is_sent(frame) {
                continue;
            }
            if let Some(TraceRow { pose, .. }) = rows.get(MOST_SLOTS) {
                let line = pose.line;
                return Err(format!(
                    "line {line}: frame {frame} is over the limit of {MOST_SLOTS} players [compact.refuse]"
                ));
            }
            let poses = rows.iter().map(|row| sendable(row.pose, version, saturate));
            let poses = poses.collect::<Result<Vec<Pose>, String>>()?;
            let bits =
                sender.send(&poses, version, &mut buffer).map_err(|error| error.to_string())?;
            messages.push((COMPACT.to_owned(), Encoded::new(bits.bytes().collect(), bits.len())));
        }
        if messages.is_empty() {
            return Err("--interval divides none of the trace's frames".to_owned());
        }
        Ok(messages)
    }
}

/// The row, at the location that a sync message would give it (`compact.same`).
fn sendable(row: PlayerRow, version: NetVersion, saturate: bool) -> Result<Pose, String> {
    let PlayerRow { line, uid, location, yaw } = row;
    let quantized = PackedVector::quantize(location, 1, 20, version);
    if quantized.loss.is_some() {
        let why = format!("line {line}: the location is out of range, and the engine saturates it");
        if !saturate {
            return Err(format!("{why}; --saturate does the same"));
        }
        note(why);
    }
    let location = quantized.value.to_floats(1);
    if location.iter().any(|&component| f64::from(component as i32) != component) {
        return Err(format!(
            "line {line}: the location is over the limit of 21,000 km [compact.same]"
        ));
    }
    Ok(Pose { uid, location, yaw })
}
