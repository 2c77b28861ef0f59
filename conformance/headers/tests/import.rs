//! What the importer makes of C++, judged by the classes that its text loads as.

use posewire_headers::{Error, Headers, Import};
use posewire_spec::Schema;
use posewire_spec::class::Class;

const AWKWARD: &str = include_str!("awkward.h");

fn import(text: &str) -> Result<Import, Error> {
    let mut headers = Headers::default();
    headers.add("Game.h", text)?;
    headers.import()
}

fn class(text: &str, name: &str) -> Class {
    let schema = Schema::standard().with_files(&[("game.wire", &import(text).unwrap().text)]);
    schema.unwrap().class(name, 43).unwrap().unwrap()
}

#[test]
fn awkward_cpp_reads_well() {
    let import = import(AWKWARD).unwrap();
    let unknowns: Vec<String> = import.unknowns.iter().map(ToString::to_string).collect();
    insta::assert_snapshot!(format!("{}\n{}", import.text, unknowns.join("\n")));
}

#[test]
fn handles_follow_the_engines_order() {
    let names: Vec<String> =
        class(AWKWARD, "Bag").properties.into_iter().map(|it| it.name).collect();
    let expected = "bReplicates bIsActive Flags.bAlpha Flags.bZulu Flags.bBravo Flags.bYankee \
        Flags.Label Plain Owned.Items Owned.Holder Old BySlot[0] BySlot[1] is Packaged bCheating \
        Computed Tree.Children";
    assert_eq!(names.join(" "), expected);
}

#[test]
fn nothing_is_numbered_after_a_struct_or_a_parent_that_is_missing() {
    assert_eq!(class(AWKWARD, "Mule").unplaced, ["AfterTheGap"]);
    assert_eq!(class(AWKWARD, "Cart").unplaced, ["Wheels"]);
}

/// The numbers are those that a Lyra server exports for classes with these properties.
#[test]
fn imported_classes_have_the_engines_checksums() {
    let text = "
        USTRUCT() struct FGameplayTagStack : public FFastArraySerializerItem {
            UPROPERTY() FGameplayTag Tag;
            UPROPERTY() int32 StackCount = 0;
        };
        USTRUCT() struct FGameplayTagStackContainer : public FFastArraySerializer {
            UPROPERTY() TArray<FGameplayTagStack> Stacks;
        };
        template<> struct TStructOpsTypeTraits<FGameplayTagStackContainer> {
            enum { WithNetDeltaSerializer = true };
        };
        UENUM() enum class ELyraPlayerConnectionType : uint8 { A, B, C, D };
        UCLASS() class AState : public AModularPlayerState {
            UPROPERTY(Replicated) TObjectPtr<const ULyraPawnData> PawnData;
            UPROPERTY(Replicated) ELyraPlayerConnectionType MyPlayerConnectionType;
            UPROPERTY(Replicated) FGenericTeamId MyTeamID;
            UPROPERTY(Replicated) int32 MySquadID;
            UPROPERTY(Replicated) FGameplayTagStackContainer StatTags;
            UPROPERTY(Replicated) FRotator ReplicatedViewRotation;
        };
        UCLASS() class UItem : public UObject {
            UPROPERTY(Replicated) FGameplayTagStackContainer StatTags;
            UPROPERTY(Replicated) TSubclassOf<ULyraInventoryItemDefinition> ItemDef;
        };";
    assert_eq!(class(text, "State").checksum, Some(918_680_896));
    assert_eq!(class(text, "Item").checksum, Some(3_030_985_314));
}

#[test]
fn a_header_that_is_cut_anywhere_is_imported_or_has_no_class() {
    for end in (0..AWKWARD.len()).step_by(97) {
        let result = import(&AWKWARD[..end]);
        assert!(matches!(result, Ok(_) | Err(Error::NoClass)), "{end}: {result:?}");
    }
}

#[test]
fn a_files_name_stays_in_its_comment() {
    let mut headers = Headers::default();
    headers.add("a\nreplace tag_bits = 1\u{1b}.h", "UCLASS() class AA : AActor {};").unwrap();
    let text = headers.import().unwrap().text;
    assert!(!text.contains("\nreplace") && !text.contains('\u{1b}'), "{text}");
}

#[test]
fn deep_nesting_is_unknown_and_too_much_is_refused() {
    let open = "TArray<".repeat(50_000);
    let close = ">".repeat(50_000);
    let deep =
        format!("UCLASS() class AA : AActor {{ UPROPERTY(Replicated) {open}int{close} X; }};");
    assert_eq!(import(&deep).unwrap().unknowns.len(), 1);

    let own_parent =
        |n| format!("UCLASS() class AC{n} : AC{n} {{ UPROPERTY(Replicated) int X; }};");
    assert!(import(&(0..50).map(own_parent).collect::<String>()).is_ok());
    let refused = import(&(0..51).map(own_parent).collect::<String>());
    assert!(matches!(refused, Err(Error::TooManyRefusals(_))));
    assert!(matches!(import(&" ".repeat((16 << 20) + 1)), Err(Error::FileTooLarge)));
}
