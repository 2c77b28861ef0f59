//! The codec against other ways to do its job, interleaved on the same input.
//!
//! A `ratio` is the peer's time over ours, so higher is better. We run through the public API,
//! which checks every bound, length and range. Arguments choose the ratios whose names contain
//! them: `cargo bench -p posewire --bench peers -- view-ue5 own`.

mod compact;
mod cpp;
mod movement;
mod own;
mod pieces;
mod race;
mod sync;

use posewire::NetVersion;

fn main() {
    sync::race::<false>("ue4", NetVersion::UE4_27);
    sync::race::<true>("ue5", NetVersion::UE5_7);
    movement::race::<false>("ue4", NetVersion::UE4_27);
    movement::race::<true>("ue5", NetVersion::UE5_7);
    own::race();
    compact::race();
}
