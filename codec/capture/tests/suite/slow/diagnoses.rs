//! When traffic cannot be read, the likeliest cause is named, and no other.

use posewire_capture::{Framing, Options};
use rand::{RngCore, SeedableRng};

use crate::support::bits::*;
use crate::support::{CLIENT, Capture, Match, Talk, VERSION, address, known};

/// The start of each problem that is not a count.
fn causes(capture: &Capture, options: Options) -> Vec<String> {
    let problems = capture.read(options).summary.problems();
    let start = |it: &String| it.split(' ').take(6).collect::<Vec<_>>().join(" ");
    problems.iter().filter(|it| !it.starts_with("not read")).map(start).collect()
}

fn on_port() -> Options {
    let mut options = Options::default();
    options.port = Some(7777);
    options
}

fn add_noise(capture: &mut Capture, count: usize) {
    let mut random = rand_pcg::Pcg64::seed_from_u64(1);
    for index in 0..count {
        let mut bytes = vec![0; 40];
        random.fill_bytes(&mut bytes);
        capture.add(index % 2 == 0, bytes);
    }
}

#[test]
fn a_capture_with_no_connection_says_why() {
    let mut noise = Capture::default();
    assert_eq!(causes(&noise, Options::default()), ["the capture holds no UDP datagrams"]);
    add_noise(&mut noise, 6);
    let mut elsewhere = noise.between(address(1, 9000), CLIENT);
    noise.read(Options::default()).notes("with port 7777 that show no sign of being Unreal's: 6.");
    elsewhere.read(Options::default()).notes("none of its 6 UDP datagrams is Unreal traffic");
    elsewhere.read(on_port()).notes("none of its 6 UDP datagrams has the port that was given");
    elsewhere.datagrams[0].is_cut = true;
    assert_eq!(causes(&elsewhere, Options::default()), ["the capture's snap length is too"]);
}

#[test]
fn beside_a_connection_only_the_usual_port_is_remarked_on() {
    let game = Match::new(Framing::new(VERSION)).with_walk(2).capture;
    let mut noise = Capture::default();
    add_noise(&mut noise, 6);
    noise.datagrams[0].is_cut = true;
    let beside =
        |port| causes(&game.merged(&noise.between(address(5, port), CLIENT)), Options::default());
    assert_eq!(beside(9000), [""; 0]);
    assert_eq!(beside(7777), ["UDP datagrams with port 7777 that"]);
}

#[test]
fn noise_is_put_down_to_encryption() {
    let after = |kept, noise| {
        let mut capture = Match::new(Framing::new(VERSION)).with_walk(2).capture.picked(0..kept);
        add_noise(&mut capture, noise);
        causes(&capture, on_port())
    };
    assert_eq!(after(0, 9), ["almost nothing parses, and no sequence"]);
    assert_eq!(after(1, 9), ["almost nothing parses, and no sequence"]);
    assert_eq!(after(2, 9), ["the handshake is readable but the"]);
    assert_eq!(after(4, 0), [""; 0]);
    // Three data packets parse.
    assert_eq!(after(7, 3), [""; 0]);
    assert_eq!(after(7, 4), ["the handshake is readable but the"]);
}

#[test]
fn encryption_that_the_server_announces_is_named_once_a_packet_fails() {
    let after = |from_server, message, noise| {
        let mut talk = Talk::greeted();
        let bunches = [bunch("@0 #2 =255", uint(message, 8))];
        if from_server {
            talk.send(&bunches)
        } else {
            talk.answer(0, &bunches)
        }
        add_noise(&mut talk.capture, noise);
        causes(&talk.capture, on_port())
    };
    assert_eq!(after(true, 21, 1), ["the connection turns on encryption, which"]);
    assert!([after(true, 21, 0), after(true, 9, 1), after(false, 21, 1)].concat().is_empty());
}

#[test]
fn iris_is_known_by_its_hello_or_its_channel() {
    let with = |features, name| {
        let mut talk = Talk::new();
        talk.answer(0, &[bunch("open @0 #1 =255", hello(features))]);
        talk.say(&format!("open @2 #1 ={name}"), opening(20, 21, None));
        talk.read().has_note("this looks like Iris")
    };
    assert!(with(3, "Voice") && with(0, "295") && with(0, "DataStream"));
    assert!(!with(2, "Voice") && !with(1, "Actor"));
    Capture::of_fixture("iris.pcap").read(Options::default()).notes("this looks like Iris");
}

#[test]
fn bunches_that_mostly_do_not_add_up_suggest_a_changed_engine() {
    let with = |mut talk: Talk, malformed, sound| {
        (0..malformed).for_each(|_| talk.say("@3", uint(3, 5)));
        (0..sound).for_each(|_| talk.set(3, &[(2, flag(true))]));
        causes(&talk.capture, known())
    };
    assert_eq!(with(Talk::new(), 4, 3), ["the packets parse but hold nothing"]);
    assert_eq!(with(Talk::with_replicator(), 4, 2), ["the packets parse but what is"]);
    assert!(with(Talk::new(), 3, 0).is_empty() && with(Talk::new(), 4, 4).is_empty());
    let mut with_message = Talk::new();
    with_message.sync(&[1]);
    assert!(with(with_message, 9, 0).is_empty());
}

#[test]
fn clear_sequences_before_unknown_bits_suggest_changed_headers() {
    let with = |count, noise, options| {
        let mut talk = Talk::new();
        (0..count).for_each(|_| talk.send(&[uint(u64::MAX, 20)]));
        add_noise(&mut talk.capture, noise);
        causes(&talk.capture, options)
    };
    assert_eq!(with(5, 3, Options::default()), ["sequence numbers are in the clear,"]);
    assert_eq!(with(5, 4, Options::default()), ["UDP datagrams with port 7777 that"]);
    assert_eq!(with(4, 0, Options::default()), ["UDP datagrams with port 7777 that"]);
    // The other engines were not tried.
    assert_eq!(with(5, 0, known()), ["if the engine that was given"]);
}

#[test]
fn a_framing_that_fits_by_chance_is_refused() {
    let mut options = Options::default();
    options.handler_bits = 48;
    let decoded = Capture::of_fixture("header-extra-48.hex").read(options);
    decoded.gives(0).notes("changed engine").does_not_note("missing").does_not_note("read as");

    let with_strays = |count: u16| {
        let mut talk = Talk::new();
        (1..=3).for_each(|uid| talk.sync(&[uid]));
        (1..=count).for_each(|stray| talk.capture.add(true, packet(3000 * stray, 0, 1, &[])));
        causes(&talk.capture, known())
    };
    assert_eq!(with_strays(2), [""; 0]);
    assert_eq!(with_strays(3), ["packets end where they should, but"]);
}

#[test]
fn an_engine_that_is_too_old_is_not_taken_for_encryption() {
    let old = Capture::of_fixture("ue4-before-14.hex").read(Options::default());
    old.gives(0).notes("older than 4.25").does_not_note("encrypt");
}

#[test]
fn a_hello_from_the_server_suggests_reversed_marks_only_in_a_list() {
    let is_blamed = |words, message, is_listed| {
        let mut talk = Talk::new();
        talk.say(words, uint(message, 8));
        let capture = if is_listed { talk.capture.listed(Some) } else { talk.capture };
        capture.read(known()).has_note("swap the marks")
    };
    assert!(is_blamed("open @0 #1 =255", 0, true) && is_blamed("open @0 #1 =Control", 0, true));
    assert!(!is_blamed("open @0 #1 =255", 0, false) && !is_blamed("open @0 #1 =255", 9, true));
    assert!(!is_blamed("@0 #1 =255", 0, true) && !is_blamed("open @0 #1 =Voice", 0, true));
}
