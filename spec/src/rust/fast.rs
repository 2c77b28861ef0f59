//! Emits a plan as code over a window of bytes whose size is known, so that bounds are checked once.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::expression::{Machine, cast};
use super::plan::{Field, Plan, Step};
use super::tidy::doc;
use crate::decl::{Coding, Decl};
use crate::expr::Slot;
use crate::names::snake_case;
use crate::range::Range;
use crate::versions;

/// Bits that are sure to be in a 64-bit word that is loaded at a byte and shifted to a bit.
const LOADED_BITS: i128 = 57;
/// Bits that can be added to a word that holds up to 7, and still leave room to shift it.
const PENDING_BITS: i128 = 56;
const MOST_WINDOW_BYTES: i128 = 256;
const MOST_VARIANTS: usize = 8;

/// A record's fast reader and writer, for each class of network versions.
pub(super) struct FastPath(Vec<Variant>);

struct Variant {
    versions: Vec<RangeInclusive<u32>>,
    unpack: Body,
    pack: Body,
    least_bits: i128,
}

struct Body {
    code: String,
    window_bytes: i128,
}

impl FastPath {
    pub fn of(decl: &Decl) -> Option<Self> {
        let classes = versions::classes(decl);
        if decl.result.is_some() || !decl.params.is_empty() || classes.len() > MOST_VARIANTS {
            return None;
        }
        let variants = classes.into_iter().map(|versions| {
            let (reading, value) = Plan::reading(decl, *versions[0].start())?;
            let (unpack, pack) = (unpack(&reading, &value), pack(&Plan::writing(decl, *versions[0].start())?));
            let least_bits = fields(&reading).map(|field| field.lengths.least).sum();
            let is_worth_it = least_bits > 0 && unpack.window_bytes <= MOST_WINDOW_BYTES;
            is_worth_it.then_some(Variant { versions, unpack, pack, least_bits })
        });
        variants.collect::<Option<_>>().map(Self)
    }

    pub fn functions(&self, decl: &Decl) -> String {
        let (name, stem) = (&decl.name, snake_case(&decl.name));
        let reads = doc(&format!("Reads `{name}` (`{}`). {}", decl.clause, decl.comment));
        let (read, write) = (format!("read_{stem}__exactly"), format!("write_{stem}__exactly"));
        let mut code = format!(
            "{reads} #[inline]
            pub fn read_{stem}(r: &mut rt::Source<'_>) -> rt::Result<{name}> {{ {} }}
            /// Reads `count` of them, or with no count all that remain, and says how many.
            #[inline]
            fn read_{stem}__all(r: &mut rt::Source<'_>, count: Option<usize>,
                each: impl FnMut(usize, {name}) -> rt::Accepted) -> rt::Result<usize> {{ {} }}
            /// Writes `{name}` (`{}`).
            #[inline]
            pub fn write_{stem}(w: &mut rt::Sink<'_>, record: {name}) -> rt::Result<()> {{
                write_{stem}__all(w, ::core::iter::once(record))
            }}
            /// Writes one after another.
            #[inline]
            fn write_{stem}__all(w: &mut rt::Sink<'_>, records: impl ExactSizeIterator<Item = {name}>)
                -> rt::Result<()> {{ {} }}\n",
            self.dispatch("r", |v, _| format!("r.unpack(unpack_{stem}__v{v}, {read})")),
            self.dispatch("r", |v, _| format!("r.unpack_all(count, unpack_{stem}__v{v}, {read}, each)")),
            decl.clause,
            self.dispatch("w", |v, least| format!("w.pack_all(records, {least}, pack_{stem}__v{v}, {write})")),
        );
        for Variant { versions, unpack, pack, .. } in &self.0 {
            let (v, pattern) = (versions[0].start(), pattern(versions));
            code += &format!(
                "/// The common case at network versions `{pattern}`: the value, and where it ends.
                #[inline(always)]
                fn unpack_{stem}__v{v}(window: &[u8; {}], start: usize) -> Option<({name}, usize)> {{ {} }}
                /// The common case at network versions `{pattern}`.
                #[inline(always)]
                fn pack_{stem}__v{v}(out: &mut rt::Packer<'_, {}>, record: {name}) -> Option<()> {{ {} }}\n",
                unpack.window_bytes, unpack.code, pack.window_bytes, pack.code,
            );
        }
        code
    }

    fn dispatch(&self, stream: &str, call: impl Fn(u32, i128) -> String) -> String {
        let call = |variant: &Variant| call(*variant.versions[0].start(), variant.least_bits);
        let Some((last, others @ [_, ..])) = self.0.split_last() else { return call(&self.0[0]) };
        let arms: String = others.iter().map(|v| format!("{} => {},", pattern(&v.versions), call(v))).collect();
        format!("match {stream}.net_version() {{ {arms} _ => {}, }}", call(last))
    }
}

fn pattern(versions: &[RangeInclusive<u32>]) -> String {
    let runs = versions.iter().map(|run| match (*run.start(), *run.end()) {
        (start, u32::MAX) => format!("{start}.."),
        (start, end) if start == end => start.to_string(),
        (start, end) => format!("{start}..={end}"),
    });
    runs.collect::<Vec<_>>().join(" | ")
}

fn fields(plan: &Plan) -> impl Iterator<Item = &Field> {
    plan.steps.iter().filter_map(|step| if let Step::Field(field) = step { Some(field) } else { None })
}

fn statement(step: &Step) -> String {
    match step {
        Step::Let { code, .. } => code.clone(),
        Step::Guard(condition) => format!("rt::common({condition})?;"),
        Step::Field(_) => String::new(),
    }
}

/// The variables that decide where the next record starts. They set the pace of a whole list.
fn steering(plan: &Plan) -> HashSet<Slot> {
    let mut steering = HashSet::new();
    for step in plan.steps.iter().rev() {
        match step {
            Step::Field(field) => steering.extend(&field.uses),
            Step::Let { slot: Some(slot), uses, .. } if steering.contains(slot) => steering.extend(uses),
            _ => {}
        }
    }
    steering
}

fn unpack(plan: &Plan, value: &str) -> Body {
    let steering = steering(plan);
    let mut code = "let mut cursor = rt::Cursor::new(window, start)?;".to_owned();
    // Where the cursor can be, how many bits its word surely holds, and whether that word had to
    // wait for a load whose address came from the data.
    let (mut at, mut held, mut is_late, mut window_bits) = (Range::new(0, 7), LOADED_BITS, false, 64);
    for step in &plan.steps {
        let Step::Field(field) = step else {
            code += &statement(step);
            continue;
        };
        let (widest, byte) = (field.widths.most, at.most / 8 * 8);
        let in_head = (128 - at.most).min(64);
        let steers = steering.contains(&field.slot) && at.most - at.least > 7;
        let load = match () {
            _ if steers && (is_late || held < widest) && widest <= in_head => Some(("load_from_head", in_head, 128, false)),
            _ if widest <= held => None,
            _ if widest <= LOADED_BITS => Some(("load", LOADED_BITS, byte + 64, true)),
            _ => Some(("load_wide", 64, byte + 72, true)),
        };
        if let Some((method, bits, reach, late)) = load {
            code += &format!("cursor.{method}()?;");
            (held, is_late, window_bits) = (bits, late, window_bits.max(reach));
        }
        let variable = &plan.variables.all[field.slot];
        // Said in 32 bits where it can be, the range is plain to the compiler of the caller too.
        let (narrow, bits) = if widest <= 32 { ("32", 32) } else { ("", 64) };
        let taken = match (variable.machine, field.coding) {
            (Machine::Bool, _) => "cursor.flag()".to_owned(),
            (machine, Coding::Unsigned) if field.widths.least > 0 => cast(&format!("cursor.unsigned({})", field.width), "u64", machine.name()),
            (machine, Coding::Unsigned) => cast(&format!("cursor.unsigned_or_empty({})", field.width), "u64", machine.name()),
            (machine, coding) => cast(&format!("cursor.{}{narrow}({})", coding.name(), field.width), &format!("i{bits}"), machine.name()),
        };
        code += &format!("let {} = {taken}; cursor.skip({});", variable.ident, field.length);
        at = Range::new(at.least + field.lengths.least, at.most + field.lengths.most);
        held -= field.lengths.most;
    }
    Body { code: format!("{code} Some(({value}, cursor.end()))"), window_bytes: window_bits / 8 }
}

fn pack(plan: &Plan) -> Body {
    let (mut code, mut pending, mut flushes) = (String::new(), 0, 1);
    for step in &plan.steps {
        let Step::Field(Field { slot, coding, width, length, lengths, .. }) = step else {
            code += &statement(step);
            continue;
        };
        let bits = format!("rt::{}_bits({}, {width})?", coding.name(), plan.variables.all[*slot].ident);
        let room = PENDING_BITS - pending;
        let can_split = lengths.least >= room && lengths.most - room <= PENDING_BITS;
        if lengths.most > room && !can_split {
            code += "out.flush()?;";
            (pending, flushes) = (0, flushes + 1);
        }
        let room = PENDING_BITS - pending;
        if lengths.most <= room {
            code += &format!("out.push({bits}, {length});");
            pending += lengths.most;
        } else {
            code += &format!("out.push_across({bits}, {length}, {room})?;");
            (pending, flushes) = (lengths.most - room, flushes + 1);
        }
    }
    // Each flush stores eight bytes, and moves on by at most seven.
    Body { code: code + "out.flush()", window_bytes: 7 * (flushes - 1) + 8 }
}
