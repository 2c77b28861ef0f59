//! `posewire check` and `posewire generate`, as a user meets them.

mod common;

use std::fs;

use common::{Run, run, run_with, stdout, transcript};
use serde_json::Value as Json;

const POSEWIRE: &str = env!("CARGO_BIN_EXE_posewire");
const FEW: &str = "--id worked/yaw,worked/player-ue5,worked/ue5-ties,worked/yaw-cut";

fn totals(run: &Run) -> Json {
    serde_json::from_str(run.stdout.lines().last().expect(&run.stderr)).unwrap()
}

fn right_replies() -> String {
    stdout("check --serve", stdout(&format!("check {FEW} --write-requests -"), ""))
}

fn wrong_replies() -> String {
    let replies = right_replies().replace(r#""uid":"5""#, r#""uid":"4""#);
    replies.replace("\"9101\"", "\"9100\"").replace(r#""-2","2","-1""#, r#""-1","2","-1""#)
}

fn graded(options: &str, replies: &str) -> Run {
    run(&format!("check {FEW} --replies -{options}"), replies)
}

/// JUnit's XML with each `time`, which must be a number, left blank.
fn without_times(xml: &str) -> String {
    let (first, rest) = xml.split_once("time=\"").unwrap();
    let blank = |part: &str| {
        let (seconds, rest) = part.split_once('"').unwrap();
        assert!(seconds.parse::<f64>().unwrap() > 0.0);
        format!("time=\"\"{rest}")
    };
    first.to_owned() + &rest.split("time=\"").map(blank).collect::<String>()
}

fn with_schema(schema: &str, arguments: &str, stdin: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("own.wire");
    fs::write(&path, schema).unwrap();
    let arguments = arguments.split(' ').chain(["--schema", path.to_str().unwrap()]);
    run_with(arguments, stdin.as_bytes())
}

#[test]
fn refusing_everything_passes_for_no_type() {
    for schema in [
        "Ticket = { key : u16[40] }",
        "Tagged = { magic : u32 where magic == 0xfeedbeef  size : u16 where size == 41  body : u8[size] }",
        "Pair = { a : u32  b : u32 where b == a + 1 }",
    ] {
        let refusal = |request: &str| {
            let id = serde_json::from_str::<Json>(request).unwrap()["id"].take();
            format!("{{\"id\":{id},\"error\":\"truncated\",\"fault_kinds\":false}}\n")
        };
        let requests = with_schema(schema, "check --write-requests -", "").stdout;
        let replies: String = requests.lines().map(refusal).collect();
        let run = with_schema(schema, "check --replies -", &replies);
        assert!(run.code == 1 && run.stdout.contains("/valid-"), "{schema}: {}", run.stderr);
    }
}

#[test]
fn a_type_with_no_valid_value_is_not_checked() {
    let run = with_schema("Never = { a : u8  b : u8 where b > a and b < a }", "check", "");
    assert!(run.code == 2 && run.stderr.contains("no valid value of `Never`"), "{}", run.stderr);
}

#[test]
fn nested_lists_get_vectors_down_to_the_last() {
    let level = |n: usize| format!("T{n} = {{ n : u8 <- len(a)  a : T{}[n] }}\n", n + 1);
    let schema = (0..7).map(level).collect::<String>() + "T7 = { n : u8 <- len(a)  a : u1[n] }";
    let run = with_schema(&schema, "check --write-requests -", "");
    assert_eq!((run.code, run.stderr.contains("branch")), (0, false), "{}", run.stderr);
}

#[test]
fn our_own_pass_in_process_and_through_a_pipe() {
    let direct = run("check --require -f json", "");
    let piped = run_with(["check", "-f", "json", "--", POSEWIRE, "check", "--serve"], b"");
    assert_eq!((direct.code, piped.code), (0, 0));
    assert_eq!(totals(&direct), totals(&piped));
    assert!(totals(&direct)["passed"].as_u64() > Some(2000));
}

#[test]
fn a_failure_names_its_clause_bit_and_field_in_each_format() {
    let [text, junit, json] = ["", " -f junit", " -f json"].map(|f| graded(f, &wrong_replies()));
    assert_eq!([text.code, junit.code, json.code], [1; 3]);
    let first_failure = json.stdout.lines().find(|line| line.contains("\"field\":\"uid")).unwrap();
    let totals = totals(&json);
    insta::assert_snapshot!(format!(
        "{}\n{}\n{first_failure}\n{totals}",
        text.stdout,
        without_times(&junit.stdout)
    ));
}

#[test]
fn requests_hold_no_answer_and_no_hint() {
    let keys = ["id", "op", "protocol", "type", "args", "net_version", "hex", "offset", "bits"];
    for line in stdout("check --op decode --type Yaw,Uid --write-requests -", "").lines() {
        let request: Json = serde_json::from_str(line).unwrap();
        assert!(request.as_object().unwrap().keys().all(|key| keys.contains(&&**key)), "{line}");
        assert!(!request["id"].as_str().unwrap().contains('/'));
    }
}

#[test]
fn replies_may_come_from_a_log_and_none_may_be_missing() {
    let replies = right_replies();
    let logged =
        replies.lines().rev().map(|line| format!("[0.1]LogTemp: {line}\r\nLogNet: tick\r\n"));
    let utf16: Vec<u8> = format!("\u{feff}{}", logged.collect::<String>())
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(run(&format!("check {FEW} --replies -"), utf16).code, 0);
    let last_line_lost = replies.trim_end().rsplit_once('\n').unwrap().0;
    assert_eq!(totals(&graded(" -f json", last_line_lost))["failed"], 1);
}

#[test]
fn declarations_and_slips() {
    let hello = |keys: &str| {
        let replies = right_replies();
        format!("{{\"id\":\"hello\",{keys}}}\n{}", replies.split_once('\n').unwrap().1)
    };
    let outcome = |options: &str, keys: &str| {
        let run = graded(options, &hello(keys));
        format!("{keys}{options}\n{}{}[exit {}]\n\n", run.stdout, run.stderr, run.code)
    };
    let declarations = [
        outcome("", r#""types":["Yaw"],"operations":["decode"]"#),
        outcome(" --require Yaw", r#""dialects":["ue4"]"#),
        outcome(" --op quantize --require ue5", r#""dialects":["ue4"]"#),
        outcome("", r#""types":[]"#),
        outcome("", r#""protocol":2"#),
    ];
    let slips = transcript(&[
        ("check --type Yow", ""),
        ("check --clause vector.ue", ""),
        ("check --require Yow", ""),
        ("check --type Yaw --clause uid", ""),
        ("check --vectors -", r#"{"format":2}"#),
        ("check --known-failures -", "format 2"),
        ("generate rust Yow", ""),
    ]);
    insta::assert_snapshot!(declarations.concat() + &slips);
}

#[test]
fn filters_narrow_the_run() {
    let ids = |options: &str| {
        let records = stdout(&format!("check -f json {options}"), "");
        let id =
            |line| serde_json::from_str::<Json>(line).unwrap()["id"].as_str().map(str::to_owned);
        records.lines().filter_map(id).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(ids("--id yaw/0:enc*"), "yaw/0:encode");
    assert_eq!(ids("--id worked/*-ties --dialect ue4"), "worked/ue4-ties");
    assert_eq!(ids("--id worked/* --clause quantize.angle"), "worked/negative-yaw worked/yaw-tie");
    assert_eq!(ids("--id worked/* --op dequantize --standing confirmed"), "worked/one-step");
}

#[test]
fn known_failures_are_written_excused_and_go_stale() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("known.txt");
    let check = |more: &str, replies: &str| {
        let arguments = format!("check {FEW} --replies -{more} --known-failures");
        run_with(arguments.split(' ').chain(path.to_str()), replies.as_bytes())
    };
    fs::write(&path, "\u{feff}# Mine.\r\nyaw/0  # Not run here.\r\nyaw/no-such\r\n").unwrap();
    assert_eq!(check("", &wrong_replies()).code, 1);
    assert_eq!(check(" --update", &wrong_replies()).code, 0);
    let written = fs::read_to_string(&path).unwrap();
    assert!(
        written.starts_with("# Mine.\nyaw/0  # Not run here.\n\n# angle.yaw\nworked/yaw:encode\n")
    );
    assert_eq!(check("", &wrong_replies()).code, 0);
    let mended = check("", &right_replies());
    assert!(mended.code == 1 && mended.stdout.contains("STALE worked/ue5-ties"));
}

#[test]
fn generated_vectors_can_be_checked() {
    let published = stdout("generate vectors", "");
    assert!(published.contains(posewire_vectors::FILES[0].1.lines().nth(1).unwrap()));
    let searched = stdout("generate vectors PackedVector(7,19) Rotator(12)", "");
    let run = run("check --vectors - --require -f json", searched);
    assert!(run.code == 0 && totals(&run)["passed"].as_u64() > Some(200));
    assert!(stdout("generate rust Yaw", "").contains("fn read_yaw"));
}

/// `npm` and `npx` are such files.
#[cfg(windows)]
#[test]
fn an_adapter_may_be_a_cmd_file_named_without_its_ending() {
    let folder = tempfile::Builder::new().prefix("my tools").tempdir().unwrap();
    let program = std::path::absolute(POSEWIRE).unwrap();
    fs::write(folder.path().join("adapter.cmd"), format!("@\"{}\" %*\r\n", program.display()))
        .unwrap();
    // Node.js puts a script for Unix shells beside each, which Windows cannot start.
    fs::write(folder.path().join("adapter"), "#!/bin/sh\n").unwrap();
    let by_path = folder.path().join("adapter");
    for name in ["adapter".as_ref(), "adapter.cmd".as_ref(), by_path.as_os_str()] {
        let mut check = common::command();
        check.env("PATH", folder.path()).args(["check", "--type", "Yaw", "--require", "Yaw", "--"]);
        let output = check.arg(name).args(["check", "--serve"]).output().unwrap();
        assert!(output.status.success(), "{name:?}: {output:?}");
    }
}

#[cfg(unix)]
mod misbehaving {
    use super::*;

    /// A shell script that says hello and then does this, on cases where a refusal is right.
    fn after_hello(script: &str) -> Run {
        let script =
            format!("read a; echo '{{\"id\":\"hello\",\"fault_kinds\":false}}'; read a; {script}");
        let check = "check -f json --id *:truncated --timeout 0.5 -- sh -c";
        run_with(check.split(' ').chain([&*script]), b"")
    }

    #[test]
    fn no_breakdown_is_a_refusal_and_the_run_soon_ends() {
        for (script, complaint, failed) in [
            (
                "echo 'out of cheese' >&2; exit 3",
                "with 3\nIts standard error ends:\nout of cheese",
                8,
            ),
            ("read a", "no reply in 500ms", 3),
            ("echo error", "not JSON: error", 8),
            (r#"echo '{"id":"x","error":"truncated"}'"#, "without the request's id", 8),
            ("exec head -c 20000000 /dev/zero", "past the limit of 16 MiB", 8),
        ] {
            let run = after_hello(script);
            assert!(run.code == 1 && run.stderr.contains(complaint), "{script}: {}", run.stderr);
            assert_eq!(
                (&totals(&run)["passed"], &totals(&run)["failed"]),
                (&0.into(), &failed.into())
            );
        }
    }

    /// Our own adapter, behind or before a stream editor.
    #[test]
    #[cfg(target_os = "linux")]
    fn an_exit_is_told_from_silence_and_leaves_no_child() {
        let run = after_hello("sleep 60 & echo child $! >&2; exit 3");
        let output = run.stdout + &run.stderr;
        assert!(output.contains("the program exited with 3"), "{output}");
        let child = output.split("child ").filter_map(|it| it.lines().next()?.parse::<u32>().ok());
        // One that has been killed and not yet reaped has no command line.
        let left = child.map(|id| fs::read(format!("/proc/{id}/cmdline")).unwrap_or_default());
        assert_eq!(left.reduce(|a, b| [a, b].concat()), Some(Vec::new()));
    }

    fn edited(options: &str, before: &str, after: &str) -> Run {
        let script = format!("sed -u '{before}' | \"$0\" check --serve | sed -u '{after}'");
        run_with(options.split(' ').chain(["--", "sh", "-c", &script, POSEWIRE]), b"")
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn one_crash_fails_one_case() {
        let run = edited("check -f json --type Yaw", r#"/"hex":"9101".*"bits":9}/Q"#, "");
        assert_eq!((run.code, &totals(&run)["failed"]), (1, &1.into()));
        assert_eq!(totals(&run)["not_run"], 0);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn fuzzing_shrinks_a_disagreement_and_saves_it() {
        let folder = tempfile::tempdir().unwrap();
        let saved = folder.path().join("found.json");
        let mistake = r#"s/"yaw":2[0-9][0-9]/"yaw":0/"#;
        let options =
            format!("check --fuzz 500 --seed 1 --type Sync --op decode --save {}", saved.display());
        assert_eq!(edited(&options, "", mistake).code, 1);
        let found = posewire_vectors::File::parse(&fs::read_to_string(&saved).unwrap()).unwrap();
        let player = r#"{"location":{"scaled":["0","0","0"]},"uid":"0","yaw":200}"#;
        let players = &found.vectors[0].output["value"]["players"];
        assert_eq!(players, &Json::from([serde_json::from_str::<Json>(player).unwrap()]));
        let again = format!("check --vectors {}", saved.display());
        assert_eq!((edited(&again, "", mistake).code, edited(&again, "", "").code), (1, 0));
    }
}
