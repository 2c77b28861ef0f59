//! Variables, terms and values, within one function.

use std::fmt;

use super::names::{self, Module, rust_type, variant};
use super::syntax::{Code, Level, literal};
use crate::decl::Decl;
use crate::emit::identifiers::identifiers;
use crate::emit::integers::machine_type;
use crate::expr::{self, NET_VERSION, Op, Query, Slot};
use crate::lower::{Build, Machine, Part, Take, Term, TermKind, Variable};
use crate::range::Range;
use crate::shape::Shape;

pub(super) struct Function<'a> {
    pub variables: &'a [Variable],
    /// The list that a writer is given as an iterator.
    pub iterated: Option<Slot>,
    pub idents: Vec<String>,
    pub module: &'a Module<'a>,
    /// Whether to work out both sides of a condition and select, rather than branch.
    selects: bool,
}

impl<'a> Function<'a> {
    /// `net_version` is the expression that gives it.
    pub fn exact(variables: &'a [Variable], net_version: &str, module: &'a Module<'a>) -> Self {
        let mut idents = identifiers(variables, names::variable);
        idents.splice(..idents.len().min(NET_VERSION + 1), [net_version.to_owned()]);
        Self { variables, idents, module, selects: false, iterated: None }
    }

    pub fn fast(variables: &'a [Variable], module: &'a Module<'a>) -> Self {
        Self { selects: true, ..Self::exact(variables, "net_version", module) }
    }

    pub fn type_of(&self, slot: Slot) -> String {
        let Variable { machine, shape, .. } = &self.variables[slot];
        machine.map_or_else(|| rust_type(shape), |machine| machine_type(machine).to_owned())
    }

    pub fn define(&self, slot: Slot, value: impl fmt::Display) -> String {
        format!("let {}: {} = {value};\n", self.idents[slot], self.type_of(slot))
    }

    /// Binds a variable to a value as the caller passes it.
    pub fn accept(&self, slot: Slot, value: &str) -> String {
        let ident = &self.idents[slot];
        match self.variables[slot].machine {
            Some(machine) if machine != Machine::Bool => {
                format!("let {ident} = {}::from({value});\n", machine_type(machine))
            }
            _ if ident == value => String::new(),
            _ => format!("let {ident} = {value};\n"),
        }
    }

    /// `failure` is what to return if the part is not there.
    pub fn take(&self, Take { slot, of, part }: &Take, failure: &str) -> String {
        let whole = &self.idents[*of];
        let shape = &self.variables[*of].shape;
        let pattern = match *part {
            Part::Field(index) => {
                let field = names::field(shape.part_name(index));
                return self.accept(*slot, &format!("{whole}.{field}"));
            }
            Part::Item(index) => return self.accept(*slot, &format!("{whole}[{index}]")),
            Part::Bits => return self.accept(*slot, &format!("{whole}.to_bits()")),
            Part::OrZero => return self.accept(*slot, &format!("{whole}.unwrap_or_default()")),
            Part::Present => "Some".to_owned(),
            Part::Alternative(index) => variant(shape, index),
        };
        let ident = &self.idents[*slot];
        format!("let {pattern}({ident}) = {whole} else {{ return {failure} }};\n")
            + &self.accept(*slot, ident)
    }

    /// `, name: type` for each of a type's parameters.
    pub fn parameters(&self, decl: &Decl) -> String {
        let types = decl.params.iter().map(|param| rust_type(&Shape::Int(param.range)));
        types.zip(&self.idents[1..]).map(|(ty, ident)| format!(", {ident}: {ty}")).collect()
    }

    /// `, name` for each.
    pub fn forwarded(&self, decl: &Decl) -> String {
        self.idents[1..=decl.params.len()].iter().map(|ident| format!(", {ident}")).collect()
    }

    /// Callers outside the schema can pass anything, and the proofs need the declared range.
    pub fn argument_checks(&self, decl: &Decl, stream: &str) -> String {
        let clause = &decl.clause;
        let checks = decl.params.iter().zip(&self.idents[1..]).map(|(param, ident)| {
            let Range { least, most } = param.range;
            format!("let {ident} = {stream}.argument({ident}, {least}..={most}, {clause:?})?;\n")
        });
        checks.collect()
    }

    /// `, value` for each argument of another type.
    pub fn arguments(&self, decl: &Decl, arguments: &[Term]) -> String {
        let types = decl.params.iter().map(|param| rust_type(&Shape::Int(param.range)));
        types.zip(arguments).map(|(ty, term)| format!(", {}", self.term_as(term, &ty))).collect()
    }

    pub fn build(&self, build: &Build, shape: &Shape) -> String {
        match (build, shape) {
            (Build::Number(number), _) => self.term_as(number, &rust_type(shape)).to_string(),
            (Build::Float(bits), _) => {
                let float = rust_type(shape);
                format!("{float}::from_bits({})", self.term_as(bits, &float.replace('f', "u")))
            }
            (Build::Whole(slot), _) => self.idents[*slot].clone(),
            (Build::Items(fields), Shape::Record(record)) => {
                let fields = record.parts.iter().zip(fields).map(|(part, field)| {
                    let name = names::field(&part.name);
                    let value = self.build(field, &part.shape);
                    if name == value { name } else { format!("{name}: {value}") }
                });
                format!("{} {{ {} }}", record.name, fields.collect::<Vec<_>>().join(", "))
            }
            (Build::Items(items), _) => {
                let items = items.iter().map(|item| self.build(item, shape.children()[0]));
                format!("[{}]", items.collect::<Vec<_>>().join(", "))
            }
            (Build::Alternative(index, held), _) => {
                format!(
                    "{}({})",
                    variant(shape, *index),
                    self.build(held, shape.children()[*index])
                )
            }
            (Build::Absent, _) => "None".to_owned(),
            (Build::Optional(present, held), _) => {
                let held = self.build(held, shape.children()[0]);
                match present.constant() {
                    Some(1) => format!("Some({held})"),
                    _ => format!("{}.then_some({held})", self.term(present).within(Level::Unary)),
                }
            }
        }
    }

    /// As any Rust integer type that the value is known to fit.
    pub fn term_as(&self, term: &Term, rust_type: &str) -> Code {
        match &term.kind {
            TermKind::Int(int) if rust_type == "bool" => Code::atom((*int != 0).to_string()),
            TermKind::Int(int) => literal(*int, ""),
            TermKind::Cast(inner) if term.machine != Machine::Bool => {
                self.term_as(inner, rust_type)
            }
            _ => self.term(term).cast(machine_type(term.machine), rust_type),
        }
    }

    /// A term that shows its type, even if it is a literal.
    pub fn typed(&self, term: &Term) -> Code {
        match term.constant().filter(|_| term.machine != Machine::Bool) {
            Some(int) => literal(int, machine_type(term.machine)),
            None => self.term(term),
        }
    }

    pub fn term(&self, term: &Term) -> Code {
        let ty = machine_type(term.machine);
        match &term.kind {
            TermKind::Int(_) => self.term_as(term, ty),
            TermKind::Var(slot) => Code::atom(self.idents[*slot].clone()),
            TermKind::Cast(inner) => self.term_as(inner, ty),
            TermKind::Not(operand) => Code::prefix("!", self.typed(operand)),
            TermKind::Negate(operand) => Code::prefix("-", self.typed(operand)),
            TermKind::Abs(operand) => Code::atom(format!("{ty}::abs({})", self.term(operand))),
            TermKind::PowerOfTwo(exponent) => {
                literal(1, ty).infix("<<", self.term(exponent), Level::Shift)
            }
            TermKind::Binary(op, left, right) => self.binary(*op, left, right),
            TermKind::If(parts) => {
                let condition = self.term(&parts[0]);
                let then = self.typed(&parts[1]);
                let otherwise = self.term(&parts[2]);
                if self.selects {
                    Code::atom(format!("rt::select({condition}, {then}, {otherwise})"))
                } else {
                    Code::block(format!("if {condition} {{ {then} }} else {{ {otherwise} }}"))
                }
            }
            TermKind::Width(function, numbers) => {
                Code::atom(format!("rt::{}({})", width_name(*function), self.array(numbers)))
            }
            TermKind::HasWidth(function, numbers, width) => {
                let name = width_name(*function);
                let numbers = self.array(numbers);
                Code::atom(format!("rt::has_{name}({numbers}, {})", self.term(width)))
            }
            TermKind::Query(query, slot) => {
                ask(*query, &self.idents[*slot], &self.variables[*slot].shape)
            }
        }
    }

    fn binary(&self, op: Op, left: &Term, right: &Term) -> Code {
        let ty = machine_type(left.machine);
        let a = self.term(left);
        let b = self.term(right);
        let (sign, level) = match (op, right.exponent()) {
            (Op::Div, Some(exponent)) => {
                return self.typed(left).infix(">>", self.term(&exponent), Level::Shift);
            }
            (Op::Rem, Some(_)) => {
                let mask = match right.constant() {
                    Some(divisor) => literal(divisor - 1, ""),
                    None => b.infix("-", literal(1, ""), Level::Sum),
                };
                return a.infix("&", mask, Level::BitAnd);
            }
            (Op::Min, _) => return Code::atom(format!("{ty}::min({a}, {b})")),
            (Op::Max, _) => return Code::atom(format!("{ty}::max({a}, {b})")),
            (Op::Add, _) => ("+", Level::Sum),
            (Op::Sub, _) => ("-", Level::Sum),
            (Op::Mul, _) => ("*", Level::Product),
            (Op::Div, _) => ("/", Level::Product),
            (Op::Rem, _) => ("%", Level::Product),
            (Op::Eq, _) => ("==", Level::Comparison),
            (Op::Ne, _) => ("!=", Level::Comparison),
            (Op::Lt, _) => ("<", Level::Comparison),
            (Op::Le, _) => ("<=", Level::Comparison),
            (Op::Gt, _) => (">", Level::Comparison),
            (Op::Ge, _) => (">=", Level::Comparison),
            (Op::And, _) if self.selects => ("&", Level::BitAnd),
            (Op::Or, _) if self.selects => ("|", Level::BitOr),
            (Op::And, _) => ("&&", Level::And),
            (Op::Or, _) => ("||", Level::Or),
        };
        a.infix(sign, b, level)
    }

    /// Numbers as an array. In 32 bits where they fit, their widths are quicker to find.
    fn array(&self, numbers: &[Term]) -> String {
        let is_small = numbers.iter().all(|number| Range::signed(32).covers(number.range));
        let items = numbers.iter().map(|number| {
            let ty = if is_small { "i32" } else { machine_type(number.machine) };
            let constant = number.constant().map(|int| literal(int, ty));
            constant.unwrap_or_else(|| self.term_as(number, ty)).to_string()
        });
        format!("[{}]", items.collect::<Vec<_>>().join(", "))
    }
}

fn width_name(function: expr::Function) -> &'static str {
    if function == expr::Function::BitLength { "bit_length" } else { "signed_width" }
}

fn ask(query: Query, value: &str, shape: &Shape) -> Code {
    let nothing = match query {
        Query::Finite => "true",
        Query::Field { .. } => "0",
        _ => "0i64",
    };
    let of_ints = if query == Query::BitLength { "rt::bit_length" } else { "rt::signed_width" };
    let holds = |test: fn(&Shape) -> bool| shape.contains(test);
    Code::atom(match (query, shape) {
        (Query::Has, _) => format!("{value}.is_some()"),
        (Query::Is(index), _) => format!("matches!({value}, {}(_))", variant(shape, index)),
        (_, Shape::Optional(inner)) => {
            format!("{value}.map_or({nothing}, |it| {})", ask(query, "it", inner))
        }
        (_, Shape::Choice(choice)) => {
            let arms = choice.parts.iter().enumerate().map(|(index, part)| {
                format!("{}(it) => {}", variant(shape, index), ask(query, "it", &part.shape))
            });
            let arms = arms.collect::<Vec<_>>().join(", ");
            return Code::block(format!("match {value} {{ {arms} }}"));
        }
        (Query::Field { index, bits, is_signed }, _) => {
            let machine = if bits == 64 && !is_signed { "u64" } else { "i64" };
            format!("{machine}::from({value}.{})", names::field(shape.part_name(index)))
        }
        (Query::Len, _) => format!("rt::count({value}.len())"),
        (Query::Finite, Shape::Float(_)) => format!("{value}.is_finite()"),
        (Query::Finite, _) if holds(|shape| matches!(shape, Shape::Float(_))) => {
            format!("{value}.iter().all(|it| it.is_finite())")
        }
        (Query::BitLength | Query::SignedWidth, Shape::Int(_)) => format!("{of_ints}([{value}])"),
        (Query::BitLength | Query::SignedWidth, _)
            if holds(|shape| matches!(shape, Shape::Int(_))) =>
        {
            format!("{of_ints}({value})")
        }
        _ => nothing.to_owned(),
    })
}
