//! What is printed alike for a trace and for a capture.

use std::io::Write;

use posewire_model::predict::Pose;

use crate::failure::Result;
use crate::output::Output;
use crate::prediction::rounded;

/// In the form of a trace.
pub fn write_shown(out: &mut Output, rows: impl Iterator<Item = (u64, u64, Pose)>) -> Result {
    writeln!(out, "frame,uid,x,y,z,yaw")?;
    for (frame, uid, pose) in rows {
        let [x, y, z] = pose.location.map(rounded);
        let yaw = rounded(pose.yaw) % 360.0;
        writeln!(out, "{frame},{uid},{x},{y},{z},{yaw}")?;
    }
    Ok(())
}

/// The first few of a list, for a message.
pub fn some_of(items: impl ExactSizeIterator<Item = impl ToString>) -> String {
    const SHOWN: usize = 12;
    let more = items.len().saturating_sub(SHOWN);
    let first = items.take(SHOWN).map(|item| item.to_string()).collect::<Vec<_>>().join(", ");
    if more > 0 { format!("{first} and {more} more") } else { first }
}
