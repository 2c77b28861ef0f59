//! Checks the types that wrap another: arrays, lists, regions and optionals.

use super::scope::Scope;
use crate::decl::{End, Kind, Type};
use crate::expr::Expr;
use crate::limits;
use crate::measure::measure;
use crate::range::{Range, Ranges};
use crate::shape::Shape;
use crate::syntax;

impl Scope<'_> {
    pub fn repeated(&self, item: Type, count: Option<&syntax::Expr>) -> Result<Type, String> {
        let end = match count {
            None => End::Rest,
            // A field, a parameter or a constant may have this name.
            Some(syntax::Expr::Name(name)) if name == "all" && !self.is_known(name) => End::All,
            Some(count) => End::Count(self.number(count)?),
        };
        let End::Count(Expr::Int(len @ ..=limits::ARRAY_LEN)) = end else {
            return self.list(item, end);
        };
        let len = usize::try_from(len).map_err(|_| "a count cannot be negative")?;
        let shape = Shape::Array(item.shape.clone().into(), len);
        Ok(Type { kind: Kind::Array(item.into(), len), shape })
    }

    pub fn until(&self, item: Type, field: &str, last: &syntax::Expr) -> Result<Type, String> {
        let Expr::Int(last) = self.number(last)? else {
            return Err("the value that ends a list must be a constant".into());
        };
        let Some((_, ty)) = item.first_field().filter(|(member, _)| member.name == field) else {
            return Err(format!("`until` needs an item whose first field is `{field}`"));
        };
        let Some(range) = ty.shape.range().filter(|_| ty.slots().is_empty()) else {
            return Err(format!("`{field}` must be a whole number that depends on no parameter"));
        };
        if !range.holds(last) {
            return Err(format!("`{field}` is {range}, so {last} can never end the list"));
        }
        if !excludes(&item, last) {
            return Err(format!(
                "an item could be taken for the end; give its `{field}` a rule: \
                 `where {field} != {last}`"
            ));
        }
        self.list(item, End::Until(last))
    }

    fn list(&self, item: Type, end: End) -> Result<Type, String> {
        let least_bits = measure(&item, &self.ranges)?.bits.least;
        if least_bits < 1 {
            return Err("this list might never end, because an item can take no bits".into());
        }
        if least_bits < 8 && matches!(end, End::Rest) {
            return Err("`rest` needs items of at least 8 bits, to tell them from padding".into());
        }
        let slots = item.slots();
        let is_small =
            |&slot: &usize| self.names[slot].1.range().is_some_and(|r| Range::I64.covers(r));
        if slots.len() > limits::ITEM_NAMES || !slots.iter().all(is_small) {
            return Err(format!(
                "a list's item may mention at most {} names, each a number of under 64 bits",
                limits::ITEM_NAMES
            ));
        }
        let least_bits = least_bits.min(u32::MAX.into()) as usize;
        let shape = Shape::List(item.shape.clone().into());
        Ok(Type { kind: Kind::List { item: item.into(), end, least_bits }, shape })
    }
}

pub(super) fn sized(inner: Type, length: Type) -> Result<Type, String> {
    if !matches!(length.shape, Shape::Int(range) if range.least >= 0) {
        return Err("`sized by` takes an unsigned integer type, such as `PackedInt`".into());
    }
    let shape = inner.shape.clone();
    Ok(Type { kind: Kind::Sized { length: length.into(), inner: inner.into() }, shape })
}

pub(super) fn optional(inner: Type) -> Result<Type, String> {
    if matches!(inner.shape, Shape::Optional(_)) {
        return Err("this type may already be absent, so it cannot be `optional`".into());
    }
    let shape = Shape::Optional(inner.shape.clone().into());
    Ok(Type { kind: Kind::Optional(inner.into()), shape })
}

/// Whether an item's first field cannot have this value, whatever the item's arguments are.
fn excludes(item: &Type, value: i128) -> bool {
    let Kind::Named(decl, _) = &item.kind else { return false };
    if decl.is_alias {
        return decl.types().all(|named| excludes(named, value));
    }
    let params = decl.params.iter().map(|param| param.range);
    let ranges =
        Ranges([Range::U32].into_iter().chain(params).chain([Range::only(value)]).collect());
    let fails = |rule| ranges.of(rule).is_ok_and(|range| range.truth() == Some(false));
    decl.members[0].rule.as_ref().is_some_and(fails)
}
