//! The vectors leave out no clause, type or branch of the chapters that they cover.

use std::collections::BTreeSet;

use posewire_spec::{Branches, CHAPTERS, Layout, Schema, Stream, clauses};
use posewire_vector_finder::covering;
use posewire_vectors::{Validity, Vector};

/// The folders of `spec/`, or single chapters, that are held to this.
const COVERED: &[&str] = &["wire/", "graph/", "prediction/", "engine/"];

fn is_covered(chapter: &str) -> bool {
    COVERED.iter().any(|start| chapter.starts_with(start))
}

/// A declaration is the only line of a `wire` block that starts with a capital.
fn covered_types() -> BTreeSet<&'static str> {
    let texts = CHAPTERS.iter().filter(|(name, _)| is_covered(name)).map(|(_, text)| *text);
    let blocks = texts.flat_map(|text| text.split("```wire\n").skip(1));
    let lines = blocks.flat_map(|rest| rest.split("```").next().unwrap().lines());
    let declarations = lines.filter(|line| line.starts_with(char::is_uppercase));
    declarations.filter_map(|line| line.split(['(', ' ']).next()).collect()
}

fn layout(schema: &Schema, vector: &Vector) -> Layout {
    let name = vector.input["type"].as_str().unwrap();
    let arguments = vector.input["args"].to_string();
    let ty = format!("{name}({})", arguments.trim_matches(['[', ']'])).replace("()", "");
    schema.layout(&ty, vector.input["net_version"].as_u64().unwrap() as u32).unwrap()
}

/// The branches of these vectors' types that none of them takes.
fn untaken(schema: &Schema, vectors: &[Vector]) -> Vec<String> {
    let mut all = BTreeSet::new();
    let mut taken = BTreeSet::new();
    for vector in vectors.iter().filter(|v| v.op == "decode" && v.result != Validity::Invalid) {
        let branches = Branches::of(&layout(schema, vector));
        let bytes = hex::decode(vector.input["hex"].as_str().unwrap()).unwrap();
        let [offset, bits] =
            ["offset", "bits"].map(|key| vector.input[key].as_u64().map(|n| n as usize));
        let stream = Stream::new(&bytes, offset.unwrap(), bits).unwrap();
        all.extend(branches.all().into_iter().map(str::to_owned));
        taken.extend(branches.taken(stream).into_iter().map(str::to_owned));
    }
    assert!(!all.is_empty());
    all.difference(&taken).cloned().collect()
}

#[test]
fn every_clause_has_a_vector() {
    let cited: BTreeSet<String> =
        posewire_vectors::all().into_iter().flat_map(|v| v.clauses).collect();
    let covered: Vec<_> = clauses().into_iter().filter(|c| is_covered(c.chapter)).collect();
    let missing: Vec<&str> =
        covered.iter().map(|c| c.id).filter(|id| !cited.contains(*id)).collect();
    assert!(covered.len() > 40);
    assert_eq!(missing, [""; 0]);
}

#[test]
fn every_type_has_a_valid_vector_and_every_branch_is_taken() {
    let mut vectors = posewire_vectors::all();
    let mut types = covered_types();
    assert!(types.len() >= 16);
    vectors.retain(|vector| vector.input["type"].as_str().is_some_and(|ty| types.contains(ty)));
    let mut untaken = untaken(&Schema::standard(), &vectors);
    // The engine's structs hold types of the framing, which has vectors of its own.
    untaken.retain(|branch| branch.split('.').next().is_some_and(|ty| types.contains(ty)));
    // Only a game's own settings split a tag's index. The spec's tests set them.
    assert_eq!(untaken, ["TagIndex.high: if", "TagIndex.more: if"]);
    for vector in vectors.iter().filter(|v| v.op == "decode" && v.result == Validity::Valid) {
        types.remove(vector.input["type"].as_str().unwrap());
    }
    assert_eq!(types, BTreeSet::new());
}

#[test]
fn every_framing_type_has_a_vector() {
    let vectors = posewire_vectors::all();
    let named: BTreeSet<&str> = vectors.iter().filter_map(|v| v.input["type"].as_str()).collect();
    let mut types = Schema::standard().signatures().collect::<Vec<_>>();
    types.retain(|ty| !named.contains(ty.split('(').next().unwrap()));
    assert_eq!(types, [""; 0]);
}

#[test]
fn a_branch_that_no_vector_takes_is_named() {
    let mut vectors = posewire_vectors::all();
    vectors.retain(|vector| ["yaw/0", "uid/1", "worked/sync-empty"].contains(&vector.id.as_str()));
    let untaken = untaken(&Schema::standard(), &vectors);
    let is_untaken = |name: &str| untaken.iter().any(|other| other == name);
    assert!(
        ["Axis.step: if", "Uid.id: if", "Sync.players: not empty", "Ue5Vector.xyz: float32"]
            .map(is_untaken)
            == [true; 4],
        "{untaken:?}"
    );
    assert_eq!(
        ["Axis.step: else", "Uid.id: else", "Sync.players: empty"].map(is_untaken),
        [false; 3]
    );
}

#[test]
fn the_search_covers_a_type_that_it_has_never_seen() {
    let shot = "Shot = {
        weapon  : u5 where weapon < 20
        aimed   : flag <- has(target)
        target  : Uid if aimed
        code    : u8
        secret  : Yaw if code == 255
        count   : u3 <- len(pellets)
        pellets : i6[count]
    }";
    let schema = Schema::standard().with_files(&[("shot.wire", shot)]).unwrap();
    let (vectors, missed) = covering(&schema, &schema.layout("Shot", 43).unwrap()).unwrap();
    assert_eq!((untaken(&schema, &vectors), missed), (Vec::new(), Vec::new()));
    for kind in
        ["valid", "noncanonical", "truncated", "forbidden", "count_too_large", "trailing_bits"]
    {
        assert!(vectors.iter().any(|vector| vector.id.contains(kind)), "{kind}");
    }
    assert!(vectors.len() < 60);
}

/// The quantisation chapter promises this.
#[test]
fn no_vector_asks_for_a_product_within_a_float_step_of_a_tie() {
    let mut checked = 0;
    for vector in posewire_vectors::all().iter().filter(|vector| vector.op == "quantize") {
        let real = &vector.input["real"];
        let setting = vector.input["args"][0].as_f64().unwrap_or(8.0);
        let factor = if vector.dialect.is_some() { setting } else { setting.exp2() / 360.0 };
        for float in real.as_array().map_or(std::slice::from_ref(real), Vec::as_slice) {
            let digits = &float.as_str().unwrap()[2..];
            let bits = u64::from_str_radix(digits, 16).unwrap();
            let is_single = digits.len() == 8;
            let real =
                if is_single { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) };
            let product = (real * factor).abs();
            let is_narrow = is_single || vector.dialect.as_deref() == Some("ue4");
            let step = (product.log2().floor() - if is_narrow { 23.0 } else { 52.0 }).exp2();
            let gap = (product.fract() - 0.5).abs();
            // From a step of 2 on, floats are whole and there is nothing to round.
            let is_near = gap > 1e-9 && gap <= step && step < 2.0;
            assert!(!is_near, "{}: {real}", vector.id);
            checked += 1;
        }
    }
    assert!(checked > 200);
}
