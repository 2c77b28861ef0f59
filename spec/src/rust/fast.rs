//! Emits a plan as code over a window of bytes whose size is known, so that bounds are checked once.

use std::ops::RangeInclusive;

use super::expression::{Machine, Variable, cast};
use super::plan::{Field, Plan, Step};
use super::tidy::doc;
use super::types::{lifetime, rust_type};
use crate::decl::{Coding, Decl};
use crate::names::snake_case;
use crate::range::Range;
use crate::versions;

/// Bits that are sure to be in a 64-bit word that is loaded at a byte and shifted to a bit.
const LOADED_BITS: i128 = 57;
/// Bits that can be added to a word that holds up to 7, and still leave room to shift it.
const PENDING_BITS: i128 = 56;
/// The fewest bits of the next record that are worth looking ahead for.
const HEAD_BITS: i128 = 8;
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
            let (unpack, pack) =
                (unpack(&reading, &value), pack(&Plan::writing(decl, *versions[0].start())?));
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
        // A record borrows if an alternative beyond the common one holds a list.
        let (value, life) = (rust_type(&decl.shape), lifetime(&decl.shape));
        let (bytes, first) = if life.is_empty() { ("'_", "") } else { ("'a", "'a, ") };
        let made = if name == "T" { "U" } else { "T" };
        let path = |version| format!("{name}__v{version}");
        let mut code = format!(
            "{reads} #[inline]
            pub fn read_{stem}{life}(r: &mut rt::Source<{bytes}>) -> rt::Result<{value}> {{ read_{stem}__then(r, |record| record) }}
            /// The same, passing it through `then` while it is still in registers.
            #[inline(always)]
            pub fn read_{stem}__then<{first}{made}>(r: &mut rt::Source<{bytes}>, then: impl Fn({value}) -> {made}) -> rt::Result<{made}> {{ {} }}
            /// Reads `count` of them, or with no count all that remain, and says how many.
            #[inline]
            fn read_{stem}__all{life}(r: &mut rt::Source<{bytes}>, count: Option<usize>,
                each: impl FnMut(usize, {value}) -> rt::Accepted) -> rt::Result<usize> {{ {} }}
            /// Writes `{name}` (`{}`).
            #[inline]
            pub fn write_{stem}{life}(w: &mut rt::Sink<'_>, record: {value}) -> rt::Result<()> {{
                write_{stem}__all(w, ::core::iter::once(record))
            }}
            /// Writes one after another.
            #[inline]
            fn write_{stem}__all{life}(w: &mut rt::Sink<'_>, records: impl ExactSizeIterator<Item = {value}>)
                -> rt::Result<()> {{ {} }}\n",
            self.dispatch("r", |v, _| format!("r.unpack({}, {read}, then)", path(v))),
            self.dispatch("r", |v, _| format!("r.unpack_all(count, {}, {read}, each)", path(v))),
            decl.clause,
            self.dispatch("w", |v, least| format!("w.pack_all(records, {least}, {}, {write})", path(v))),
        );
        for Variant { versions, unpack, pack, .. } in &self.0 {
            let (path, pattern) = (path(*versions[0].start()), pattern(versions));
            let (reads, writes) = (unpack.window_bytes, pack.window_bytes);
            code += &format!(
                "/// The common case of `{name}` at network versions `{pattern}`.
                pub(crate) struct {path};
                impl{life} rt::Unpack<{value}, {reads}> for {path} {{
                    #[inline(always)]
                    fn unpack(window: &[u8; {reads}], start: rt::Start, watch: bool) -> Option<({value}, rt::Start)> {{ {} }}
                }}
                impl{life} rt::Pack<{value}, {writes}> for {path} {{
                    #[inline(always)]
                    fn pack(out: &mut rt::Packer<'_, {writes}>, record: {value}) -> Option<()> {{ {} }}
                }}\n",
                unpack.code, pack.code,
            );
        }
        code
    }

    fn dispatch(&self, stream: &str, call: impl Fn(u32, i128) -> String) -> String {
        let call = |variant: &Variant| call(*variant.versions[0].start(), variant.least_bits);
        let Some((last, others @ [_, ..])) = self.0.split_last() else { return call(&self.0[0]) };
        let arms: String =
            others.iter().map(|v| format!("{} => {},", pattern(&v.versions), call(v))).collect();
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
    plan.steps
        .iter()
        .filter_map(|step| if let Step::Field(field) = step { Some(field) } else { None })
}

fn statement(step: &Step) -> String {
    match step {
        Step::Let(code) => code.clone(),
        Step::Guard(condition) => format!("rt::common({condition})?;"),
        Step::Canonical(condition) => format!("rt::common(!watch || {condition})?;"),
        Step::Field(_) => String::new(),
    }
}

/// Where a reader can load the next record's first bits before it knows just where they start.
///
/// The length of one record is all that the next waits for, so a list goes as fast as that chain.
/// If the fields from here on can differ in length by less than a word, one load covers every
/// place that the next record can start, and leaves the chain a shift in place of a load.
struct LookAhead {
    field: usize,
    least_bits: i128,
    /// How many of the next record's bits are sure to be left after the shifts.
    bits: i128,
}

fn look_ahead(plan: &Plan) -> LookAhead {
    let lengths: Vec<Range> = fields(plan).map(|field| field.lengths).collect();
    let from = |field: usize| LookAhead {
        field,
        least_bits: lengths[field..].iter().map(|length| length.least).sum(),
        bits: LOADED_BITS
            - lengths[field..].iter().map(|length| length.most - length.least).sum::<i128>(),
    };
    (0..lengths.len())
        .map(from)
        .find(|ahead| ahead.bits >= HEAD_BITS)
        .unwrap_or_else(|| from(lengths.len()))
}

fn unpack(plan: &Plan, value: &str) -> Body {
    let mut reads = Reads::new(plan, 0);
    // The load that looks ahead can start a little early, and so serve the last field as well.
    if let Some(early) = reads.last_extension.filter(|early| reads.ahead.bits - early >= HEAD_BITS)
    {
        reads = Some(Reads::new(plan, early))
            .filter(|again| again.last_extension == Some(early))
            .unwrap_or(reads);
    }
    // With room to spare, the compiler's looser ranges also show every load to be in bounds.
    let window_bytes = reads.window_bytes.max(reads.at / 8 + 1) + 8;
    Body { code: format!("{} Some(({value}, cursor.end()))", reads.code), window_bytes }
}

/// The statements of a fast reader, and what is known of its cursor after them.
struct Reads {
    code: String,
    ahead: LookAhead,
    /// How far before the earliest end of the record the look-ahead starts.
    early: i128,
    /// The furthest that the cursor can be.
    at: i128,
    /// How many bits its word surely holds.
    held: i128,
    window_bytes: i128,
    /// If the last field took two words, how far before its earliest end the second starts.
    last_extension: Option<i128>,
}

impl Reads {
    fn new(plan: &Plan, early: i128) -> Self {
        let (ahead, count) = (look_ahead(plan), fields(plan).count());
        let code = "let mut cursor = rt::Cursor::new(window, start);".to_owned();
        let held = ahead.bits - early;
        let mut reads =
            Self { code, ahead, early, at: 7, held, window_bytes: 8, last_extension: None };
        let mut index = 0;
        for step in &plan.steps {
            reads.code += &statement(step);
            if let Step::Field(field) = step {
                reads.look_ahead_at(index);
                reads.fill(field, index + 1 == count && index >= reads.ahead.field);
                reads.field(field, &plan.variables.all[field.slot], index >= reads.ahead.field);
                index += 1;
            }
        }
        reads.look_ahead_at(count);
        reads
    }

    fn load(&mut self, call: &str, offset: i128) {
        self.code += &format!("cursor.{call}?;");
        self.window_bytes = self.window_bytes.max((self.at + offset) / 8 + 8);
    }

    fn look_ahead_at(&mut self, index: usize) {
        if index == self.ahead.field {
            let offset = self.ahead.least_bits - self.early;
            self.load(&format!("look_ahead({offset})"), offset);
        }
    }

    /// Sees that the word holds all of a field.
    fn fill(&mut self, field: &Field, ends_record: bool) {
        let widest = field.widths.most;
        if self.held < widest && self.at < 16 && widest <= 64 - self.at {
            self.load("load_first()", -self.at);
            self.held = 64 - self.at;
        }
        if self.held < widest && (widest <= LOADED_BITS || self.held < 64 - LOADED_BITS) {
            self.load("load()", 0);
            self.held = LOADED_BITS;
        }
        if self.held < widest {
            let early = field.lengths.least - self.held;
            self.last_extension =
                (ends_record && early > 0 && field.lengths == field.widths).then_some(early);
            match self.last_extension == Some(self.early) {
                true => {
                    self.code += &format!(
                        "cursor.extend_from_ahead({}); cursor.stretch({early});",
                        self.held
                    )
                }
                false => self.load(&format!("extend({})", self.held), self.held),
            }
            self.held = 64;
        }
    }

    fn field(&mut self, field: &Field, variable: &Variable, is_looking_ahead: bool) {
        let (least, length) = (field.lengths.least, &field.length);
        self.code += &format!("let {} = {};", variable.ident, take(field, variable.machine));
        self.code += &match &field.either {
            Some((condition, a, b)) => format!("cursor.skip_either({condition}, {a}, {b});"),
            None => format!("cursor.skip({length});"),
        };
        if is_looking_ahead && field.lengths.single().is_none() {
            self.code += &match &field.either {
                Some((condition, a, b)) => {
                    format!("cursor.stretch_either({condition}, {}, {});", a - least, b - least)
                }
                None => format!("cursor.stretch({length} - {least});"),
            };
        }
        (self.at, self.held) = (self.at + field.lengths.most, self.held - field.lengths.most);
    }
}

fn take(field: &Field, machine: Machine) -> String {
    // Said in 32 bits where it can be, the range is plain to the compiler of the caller too.
    let (method, from) = match field.coding {
        _ if machine == Machine::Bool => return "cursor.flag()".to_owned(),
        Coding::Unsigned if field.widths.least == 0 => ("unsigned_or_empty".to_owned(), "u64"),
        Coding::Unsigned => ("unsigned".to_owned(), "u64"),
        coding if field.widths.most <= 32 => (format!("{}32", coding.name()), "i32"),
        coding => (coding.name().to_owned(), "i64"),
    };
    cast(&format!("cursor.{method}({})", field.width), from, machine.name())
}

fn pack(plan: &Plan) -> Body {
    let mut code = String::new();
    // The fields of each word that is stored, and the most bits that the last word has so far.
    let (mut words, mut pending): (Vec<Vec<String>>, i128) = (vec![Vec::new()], 0);
    let mut add = |starts_word: bool, field: String| {
        words.extend(starts_word.then(Vec::new));
        words.last_mut().into_iter().for_each(|word| word.push(field.clone()));
    };
    for step in &plan.steps {
        let Step::Field(Field { slot, coding, width, length, lengths, fits, .. }) = step else {
            code += &statement(step);
            continue;
        };
        let (coding, value) = (coding.name(), &plan.variables.all[*slot].ident);
        let bits = match fits {
            true => format!("rt::known_{coding}_bits({value}, {width})"),
            false => format!("rt::{coding}_bits({value}, {width})?"),
        };
        let room = PENDING_BITS - pending;
        if lengths.most <= PENDING_BITS {
            add(lengths.most > room, format!("({bits}, {length})"));
            pending = lengths.most + if lengths.most > room { 0 } else { pending };
        } else {
            let starts_word = lengths.most - room > PENDING_BITS;
            let low = if starts_word { PENDING_BITS } else { room }.min(lengths.least.max(32));
            add(starts_word, format!("rt::low_part({bits}, {length}, {low})"));
            add(true, format!("rt::high_part({bits}, {length}, {low})"));
            pending = lengths.most - low;
        }
    }
    code.extend(words.iter().map(|word| format!("out.put([{}])?;", word.join(", "))));
    // Each word is eight bytes, and moves on by at most seven.
    Body { code: code + "Some(())", window_bytes: 7 * words.len() as i128 + 1 }
}
