//! Runs every target once on each input of its corpus, for a tool that measures coverage.

use std::path::Path;
use std::{fs, io};

use posewire_properties::TARGETS;

fn main() -> io::Result<()> {
    for target in TARGETS {
        posewire_fuzz::sow(target.name);
        let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target.name);
        let mut count = 0;
        for entry in fs::read_dir(corpus)? {
            (target.holds)(&fs::read(entry?.path())?);
            count += 1;
        }
        println!("{}: {count} inputs", target.name);
    }
    Ok(())
}
