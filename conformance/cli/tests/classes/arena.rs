//! The synthetic sample, whose description is right, wrong or missing.

use std::sync::LazyLock;

use serde_json::json;

use crate::common::{run, stdout, transcript};
use crate::{Decoded, decode, description, sample};

static TRUTH: LazyLock<Decoded> = LazyLock::new(|| described(&[]));

/// The sample, read with its description after these edits.
fn described(edits: &[(&str, &str)]) -> Decoded {
    let edit = |text: String, (old, new): &(&str, &str)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    };
    decode(&sample("arena.pcap"), Some(&edits.iter().fold(description("arena.wire"), edit)), "")
}

#[test]
fn what_people_read() {
    let all = "decode samples/arena.pcap --schema samples/arena.wire --all";
    let commands = [
        format!("{all} --to 0.01 --actor 106,114"),
        format!("{all} --to 2 --type call -f json"),
        format!("{all} --to 0.01 --class ArenaInventoryComponent -f csv"),
        format!("{all} --to 0.01 --name teamid"),
        "decode samples/arena.pcap --all --to 0.01 --actor 106,114 -f json".to_owned(),
        "decode samples/arena.pcap --type call".to_owned(),
    ];
    insta::assert_snapshot!(transcript(&commands.each_ref().map(|command| (&**command, ""))));
}

#[test]
fn a_right_description_leaves_nothing_unread_and_nothing_to_guess() {
    assert!(TRUTH.is_exact, "{}", TRUTH.notes);
    assert_eq!(TRUTH.of_type("unread").chain(TRUTH.of_type("field")).count(), 0);
    assert!(TRUTH.records.iter().all(|record| record["guessed"].is_null()));
    for sender in ["server", "client"] {
        assert!(TRUTH.of_type("call").any(|call| call["from"] == sender));
    }
}

#[test]
fn with_no_description_only_guesses_can_be_wrong() {
    let bare = decode(&sample("arena.pcap"), None, "");
    assert!(bare.is_exact, "{}", bare.notes);
    bare.assert_sure_only_of(&TRUTH);
    let name = bare.records.iter().find(|record| record["name"] == "PlayerNamePrivate").unwrap();
    assert_eq!((&name["value"], &name["guessed"]), (&json!("Alfa"), &json!(true)));
    assert!(name["reason"].is_string() && bare.notes.contains("ArenaPlayerState from PlayerState"));

    let sizes = |decoded: &Decoded, kind| -> Vec<_> {
        let calls = decoded.of_type(kind).filter(|call| call["from"] == "client");
        calls.map(|call| (call["index"].clone(), call["bits"].clone())).collect()
    };
    assert_eq!(sizes(&bare, "field"), sizes(&TRUTH, "call"));
}

#[test]
fn a_wrong_description_fails_and_names_its_class() {
    let mistakes: [(&[(&str, &str)], &str); 7] = [
        (&[("Health   : f32", "Health   : u8")], "B_Hero_C differs"),
        (&[("Health   : f32", "Health   : i32")], "B_Hero_C differs"),
        (
            &[(
                "SecondsLeft : f32\n    MapName     : FString",
                "MapName : FString\nSecondsLeft : f32",
            )],
            "ArenaGameState differs",
        ),
        // No checksum covers an enum's width, a call, or a type that C++ has no name for.
        (&[("Sliding }", "Sliding  Flying }")], "B_Hero_C does not fit its description"),
        (&[("Damage : f32", "Damage : u8")], "at field 46 (MulticastImpact)"),
        (&[("server ServerFire", "client ServerFire")], "at field 47 (ServerFire)"),
        (&[("SecondsLeft : f32", "SecondsLeft : u24")], "at handle 20 (SecondsLeft)"),
    ];
    for (edits, words) in mistakes {
        let wrong = described(edits);
        assert!(!wrong.is_exact && wrong.notes.contains(words), "{words}: {}", wrong.notes);
        wrong.assert_sure_only_of(&TRUTH);
    }
}

#[test]
fn a_class_that_is_missing_is_named_and_read_by_its_checksum() {
    let partial = described(&[("class B_Hero_C : ArenaCharacter {}", "")]);
    assert!(partial.notes.contains("B_Hero_C as ArenaCharacter"), "{}", partial.notes);
    assert!(partial.of_type("property").eq(TRUTH.of_type("property")));
    let fire = partial.records.iter().find(|record| record["name"] == "ServerFire").unwrap();
    assert_eq!(fire["guessed"], true);
}

#[test]
fn the_width_of_a_tag_is_found_by_trial() {
    let values = |decoded: &Decoded| -> Vec<_> {
        let arrays = decoded.of_type("array").filter(|array| array["name"] == "StatTags");
        arrays.map(|array| (array["value"].clone(), array["guessed"] == true)).collect()
    };
    let guessed: Vec<_> = values(&TRUTH).into_iter().map(|(value, _)| (value, true)).collect();
    assert!(guessed[0].0.to_string().contains("Score."));
    assert_eq!(values(&described(&[("replace tag_bits = 4", "")])), guessed);
}

#[test]
fn a_wrong_type_for_one_handle_is_a_fault() {
    let wrong = run("decode samples/arena.pcap --strict --property B_Hero_C:49=u8 -f json", "");
    assert!(wrong.code == 1 && wrong.stderr.contains("at handle 49"), "{}", wrong.stderr);
    let mut values = wrong.stdout.lines().filter(|line| line.contains(r#""type":"u8""#));
    assert!(values.all(|line| line.contains(r#""guessed":true"#)));
}

#[test]
fn a_description_alone_adds_no_kind_of_record() {
    let plain = "decode samples/arena.pcap -f json --events";
    assert_eq!(stdout(&format!("{plain} --schema samples/arena.wire"), ""), stdout(plain, ""));
}

#[test]
fn explain_names_what_decode_does() {
    let call = TRUTH.of_type("call").find(|call| call["from"] == "client").unwrap();
    let explain = "explain samples/arena.pcap --schema samples/arena.wire -f json --packet";
    let fields = stdout(&format!("{explain} {}", call["packet"]), "");
    assert!(fields.contains("block.ServerFire.bAimed"), "{fields}");
    let opening = stdout(&format!("{explain} 6"), "");
    for words in ["block.PlayerNamePrivate", r#""meaning":"Default__B_Hero_C""#] {
        assert!(opening.contains(words), "{words}");
    }
}
