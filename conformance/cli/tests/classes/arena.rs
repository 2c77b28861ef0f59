//! The synthetic sample, through the command.

use crate::common::{run, stdout, transcript};
use crate::{decode, description, sample};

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
    let decoded = decode(&sample("arena.pcap"), Some(&description("arena.wire")), "");
    assert!(decoded.is_exact, "{}", decoded.notes);
    let call = decoded.of_type("call").find(|call| call["from"] == "client").unwrap();
    let explain = "explain samples/arena.pcap --schema samples/arena.wire -f json --packet";
    let fields = stdout(&format!("{explain} {}", call["packet"]), "");
    assert!(fields.contains("block.ServerFire.bAimed"), "{fields}");
    let opening = stdout(&format!("{explain} 6"), "");
    for words in ["block.PlayerNamePrivate", r#""meaning":"Default__B_Hero_C""#] {
        assert!(opening.contains(words), "{words}");
    }
}
