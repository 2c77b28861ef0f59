//! A schema's names and types as C++ spells them.

use crate::emit::code;
use crate::emit::integers::integer_type;
use crate::names::snake_case;
use crate::shape::{Precision, Shape};

const KEYWORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch \
    char char8_t char16_t char32_t class co_await co_return co_yield compl concept const \
    const_cast consteval constexpr constinit continue decltype default delete do double \
    dynamic_cast else enum explicit export extern false float for friend goto if inline int long \
    mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public \
    register reinterpret_cast requires restrict return short signed sizeof static static_assert \
    static_cast struct switch template this thread_local throw true try typedef typeid typename \
    typeof union unsigned using virtual void volatile wchar_t while xor xor_eq";

/// Macros of Unreal, Windows, compilers and the C library. Those in capitals need no list.
const MACROS: &str = "assert cdecl check checkf ensure errno far hyper i386 interface linux \
    math_errhandling max min near pascal small stderr stdin stdout unix verify verifyf";

/// What any generated code may mention.
const OURS: &str = "held u8 u16 u32 u64 i8 i16 i32 i64 i128 posewire std rt detail";

/// Names that generated functions use for themselves.
const TAKEN: [&str; 9] =
    ["r", "w", "each", "cursor", "watch", "out", "captured", "part", "net_version"];
const TAKEN_PREFIXES: [&str; 2] = ["read_", "write_"];

/// The name of a type. No name in a schema ends with an underscore, so
/// none can clash.
pub(super) fn identifier(name: &str) -> String {
    let mut reserved = [KEYWORDS, MACROS, OURS].into_iter().flat_map(str::split_whitespace);
    let is_in_capitals = !name.contains(|c: char| c.is_ascii_lowercase());
    if is_in_capitals || reserved.any(|word| word == name) {
        format!("{name}_")
    } else {
        name.to_owned()
    }
}

/// The name of a field or an alternative. In lower case, it can hide no type.
pub(super) fn member(name: &str) -> String {
    identifier(&snake_case(name))
}

pub(super) fn variable(name: &str) -> String {
    let is_taken = TAKEN.contains(&name) || name.ends_with("_start");
    if is_taken || TAKEN_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
        format!("{name}_")
    } else {
        identifier(name)
    }
}

/// A schema's comment. A backslash at a line's end, or its trigraph, would swallow the next line.
pub(super) fn comment(marker: &str, text: &str) -> String {
    // One pass leaves pairs where three or more stand in a row.
    let parted = code::comment(marker, text).replace("??", "? ?").replace("??", "? ?");
    parted.replace("\\\n", "\\ .\n")
}

pub(super) fn cpp_type(shape: &Shape) -> String {
    match shape {
        Shape::Flag => "bool".to_owned(),
        Shape::Int(range) => integer_type(*range),
        Shape::Float(Precision::Single) => "float".to_owned(),
        Shape::Float(Precision::Double) => "double".to_owned(),
        Shape::Array(item, len) => format!("std::array<{}, {len}>", cpp_type(item)),
        Shape::List(item) => format!("rt::List<{}>", cpp_type(item)),
        Shape::Optional(inner) => format!("std::optional<{}>", cpp_type(inner)),
        Shape::Record(group) | Shape::Choice(group) => identifier(&group.name),
        Shape::Meant(_, inner) => cpp_type(inner),
    }
}

/// The index of a choice's alternative, as in `Ue5Vector::scaled`.
pub(super) fn alternative(shape: &Shape, index: usize) -> String {
    format!("{}::{}", cpp_type(shape), member(shape.part_name(index)))
}
