//! One small and quick program, since `cargo mutants` builds and runs it once for each mutant.

mod api;
mod compact;
mod generated;
mod layouts;
mod no_allocation;
mod quantizers;
mod runtime;
mod views;

use std::sync::LazyLock;

use posewire_spec::Schema;
use posewire_vectors::Vector;

static SCHEMA: LazyLock<Schema> = LazyLock::new(Schema::standard);
static VECTORS: LazyLock<Vec<Vector>> = LazyLock::new(posewire_vectors::all);

/// Bytes with no pattern, which are the same every time.
fn noise(len: usize) -> Vec<u8> {
    use rand::{RngCore, SeedableRng};
    let mut bytes = vec![0; len];
    rand_pcg::Pcg64::seed_from_u64(len as u64).fill_bytes(&mut bytes);
    bytes
}

/// The plainest reader there is.
fn field(bytes: &[u8], at: usize, width: usize) -> u64 {
    (0..width).map(|n| u64::from(bytes[(at + n) / 8] >> ((at + n) % 8) & 1) << n).sum()
}
