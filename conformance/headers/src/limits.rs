//! Every limit on what is imported.

/// Files and folders below the folder that is searched.
pub const ENTRIES: usize = 500_000;
/// Bytes of text in one file.
pub const FILE_BYTES: usize = 16 << 20;
/// Bytes of text in all.
pub(crate) const TOTAL_BYTES: usize = 512 << 20;
/// Templates within templates, structs within structs, and a class's ancestors.
pub(crate) const NESTING: usize = 20;
/// Descriptions that the schema's checker may refuse. Each costs one more load.
pub(crate) const REFUSALS: usize = 50;
