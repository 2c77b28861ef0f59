//! Whole captures of what goes wrong between a match and its file. Every byte of them is made up.

use posewire_capture::Options;

use crate::support::{Capture, Decoded, SERVER};

fn read(name: &str) -> Decoded {
    Capture::of_fixture(name).read(Options::default())
}

#[test]
fn a_clean_capture_is_exact_and_names_its_server() {
    let clean = read("reference-clean.pcap");
    clean.gives(60).is_exact().does_not_note("guess");
    assert!(clean.records.iter().all(|record| record.server == SERVER));
}

#[test]
fn after_a_gap_a_channels_actor_is_a_guess() {
    let actors = |it: &Decoded| {
        it.values().iter().map(|it| (it.actor.unwrap(), it.guessed)).collect::<Vec<_>>()
    };
    let whole = read("channel-reuse-whole.pcap");
    assert_eq!(actors(whole.is_exact()), [[(20, false); 10], [(22, false); 10]].concat());

    let missed = read("channel-reuse-two-packets-missed.pcap");
    missed.notes("another actor in a gap: 10").notes("shows the gaps): 2");
    assert_eq!(actors(&missed), [[(20, false); 10], [(20, true); 10]].concat());
    assert!(!missed.summary.is_exact());
}

#[test]
fn a_connection_that_is_captured_twice_is_read_once() {
    let doubled = read("docker-any-interface-doubles.pcap");
    assert_eq!(doubled.notes("address translation").story(), read("reference-clean.pcap").story());
    read("two-capture-points-5s-skew.pcap").gives(250).is_exact().notes("duplicate");
}

#[test]
fn packets_wait_for_the_clients_word() {
    read("one-second-outage.pcap").gives(80).notes("shows where): 20");
    read("rtt-600ms.pcap").gives(54);
}

#[test]
fn a_clock_that_steps_back_costs_no_time() {
    let decoded = read("clock-steps-back.pcap");
    let (first, last) =
        decoded.gives(60).notes("steps back by 3600.0 s").connection().times.unwrap();
    assert_eq!((last - first).as_millis(), 3050);
}

#[test]
fn sessions_are_told_apart() {
    for (name, cause) in [
        ("reconnect-without-handshake.pcap", "connects again"),
        ("two-clients-datagrams.hex", "further clients"),
    ] {
        let both = read(name);
        both.gives(120).notes(cause).does_not_note("guess");
        assert_eq!(both.values().iter().filter(|record| record.session == 1).count(), 60);
    }
}
