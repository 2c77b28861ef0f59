//! Lists the files in `data/`, so that none can be left out of the crate.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=data");
    let mut entries = Vec::new();
    for entry in fs::read_dir("data")? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.ends_with(".json") {
            let path = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/data/{name}\")");
            entries.push(format!("({name:?}, include_str!({path}))"));
        }
    }
    entries.sort();
    let folder = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(Path::new(&folder).join("files.rs"), format!("&[{}]", entries.join(",")))
}
