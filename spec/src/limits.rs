//! Every limit on a schema. Together they bound the time and stack that any schema can take.

/// Bytes of schema text in one file.
pub(crate) const SOURCE_BYTES: usize = 1 << 20;
/// Types in a schema, not counting the specification's own.
pub(crate) const TYPES: usize = 1000;
/// Fields and definitions in one type, after `repeat` is unrolled; also alternatives in a choice.
pub(crate) const MEMBERS: usize = 256;
/// Rounds of one `repeat`.
pub(crate) const ROUNDS: i128 = 32;
/// Brackets within brackets, and levels of a type that holds itself.
pub(crate) const NESTING: usize = 32;
/// Types within types. An `Object` takes about 20 of them.
pub(crate) const DEPTH: usize = 64;
/// Names, numbers and operators in one expression, after constants and `sum` are expanded.
pub(crate) const TERMS: usize = 400;
/// Fields in one type, counting those of the types that it uses.
pub(crate) const EXPANDED_FIELDS: usize = 20_000;
/// How many times that a type may have, counting every level of the types that hold themselves.
pub(crate) const UNROLLING: usize = 25;
/// The longest fixed count that is an array. A longer one is a list.
pub(crate) const ARRAY_LEN: i128 = 32;
/// Names that the item of a list may mention: a borrowed list carries their values.
pub(crate) const ITEM_NAMES: usize = 4;
/// No step of a calculation may reach two to this power.
pub(crate) const MAGNITUDE_BITS: u32 = 120;
/// Classes, structs and enums in a schema, not counting the engine's.
pub(crate) const DESCRIPTIONS: usize = 10_000;
/// Handles in a class or an array's element, and field indexes in a class.
pub(crate) const HANDLES: usize = 1024;
/// A class's ancestors and the structs within its structs, together.
pub(crate) const DESCRIPTION_NESTING: usize = 24;
/// As `NESTING` and `EXPANDED_FIELDS`, for the types that read a class.
pub(crate) const CLASS_NESTING: usize = 96;
pub(crate) const CLASS_FIELDS: usize = 2_000_000;
