//! Input past each limit is refused by that limit's name, under a cap on memory and processor time.

#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;

const CAPS: &str = "ulimit -v 1000000; ulimit -t 10; exec \"$@\"";
const WORLD: &str = "format = 1\n[nodes.world]\nkind = 'grid'\ncell_size = 100\n\
                     [classes.A]\nroute = 'world'\ncull_distance = 10_000\n";

/// The first line of each refusal. An input is the files `in` and `in.h`, beside `arena.pcap`.
fn refusals(cases: &[(&str, &[u8])]) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("arena.pcap"), include_bytes!("../samples/arena.pcap")).unwrap();
    let refusal = |&(arguments, input): &(&str, &[u8])| {
        for name in ["in", "in.h"] {
            fs::write(folder.path().join(name), input).unwrap();
        }
        let mut capped = Command::new("sh");
        capped.args(["-c", CAPS, "sh", env!("CARGO_BIN_EXE_posewire")]).args(arguments.split(' '));
        let output = capped.current_dir(&folder).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(
            matches!(output.status.code(), Some(1 | 2)),
            "{arguments}: {} {stderr}",
            output.status
        );
        let shown: String = arguments.chars().take(50).collect();
        format!("{shown}\n    {}\n", stderr.lines().next().unwrap())
    };
    cases.iter().map(refusal).collect()
}

fn numbered(count: usize, each: impl Fn(usize) -> String) -> String {
    (0..count).map(each).collect()
}

#[test]
fn bits_and_tables() {
    let endless_dump = "00000000  00 01 02 03 04 05 06 07  08 09 0a 0b 0c 0d 0e 0f  |................|\n*\n7ffffff0\n";
    let title = "a title\n".repeat(100_000) + "uid,x,y,z,yaw\n1,2,3,4,5\n";
    let trace = |frame: u64| format!("frame,uid,x,y,z,yaw\n0,1,0,0,0,0\n{frame},2,0,0,0,0\n");
    let refusals = refusals(&[
        ("decode /dev/zero", b""),
        ("decode in", endless_dump.as_bytes()),
        ("decode --engine 5.7 in", b"ffffffff1e00"),
        ("encode --engine 5.7 in", "[".repeat(1_000_000).as_bytes()),
        ("encode --engine 5.7 in", title.as_bytes()),
        ("predict --interval 6 in", trace(1 << 40).as_bytes()),
        ("predict --interval 6 in", trace(1 << 30).as_bytes()),
    ]);
    insta::assert_snapshot!(refusals);
}

#[test]
fn captures() {
    let sample = include_bytes!("../samples/synthetic-match.pcap");
    let endless_block = [&sample[..24], &[0x7f; 10 << 20]].concat();
    let refusals = refusals(&[
        ("decode in", &endless_block),
        ("decode --datagrams in", "00".repeat(2 << 20).as_bytes()),
    ]);
    insta::assert_snapshot!(refusals);
}

#[test]
fn compression_and_tunnels() {
    let sample = include_bytes!("../samples/synthetic-match.pcap");
    let zstd = |window: u8| [0x28, 0xb5, 0x2f, 0xfd, 0, window];
    let header = [&[24 << 3, 0, 0], &sample[..24]].concat();
    // Each of these blocks repeats a byte 128 KiB times, so they expand to 13 GB.
    let repeats = [0x02, 0, 0x10, 0x7f].repeat(100_000);
    let vlan_tags = [&[0; 12][..], &[0x81, 0, 0, 1].repeat(15_000)].concat();
    let lengths = [vlan_tags.len() as u32; 2].map(u32::to_le_bytes).concat();
    let refusals = refusals(&[
        ("decode in", &[&zstd(0xa0)[..], &header].concat()),
        ("decode in", &[&zstd(0x38)[..], &header, &repeats].concat()),
        ("decode in", &[&sample[..24], &[0; 8], &lengths, &vlan_tags].concat()),
    ]);
    insta::assert_snapshot!(refusals);
}

#[test]
fn compact_messages_and_saved_profiles() {
    let crowd = numbered(2_000, |uid| format!("0,{uid},0,0,0,0\n"));
    let deep = format!(r#"{{"type":"cost","path":{}"#, "[".repeat(1_000_000));
    let refusals = refusals(&[
        ("encode --type CompactSync in", format!("frame,uid,x,y,z,yaw\n{crowd}").as_bytes()),
        ("decode --engine 5.7 --type CompactSync in", b"00fe0f"),
        ("profile arena.pcap --against in", deep.as_bytes()),
        ("profile arena.pcap --against /dev/zero", b""),
    ]);
    insta::assert_snapshot!(refusals);
}

#[test]
fn classes_and_containers() {
    let chain = |count: usize, members: &str| {
        let link =
            |n| format!("struct S{} {{ {} }}\n", n + 1, members.replace('S', &format!("S{n}")));
        let class = format!("class B_Hero_C : Actor {{ X : S{count} }}\n");
        class + "struct S0 { a : u8 }\n" + &numbered(count, link)
    };
    let property = |ty: String| format!("class B_Hero_C : Actor {{ X : {ty} }}");
    let schemas = [
        numbered(11_000, |n| format!("class C{n} {{}}\n")),
        "class C0 {}\n".to_owned()
            + &numbered(5_000, |n| format!("class C{} : C{n} {{}}\n", n + 1)),
        chain(5_000, "a : S"),
        chain(20, "a : S  b : S  c : S"),
        chain(10, "a : Array<S>  b : Array<S>  c : Array<S>  d : Array<S>  e : Array<S>"),
        property("u8[4000000000]".to_owned()),
        property("Array<".repeat(100_000) + "u8" + &">".repeat(100_000)),
        format!("A = {{ a : {}u8 }}", "optional ".repeat(100_000)),
        format!("A = {{ a : u8{} }}", " sized by u8".repeat(80_000)),
        "A up to 1000000 deep = { a : optional A }".to_owned(),
        "A up to 32 deep = { a : optional A  b : optional A }".to_owned(),
    ];
    let cases = schemas.each_ref().map(|it| ("decode arena.pcap --all --schema in", it.as_bytes()));
    insta::assert_snapshot!(refusals(&cases));
}

#[test]
fn cpp_headers() {
    let class = |name: &str, parent: &str, ty: &str| {
        format!("UCLASS() class {name} : public {parent} {{ UPROPERTY(Replicated) {ty} X; }};\n")
    };
    let headers = [
        "// a comment\n".repeat(1_300_000),
        class("AHero", "AActor", &("TArray<".repeat(100_000) + "int32" + &">".repeat(100_000))),
        class("AHero", "AActor", &"{(".repeat(100_000)),
        numbered(60, |n| class(&format!("AOwn{n}"), &format!("AOwn{n}"), "int32")),
    ];
    let cases = headers.each_ref().map(|text| ("import headers . --strict", text.as_bytes()));
    insta::assert_snapshot!(refusals(&cases));
}

#[test]
fn schemas() {
    let field = |expression: String| format!("A = {{\n a : u8\n b : flag <- {expression}\n}}");
    let uses = |count: usize, fields: &str| {
        let inner = |n| format!("T{} = {{\n{}}}\n", n + 1, fields.replace('T', &format!("T{n}")));
        "T0 = {\n a : flag\n}\n".to_owned() + &numbered(count, inner)
    };
    let schemas = [
        "# a comment\n".repeat(200_000),
        numbered(5_000, |n| format!("T{n} = {{\n a : flag\n}}\n")),
        format!("A = {{\n{}}}", numbered(10_000, |n| format!(" a{n} : flag\n"))),
        field("(".repeat(100_000) + "a" + &")".repeat(100_000)),
        field("a".to_owned() + &" + a".repeat(100_000)),
        uses(900, " a : T\n"),
        uses(30, " a : T\n b : T\n"),
    ];
    let cases = schemas.each_ref().map(|text| ("generate rust --schema in", text.as_bytes()));
    let refusals = refusals(&cases);
    insta::assert_snapshot!(refusals);
}

#[test]
fn scenarios() {
    let actors = |count: u32, side: u32| {
        let scatter = format!("scatter = {{ from = [0, 0, 0], to = [{side}, {side}, 0] }}");
        format!("{WORLD}[actors.a]\nclass = 'A'\ncount = {count}\n{scatter}\n")
    };
    let connections = |count: u32| actors(1, 1) + &format!("[connections.c]\ncount = {count}\n");
    let variants = format!("graph in{}", " --set seed=1,2,3,4".repeat(20));
    let refusals = refusals(&[
        ("graph in", "# a comment\n".repeat(2_000_000).as_bytes()),
        ("graph in", ("format = 1\nseed = ".to_owned() + &"[".repeat(1_000_000)).as_bytes()),
        ("graph in --set frames=4000000000", WORLD.as_bytes()),
        ("graph in --set classes.A.cull_distance=1e6", actors(1, 1).as_bytes()),
        ("graph in", actors(4_000_000_000, 1).as_bytes()),
        ("graph in", actors(10_000, 1).as_bytes()),
        ("graph in", actors(4_000, 100_000_000).as_bytes()),
        ("graph in", connections(1_000_000).as_bytes()),
        ("simulate in", connections(2_000).as_bytes()),
        (&variants, WORLD.as_bytes()),
        ("graph in", actors(1, 1).replace("count = 1", "spawn_rate = 1e6").as_bytes()),
        ("graph in --ini in.h", "#\n".repeat(3_000_000).as_bytes()),
        (&format!("graph in{}", " --ini in.h".repeat(17)), WORLD.as_bytes()),
    ]);
    insta::assert_snapshot!(refusals);
}
