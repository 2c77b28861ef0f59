//! The scenario fuzz target, on the samples with a line changed.

use std::fs;
use std::path::Path;

use posewire_properties as properties;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

#[test]
fn damaged_scenarios() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../conformance/cli/samples/why");
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let texts: Vec<String> = paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    let lines = texts.iter().flat_map(|text| text.lines()).filter(|line| !line.starts_with('#'));
    let lines: Vec<&str> = lines.collect();
    let values = ["0", "-1", "nan", "inf", "1e9", "4294967295", "\"\"", "[]", "{}", "[1e9, -1e9]"];
    let mut random = Pcg64::seed_from_u64(5);
    for _ in 0..3_000 {
        let mut damaged: Vec<String> =
            texts.choose(&mut random).unwrap().lines().map(Into::into).collect();
        let at = random.random_range(0..damaged.len());
        match damaged[at].split_once('=').filter(|_| random.random()) {
            Some((key, _)) => {
                damaged[at] = format!("{key}= {}", values.choose(&mut random).unwrap())
            }
            None => damaged.insert(at, (*lines.choose(&mut random).unwrap()).to_owned()),
        }
        properties::scenario_text(damaged.join("\n").as_bytes());
    }
}
