//! A user's names hide the specification's, and change nothing that the specification means.

use posewire_spec::Schema;

fn with(text: &str) -> Schema {
    Schema::standard().with_files(&[("game.wire", text)]).unwrap_or_else(|e| panic!("{e}"))
}

fn bounds(schema: &Schema, ty: &str, net_version: u32) -> (usize, Option<usize>) {
    schema.layout(ty, net_version).unwrap().size_bounds()
}

#[test]
fn any_standard_type_can_be_hidden_and_the_others_keep_it() {
    let standard = Schema::standard();
    for signature in standard.signatures() {
        let name = signature.split('(').next().unwrap();
        let schema = with(&format!("Outer = {name}[2]\n{name} = {{ a : u3 }}"));
        assert_eq!(bounds(&schema, "Outer", 43), (6, Some(6)), "{name}");
        assert!(!schema.layout(name, 43).unwrap().is_standard());
        for other in ["Sync", "Player", "Spawn"].into_iter().filter(|&other| other != name) {
            assert_eq!(bounds(&schema, other, 43), bounds(&standard, other, 43), "{name}");
            assert!(schema.layout(other, 43).unwrap().is_standard());
        }
    }
}

#[test]
fn generated_code_gives_the_plain_name_to_the_users_type() {
    let schema = with("Player = { all : Sync }\nUe5 = { vector : one of { only : Ue5Vector(1) } }");
    let code = schema.generate_rust(&["Player", "Ue5"]).unwrap();
    for item in ["struct Player<", "struct StandardPlayer ", "enum Ue5Vector ", "enum StandardUe5"]
    {
        assert_eq!(code.matches(item).count(), 1, "{item}");
    }
    assert_eq!(schema.layout("Ue5Vector(1)", 43).unwrap().declared(), Some(("Ue5Vector", vec![1])));
}

#[test]
fn constants_are_hidden_by_constants_fields_and_parameters() {
    let schema = with(
        "let ue5 = 3
        A = u(ue5)
        B = { ue5 : u2  b : u(ue5 + 1) }
        C(four_flags: 1..8) = u(four_flags)",
    );
    assert_eq!(["A", "B", "C(5)"].map(|ty| bounds(&schema, ty, 43).1), [3, 6, 5].map(Some));
    assert_eq!(bounds(&schema, "NetQuantize", 17), bounds(&Schema::standard(), "NetQuantize", 17));
    let twice = schema.with_files(&[("more.wire", "let ue5 = 4")]).unwrap_err();
    assert_eq!(twice.message(), "`ue5` is already declared");
}

#[test]
fn a_comment_keeps_what_can_be_seen_and_nothing_else() {
    let schema = with("# Re\u{308}ach, in ℃ \u{202e}\u{1b}笨\nHit = {\n a : u8\n}");
    assert!(schema.generate_rust(&["Hit"]).unwrap().contains("/// Re\u{308}ach, in ℃ 笨\n"));
}
