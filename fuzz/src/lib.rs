//! Gives a fuzz target its first inputs, so that none need be stored.

use std::fs;
use std::path::Path;

use posewire_properties::TARGETS;

/// The files in the command line's `samples` that a target reads, by extension.
const SAMPLES: [(&str, &str); 6] = [
    ("scenario_text", "toml"),
    ("schema_text", "wire"),
    ("dissectors", "wire"),
    ("capture_files", "pcap"),
    ("text_inputs", "csv"),
    ("text_inputs", "json"),
];

/// libFuzzer makes inputs as long as its longest seed, and long ones slow it down.
const LONGEST: usize = 6_000;

/// Writes a target's seeds to `corpus/TARGET`, which libFuzzer is about to read.
pub fn sow(name: &str) {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let target = TARGETS.iter().find(|target| target.name == name).expect("a listed target");
    let mut seeds = (target.seeds)(&posewire_vectors::all());
    for folder in ["../conformance/cli/samples", "../conformance/cli/samples/why"] {
        let paths = fs::read_dir(here.join(folder)).expect("the samples").flatten();
        let mut paths: Vec<_> = paths.map(|entry| entry.path()).collect();
        paths.sort();
        let is_wanted = |path: &&_| {
            let extension = Path::extension(path).and_then(|extension| extension.to_str());
            SAMPLES.contains(&(name, extension.unwrap_or_default()))
        };
        seeds.extend(paths.iter().map(|path| path.as_path()).filter(is_wanted).flat_map(fs::read));
    }
    let corpus = here.join("corpus").join(name);
    fs::create_dir_all(&corpus).expect("a folder for the corpus");
    for (index, seed) in seeds.iter().enumerate() {
        let start = &seed[..seed.len().min(LONGEST)];
        fs::write(corpus.join(format!("seed-{index}")), start).expect("room for a seed");
    }
}
