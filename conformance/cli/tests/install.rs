//! A stranger's two ways to the command: from a git URL, and from the packaged crates.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

const VERSION: &str = env!("CARGO_PKG_VERSION");

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn git(folder: &Path, arguments: &[&str]) -> String {
    let identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
    output(Command::new("git").current_dir(folder).args(identity).args(arguments))
}

fn target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("install")
}

/// Every build here is unoptimised and in one folder, so that the dependencies are compiled once.
fn cargo(folder: &Path, arguments: &[&str]) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(folder).args(arguments).env("CARGO_TARGET_DIR", target());
    cargo.env("CARGO_PROFILE_DEV_OPT_LEVEL", "0").env("CARGO_PROFILE_DEV_DEBUG", "false");
    cargo.env("CARGO_INCREMENTAL", "0");
    cargo
}

/// A repository that holds the checkout as it is now, committed or not.
fn commit_a_copy(copy: &Path) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let files = git(&root, &["ls-files", "--cached", "--others", "--exclude-standard"]);
    for file in files.lines().filter(|file| root.join(file).is_file()) {
        fs::create_dir_all(copy.join(file).parent().unwrap()).unwrap();
        fs::copy(root.join(file), copy.join(file)).unwrap();
    }
    for arguments in [&["init"][..], &["add", "."], &["commit", "--no-verify", "-m", "A copy"]] {
        git(copy, arguments);
    }
}

/// Cargo would take what an earlier run built for fresh, since that run's checkout has not changed.
fn forget_our_builds() {
    let fingerprints = fs::read_dir(target().join("debug/.fingerprint")).into_iter().flatten();
    for entry in fingerprints.map(Result::unwrap) {
        if entry.file_name().to_string_lossy().starts_with("posewire") {
            fs::remove_dir_all(entry.path()).unwrap();
        }
    }
}

/// Gives the lines that make cargo take the unpacked crates for those of the registry.
fn package_and_unpack(repository: &Path, into: &Path) -> String {
    // What it leaves there could otherwise stand in for a package of the same version.
    let _ = fs::remove_dir_all(target().join("package"));
    output(&mut cargo(repository, &["package", "--workspace", "--locked", "--no-verify"]));
    let mut patches = String::from("[patch.crates-io]\n");
    for entry in fs::read_dir(target().join("package")).unwrap().map(Result::unwrap) {
        let file = entry.file_name().into_string().unwrap();
        let Some(name) = file.strip_suffix(&format!("-{VERSION}.crate")) else { continue };
        let archive = flate2::read::GzDecoder::new(File::open(entry.path()).unwrap());
        tar::Archive::new(archive).unpack(into).unwrap();
        let folder = into.join(format!("{name}-{VERSION}"));
        assert_readme_stands_alone(&folder);
        for licence in ["LICENSE-MIT", "LICENSE-APACHE"] {
            let text = |folder: &Path| fs::read(folder.join(licence)).ok();
            assert!(text(&folder) == text(repository), "{name} lacks {licence}");
        }
        patches += &format!("{name}.path = {folder:?}\n");
    }
    assert_eq!(patches.lines().count(), 1 + 12);
    patches
}

/// Each link in it leads to a file of the same package.
fn assert_readme_stands_alone(package: &Path) {
    let readme = fs::read_to_string(package.join("README.md")).unwrap();
    let links = readme.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
    for link in links {
        let is_packaged = !link.contains("..") && package.join(link).exists();
        assert!(is_packaged, "the README of {} links to {link}", package.display());
    }
}

fn assert_works(root: &Path) {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("samples");
    for sample in ["synthetic-match.pcap", "arena.pcap", "arena.wire"] {
        fs::copy(samples.join(sample), root.join(sample)).unwrap();
    }
    let program = root.join("bin/posewire");
    let posewire =
        |arguments: &[&str]| output(Command::new(&program).current_dir(root).args(arguments));
    assert_eq!(posewire(&["--version"]), format!("posewire {VERSION}\n"));
    assert!(posewire(&["decode", "synthetic-match.pcap"]).contains("76561198000000002"));
    posewire(&["profile", "arena.pcap", "--schema", "arena.wire", "-o", "costs.csv"]);
    assert!(fs::read_to_string(root.join("costs.csv")).unwrap().contains("ReplicatedMovement"));
    let checked = posewire(&["check", "--", program.to_str().unwrap(), "check", "--serve"]);
    assert!(checked.ends_with(" passed, 0 failed, 0 unsupported\n"), "{checked}");
}

#[test]
#[ignore = "needs git, and builds the command twice"]
fn the_command_installs_and_works_outside_the_checkout() {
    let scratch = tempfile::tempdir().unwrap();
    let [repository, crates, from_git, from_crates] =
        ["repository", "crates", "from-git", "from-crates"].map(|name| scratch.path().join(name));
    commit_a_copy(&repository);
    forget_our_builds();

    let url = format!("file:///{}", repository.to_str().unwrap().trim_start_matches('/'));
    let install = ["install", "--debug", "--locked", "--git", &url, "posewire-cli", "--root"];
    output(cargo(scratch.path(), &install).arg(&from_git));
    fs::write(scratch.path().join("patch.toml"), package_and_unpack(&repository, &crates)).unwrap();
    fs::remove_dir_all(repository).unwrap();
    assert_works(&from_git);

    let cli = format!("crates/posewire-cli-{VERSION}");
    let install = ["install", "--debug", "--offline", "--config", "patch.toml", "--path", &cli];
    output(cargo(scratch.path(), &install).arg("--root").arg(&from_crates));
    fs::remove_dir_all(crates).unwrap();
    assert_works(&from_crates);
}
