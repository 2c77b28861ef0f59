//! What a schema's author reads when it is wrong.

use posewire_spec::Schema;

const MISTAKES: &[&str] = &[
    "Hit = {\n    damage u8\n}",
    "Hit = {\n    damage :\n    armor : u8\n}",
    "Hit = {\n    damage : u8\n",
    "Hit = {\n    damage : u(3 +)\n}",
    "Hit = { at : PackedVectr(1, 20) }",
    "Hit = { at : PackedVector(1) }",
    "Hit = { at : PackedVector(1, 40) }",
    "Hit = { fatal : bool }",
    "Hit = { damage : uint16 }",
    "Hit = {\n    bFatal : flag\n    b_fatal : flag\n}",
    "Hit = { fatal_ : flag }",
    "let MAX_HITS = 4\nlet max_hits = 5",
    "Hit = { damage : u65 }",
    "Hit = {\n    bits : u8\n    damage : u(bits)\n}",
    "Hit = {\n    damage : u8 if fatal\n    fatal : flag\n}",
    "Hit = {\n    fatal : flag\n    damage : u8 if fatl\n}",
    "Hit = {\n    damage : u8\n    damage : u8\n}",
    "Hit = {\n    a : flag\n    b : u4 if a\n    c : u(b)\n}",
    "Hit = damage {\n    fatal : flag\n    damage : u8\n}",
    "Hit = {\n    a : flag <- b\n    b : flag <- c > 0\n    c : u8\n}",
    "Hit = {\n    a : i8\n    b : u(a % 4)\n}",
    "Hit = {\n    a : u64\n    let b = a * a\n}",
    "Hit = {\n    a : u2\n    b : one of {\n        x : u8 if a == 0\n        y : u9\n        z : u10\n    }\n}",
    "Hit = {\n    a : flag\n    b : Yaw if a else Uid\n}",
    "Hit = {\n    a : u3\n    b : Rotator(a + 1)\n}",
    "Hit = { a : f32 as angle(8) }",
    "Hit = { a : u8 as angel(8) }",
    "Hit = { a : u8 where a < 0.5 }",
    "Hit = { a : u8 as fixed(0.0) }",
    "Hit = { a : u8 if net_version + 1 > 3 }",
    "Hit = {\n    count : u8\n    items : u0[count]\n}",
    "Hit = { next : Miss }\nMiss = { next : Hit }",
    "Hit = {\n    repeat i up to 99 while more {\n        more : flag <- 0\n    }\n}",
    "Hit = { next : optional Hit }",
    "Hit up to 99 deep = { next : optional Hit }",
    "Hit up to 4 = { next : optional Hit }",
    "Hit up to 4 deep = optional Hit",
    "Hit = optional optional u8",
    "Hit = {\n    a : optional\n    b : u8\n}",
    "Hit = u8[all] sized by i8",
    "Hit = {\n    a : u8[all] sized by\n    b : u8\n}",
    "Hit = u0[all]",
    "Hit = u8[until a == 0]",
    "Hit = Part[until b == 0]\nPart = { a : u8  b : u8 }",
    "Hit = Part[until a = 0]\nPart = { a : u8 }",
    "Hit = Part[until a == 0]\nPart = { a : u8 }",
    "Hit = Part[until a == 256]\nPart = { a : u8 where a > 0 }",
    "Hit = Part(3)[until a == 0]\nPart(n: 1..8) = { a : u(n) where a > 0 }",
    "Hit = {\n    by : Object\n    a : u8 if by.ids > 0\n}",
    "Hit = {\n    by : Object\n    a : u8 if by.path\n}",
    "Hit = {\n    by : u8\n    a : u8 if by.id\n}",
    "Hit = {\n    mask : u8\n    a : u8 if bit(mask)\n}",
    "Hit = {\n    n : u8\n    a : u8 as enum(low = n)\n}",
    "Hit = { a : u8 as angle(bits = 8) }",
    "Hit = { a : u16[4] as hex }",
    "Hit = { a : NetGuid as object }",
    "Hit = u8[32][32][32]",
    "Hit = { a : u8 }\nHit = u8",
    "hit = { a : u8 }",
    "format 2",
    "# Title\n\n```wire\nHit = {\n    damage : u8 $\n}\n```\n",
];

fn refusal(text: &str) -> String {
    Schema::standard().with_files(&[("game.wire", text)]).map(drop).expect_err(text).to_string()
}

#[test]
fn each_mistake_is_named_at_its_line() {
    insta::assert_snapshot!(
        MISTAKES.iter().map(|text| refusal(text)).collect::<Vec<_>>().join("\n\n")
    );
}

#[test]
fn depth_and_length_are_refused_before_they_can_hurt() {
    let chain: String = (0..500).map(|n| format!("T{n} = {{ a : T{} }}\n", n + 1)).collect();
    let doubling: String = (0..30).map(|n| format!("let c{} = c{n} + c{n}\n", n + 1)).collect();
    for text in [
        format!("A = u({}1{})", "(".repeat(50_000), ")".repeat(50_000)),
        format!("A = u({}1)", "1 + ".repeat(50_000)),
        format!("A = u({}1)", "- ".repeat(50_000)),
        format!("A = u8{}", "[1]".repeat(50_000)),
        format!("A = {}u8", "u8 if 1 else ".repeat(50_000)),
        format!("let c0 = net_version > 1\n{doubling}"),
        format!("{chain}T500 = u8"),
        "A up to 32 deep = { a : optional A  b : optional A }".to_owned(),
        "A up to 9 deep = { a : optional A  b : u8[32][32] }  B = A[32][32]".to_owned(),
        "#".repeat(2 << 20),
    ] {
        assert!(refusal(&text).contains("limit of"), "{}", refusal(&text));
    }
}

#[test]
fn a_windows_file_reads_the_same() {
    let schema = Schema::standard()
        .with_files(&[("a.wire", "\u{feff}Hit = {\r\n  a : u3 # Three.\r\n}\r\n")]);
    assert_eq!(schema.unwrap().layout("Hit", 43).unwrap().size_bounds(), (3, Some(3)));
}
