//! Prints the plans of a type's readers, and the public function that tries them first.

use super::names::cpp_type;
use super::read::{DISCARD, Readers, summary};
use super::term::{Code, Scope};
use crate::decl::Coding;
use crate::emit::integers::machine_type;
use crate::lower::{Block, Build, Fetch, Lowered, Machine, Plain, Plan, Step};
use crate::names::snake_case;
use crate::shape::Shape;

impl Readers<'_> {
    /// The public reader, if the type has plans.
    pub fn fast(&mut self) -> String {
        let Lowered { decl, fast_readers: plans, .. } = self.lowered;
        let Some(first) = plans.first() else { return String::new() };
        let stem = snake_case(&decl.name);
        let ty = cpp_type(&decl.shape);
        for plan in plans {
            let parameters = scope(plan).parameters(decl);
            self.plan(plan, &format!("common_{stem}"), "rt::Scanner", &parameters);
        }
        let parameters = scope(first).parameters(decl);
        let forwarded = scope(first).forwarded(decl);
        let attempt = dispatch(plans, |plan| {
            let name = format!("detail::common_{stem}_v{}", lowest(plan));
            format!(
                "if ({name}(cursor, cursor.watches(), out{forwarded}) && cursor.commit()) return out;"
            )
        });
        format!(
            "\n{}inline {ty} read_{stem}(rt::Reader& r{parameters}) {{
                rt::Scanner cursor(r);
                {ty} out{{}};
                {attempt}
                out = detail::exact_{stem}(r{forwarded});
                return out;
            }}\n",
            summary(decl),
        )
    }

    /// What reads many of a list's items at once, with one bounds check for each.
    pub fn windows(&mut self) {
        let Lowered { decl, window_readers: plans, .. } = self.lowered;
        if plans.is_empty() {
            return;
        }
        let stem = snake_case(&decl.name);
        let ty = cpp_type(&decl.shape);
        for plan in plans {
            let cursor = format!("rt::Window<{}>", plan.window_bytes);
            self.plan(plan, &format!("listed_{stem}"), &cursor, "");
        }
        let run = dispatch(plans, |plan| {
            let unpack = format!("{ty}, {}, listed_{stem}_v{}", plan.window_bytes, lowest(plan));
            format!("return rt::Lists::run<{unpack}>(r, index, count, each);")
        });
        self.detail.push(format!(
            "/// Reads one `{}` after another, for as long as each is the common case.
            struct Run_{stem} {{
                rt::Reader& r;

                template <class Each>
                std::size_t operator()(std::size_t index, std::size_t count, Each& each) const {{
                    {run}
                }}
            }};\n",
            decl.name
        ));
    }

    fn plan(&mut self, plan: &Plan<Fetch>, name: &str, cursor: &str, parameters: &str) {
        let decl = self.lowered.decl;
        let scope = scope(plan);
        let ty = cpp_type(&decl.shape);
        let steps = self.steps(&scope, &plan.block);
        self.detail.push(format!(
            "/// The common case of `{}`, at network versions {}.
            POSEWIRE_INLINE bool {name}_v{}({cursor}& cursor, bool watch, {ty}& out{parameters}) {{
                {steps}{}return true;
            }}\n",
            decl.name,
            versions(plan),
            lowest(plan),
            assignment(&scope, "out", &ty, &plan.block, &decl.shape),
        ));
    }

    fn steps(&mut self, scope: &Scope<'_>, block: &Block<Fetch>) -> String {
        block.steps.iter().map(|step| self.plan_step(scope, step)).collect()
    }

    fn plan_step(&mut self, scope: &Scope<'_>, step: &Step<Fetch>) -> String {
        let declare =
            |slot: usize| format!("{} {}{{}};\n", scope.type_of(slot), scope.idents[slot]);
        match step {
            Step::Plain(Plain::Let(slot, value)) => scope.define(*slot, scope.term(value)),
            Step::Plain(Plain::Take(take)) => scope.take(take, "false"),
            Step::Plain(Plain::Guard(holds)) => decline_if(scope.term(holds).negated()),
            Step::Plain(Plain::Canonical(holds)) => {
                decline_if(format!("watch && {}", scope.term(holds).negated()))
            }
            Step::List(slot, list) => {
                let list = self.list(scope, list, "part", "", DISCARD);
                let read = format!("[&](rt::Reader& part) {{ return {list}; }}");
                declare(*slot)
                    + &decline_if(format!("!cursor.exactly({}, {read})", scope.idents[*slot]))
            }
            Step::Branch(slot, arms) => {
                let arms = arms.iter().map(|(condition, block)| {
                    let test = match condition.constant() {
                        Some(_) => String::new(),
                        None => format!("if ({}) ", scope.term(condition)),
                    };
                    let result = slot.map(|slot| {
                        let shape = &scope.variables[slot].shape;
                        assignment(scope, &scope.idents[slot], &scope.type_of(slot), block, shape)
                    });
                    format!(
                        "{test}{{\n{}{}}}",
                        self.steps(scope, block),
                        result.unwrap_or_default()
                    )
                });
                let arms = arms.collect::<Vec<_>>().join(" else ");
                format!("{}{arms}\n", slot.map(declare).unwrap_or_default())
            }
            Step::Bits(moved) => fetch(scope, moved),
        }
    }
}

fn scope(plan: &Plan<Fetch>) -> Scope<'_> {
    Scope { chooses: true, ..Scope::new(&plan.variables, "net_version") }
}

fn decline_if(condition: impl std::fmt::Display) -> String {
    format!("if ({condition}) return false;\n")
}

/// Gives a block's value to `target`, whose C++ type is `ty`.
fn assignment(
    scope: &Scope<'_>,
    target: &str,
    ty: &str,
    block: &Block<Fetch>,
    shape: &Shape,
) -> String {
    match &block.value {
        Some(Build::Number(number)) => format!("{target} = {};\n", scope.term_as(number, ty)),
        Some(value) => format!("{target} = {};\n", scope.build(value, shape)),
        None => String::new(),
    }
}

fn fetch(scope: &Scope<'_>, fetch: &Fetch) -> String {
    match fetch {
        Fetch::Load => decline_if("!cursor.load()"),
        Fetch::LoadFirst => "cursor.load_first();\n".to_owned(),
        Fetch::Extend(held) => decline_if(format!("!cursor.extend({held})")),
        Fetch::ExtendFromAhead(held) => format!("cursor.extend_from_ahead({held});\n"),
        Fetch::LookAhead(offset) => decline_if(format!("!cursor.look_ahead({offset})")),
        Fetch::Skip(length) => format!("cursor.skip({});\n", scope.term(length)),
        Fetch::Stretch(length, least) => {
            format!("cursor.stretch({}, {least});\n", scope.term(length))
        }
        Fetch::Field { slot, coding, width, offset } => {
            let machine = scope.variables[*slot].machine.unwrap_or(Machine::U64);
            if machine == Machine::Bool {
                return scope.define(*slot, format!("cursor.flag({offset})"));
            }
            let call = format!("cursor.{}_int({offset}, {})", coding.name(), scope.term(width));
            let from = if *coding == Coding::Unsigned { "u64" } else { "i64" };
            scope.define(*slot, Code::atom(call).cast(from, machine_type(machine)))
        }
    }
}

fn lowest(plan: &Plan<Fetch>) -> u32 {
    *plan.versions[0].start()
}

fn versions(plan: &Plan<Fetch>) -> String {
    let runs = plan.versions.iter().map(|run| match (*run.start(), *run.end()) {
        (start, u32::MAX) => format!("{start} and later"),
        (start, end) if start == end => start.to_string(),
        (start, end) => format!("{start} to {end}"),
    });
    runs.collect::<Vec<_>>().join(", ")
}

/// The statement for the reader's network version.
fn dispatch(plans: &[Plan<Fetch>], statement: impl Fn(&Plan<Fetch>) -> String) -> String {
    let Some((last, others @ [_, ..])) = plans.split_last() else { return statement(&plans[0]) };
    let arm = |plan: &Plan<Fetch>| {
        let runs = plan.versions.iter().map(|run| match (*run.start(), *run.end()) {
            (start, end) if start == end => format!("net_version == {start}"),
            (0, end) => format!("net_version <= {end}"),
            (start, u32::MAX) => format!("net_version >= {start}"),
            (start, end) => format!("rt::is_within(net_version, {start}, {end})"),
        });
        format!("if ({}) {{\n{}\n}} else ", runs.collect::<Vec<_>>().join(" || "), statement(plan))
    };
    let arms: String = others.iter().map(arm).collect();
    format!("const i64 net_version = r.net_version();\n{arms}{{\n{}\n}}", statement(last))
}
