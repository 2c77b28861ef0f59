//! Where the bits go.

mod comparison;
mod counts;
mod report;
mod rows;
mod time;
mod waste;

use posewire_capture::profile::{Profile, Profiler, Selection};
use posewire_capture::{Decoder, Options};

use crate::content::GAME;
use crate::support::{Capture, described};

fn profile_with(
    capture: &Capture,
    options: Options,
    selection: impl Selection + 'static,
) -> Profile {
    let profiler = Profiler::new(selection, true);
    capture.read_with(Decoder::new(options.profiled_by(&profiler)).unwrap().summary_only());
    profiler.finish()
}

/// Of the door's game. Its rows must hold every bit of the capture.
fn profile(capture: &Capture) -> Profile {
    static OPTIONS: std::sync::LazyLock<Options> = std::sync::LazyLock::new(|| described(GAME));
    let profile = profile_with(capture, OPTIONS.clone(), ());
    let bytes: usize = capture.datagrams.iter().map(|datagram| datagram.payload.len()).sum();
    assert_eq!(profile.bits(), 8 * bytes as u64);
    profile
}

/// The bits and the count of the leaf with this path, as in `server/Door/Health`.
fn leaf(profile: &Profile, wanted: &str) -> (u64, u64) {
    let mut found = (0, 0);
    profile.for_each_leaf(|from, path, row| {
        if format!("{from}/{}", path.join("/")) == wanted {
            found = (row.total().bits, row.total().count);
        }
    });
    found
}
