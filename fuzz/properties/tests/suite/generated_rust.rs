//! Generated code, compiled, agrees with the interpreter on schemas that it has never met.
//!
//! `POSEWIRE_SEEDS=1000..1200` tries other random schemas.

use std::ops::Range;
use std::path::Path;

use crate::compiled::{Program, Subject};
use arbitrary::Unstructured;
use posewire_properties as properties;
use posewire_spec::Precision;
use posewire_vector_finder::covering;
use rand::{Rng, RngCore, SeedableRng};
use rand_pcg::Pcg64;

/// More than any fast path's window.
const SPARE_BITS: usize = 2400;

fn noise(len: usize, random: &mut Pcg64) -> Vec<bool> {
    let density = [0.05, 0.3, 0.5, 0.9][random.random_range(0..4)];
    (0..len).map(|_| random.random_bool(density)).collect()
}

/// Reads the bits at some offset, among other bits, and writes back what they hold.
fn read(program: &mut Program, subject: &Subject, bits: &[bool], random: &mut Pcg64) -> Vec<bool> {
    let offset = random.random_range(0..8);
    // A slice may end with the bits, or go on for long enough to hold a window beyond them.
    let padding = (offset + bits.len()).wrapping_neg() % 8;
    let after = [padding, padding, 8, SPARE_BITS][random.random_range(0..4)];
    let all = [&noise(offset, random), bits, &noise(after, random)].concat();
    let byte = |bits: &[bool]| bits.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(bit));
    let bytes: Vec<u8> = all.chunks(8).map(byte).collect();
    let value = program.read(subject, &bytes, offset, bits.len());
    value.and_then(|value| program.write(subject, &value, offset)).map(unpacked).unwrap_or_default()
}

fn unpacked((bytes, len): (Vec<u8>, usize)) -> Vec<bool> {
    (0..len).map(|bit| bytes[bit / 8] >> (bit % 8) & 1 == 1).collect()
}

/// Values near their edges and noise, and then the bits of each: exact, padded, cut and damaged.
fn exercise(program: &mut Program, subject: &Subject, rounds: usize, random: &mut Pcg64) {
    for _ in 0..rounds {
        let value = subject.layout.sample(&mut || random.next_u64());
        let sampled = program.write(subject, &value, random.random_range(0..8)).map(unpacked);
        let found = read(program, subject, &noise(SPARE_BITS, random), random);
        for bits in
            sampled.into_iter().chain([found]).filter(|bits| (1..20_000).contains(&bits.len()))
        {
            let at = random.random_range(0..bits.len());
            let mut padded = [bits.clone(), noise(SPARE_BITS, random)].concat();
            for stream in [&bits, &bits[..at], &padded] {
                read(program, subject, stream, random);
            }
            padded[at] ^= true;
            for stream in [&padded[..bits.len()], &padded] {
                read(program, subject, stream, random);
            }
        }
    }
}

fn seeds() -> Range<u64> {
    let Ok(seeds) = std::env::var("POSEWIRE_SEEDS") else { return 0..24 };
    let (first, end) = seeds.split_once("..").expect("a range, such as 1000..1200");
    first.parse().unwrap()..end.parse().unwrap()
}

fn random_program(language: &str) -> Program {
    let mut program = Program::new(&format!("random-schemas-{language}-{}", seeds().start));
    for seed in seeds() {
        let mut random = Pcg64::seed_from_u64(seed);
        let mut bytes = vec![0; 8000];
        random.fill_bytes(&mut bytes);
        let text = properties::arbitrary_schema(&mut Unstructured::new(&bytes));
        for subject in program.add(&format!("seed_{seed}"), &text).1 {
            // The C++ driver passes no arguments.
            if language == "rust" || !subject.has_arguments {
                exercise(&mut program, &subject, 10, &mut random);
            }
        }
    }
    program
}

#[test]
fn every_step_of_a_plan() {
    let mut program = Program::new("steps");
    let mut random = Pcg64::seed_from_u64(1);
    for subject in program.add("steps", include_str!("compiled/steps.wire")).1 {
        exercise(&mut program, &subject, 30, &mut random);
    }
    let code = program.code("steps");
    let calls = "load( load_first( extend( extend_from_ahead( look_ahead( stretch( stretch_either( \
        skip_either( past( exactly( numbers( unpack_all( pack_all(";
    for call in calls.split_whitespace() {
        assert!(code.contains(&format!(".{call}")), "no plan calls {call})");
    }
    program.assert_agrees();
}

fn containers(language: &str) -> Program {
    let mut program = Program::new(&format!("containers-{language}"));
    let mut random = Pcg64::seed_from_u64(1);
    for subject in program.add("containers", include_str!("compiled/containers.wire")).1 {
        exercise(&mut program, &subject, 40, &mut random);
    }
    program
}

#[test]
fn regions_sentinels_and_recursion() {
    let answers = containers("rust").assert_agrees();
    for kind in ["trailing_bits", "count_too_large", "forbidden", "out_of_range"] {
        assert!(answers.iter().any(|answer| answer[0] == kind), "{kind}");
    }
}

#[test]
#[ignore = "needs g++, clang++ and nlohmann-json"]
fn regions_sentinels_and_recursion_in_cpp() {
    assert!(containers("cpp").assert_cpp_agrees().len() > 100);
}

#[test]
#[ignore = "needs g++, clang++ and nlohmann-json"]
fn random_schemas_in_cpp() {
    assert!(random_program("cpp").assert_cpp_agrees().len() > 100);
}

#[test]
fn random_schemas() {
    let answers = random_program("rust").assert_agrees();
    for kind in ["truncated", "forbidden", "count_too_large", "out_of_range", "noncanonical"] {
        assert!(answers.iter().any(|answer| answer[0] == kind || answer[2][0] == kind), "{kind}");
    }
    let refusals = answers.iter().filter(|answer| answer[2].is_string()).count();
    println!("{} answers agree, of which {refusals} are refusals", answers.len());
    assert!(refusals < answers.len() * 2 / 3);
}

#[test]
fn the_example_structs_with_their_values_and_vectors() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../conformance/cli/samples");
    let mut program = Program::new("examples");
    let mut random = Pcg64::seed_from_u64(1);
    for example in ["hit", "vehicle", "inventory"] {
        let file = |ending| std::fs::read_to_string(samples.join(example).with_extension(ending));
        let (schema, subjects) = program.add(example, &file("wire").unwrap());
        let outermost = schema.outermost_signatures().next().unwrap();
        for subject in subjects.iter().filter(|subject| subject.layout.name() == outermost) {
            for line in file("json").unwrap().lines() {
                let shown = serde_json::from_str(line).unwrap();
                let value = subject.layout.quantize(&shown, Precision::Double).unwrap().value;
                let (bytes, bits) = program.write(subject, &value, 0).unwrap();
                let again = program.read(subject, &bytes, 0, bits).unwrap();
                assert_eq!(subject.layout.show(&again), shown);
            }
            for vector in covering(&schema, &subject.layout).unwrap().0 {
                let bytes = hex::decode(vector.input["hex"].as_str().unwrap()).unwrap();
                let bits = unpacked((bytes, vector.input["bits"].as_u64().unwrap() as usize));
                read(&mut program, subject, &bits, &mut random);
            }
            exercise(&mut program, subject, 50, &mut random);
        }
    }
    assert!(program.assert_agrees().len() > 2000);
}
