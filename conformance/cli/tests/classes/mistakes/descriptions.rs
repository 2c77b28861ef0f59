//! Mistakes in a description, whether of one of Lyra's classes or of one of the engine's.

use std::sync::LazyLock;

use super::restated::{Declaration, Held, around, member_name, restated};
use super::{is_exact, is_sampled, schema};

static ALL: LazyLock<Vec<Declaration>> = LazyLock::new(restated);
static HELD: LazyLock<Held> = LazyLock::new(|| Held::among(&ALL));

/// A mistake in words, and its declaration's lines.
type Mistake = (String, Vec<String>);

/// The mistakes under which every block still ends exactly, and that no checksum covers.
const UNTOLD: [&str; 18] = [
    // A type with no name in C++ leaves no checksum, and this one takes in the next property whole.
    "LyraPlayerState: PawnData : u24",
    // The rest are only ever parameters. In every call, these references do have that width.
    "FGameplayEffectSpecForRPC: Def : u16",
    "FLyraVerbMessage: Instigator : u16",
    "FLyraVerbMessage: Target : u8",
    // These have one type.
    "FViewTargetTransitionParams: BlendTime and BlendExp",
    "FGameplayEffectSpecForRPC: AggregatedSourceTags and AggregatedTargetTags",
    "FGameplayEffectSpecForRPC: Level and AbilityLevel",
    "FLyraVerbMessage: Instigator and Target",
    "FLyraVerbMessage: InstigatorTags and TargetTags",
    "FLyraVerbMessage: InstigatorTags and ContextTags",
    "FLyraVerbMessage: TargetTags and ContextTags",
    // Each of these structs is sent once, and its bits can be read in either order.
    "FViewTargetTransitionParams: BlendTime and BlendFunction",
    "FViewTargetTransitionParams: BlendTime and bLockOutgoing",
    "FViewTargetTransitionParams: BlendFunction and BlendExp",
    "FViewTargetTransitionParams: BlendFunction and bLockOutgoing",
    "FViewTargetTransitionParams: BlendExp and bLockOutgoing",
    "FGameplayAbilityActivationInfo: ActivationMode and bCanBeEndedByOtherInstance",
    "FGameplayAbilityActivationInfo: bCanBeEndedByOtherInstance and PredictionKeyWhenActivated",
];

/// Makes the mistakes in each declaration that the capture holds, and gives how many there are.
fn assert_caught(mistakes: fn(&Declaration) -> Vec<Mistake>, step: usize) -> usize {
    let mut count = 0;
    for declaration in ALL.iter().filter(|it| HELD.has(it)) {
        let all = mistakes(declaration);
        let sample: Vec<_> = (count..).zip(&all).filter(|(at, _)| is_sampled(*at, step)).collect();
        count += all.len();
        if sample.is_empty() {
            continue;
        }
        let others = around(declaration, &ALL).split_off(1);
        let passes = |lines: &[String]| {
            let all = lines.iter().chain(others.iter().flat_map(|it| &it.lines));
            is_exact(Some(schema(&all.cloned().collect::<Vec<_>>().join("\n"))), None)
        };
        let name = &declaration.name;
        assert!(passes(&declaration.lines), "{name}");
        for (_, (what, lines)) in sample {
            let mistake = format!("{name}: {what}");
            assert_eq!(passes(lines), UNTOLD.contains(&&*mistake), "{mistake}");
        }
    }
    count
}

/// Each member's line, and its name.
fn members(declaration: &Declaration) -> Vec<(usize, &str)> {
    let lines = declaration.lines.iter().enumerate();
    lines.filter_map(|(line, text)| Some((line, member_name(text)?))).collect()
}

fn other_widths(declaration: &Declaration) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    for (line, name) in members(declaration).into_iter().filter(|it| HELD.has_member(it.1)) {
        // Most references take 16 bits. C++ has no `u7` or `u24`, so they leave no checksum.
        let others = ["u16", "u7", "u8", "u24", "u32", "u64"].into_iter();
        for other in
            others.filter(|other| !declaration.lines[line].trim_end().ends_with(&other[1..]))
        {
            let mut lines = declaration.lines.clone();
            lines[line] = format!("{name} : {other}");
            mistakes.push((lines[line].clone(), lines));
        }
    }
    mistakes
}

fn swaps(declaration: &Declaration) -> Vec<Mistake> {
    let members = members(declaration);
    let mut mistakes = Vec::new();
    for (place, &(line, name)) in members.iter().enumerate() {
        let later = members[place + 1..].iter();
        for &(other_line, other) in
            later.filter(|it| HELD.has_member(name) || HELD.has_member(it.1))
        {
            let mut lines = declaration.lines.clone();
            lines.swap(line, other_line);
            mistakes.push((format!("{name} and {other}"), lines));
        }
    }
    mistakes
}

#[test]
#[ignore = "outside data: set POSEWIRE_REAL"]
fn real_traffic_shows_up_any_other_width_in_a_description() {
    assert!(assert_caught(other_widths, 41) > 750);
}

#[test]
#[ignore = "outside data: set POSEWIRE_REAL"]
fn real_traffic_shows_up_any_two_properties_swapped() {
    assert!(assert_caught(swaps, 23) > 400);
}
