//! The capture properties on seeded bytes.

use posewire_properties as properties;
use rand::{RngCore, SeedableRng};

fn on_seeded_bytes(property: fn(&[u8]), cases: usize, length: usize) {
    let mut random = rand_pcg::Pcg64::seed_from_u64(4);
    for _ in 0..cases {
        let mut bytes = vec![0; length];
        random.fill_bytes(&mut bytes);
        property(&bytes);
    }
}

#[test]
fn any_loss_duplication_and_reordering() {
    on_seeded_bytes(properties::lossy_links, 600, 200);
}

#[test]
fn damaged_datagrams() {
    on_seeded_bytes(properties::datagram_sequences, 300, 80);
}

#[test]
fn files_cut_anywhere() {
    on_seeded_bytes(properties::capture_files, 100, 40);
}

#[test]
fn records_are_true_or_marked_and_what_is_missing_is_counted() {
    on_seeded_bytes(properties::true_records, 1_000, 1_000);
}

#[test]
fn updates_that_go_missing_between_sessions_are_counted() {
    properties::true_records(include_bytes!("finds/uncounted-updates.bin"));
}
