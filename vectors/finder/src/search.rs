//! Finds vectors for any type, by keeping each random stream that shows something new.

use std::collections::{BTreeSet, HashSet};

use posewire_conformance::cases::{random, request};
use posewire_conformance::operations::bits::BitString;
use posewire_conformance::operations::{Types, types};
use posewire_spec::{Branches, Field, Layout, Schema, Stream};
use posewire_vectors::Vector;
use rand::{Rng, RngCore, SeedableRng};
use rand_pcg::Pcg64;

const SAMPLES: usize = 600;
const MUTANTS: usize = 3000;
/// The search also ends once it has looked at this many bits, so a long type takes no longer.
const BITS_LOOKED_AT: usize = 400_000;

/// What a stream shows: its branches, its fields' widths and extremes, and its fault.
struct Shown {
    bits: BitString,
    features: BTreeSet<String>,
    clause: String,
    kind: &'static str,
}

/// Vectors that take the branches of a type, put each field at each width and at its extremes, and
/// show each fault and non-canonical form. The search is random but repeatable, so it can miss a
/// branch that few values take; the second result names each that was not taken.
pub fn covering(schema: &Schema, layout: &Layout) -> Result<(Vec<Vector>, Vec<String>), String> {
    let layout = &layout.clone().showing_private();
    let branches = Branches::of(layout);
    let types = Types::new(schema.clone());
    let mut random = Pcg64::seed_from_u64(0);
    let mut pool: Vec<BitString> = Vec::new();
    let mut bits_left = BITS_LOOKED_AT / 4;
    while pool.len() < SAMPLES && bits_left > 0 {
        // Values that are built are short, and those that are sampled reach the edges.
        let built = layout.sample_valid(&mut || random.next_u64());
        let built = built.and_then(|value| random::written(layout, &value));
        for bits in built.into_iter().chain([random::stream(layout, &mut random)]) {
            bits_left = bits_left.saturating_sub(bits.len());
            pool.push(bits);
        }
    }
    bits_left = BITS_LOOKED_AT;
    let mut kept = novel(&pool, layout, &branches);
    let mut seen: HashSet<String> = kept.iter().flat_map(|shown| shown.features.clone()).collect();
    pool = kept.iter().map(|shown| shown.bits.clone()).collect();
    for _ in 0..MUTANTS {
        // The smaller of two keeps the vectors short, and a find is a parent in its turn.
        let [a, b] = [(); 2].map(|()| &pool[random.random_range(0..pool.len())]);
        let mutant = random::damaged(layout, if a.len() < b.len() { a } else { b }, &mut random);
        let Some(left) = bits_left.checked_sub(mutant.len()) else { break };
        bits_left = left;
        let before = seen.len();
        seen.extend(show(&mutant, layout, &branches).features);
        pool.extend((seen.len() > before).then_some(mutant));
    }
    kept = novel(&pool, layout, &branches);
    // With only refusals to check, an implementation that refuses everything would pass.
    if kept.iter().all(|shown| shown.kind != "valid") {
        let name = layout.name();
        let version = layout.net_version();
        return Err(format!(
            "found no valid value of `{name}` at network version {version}; can its `where` rules hold?"
        ));
    }
    let name = layout.name().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let vector = |(index, shown): (usize, &Shown)| {
        let name = name.trim_end_matches('-');
        let version = layout.net_version();
        let id = format!("{name}/version-{version}/{}-{index}", shown.kind);
        let news: Vec<&str> = shown.features.iter().take(3).map(String::as_str).collect();
        let why = format!("The first to show {}.", news.join("; "));
        let input = types::input(layout, request::stream(&shown.bits));
        request::answered(&id, &[&shown.clause], &why, "decode", input, &types)
    };
    let missed = branches.all().into_iter().filter(|name| !seen.contains(*name)).map(str::to_owned);
    Ok((kept.iter().enumerate().map(vector).collect::<Result<_, _>>()?, missed.collect()))
}

/// From valid and short to faulty and long, each stream that adds a feature, with just those it adds.
fn novel(pool: &[BitString], layout: &Layout, branches: &Branches) -> Vec<Shown> {
    let mut all: Vec<Shown> = pool.iter().map(|bits| show(bits, layout, branches)).collect();
    all.sort_by_key(|shown| (shown.kind != "valid", shown.bits.len()));
    let mut seen = HashSet::new();
    all.retain_mut(|shown| {
        shown.features.retain(|feature| seen.insert(feature.clone()));
        !shown.features.is_empty()
    });
    all
}

fn show(bits: &BitString, layout: &Layout, branches: &Branches) -> Shown {
    let bytes = bits.bytes(0, false);
    let stream = Stream::new(&bytes, 0, Some(bits.len())).expect("the bytes hold their bits");
    let (fields, result) = layout.explain(stream);
    let mut features = BTreeSet::new();
    if result.is_ok() {
        features.extend(branches.taken(stream).into_iter().map(str::to_owned));
    }
    let (kind, clause) = match result.map_or_else(Some, |decoded| decoded.noncanonical) {
        Some(fault) => {
            features.insert(format!("{} in {}", fault.kind.name(), general(&fault.field)));
            (fault.kind.name(), fault.clause)
        }
        None => {
            features.insert("a valid value".to_owned());
            let is_number = |field: &&Field| !field.raw.is_empty() && field.value.is_some();
            features.extend(fields.iter().filter(is_number).flat_map(edges));
            ("valid", fields.first().map_or_else(|| layout.name().to_owned(), |f| f.clause.clone()))
        }
    };
    Shown { bits: bits.clone(), features, clause, kind }
}

/// A field's width, and which end of a signed or unsigned range it is at.
fn edges(field: &Field) -> Vec<String> {
    let name = general(&field.path);
    let (low, top) = field.raw.split_at(field.raw.len() - 1);
    let low =
        if low.contains('1') { (!low.contains('0')).then_some("ones") } else { Some("zeros") };
    let edge = low.map(|low| format!("{name} as {low} under a top bit of {top}"));
    edge.into_iter().chain([format!("{name} in {} bits", field.raw.len())]).collect()
}

/// A field's name without its indices.
fn general(path: &str) -> String {
    let name: String = path.split(['[', ']']).step_by(2).collect();
    if name.is_empty() { "the value".to_owned() } else { name }
}
