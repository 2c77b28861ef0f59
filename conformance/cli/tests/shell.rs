//! How the command fits into a shell: its help, its completions, and the files that it writes.

mod common;

use std::fs;

use common::{run_with, stdout};

#[test]
fn no_color_is_respected() {
    let is_coloured = |no_color: &str| {
        let mut command = common::command();
        let help = command.arg("--help").env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color);
        help.output().unwrap().stdout.contains(&0x1b)
    };
    assert_eq!(["", "1"].map(is_coloured), [true, false]);
}

#[test]
fn every_shell_gets_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = stdout(&format!("completions {shell}"), "");
        assert!(script.contains("simulate") && script.contains("known-failures"), "{shell}");
    }
}

#[test]
#[ignore = "needs bash"]
fn bash_completes_a_value() {
    let complete = "COMP_WORDS=(posewire decode --format j); COMP_CWORD=3; \
                    _posewire posewire j --format; echo $COMPREPLY";
    let script = tempfile::NamedTempFile::new().unwrap();
    fs::write(&script, stdout("completions bash", "") + complete).unwrap();
    let output = std::process::Command::new("bash").arg(script.path()).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "json\n");
}

#[test]
fn no_result_replaces_an_input() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_str().unwrap();
    for (sample, command) in [
        ("skirmish.toml", "graph FILE --frame 1 --map FILE"),
        ("skirmish.toml", "simulate FILE --pcap FILE"),
        ("skirmish.toml", "simulate FILE --report FILE"),
        ("duel.csv", "predict FILE --interval 6 --plot FILE"),
        ("hit.wire", "generate rust --schema FILE -o FILE"),
        ("synthetic-match.pcap", "decode FILE -o FILE"),
        ("hit.json", "check -o FILE -- missing-program FILE"),
        ("hit.json", "check -o FILE --replies FILE"),
    ] {
        let before = fs::read(format!("{}/samples/{sample}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        fs::write(path, &before).unwrap();
        let run = run_with(command.split(' ').map(|word| word.replace("FILE", path)), b"");
        assert!(run.code == 2 && run.stderr.contains("would replace an input"), "{command}");
        assert!(fs::read(path).unwrap() == before, "{command}");
    }
}

#[test]
fn a_run_that_fails_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let old = folder.path().join("old.csv");
    fs::write(&old, "kept").unwrap();
    let scenario =
        fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/samples/skirmish.toml"));
    let scenario = scenario.unwrap() + "[[events]]\nframe = 800\ndo = 'wake'\nactor = 'player.0'";
    let run = run_with(["graph", "-", "-o", old.to_str().unwrap()], scenario.as_bytes());
    assert!(run.code == 1 && run.stderr.contains("in frame 800"), "{}", run.stderr);
    assert_eq!(fs::read_to_string(old).unwrap(), "kept");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn results_can_be_thrown_away() {
    let device = if cfg!(windows) { "NUL" } else { "/dev/null" };
    assert_eq!(stdout(&format!("decode --type Yaw --hex 8100/9 -o {device}"), ""), "");
}

/// Excel opens a file so, and then nothing can take its name.
#[cfg(windows)]
#[test]
fn results_are_kept_beside_a_file_that_another_program_holds() {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READ: u32 = 1;

    let folder = tempfile::tempdir().unwrap();
    let [old, new] = ["out.csv", "out.1.csv"].map(|name| folder.path().join(name));
    fs::write(&old, "kept").unwrap();
    let _held = fs::File::options().read(true).share_mode(SHARE_READ).open(&old).unwrap();
    let run = run_with(["decode", "--type", "Yaw", "-o", old.to_str().unwrap()], b"8100/9");
    let is_named = run.stderr.contains(&format!("results are in {}", new.display()));
    assert!(run.code == 2 && is_named, "{}", run.stderr);
    assert_eq!([old, new].map(|it| fs::read_to_string(it).unwrap()), ["kept", "value\n90\n"]);
}

#[test]
fn a_program_in_the_current_folder_needs_its_path() {
    let run = run_with(["check", "--", "README.md"], b"");
    assert!(run.code == 2 && run.stderr.contains("write ./README.md"), "{}", run.stderr);
}

#[test]
fn a_slip_is_met_with_what_to_do() {
    let frame = "0200000000020200000000010800450000200000400040110000";
    let said = common::transcript(&[
        ("check python3 adapter.py", ""),
        ("check --type PackedVector(1,20)", ""),
        ("check --type yaw", ""),
        ("decode samples/synthetic-match.pcap --packet 8", ""),
        ("decode samples/synthetic-match.pcap --movement 100,8,1 -t Movement(1,8,1)", ""),
        ("decode samples/synthetic-match.pcap --engine 4.27", ""),
        ("decode --engine 5.7", "0248264e2c077200000000"),
        ("decode --engine 5.7", "0000080000000000fe0f044000a103"),
        ("decode --engine 5.7", frame),
        ("decode --net-version 1234567890", "00"),
    ]);
    insta::assert_snapshot!(said);
}
