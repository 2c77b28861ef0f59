//! What goes wrong between a match and its capture.

use super::run;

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
fn strict_fails_on_a_gap_and_not_on_a_flaw_that_was_made_up_for() {
    run("decode two-capture-points-5s-skew.pcap --strict").exits(0, 250).notes("duplicate");
    run("decode channel-reuse-two-packets-missed.pcap").exits(0, 20).notes("shows the gaps): 2");
    assert_eq!(run("decode channel-reuse-two-packets-missed.pcap --strict").code, 1);
}
