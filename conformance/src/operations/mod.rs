//! The operations of the adapter protocol, a module each.
//!
//! To add one, implement `Operation`, list it in `ALL`, and describe it in `adapter-protocol.md`.
//! Its vectors are made in `vectors/maker`.

pub mod bits;
mod compact;
pub(crate) mod compare;
mod datagrams;
mod decode;
mod encode;
mod graph;
mod graph_scene;
pub mod play;
mod prediction;
mod quantize;
pub mod types;

use posewire_vectors::Vector;
use serde_json::Value as Json;

use crate::check::{Case, Declaration, Mismatch, Own, Probe};
pub use types::Types;

pub(crate) const ALL: &[&dyn Operation] = &[
    // The wire.
    &decode::Decode,
    &encode::Encode,
    &quantize::Quantize,
    &quantize::Dequantize,
    &compact::Send,
    &compact::Receive,
    // The replication graph.
    &graph::Replicate,
    // Sending and showing.
    &prediction::Cadence,
    &prediction::Predict,
    // The framing.
    &datagrams::Datagrams,
];

/// One kind of request.
pub(crate) trait Operation {
    /// The request's `op`.
    fn name(&self) -> &'static str;

    /// Our own reply, or why there is none. The input may be any JSON at all.
    fn answer(&self, input: &Json, own: Own, types: &Types) -> Result<Json, String>;

    /// How a reply differs from the right one, if it does. [`compare::within`] allows a tolerance.
    fn compare(&self, probe: &Probe, reply: &Json, _: &Declaration, _: &Types) -> Option<Mismatch> {
        compare::exactly(&probe.output, reply)
    }

    /// More cases that follow from one of its vectors.
    fn derive(&self, _: &Vector, _: &Types) -> Vec<Case> {
        Vec::new()
    }
}

pub(crate) fn find(name: &str) -> Option<&'static dyn Operation> {
    ALL.iter().copied().find(|operation| operation.name() == name)
}
