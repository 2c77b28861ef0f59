//! What the headers declare, still in the terms of C++.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::error::{Place, Unknown};

/// Each map is by C++ name.
#[derive(Default)]
pub(crate) struct Declarations {
    pub classes: BTreeMap<String, Record>,
    pub structs: BTreeMap<String, Record>,
    pub enums: BTreeMap<String, Enum>,
    /// The structs whose traits say `WithNetSerializer`.
    pub net_serialized: BTreeSet<String>,
    /// The structs whose traits say `WithNetDeltaSerializer`.
    pub delta_serialized: BTreeSet<String>,
    /// For each class, the name and the class of the subobjects that its constructor makes.
    pub subobjects: BTreeMap<String, BTreeMap<String, String>>,
    pub unknowns: Vec<Unknown>,
}

/// A `UCLASS` or a `USTRUCT`, with only what it replicates.
pub(crate) struct Record {
    pub place: Place,
    pub parent: Option<String>,
    pub properties: Vec<Property>,
    pub functions: Vec<Function>,
}

pub(crate) struct Property {
    pub place: Place,
    /// `None` if the declaration could not be read.
    pub variable: Option<Variable>,
    /// Rises with its offset in memory, and is equal for bit-fields in one byte.
    pub byte: usize,
    pub is_conditional: bool,
}

pub(crate) struct Function {
    pub place: Place,
    /// `client`, `server` or `multicast`.
    pub kind: &'static str,
    /// Its name and parameters, or `None` if they could not be read.
    pub signature: Option<(String, Vec<Variable>)>,
    pub is_conditional: bool,
}

pub(crate) struct Variable {
    pub name: String,
    pub ty: CppType,
    /// A static array's length, as written.
    pub len: Option<String>,
    pub is_bitfield: bool,
}

pub(crate) struct CppType {
    /// With any `::`.
    pub name: String,
    /// A template's first argument.
    pub argument: Option<Box<CppType>>,
    pub is_pointer: bool,
}

pub(crate) struct Enum {
    pub place: Place,
    /// `None` if a value is not a plain number.
    pub values: Option<Vec<(String, u64)>>,
}

impl fmt::Display for CppType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        if let Some(argument) = &self.argument {
            write!(f, "<{argument}>")?;
        }
        f.write_str(if self.is_pointer { "*" } else { "" })
    }
}
