//! Prints a type's plans, and the public functions that try them before the exact code.

use super::names::{Module, borrows, lifetime, rust_type};
use super::read::DISCARD;
use super::syntax::Code;
use super::term::Function;
use super::{read, write};
use crate::decl::Coding;
use crate::emit::integers::machine_type;
use crate::lower::{
    Block, Build, Fetch, Lowered, Machine, Piece, Plain, Plan, Put, Split, Step, Term,
};
use crate::names::snake_case;
use crate::shape::Shape;

pub(super) fn functions(lowered: &Lowered<'_>, module: &Module<'_>, is_codec: bool) -> String {
    let visibility = if is_codec { "pub(crate) " } else { "" };
    readers(lowered, module, visibility) + &writers(lowered, module) + &windows(lowered, module)
}

fn readers(lowered: &Lowered<'_>, module: &Module<'_>, visibility: &str) -> String {
    let Lowered { decl, fast_readers: plans, .. } = lowered;
    let Some(first) = plans.first() else { return String::new() };
    let function = Function::fast(&first.variables, module);
    let parameters = function.parameters(decl);
    let forwarded = function.forwarded(decl);
    let stem = snake_case(&decl.name);
    let value = rust_type(&decl.shape);
    let call = |plan: &Plan<_>| format!("read_{stem}__v{}(cursor, watch{forwarded})", lowest(plan));
    let mut code = format!(
        "\n{}#[inline]
        pub fn read_{stem}<'a>(r: &mut rt::Source<'a>{parameters}) -> rt::Result<{value}> {{
            r.attempt(#[inline(always)] |cursor, watch| {}, |r| read_{stem}__exactly(r{forwarded}))
        }}\n",
        read::summary(lowered),
        dispatch("cursor", plans, call),
    );
    for plan in plans {
        let function = Function::fast(&plan.variables, module);
        code += &format!(
            "\n/// The common case of `{}` at network versions `{}`.
            #[inline(always)]
            {visibility}fn read_{stem}__v{}<'a>(cursor: &mut rt::Scanner<'_, 'a>, watch: bool{parameters}) -> Option<{value}> {{
                {}{}Some({})
            }}\n",
            decl.name,
            pattern(plan),
            lowest(plan),
            function.inputs(decl.params.len()),
            function.steps(&plan.block, Function::fetch),
            function.value(&plan.block, &decl.shape),
        );
    }
    code
}

fn writers(lowered: &Lowered<'_>, module: &Module<'_>) -> String {
    let Lowered { decl, fast_writers: plans, .. } = lowered;
    let Some(first) = plans.first() else { return String::new() };
    let function = Function::fast(&first.variables, module);
    let record = &function.idents[decl.params.len() + 1];
    let parameters = format!("{record}: {}{}", rust_type(&decl.shape), function.parameters(decl));
    let forwarded = format!("{record}{}", function.forwarded(decl));
    let stem = snake_case(&decl.name);
    let lifetime = lifetime(&decl.shape);
    let call = |plan: &Plan<_>| {
        format!("w.attempt(|out| write_{stem}__v{}(out, {forwarded}))", lowest(plan))
    };
    let mut code = format!(
        "\n{}#[inline]
        pub fn write_{stem}{lifetime}(w: &mut rt::Sink<'_>, {parameters}) -> rt::Result<()> {{
            let _packed = {};
            _packed.map_or_else(|| write_{stem}__exactly(w, {forwarded}), Ok)
        }}\n",
        write::summary(lowered),
        dispatch("w", plans, call),
    );
    for plan in plans {
        let function = Function::fast(&plan.variables, module);
        code += &format!(
            "\n/// The common case of `{}` at network versions `{}`.
            #[inline(always)]
            fn write_{stem}__v{}{lifetime}(out: &mut rt::Packer<'_, {}>, {parameters}) -> Option<()> {{
                {}{}Some(())
            }}\n",
            decl.name,
            pattern(plan),
            lowest(plan),
            plan.window_bytes,
            function.inputs(decl.params.len() + 1),
            function.steps(&plan.block, Function::put),
        );
    }
    code
}

/// What reads and writes many records at once, with one bounds check for each.
fn windows(lowered: &Lowered<'_>, module: &Module<'_>) -> String {
    let Lowered { decl, window_readers: plans, fast_writers, .. } = lowered;
    if plans.is_empty() {
        return String::new();
    }
    let name = &decl.name;
    let stem = snake_case(&decl.name);
    // A record borrows if an alternative beyond the common one holds a list.
    let value = rust_type(&decl.shape);
    let lifetime = lifetime(&decl.shape);
    let (bytes, first) = if borrows(&decl.shape) { ("'a", "'a, ") } else { ("'_", "") };
    let made = if name == "T" { "U" } else { "T" };
    let aside = format!("|r| rt::aside(|| read_{stem}(r))");
    let mut code = format!(
        "\n/// Reads `{name}`, and passes it through `then` while it is still in registers.
        #[inline(always)]
        pub fn read_{stem}__then<{first}{made}>(r: &mut rt::Source<{bytes}>, then: impl Fn({value}) -> {made}) -> rt::Result<{made}> {{
            {}
        }}

        /// Reads `count` of them, or with no count all that remain, and says how many.
        #[inline]
        fn read_{stem}__all{lifetime}(r: &mut rt::Source<{bytes}>, count: Option<usize>, each: impl FnMut(usize, {value}) -> rt::Accepted) -> rt::Result<usize> {{
            {}
        }}

        /// Writes one after another.
        #[inline]
        fn write_{stem}__all{lifetime}(w: &mut rt::Sink<'_>, records: impl ExactSizeIterator<Item = {value}>) -> rt::Result<()> {{
            {}
        }}\n",
        dispatch("r", plans, |plan| format!("r.unpack({name}__v{}, {aside}, then)", lowest(plan))),
        dispatch("r", plans, |plan| {
            format!("r.unpack_all(count, {name}__v{}, {aside}, each)", lowest(plan))
        }),
        dispatch("w", plans, |plan| {
            let least = plan.least_bits;
            let version = lowest(plan);
            let aside = format!("|w, record| rt::aside(|| write_{stem}__exactly(w, record))");
            format!("w.pack_all(records, {least}, {name}__v{version}, {aside})")
        }),
    );
    for (plan, writer) in plans.iter().zip(fast_writers) {
        let function = Function::fast(&plan.variables, module);
        let version = lowest(plan);
        let reads = plan.window_bytes;
        let writes = writer.window_bytes;
        code += &format!(
            "\n/// The common case of `{name}` in a list, at network versions `{}`.
            pub(crate) struct {name}__v{version};

            impl{lifetime} rt::Unpack<{value}, {reads}> for {name}__v{version} {{
                #[inline(always)]
                fn unpack(window: &[u8; {reads}], start: rt::Start, watch: bool) -> Option<({value}, rt::Start)> {{
                    let mut cursor = rt::Cursor::new(window, start);
                    {}Some(({}, cursor.end()))
                }}
            }}

            impl{lifetime} rt::Pack<{value}, {writes}> for {name}__v{version} {{
                #[inline(always)]
                fn pack(out: &mut rt::Packer<'_, {writes}>, record: {value}) -> Option<()> {{
                    write_{stem}__v{version}(out, record)
                }}
            }}\n",
            pattern(plan),
            function.steps(&plan.block, Function::fetch),
            function.value(&plan.block, &decl.shape),
        );
    }
    code
}

fn lowest<B>(plan: &Plan<B>) -> u32 {
    *plan.versions[0].start()
}

fn pattern<B>(plan: &Plan<B>) -> String {
    let runs = plan.versions.iter().map(|run| match (*run.start(), *run.end()) {
        (start, u32::MAX) => format!("{start}.."),
        (start, end) if start == end => start.to_string(),
        (start, end) => format!("{start}..={end}"),
    });
    runs.collect::<Vec<_>>().join(" | ")
}

/// The call for the stream's network version.
fn dispatch<B>(stream: &str, plans: &[Plan<B>], call: impl Fn(&Plan<B>) -> String) -> String {
    let Some((last, others @ [_, ..])) = plans.split_last() else { return call(&plans[0]) };
    let arms: String = others.iter().map(|p| format!("{} => {}, ", pattern(p), call(p))).collect();
    format!("match {stream}.net_version() {{ {arms}_ => {} }}", call(last))
}

impl Function<'_> {
    /// Binds the variables that the caller passes, which follow the network version.
    fn inputs(&self, count: usize) -> String {
        (1..=count).map(|slot| self.accept(slot, &self.idents[slot])).collect()
    }

    fn value<B>(&self, block: &Block<B>, shape: &Shape) -> String {
        block.value.as_ref().map_or(String::new(), |value| self.build(value, shape))
    }

    fn steps<B>(&self, block: &Block<B>, bits: fn(&Self, &B) -> String) -> String {
        let step = |step: &Step<B>| match step {
            Step::Plain(Plain::Let(slot, value)) => self.define(*slot, self.term(value)),
            Step::Plain(Plain::Take(take)) => self.take(take, "None"),
            Step::Plain(Plain::Guard(holds)) => format!("rt::common({})?;\n", self.term(holds)),
            Step::Plain(Plain::Canonical(holds)) => format!("rt::common({})?;\n", self.term(holds)),
            Step::List(slot, list) => {
                let list = self.list(list, "", DISCARD);
                self.define(*slot, format!("cursor.exactly(watch, |r| {list})?"))
            }
            Step::Branch(slot, arms) => {
                let arms = arms.iter().map(|(condition, block)| {
                    let test = match condition.constant() {
                        Some(_) => String::new(),
                        None => format!("if {} ", self.term(condition)),
                    };
                    let value = slot.map_or(String::new(), |slot| self.result(block, slot) + "\n");
                    format!("{test}{{\n{}{value}}}", self.steps(block, bits))
                });
                let arms = arms.collect::<Vec<_>>().join(" else ");
                slot.map_or(format!("{arms}\n"), |slot| self.define(slot, &arms))
            }
            Step::Bits(moved) => bits(self, moved),
        };
        let is_canonical = |step: &Step<B>| matches!(step, Step::Plain(Plain::Canonical(_)));
        let groups = block.steps.chunk_by(|a, b| is_canonical(a) && is_canonical(b));
        let group = |steps: &[Step<B>]| {
            let code: String = steps.iter().map(step).collect();
            if is_canonical(&steps[0]) { format!("if watch {{\n{code}}}\n") } else { code }
        };
        groups.map(group).collect()
    }

    /// The value of a branch's arm, in the type of the variable that gets it.
    fn result<B>(&self, block: &Block<B>, slot: usize) -> String {
        match &block.value {
            Some(Build::Number(number)) => self.term_as(number, &self.type_of(slot)).to_string(),
            _ => self.value(block, &self.variables[slot].shape),
        }
    }

    fn fetch(&self, fetch: &Fetch) -> String {
        match fetch {
            Fetch::Load => "cursor.load()?;\n".to_owned(),
            Fetch::LoadFirst => "cursor.load_first()?;\n".to_owned(),
            Fetch::Extend(held) => format!("cursor.extend({held})?;\n"),
            Fetch::ExtendFromAhead(held) => format!("cursor.extend_from_ahead({held});\n"),
            Fetch::LookAhead(offset) => format!("cursor.look_ahead({offset})?;\n"),
            Fetch::Skip(length) => self.shift("skip", length, 0),
            Fetch::Stretch(length, least) => self.shift("stretch", length, *least),
            Fetch::Field { slot, coding, width, offset } => {
                let cursor = if *offset == 0 {
                    "cursor".to_owned()
                } else {
                    format!("cursor.past({offset})")
                };
                let machine = self.variables[*slot].machine.unwrap_or(Machine::U64);
                format!(
                    "let {} = {};\n",
                    self.idents[*slot],
                    self.field(&cursor, *coding, width, machine)
                )
            }
        }
    }

    /// Shifts by a length less a number. Two constant shifts can start before their condition.
    fn shift(&self, method: &str, length: &Term, less: i128) -> String {
        match length.either() {
            Some((condition, a, b)) => {
                let condition = self.term(condition);
                format!("cursor.{method}_either({condition}, {}, {});\n", a - less, b - less)
            }
            None if less == 0 => format!("cursor.{method}({});\n", self.term(length)),
            None => format!("cursor.{method}({} - {less});\n", self.term(length).operand()),
        }
    }

    fn field(&self, cursor: &str, coding: Coding, width: &Term, machine: Machine) -> Code {
        // Said in 32 bits where it can be, the range is plain to the compiler of the caller too.
        let (method, from) = match coding {
            _ if machine == Machine::Bool => return Code::atom(format!("{cursor}.flag()")),
            Coding::Unsigned if width.range.least == 0 => ("unsigned_or_empty".to_owned(), "u64"),
            Coding::Unsigned => ("unsigned".to_owned(), "u64"),
            _ if width.range.most <= 32 => (format!("{}32", coding.name()), "i32"),
            _ => (coding.name().to_owned(), "i64"),
        };
        let call = format!("{cursor}.{method}({})", self.term(width));
        Code::atom(call).cast(from, machine_type(machine))
    }

    fn put(&self, Put(pieces): &Put) -> String {
        let piece = |Piece { value, coding, width, length, fits, split }: &Piece| {
            let arguments = format!("{}, {}", self.typed(value), self.term(width));
            let bits = if *fits {
                format!("rt::known_{}_bits({arguments})", coding.name())
            } else {
                format!("rt::{}_bits({arguments})?", coding.name())
            };
            let length = self.term(length);
            match split {
                Split::Whole => format!("({bits}, {length})"),
                Split::Below(bit) => format!("rt::low_part({bits}, {length}, {bit})"),
                Split::From(bit) => format!("rt::high_part({bits}, {length}, {bit})"),
            }
        };
        format!("out.put([{}])?;\n", pieces.iter().map(piece).collect::<Vec<_>>().join(", "))
    }
}
