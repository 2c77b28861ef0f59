//! Finds what the types in a description refer to.

use std::cell::Cell;
use std::sync::Arc;

use super::value::{Coding, Cpp, Member, PropertyType};
use crate::check::{self, constant_value};
use crate::decl::Decl;
use crate::error::suggestion;
use crate::schema::Described;
use crate::syntax::{self, Expr, Form, Line, LineKind, Type, Variable};
use crate::{Schema, SchemaError, limits};

/// The wire types that have a C++ type of their own.
const CPP_NAMES: [(&str, &str); 13] = [
    ("u8", "uint8"),
    ("u16", "uint16"),
    ("u32", "uint32"),
    ("u64", "uint64"),
    ("i8", "int8"),
    ("i16", "int16"),
    ("i32", "int32"),
    ("i64", "int64"),
    ("f32", "float"),
    ("f64", "double"),
    ("FName", "FName"),
    ("FString", "FString"),
    ("FText", "FText"),
];

const GENERICS: [&str; 5] = ["Array", "FastArray", "PlainFastArray", "Object", "Class"];

/// Resolves the names in one description.
#[derive(Clone, Copy)]
pub(super) struct Resolver<'a> {
    /// The schema that the description is in.
    pub schema: &'a Schema,
    pub net_version: u32,
    depth: usize,
    /// How many more types may be resolved. Structs within structs can multiply without end.
    budget: &'a Cell<usize>,
}

/// A mistake, which has no place yet unless it lies in another description.
pub(super) enum Mistake {
    Here(String),
    There(SchemaError),
}

impl From<String> for Mistake {
    fn from(message: String) -> Self {
        Self::Here(message)
    }
}

impl Mistake {
    pub fn placed(self, described: &Described, place: syntax::Place) -> SchemaError {
        match self {
            Self::Here(message) => described.source.error(place, message),
            Self::There(error) => error,
        }
    }
}

impl<'a> Resolver<'a> {
    pub fn new(schema: &'a Schema, net_version: u32, budget: &'a Cell<usize>) -> Self {
        Self { schema, net_version, depth: 0, budget }
    }

    /// The resolver for a description that this one names. The engine's see only the engine's.
    pub fn within(self, described: &Described) -> Result<Self, String> {
        if self.depth >= limits::DESCRIPTION_NESTING {
            let name = &described.syntax.name;
            let limit = limits::DESCRIPTION_NESTING;
            return Err(format!("`{name}` holds itself, or nests past the limit of {limit}"));
        }
        let schema = if described.is_standard { self.schema.standard_part() } else { self.schema };
        Ok(Self { schema, depth: self.depth + 1, ..self })
    }

    pub fn applies(self, line: &Line) -> Result<bool, String> {
        line.conditions.iter().try_fold(true, |all, condition| {
            Ok(constant_value(self.schema, condition, self.net_version)? != 0 && all)
        })
    }

    pub fn member(self, variable: &Variable) -> Result<Member, Mistake> {
        let (ty, len) = match &variable.ty {
            Type::Repeated(item, Some(len)) => (item.as_ref(), Some(self.static_len(len)?)),
            ty => (ty, None),
        };
        let ty = self.ty(ty, variable.cpp.as_deref())?;
        Ok(Member { name: variable.name.clone(), len, ty: ty.into() })
    }

    fn static_len(self, len: &Expr) -> Result<usize, String> {
        let len = usize::try_from(constant_value(self.schema, len, self.net_version)?).ok();
        len.filter(|len| (1..=limits::HANDLES).contains(len))
            .ok_or_else(|| format!("a static array has 1 to {} elements", limits::HANDLES))
    }

    /// `cpp` is how C++ spells the type, or for an array its element.
    pub fn ty(self, ty: &Type, cpp: Option<&str>) -> Result<PropertyType, Mistake> {
        let left = self.budget.get().checked_sub(1).ok_or_else(|| {
            format!("this expands past the limit of {} members", limits::EXPANDED_FIELDS)
        })?;
        self.budget.set(left);
        let name = ty.to_string();
        let (coding, usual) = match ty {
            Type::Generic(generic, inner, arguments) if arguments.is_empty() => {
                let (coding, cpp) = self.generic(generic, inner, cpp)?;
                return Ok(PropertyType { name, coding, cpp });
            }
            Type::Named(named, arguments) if arguments.is_empty() => self.named(named)?,
            _ => (Coding::Wire(check::alias(self.schema, ty)?), None),
        };
        let cpp = match (cpp, usual) {
            (Some(cpp), Some(Cpp::Struct(_, members))) => Some(Cpp::Struct(cpp.into(), members)),
            (Some(cpp), _) => Some(Cpp::Plain(cpp.into())),
            (None, usual) => usual,
        };
        Ok(PropertyType { name, coding, cpp })
    }

    fn generic(
        self,
        generic: &str,
        inner: &Type,
        cpp: Option<&str>,
    ) -> Result<(Coding, Option<Cpp>), Mistake> {
        Ok(match generic {
            "Array" => {
                let element = self.ty(inner, cpp)?;
                let cpp = element.cpp.clone().map(|element| Cpp::Array(element.into()));
                (Coding::Array(element.into()), cpp)
            }
            "FastArray" | "PlainFastArray" => {
                let item = self.ty(inner, None)?;
                // In C++ it is a struct of the game's, around an array.
                let names = cpp.and_then(|cpp| cpp.split_once('.'));
                let cpp = names.zip(item.cpp.clone()).map(|((wrapper, array), item)| {
                    Cpp::Struct(wrapper.into(), [(array.into(), Cpp::Array(item.into()), 1)].into())
                });
                let is_plain = generic != "FastArray";
                (Coding::FastArray { item: item.into(), is_plain, members: Vec::new() }, cpp)
            }
            "Object" | "Class" => {
                let ue5 = Expr::Name("ue5".into());
                let is_ue5 =
                    constant_value(self.schema.standard_part(), &ue5, self.net_version)? != 0;
                let usual = match (generic, is_ue5) {
                    ("Object", true) => format!("TObjectPtr<{inner}>"),
                    ("Object", false) => format!("{inner}*"),
                    (_, true) => format!("TSubclassOf<{inner}>"),
                    (_, false) => format!("TSubclassOf<{inner}> "),
                };
                let cpp = Cpp::Plain(cpp.map_or(usual, str::to_owned));
                (Coding::Wire(self.standard_type("Object")?), Some(cpp))
            }
            _ => {
                let hint = suggestion(generic.trim_start_matches('T'), GENERICS);
                return Err(format!("`{generic}` takes no type in angle brackets{hint}").into());
            }
        })
    }

    fn standard_type(self, text: &str) -> Result<Arc<Decl>, String> {
        let ty = syntax::parse_type(text).map_err(|stuck| stuck.message)?;
        check::alias(self.schema.standard_part(), &ty)
    }

    fn named(self, name: &str) -> Result<(Coding, Option<Cpp>), Mistake> {
        let plain = |spelling: &str| Some(Cpp::Plain(spelling.into()));
        match name {
            "bool" => return Ok((Coding::Bool(self.standard_type("flag")?), plain("bool"))),
            "bitfield" => return Ok((Coding::Bool(self.standard_type("flag")?), plain("uint8"))),
            "unknown" => return Ok((Coding::Unknown, None)),
            _ => {}
        }
        if let Some(described) = self.schema.find_struct(name) {
            return self.within(described)?.described(described).map_err(Mistake::There);
        }
        let decl = check::alias(self.schema, &Type::Named(name.into(), Vec::new()));
        let decl = decl.map_err(|message| {
            let structs = [self.schema, self.schema.standard_part()].map(|s| s.structs.keys());
            match suggestion(name, structs.into_iter().flatten().map(String::as_str)) {
                hint if hint.is_empty() => message,
                hint => format!("`{name}` is not a type{hint}"),
            }
        })?;
        let cpp = CPP_NAMES.iter().find(|(ours, _)| *ours == name);
        Ok((Coding::Wire(decl), cpp.and_then(|(_, cpp)| plain(cpp))))
    }

    /// A struct or an enum.
    pub fn described(self, described: &Described) -> Result<(Coding, Option<Cpp>), SchemaError> {
        let description = &described.syntax;
        let here = |message: String| described.source.error(description.place, message);
        let (members, is_complete) = self.members(described)?;
        let cpp = members.iter().map(|member| {
            Some((member.name.clone(), member.ty.cpp.clone()?, member.len.unwrap_or(1)))
        });
        let cpp = cpp.collect::<Option<_>>().filter(|_| is_complete);
        let cpp = cpp.map(|members| Cpp::Struct(description.name.clone(), members));
        let wire = |ty| check::alias(self.schema, ty).map_err(here);
        Ok(match &description.form {
            Form::Enum(values) => {
                let decl = self.enumeration(values).map_err(here)?;
                (Coding::Wire(decl), Some(Cpp::Plain(description.name.clone())))
            }
            Form::Sent(Type::Named(name, _)) if name == "unknown" => (Coding::Unknown, cpp),
            Form::Sent(ty) => (Coding::Wire(wire(ty)?), cpp),
            Form::Delta(ty @ Type::Generic(..)) => {
                let ty = self.ty(ty, None).map_err(|it| it.placed(described, description.place))?;
                let Coding::FastArray { item, is_plain, .. } = ty.coding else {
                    return Err(here("a delta is a wire type or a fast array".into()));
                };
                (Coding::FastArray { item, is_plain, members }, cpp)
            }
            Form::Delta(ty) => (Coding::CustomDelta { decl: wire(ty)?, members }, cpp),
            _ if is_complete => (Coding::Flattened(members), cpp),
            _ => {
                return Err(here("a flattened struct needs all its members, with no `...`".into()));
            }
        })
    }

    /// A struct's members, and whether those are all.
    fn members(self, described: &Described) -> Result<(Vec<Member>, bool), SchemaError> {
        let mut members: Vec<Member> = Vec::new();
        let mut is_complete = true;
        for line in &described.syntax.lines {
            let mut add = || -> Result<(), Mistake> {
                match &line.kind {
                    _ if !self.applies(line)? => {}
                    LineKind::More => is_complete = false,
                    LineKind::Parent(name) => {
                        let parent = self.schema.find_struct(name);
                        let parent = parent.ok_or_else(|| format!("`{name}` is not a struct"))?;
                        (members, is_complete) =
                            self.within(parent)?.members(parent).map_err(Mistake::There)?;
                    }
                    LineKind::Property(variable) if line.number.is_none() => {
                        check_new_name(&variable.name, members.iter().map(|m| &*m.name))?;
                        members.push(self.member(variable)?);
                    }
                    _ => {
                        return Err("a struct has only members, with no numbers".to_owned().into());
                    }
                }
                Ok(())
            };
            add().map_err(|mistake| mistake.placed(described, line.place))?;
        }
        Ok((members, is_complete))
    }

    fn enumeration(self, values: &[(String, Option<i128>)]) -> Result<Arc<Decl>, String> {
        let mut names = Vec::new();
        let mut next = 0;
        let mut most = 0;
        for (name, value) in values {
            let value = value.unwrap_or(next);
            next = value + 1;
            // The engine adds a `_MAX`, one past the last, to an enum that has none.
            most = most.max(if name.ends_with("_MAX") || name == "MAX" { value } else { next });
            let is_implied = value == names.len() as i128;
            names.push(if is_implied { name.clone() } else { format!("{name} = {value}") });
        }
        if names.is_empty() {
            return Err("an enum needs at least one name".into());
        }
        self.standard_type(&format!("EnumValue({}) as enum({})", most.max(1), names.join(", ")))
    }
}

pub(super) fn check_new_name<'a>(
    name: &str,
    mut taken: impl Iterator<Item = &'a str>,
) -> Result<(), String> {
    if taken.any(|other| other == name) {
        Err(format!("`{name}` is already declared"))
    } else {
        Ok(())
    }
}
