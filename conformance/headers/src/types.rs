//! C++ types as schema types, and the structs and enums that those need.

use std::collections::BTreeMap;

use posewire_spec::Schema;

use crate::declaration::{CppType, Declarations, Enum, Property, Record, Variable};
use crate::description::{Description, Entry, Kind, is_plain_name, label};
use crate::limits;
use crate::variable::number;

const PLAIN: [(&str, &str); 14] = [
    ("bool", "bool"),
    ("uint8", "u8"),
    ("uint16", "u16"),
    ("uint32", "u32"),
    ("uint64", "u64"),
    ("int8", "i8"),
    ("int16", "i16"),
    ("int32", "i32"),
    ("int64", "i64"),
    ("float", "f32"),
    ("double", "f64"),
    ("FString", "FString"),
    ("FName", "FName"),
    ("FText", "FText"),
];

/// Parents that give a struct no replicated member.
const EMPTY_STRUCTS: [&str; 3] =
    ["FFastArraySerializer", "FFastArraySerializerItem", "FTableRowBase"];

/// A type as a schema writes it.
#[derive(Clone)]
pub(crate) struct Mapped {
    pub text: String,
    /// The C++ spelling, where it does not follow from the text.
    cpp: Option<String>,
    /// What is not known of it.
    pub doubt: Option<String>,
    /// It is known how many handles it takes, so those after it can be numbered.
    pub is_counted: bool,
}

impl Mapped {
    fn known(text: impl Into<String>) -> Self {
        Self { text: text.into(), cpp: None, doubt: None, is_counted: true }
    }

    fn spelled(self, cpp: impl ToString) -> Self {
        Self { cpp: Some(cpp.to_string()), ..self }
    }

    /// It takes one handle, but its bits are not known.
    fn unreadable(doubt: String) -> Self {
        Self { doubt: Some(doubt), ..Self::known("unknown") }
    }

    fn uncounted(doubt: String) -> Self {
        Self { is_counted: false, ..Self::unreadable(doubt) }
    }
}

pub(crate) struct Types<'a> {
    all: &'a Declarations,
    engine: &'a Schema,
    /// The structs and enums that have been asked for, by name.
    mapped: BTreeMap<String, Mapped>,
    depth: usize,
    pub descriptions: Vec<Description>,
}

impl<'a> Types<'a> {
    pub fn new(all: &'a Declarations, engine: &'a Schema) -> Self {
        Self { all, engine, mapped: BTreeMap::new(), depth: 0, descriptions: Vec::new() }
    }

    /// The entries for a property or a member, and whether its handles can be counted.
    pub fn property(&mut self, property: &Property) -> (Vec<Entry>, bool) {
        let unknown = |message: &str| Entry::Unknown(property.place.unknown(message));
        let Some(variable) = &property.variable else {
            return (vec![unknown("this `UPROPERTY` could not be read")], false);
        };
        let Mapped { text, cpp, doubt, is_counted } = self.variable(variable);
        let mut entries: Vec<Entry> = doubt.iter().map(|doubt| unknown(doubt)).collect();
        if property.is_conditional {
            entries.push(unknown(&format!("`{}` is under an `#if`, taken as true", variable.name)));
        }
        let ty = text + &cpp.map(|cpp| format!("  cpp \"{cpp}\"")).unwrap_or_default();
        entries.push(Entry::Property { name: label(&variable.name), ty });
        (entries, is_counted)
    }

    pub fn variable(&mut self, variable: &Variable) -> Mapped {
        let mapped = match variable.is_bitfield {
            true if variable.ty.name == "uint8" => Mapped::known("bitfield"),
            true => Mapped::known("bitfield").spelled(&variable.ty),
            false => self.ty(&variable.ty),
        };
        let Some(len) = &variable.len else { return mapped };
        match number(len).or_else(|| self.enum_value(len)) {
            Some(len) => Mapped { text: format!("{}[{len}]", mapped.text), ..mapped },
            None => Mapped::uncounted(format!("the length `{len}` is not a plain number")),
        }
    }

    /// The value of `EName::Value`, perhaps after a cast in brackets.
    fn enum_value(&self, text: &str) -> Option<u64> {
        let (name, value) = text.rsplit(')').next()?.split_once("::")?;
        let values = self.all.enums.get(name)?.values.as_ref()?;
        values.iter().find(|(name, _)| name == value).map(|&(_, value)| value)
    }

    fn ty(&mut self, ty: &CppType) -> Mapped {
        let object = |generic: &str, class: &CppType| match is_plain_name(&class.name) {
            true => Mapped::known(format!("{generic}<{}>", class.name)),
            false => Mapped::known("Object").spelled(ty),
        };
        let Some(argument) = &ty.argument else {
            return if ty.is_pointer {
                object("Object", ty).spelled(ty)
            } else {
                self.named(&ty.name)
            };
        };
        match ty.name.as_str() {
            "TObjectPtr" => object("Object", argument),
            "TSubclassOf" => object("Class", argument),
            "TWeakObjectPtr" | "TScriptInterface" => object("Object", argument).spelled(ty),
            "TFieldPath" => Mapped::known("FieldPath").spelled(ty),
            "TEnumAsByte" => self.named(&argument.name).spelled(ty),
            "TArray" => {
                let element = self.ty(argument);
                Mapped { text: format!("Array<{}>", element.text), is_counted: true, ..element }
            }
            "TSoftObjectPtr" | "TSoftClassPtr" => {
                Mapped::unreadable("the layout of a soft reference is not known".into()).spelled(ty)
            }
            _ => Mapped::uncounted(format!("the layout of `{}` is not known", ty.name)),
        }
    }

    fn named(&mut self, name: &str) -> Mapped {
        let name = if name == "int" { "int32" } else { name.trim_end_matches("::Type") };
        if let Some((_, ours)) = PLAIN.iter().find(|(cpp, _)| *cpp == name) {
            return Mapped::known(*ours);
        }
        if let Some(mapped) = self.mapped.get(name) {
            return mapped.clone();
        }
        if self.depth >= limits::NESTING || !is_plain_name(name) {
            return Mapped::uncounted(format!("`{name}` nests too deep, or has an unusual name"));
        }
        let holds_itself = Mapped::uncounted(format!("`{name}` holds itself"));
        self.mapped.insert(name.to_owned(), holds_itself);
        self.depth += 1;
        let mapped = self.declared(name);
        self.depth -= 1;
        self.mapped.insert(name.to_owned(), mapped.clone());
        mapped
    }

    fn declared(&mut self, name: &str) -> Mapped {
        let all = self.all;
        // The specification knows the bodies of the engine's serializers, and headers do not.
        let has_serializer =
            all.net_serialized.contains(name) || all.delta_serialized.contains(name);
        let is_the_engines = self.engine.has_struct(name);
        let missing = format!("`{name}` is in neither these headers nor the specification");
        match (all.enums.get(name), all.structs.get(name)) {
            (Some(declared), _) => self.enumeration(name, declared),
            (_, Some(record)) if !(is_the_engines && has_serializer) => {
                self.structure(name, record)
            }
            _ if is_the_engines => Mapped::known(name),
            _ if name.starts_with('E') => Mapped::unreadable(missing).spelled(name),
            _ => Mapped::uncounted(missing),
        }
    }

    fn enumeration(&mut self, name: &str, declared: &Enum) -> Mapped {
        let Some(values) = &declared.values else {
            let doubt =
                format!("a value of `{name}` is not a plain number, so its width is not known");
            return Mapped::unreadable(doubt).spelled(name);
        };
        let mut next = Some(0);
        let mut entries = Vec::new();
        for (name, value) in values {
            let is_implied = next == Some(*value);
            entries.push(Entry::Other(if is_implied {
                name.clone()
            } else {
                format!("{name} = {value}")
            }));
            next = value.checked_add(1);
        }
        let head = format!("enum {name}");
        self.descriptions.push(Description::new(Kind::Type, name, &declared.place, head, entries));
        Mapped::known(name)
    }

    fn structure(&mut self, name: &str, record: &Record) -> Mapped {
        let is_delta = self.all.delta_serialized.contains(name);
        let is_fast_array = is_delta && record.parent.as_deref() == Some("FFastArraySerializer");
        let fast_array = is_fast_array.then(|| self.fast_array(record)).flatten();
        if let (Some((items, array)), [_]) = (&fast_array, &record.properties[..]) {
            return items.clone().spelled(format!("{name}.{array}"));
        }

        let (head, entries, is_counted) = self.members(name, record);
        let mut description = Description::new(Kind::Type, name, &record.place, head, entries);
        let unknown = |message: &str| Some(record.place.unknown(format!("`{name}` {message}")));
        let is_sent_whole = self.all.net_serialized.contains(name) && !is_delta;
        if let Some((items, _)) = fast_array {
            description.tail = format!(" delta as {}", items.text);
        } else if is_delta {
            description.tail = " delta as UnknownBits".into();
            description.unknown =
                unknown("has a `NetDeltaSerialize`; describe it after `delta as`");
        } else if is_sent_whole {
            description.tail = " sent as unknown".into();
            description.unknown = unknown("has a `NetSerialize`; describe it after `sent as`");
        }
        if !is_counted {
            description.entries.get_or_insert_default().push(Entry::Other("...".into()));
            if description.tail.is_empty() {
                description.tail = " sent as unknown".into();
                description.unknown = unknown("lacks members; complete it, and drop the `sent as`");
            }
        }
        self.descriptions.push(description);
        Mapped { is_counted: is_counted || is_sent_whole, ..Mapped::known(name) }
    }

    /// The type of the one array in a fast array's struct, and that array's name.
    fn fast_array(&mut self, record: &Record) -> Option<(Mapped, String)> {
        let variables = record.properties.iter().filter_map(|property| property.variable.as_ref());
        let arrays: Vec<&Variable> = variables.filter(|it| it.ty.name == "TArray").collect();
        let [array] = arrays[..] else { return None };
        let item = array.ty.argument.as_ref()?;
        let is_plain = self.all.net_serialized.contains(&item.name);
        let item = self.ty(item);
        let text = format!("{}FastArray<{}>", if is_plain { "Plain" } else { "" }, item.text);
        Some((Mapped { text, is_counted: true, ..item }, array.name.clone()))
    }

    /// A struct's head and members in wire order, and whether their handles can be counted.
    fn members(&mut self, name: &str, record: &Record) -> (String, Vec<Entry>, bool) {
        let mut head = format!("struct {name}");
        let mut entries = Vec::new();
        let mut is_counted = true;
        if let Some(parent) = record.parent.as_deref().filter(|it| !EMPTY_STRUCTS.contains(it)) {
            let mapped = self.named(parent);
            is_counted = mapped.is_counted && mapped.text == parent;
            if mapped.text == parent {
                head = format!("{head} : {parent}");
            } else {
                let message = format!("the members of its parent `{parent}` are not known");
                entries.push(Entry::Unknown(record.place.unknown(message)));
            }
        }
        let mut properties: Vec<&Property> = record.properties.iter().collect();
        properties.sort_by_cached_key(|property| {
            (property.byte, property.variable.as_ref().map(|it| it.name.to_ascii_lowercase()))
        });
        for property in properties {
            let (more, has_count) = self.property(property);
            entries.extend(more);
            is_counted &= has_count;
        }
        (head, entries, is_counted)
    }
}
