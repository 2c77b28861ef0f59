//! Applies the templates of the chapter on properties to a class's members.

use std::cell::Cell;
use std::sync::Arc;

use super::resolve::{Mistake, Resolver};
use super::value::{Class, Coding, ELEMENT, FieldKind, Member, PropertyType};
use crate::check::{self, Subject, identifier};
use crate::decl::Decl;
use crate::error::suggestion;
use crate::syntax::{self, Type};
use crate::{Layout, Schema, SchemaError, limits};

type Checked = Result<Arc<Decl>, SchemaError>;

impl Class {
    /// `Properties<Class>`: the list of changed properties that starts a block's body.
    pub fn properties_layout(&self) -> Result<Layout, SchemaError> {
        self.template_layout("Properties")
    }

    /// The value alone that follows a handle, or `None` if none can be read there.
    pub fn property_layout(&self, handle: u32) -> Option<Result<Layout, SchemaError>> {
        let property = self.properties.iter().find(|property| property.handle == handle)?;
        let decl = Templates(&self.standard).under_handle(&property.coding)?;
        Some(decl.and_then(|decl| layout(property.type_name.clone(), decl, self.net_version)))
    }

    fn template_layout(&self, template: &str) -> Result<Layout, SchemaError> {
        let templates = Templates(&self.standard);
        let handles = self.properties.iter().map(|it| (it.handle, it.name.clone(), &it.coding));
        let subject = templates.subject(&self.name, handles)?;
        let decl = check::instantiate(&self.standard, template, &subject)?;
        layout(format!("{template}<{}>", self.name), decl, self.net_version)
    }

    /// The payload of the field with this index, or `None` if the class describes no such field.
    pub fn field_layout(&self, index: u32) -> Option<Result<Layout, SchemaError>> {
        let field = self.fields.iter().find(|field| field.index == index)?;
        let templates = Templates(&self.standard);
        let name = format!("{}.{}", self.name, field.name);
        let decl = match field.kind {
            FieldKind::Call(_) => templates.call(&name, &field.members),
            FieldKind::FastArray | FieldKind::CustomDelta => templates.delta(&field.members[0].ty),
        };
        Some(decl.and_then(|decl| layout(name, decl, self.net_version)))
    }
}

/// The layout of `Template<Subject>` or of `Class.Field`. `None` if the text is neither.
pub(crate) fn named_layout(
    schema: &Schema,
    text: &str,
    net_version: u32,
) -> Option<Result<Layout, SchemaError>> {
    if let Some((class, field)) = text.trim().split_once('.')
        && let Some(class) = schema.class(class, net_version)
    {
        return Some(class.and_then(|class| {
            let found = class.fields.iter().find(|it| it.name == field);
            found.and_then(|found| class.field_layout(found.index)).unwrap_or_else(|| {
                let hint = suggestion(field, class.fields.iter().map(|it| &*it.name));
                let field = field.escape_debug();
                let class = &class.name;
                Err(SchemaError::new(format!("`{field}` is not a field of `{class}`{hint}")))
            })
        }));
    }
    let Ok(Type::Generic(template, inner, _)) = syntax::parse_type(text.trim()) else {
        return None;
    };
    if let Some(class) = schema.class(&inner.to_string(), net_version) {
        return Some(class.and_then(|class| class.template_layout(&template)));
    }
    let budget = Cell::new(limits::EXPANDED_FIELDS);
    let ty = Resolver::new(schema, net_version, &budget).ty(&inner, None);
    let ty = ty.map_err(|mistake| match mistake {
        Mistake::Here(message) => SchemaError::new(message),
        Mistake::There(error) => error,
    });
    let decl = ty.and_then(|ty| Templates(schema.standard_part()).apply(&template, &ty));
    Some(decl.and_then(|decl| layout(format!("{template}<{inner}>"), decl, net_version)))
}

fn layout(name: String, decl: Arc<Decl>, net_version: u32) -> Result<Layout, SchemaError> {
    Ok(Layout::new(check::root(name, decl).into(), net_version))
}

/// The schema that holds the templates.
#[derive(Clone, Copy)]
struct Templates<'a>(&'a Schema);

impl Templates<'_> {
    fn subject<'c>(
        self,
        name: &str,
        handles: impl Iterator<Item = (u32, String, &'c Coding)>,
    ) -> Result<Subject, SchemaError> {
        let mut subject = Subject { name: identifier(name), ..Subject::default() };
        for (handle, name, coding) in handles {
            subject.handle_count = handle;
            if let Some(decl) = self.under_handle(coding) {
                subject.properties.push((handle, name, decl?));
            }
        }
        Ok(subject)
    }

    /// A value as it follows its handle.
    fn under_handle(self, coding: &Coding) -> Option<Checked> {
        match coding {
            Coding::Wire(decl) | Coding::Bool(decl) => Some(Ok(decl.clone())),
            Coding::Array(element) => Some(self.apply("ArrayChanges", element)),
            // The rest are never sent under a handle, or cannot be read there.
            _ => None,
        }
    }

    /// A template over an element, an item or a parameter.
    fn apply(self, template: &str, ty: &PropertyType) -> Checked {
        let flattened = match &ty.coding {
            Coding::Flattened(members) => {
                let count = members.iter().map(Member::handle_count).fold(0, usize::saturating_add);
                if count > limits::HANDLES {
                    let name = &ty.name;
                    let limit = limits::HANDLES;
                    let message = format!("`{name}` is past the limit of {limit} handles");
                    return Err(SchemaError::new(message));
                }
                members.iter().flat_map(Member::flattened).collect()
            }
            _ => Vec::new(),
        };
        let members = flattened.iter().map(|(name, ty)| (name.clone(), &ty.coding));
        let alone = flattened.is_empty().then(|| (ELEMENT.to_owned(), &ty.coding));
        let handles = (1..).zip(members.chain(alone)).map(|(at, (name, it))| (at, name, it));
        // A template takes its subject by handles or whole, and only that way need be possible.
        let subject = if check::takes_whole(self.0, template) {
            let whole = Some(self.whole(ty)?);
            Subject { name: identifier(&ty.name), whole, ..Subject::default() }
        } else {
            self.subject(&ty.name, handles)?
        };
        check::instantiate(self.0, template, &subject)
    }

    /// A value with all its members, as a parameter holds it.
    fn whole(self, ty: &PropertyType) -> Checked {
        match &ty.coding {
            Coding::Wire(decl) | Coding::Bool(decl) | Coding::CustomDelta { decl, .. } => {
                Ok(decl.clone())
            }
            Coding::Flattened(members) => self.record(&ty.name, members, |ty| self.whole(ty)),
            Coding::Array(element) => self.apply("WholeArray", element),
            Coding::FastArray { .. } | Coding::Unknown => self.unknown_bits(),
        }
    }

    fn call(self, name: &str, parameters: &[Member]) -> Checked {
        // Nothing says where an unknown parameter ends, so it stands for all the rest.
        let known = parameters.iter().take_while(|parameter| is_known(&parameter.ty)).count();
        let mut parameters = parameters[..parameters.len().min(known + 1)].to_vec();
        parameters.iter_mut().skip(known).for_each(|unknown| unknown.len = None);
        self.record(name, &parameters, |ty| match &ty.coding {
            _ if !is_known(ty) => self.unknown_bits(),
            Coding::Bool(flag) => Ok(flag.clone()),
            _ => self.apply("Parameter", ty),
        })
    }

    fn delta(self, ty: &PropertyType) -> Checked {
        match &ty.coding {
            Coding::FastArray { item, is_plain: false, .. } => self.apply("FastArrayChanges", item),
            Coding::FastArray { item, .. } if is_known(item) => {
                self.apply("PlainFastArrayChanges", item)
            }
            _ => self.apply("CustomDelta", ty),
        }
    }

    fn record(
        self,
        name: &str,
        members: &[Member],
        each: impl Fn(&PropertyType) -> Checked,
    ) -> Checked {
        let fields = members.iter().map(|it| Ok((it.name.clone(), each(&it.ty)?, it.len)));
        check::record(&identifier(name), fields.collect::<Result<_, SchemaError>>()?)
    }

    fn unknown_bits(self) -> Checked {
        check::alias(self.0, &Type::Named("UnknownBits".into(), Vec::new()))
            .map_err(SchemaError::new)
    }
}

/// Whether every bit of a whole value can be read.
fn is_known(ty: &PropertyType) -> bool {
    match &ty.coding {
        Coding::Wire(_) | Coding::Bool(_) => true,
        Coding::Flattened(members) => members.iter().all(|member| is_known(&member.ty)),
        Coding::Array(element) => is_known(element),
        Coding::FastArray { .. } | Coding::CustomDelta { .. } | Coding::Unknown => false,
    }
}
