//! What the targets' seeds have in common.

use posewire_vectors::Vector;
use rand::{RngCore, SeedableRng};
use rand_pcg::Pcg64;

/// Inputs for a target to start from.
pub type Seeds = Vec<Vec<u8>>;

/// For a target that makes its own input: streams of choices that are long enough to reach all of it.
pub fn choices(count: u64, len: usize) -> Seeds {
    let stream = |seed| {
        let mut bytes = vec![0; len];
        Pcg64::seed_from_u64(seed).fill_bytes(&mut bytes);
        bytes
    };
    (0..count).map(stream).collect()
}

/// The vectors that ask for one operation.
pub fn of_operation<'a>(vectors: &'a [Vector], op: &'a str) -> impl Iterator<Item = &'a Vector> {
    vectors.iter().filter(move |vector| vector.op == op)
}
