//! Random classes as schema text, and random values for them in the shown form.

use std::fmt::{self, Display};

use arbitrary::{Result, Unstructured};
use serde_json::{Map, Value as Json, json};

const MODES: [&str; 5] = ["Walk", "Swim", "Fly", "Fall", "Climb"];

#[derive(Clone)]
pub enum Type {
    Bool,
    Unsigned(u32),
    Signed,
    Mode,
    Text,
    Struct(String, Vec<Member>),
    Array(Box<Type>),
}

#[derive(Clone)]
pub struct Member {
    pub name: String,
    pub ty: Type,
    /// The length of a static array.
    len: Option<usize>,
}

pub struct Class {
    pub name: String,
    /// Those that it inherits come first, here and in the next two.
    pub properties: Vec<Member>,
    /// Each fast array's name and item.
    pub fast_arrays: Vec<(String, Type)>,
    /// Each RPC's name, whether the server sends it, and its parameters.
    pub calls: Vec<(String, bool, Vec<Member>)>,
}

/// Makes declarations, and keeps their text.
pub struct Maker<'a, 'b> {
    pub data: &'a mut Unstructured<'b>,
    pub text: String,
    names: usize,
}

impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("bool"),
            Self::Unsigned(width) => write!(f, "u{width}"),
            Self::Signed => f.write_str("i32"),
            Self::Mode => f.write_str("EMode"),
            Self::Text => f.write_str("FString"),
            Self::Struct(name, _) => f.write_str(name),
            Self::Array(element) => write!(f, "Array<{element}>"),
        }
    }
}

impl Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} : {}", self.name, self.ty)?;
        self.len.map_or(Ok(()), |len| write!(f, "[{len}]"))
    }
}

/// The name and the type at each handle, worked out apart from the checker.
pub fn flattened(members: &[Member]) -> Vec<(String, Type)> {
    let mut handles = Vec::new();
    for Member { name, ty, len } in members {
        for index in 0..len.unwrap_or(1) {
            let name = if len.is_some() { format!("{name}[{index}]") } else { name.clone() };
            match ty {
                Type::Struct(_, members) => {
                    let within = |(inner, ty)| (format!("{name}.{inner}"), ty);
                    handles.extend(flattened(members).into_iter().map(within));
                }
                _ => handles.push((name, ty.clone())),
            }
        }
    }
    handles
}

fn joined(members: &[Member], separator: &str) -> String {
    members.iter().map(Member::to_string).collect::<Vec<_>>().join(separator)
}

impl<'a, 'b> Maker<'a, 'b> {
    pub fn new(data: &'a mut Unstructured<'b>) -> Self {
        Self { data, text: format!("enum EMode {{ {} }}\n", MODES.join(" ")), names: 0 }
    }

    /// Its first letter is random, in either case, so that RPCs must be sorted.
    fn name(&mut self, stem: &str) -> Result<String> {
        self.names += 1;
        Ok(format!("{}{stem}{}", self.data.choose(&["A", "b", "C", "d_", "D"])?, self.names))
    }

    fn ty(&mut self, depth: usize) -> Result<Type> {
        Ok(match self.data.int_in_range(0..=if depth < 2 { 6 } else { 4 })? {
            0 => Type::Bool,
            1 => Type::Unsigned(*self.data.choose(&[8, 16, 32])?),
            2 => Type::Signed,
            3 => Type::Mode,
            4 => Type::Text,
            5 => Type::Array(self.ty(depth + 1)?.into()),
            _ => self.structure(depth + 1)?,
        })
    }

    fn structure(&mut self, depth: usize) -> Result<Type> {
        let name = format!("F{}", self.name("Struct")?);
        let members = self.members(1, depth)?;
        self.text += &format!("struct {name} {{ {} }}\n", joined(&members, "  "));
        Ok(Type::Struct(name, members))
    }

    fn members(&mut self, least: usize, depth: usize) -> Result<Vec<Member>> {
        let count = self.data.int_in_range(least..=3)?;
        let member = |_| {
            let len = *self.data.choose(&[None, None, None, Some(2)])?;
            Ok(Member { name: self.name("Member")?, ty: self.ty(depth)?, len })
        };
        (0..count).map(member).collect()
    }

    /// A class that derives from one of the engine's, or from one that was made before.
    pub fn class(&mut self, parent: &Class) -> Result<Class> {
        let mut class = Class {
            name: format!("Game{}", self.name("Class")?),
            properties: parent.properties.clone(),
            fast_arrays: parent.fast_arrays.clone(),
            calls: parent.calls.clone(),
        };
        let mut lines = Vec::new();
        for _ in 0..self.data.int_in_range(1..=3)? {
            let members = self.members(0, 0)?;
            lines.push(joined(&members, "\n"));
            class.properties.extend(members);
            let name = self.name("Field")?;
            if self.data.ratio(1, 3)? {
                let item = self.structure(1)?;
                lines.push(format!("{name} : FastArray<{item}> cpp \"FList.Items\""));
                class.fast_arrays.push((name, item));
            } else {
                let kind = *self.data.choose(&["client", "server", "multicast"])?;
                let parameters = self.members(0, 1)?;
                lines.push(format!("{kind} {name}({})", joined(&parameters, ", ")));
                class.calls.push((name, kind != "server", parameters));
            }
        }
        self.text +=
            &format!("class {} : {} {{\n{}\n}}\n", class.name, parent.name, lines.join("\n"));
        Ok(class)
    }

    /// A value as it follows its handle.
    pub fn changed(&mut self, ty: &Type) -> Result<Json> {
        let Type::Array(element) = ty else { return self.whole(ty) };
        let length = self.data.int_in_range(0..=3)?;
        Ok(json!({ "length": length, "changes": self.changes(element, length)? }))
    }

    /// Some of the members of this many elements.
    fn changes(&mut self, element: &Type, length: usize) -> Result<Json> {
        let members = match element {
            Type::Struct(_, members) => flattened(members),
            _ => vec![(posewire_spec::class::ELEMENT.to_owned(), element.clone())],
        };
        let mut changes = Vec::new();
        for (handle, (name, ty)) in (1..=length * members.len()).zip(members.iter().cycle()) {
            if self.data.arbitrary()? {
                changes.push(json!({ "handle": handle, "value": { name: self.changed(ty)? } }));
            }
        }
        Ok(changes.into())
    }

    fn whole(&mut self, ty: &Type) -> Result<Json> {
        Ok(match ty {
            Type::Bool => self.data.arbitrary::<bool>()?.into(),
            Type::Unsigned(width) => (self.data.arbitrary::<u32>()? >> (32 - width)).into(),
            Type::Signed => self.data.arbitrary::<i32>()?.into(),
            Type::Mode => (*self.data.choose(&MODES)?).into(),
            Type::Text => (*self.data.choose(&["", "Ada", "Épée", "a \"b\"\n"])?).into(),
            Type::Struct(_, members) => self.record(members, Self::whole)?,
            Type::Array(element) => {
                let length = self.data.int_in_range(0..=3)?;
                (0..length).map(|_| self.whole(element)).collect::<Result<_>>()?
            }
        })
    }

    /// A member whose value is null is left out.
    fn record(
        &mut self,
        members: &[Member],
        each: fn(&mut Self, &Type) -> Result<Json>,
    ) -> Result<Json> {
        let mut record = Map::new();
        for Member { name, ty, len } in members {
            let value = match len {
                Some(len) => (0..*len).map(|_| each(self, ty)).collect::<Result<_>>()?,
                None => each(self, ty)?,
            };
            if !value.is_null() {
                record.insert(name.clone(), value);
            }
        }
        Ok(record.into())
    }

    pub fn arguments(&mut self, parameters: &[Member]) -> Result<Json> {
        self.record(parameters, |this, ty| {
            let is_sent = matches!(ty, Type::Bool) || this.data.ratio(3, 4)?;
            if is_sent { this.whole(ty) } else { Ok(Json::Null) }
        })
    }

    pub fn fast_array(&mut self, item: &Type) -> Result<Json> {
        let deleted: Vec<u8> = self.data.arbitrary_iter()?.take(2).collect::<Result<_>>()?;
        let count = self.data.int_in_range(0..=2)?;
        let item = |id| Ok(json!({ "id": id, "properties": self.changes(item, 1)? }));
        let changed: Json = (0..count).map(item).collect::<Result<_>>()?;
        Ok(json!({
            "supports_delta": true, "key": 2, "base_key": 1, "deleted": deleted, "changed": changed,
        }))
    }
}
