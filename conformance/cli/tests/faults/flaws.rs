//! What goes wrong between a match and its capture.

use super::run;

#[test]
fn a_clean_capture_is_exact_and_names_its_server() {
    let clean = run("decode reference-clean.pcap --strict");
    clean.exits(0, 60).does_not_note("guess");
    assert_eq!(clean.each("server"), ["10.0.0.1:7777"; 60]);
}

#[test]
fn after_a_gap_a_channels_actor_is_a_guess() {
    let whole = run("decode channel-reuse-whole.pcap --strict");
    assert_eq!(whole.exits(0, 20).each("actor"), [[20; 10], [22; 10]].concat());
    assert!(whole.each("guessed").iter().all(|mark| mark.is_null()));

    let missed = run("decode channel-reuse-two-packets-missed.pcap");
    missed.exits(0, 20).notes("another actor in a gap: 10").notes("shows the gaps): 2");
    let is_guess: Vec<bool> = missed.each("guessed").iter().map(|mark| **mark == true).collect();
    assert_eq!(is_guess, [[false; 10], [true; 10]].concat());
    assert_eq!(run("decode channel-reuse-two-packets-missed.pcap --strict").code, 1);
}

#[test]
fn a_connection_that_is_captured_twice_is_read_once() {
    let doubled = run("decode docker-any-interface-doubles.pcap");
    doubled.exits(0, 60).notes("address translation");
    assert_eq!(doubled.each("value"), run("decode reference-clean.pcap").each("value"));
    run("decode two-capture-points-5s-skew.pcap --strict").exits(0, 250).notes("duplicate");
}

#[test]
fn packets_wait_for_the_clients_word() {
    run("decode one-second-outage.pcap").exits(0, 80).notes("shows where): 20");
    run("decode rtt-600ms.pcap").exits(0, 54);
}

#[test]
fn a_clock_that_steps_back_costs_no_time() {
    run("decode clock-steps-back.pcap").exits(0, 60).notes("clock steps back by 3600.0 s");
    run("decode clock-steps-back.pcap --from 2.01").exits(0, 20);
    assert_eq!(run("inspect clock-steps-back.pcap").records[0]["seconds"], 3.05);
}

#[test]
fn a_flawed_capture_invents_no_incident() {
    let clean = run("predict reference-clean.pcap --uid 1");
    assert_eq!(clean.code, 0, "{}", clean.notes);
    for file in ["clock-steps-back.pcap", "docker-any-interface-doubles.pcap"] {
        let flawed = run(&format!("predict {file} --uid 1"));
        assert_eq!(flawed.exits(0, clean.records.len()).each("cause"), clean.each("cause"));
    }
}

#[test]
fn sessions_are_told_apart() {
    for (line, cause) in [
        ("decode reconnect-without-handshake.pcap", "connects again"),
        ("decode two-clients-datagrams.hex --datagrams", "further clients"),
    ] {
        let both = run(line);
        both.exits(0, 120).notes(cause).does_not_note("guess");
        assert_eq!(both.each("session").iter().filter(|session| ***session == 1).count(), 60);
    }
}
