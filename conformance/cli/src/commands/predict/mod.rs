//! `posewire predict`

mod arguments;
mod capture;
mod pawns;
mod print;
mod trace;

use crate::failure::{Failure, Result};
use crate::input::Source;
pub use arguments::Arguments;

pub fn run(arguments: &Arguments) -> Result {
    let mut source = Source::open_all(&arguments.file)?;
    if crate::capture::is_capture(&mut source)? {
        return match arguments.interval {
            Some(_) => pawns::run(arguments, source),
            None => capture::run(arguments, source),
        };
    }
    if arguments.client_fps.is_some() || arguments.connection.is_some() {
        return Err(Failure::cannot_run(format!(
            "--client-fps and --connection are for a capture, and {} is not one",
            source.name
        )));
    }
    if arguments.picks_pawns() {
        return Err(Failure::cannot_run(format!(
            "--class, --from and --to are for a capture, and {} is not one",
            source.name
        )));
    }
    trace::run(arguments, &source.read_all()?)
}
