//! Prints a type's exact writer.

use super::names::{Module, doc, lifetime, rust_type};
use super::term::Function;
use crate::emit::integers::machine_type;
use crate::lower::{Lowered, Machine, WriteStep};
use crate::names::snake_case;
use crate::shape::Shape;

pub(super) fn functions(lowered: &Lowered<'_>, module: &Module<'_>) -> String {
    let Lowered { decl, writer, .. } = lowered;
    let mut function = Function::exact(&writer.variables, "w.net_version()", module);
    function.iterated = writer.streamed;
    let stem = snake_case(&decl.name);
    let value = &function.idents[writer.value];
    let signature = |value: &str, ty: &str| {
        let lifetime = lifetime(&decl.shape);
        let parameters = function.parameters(decl);
        format!("{lifetime}(w: &mut rt::Sink<'_>, {value}: {ty}{parameters}) -> rt::Result<()>")
    };
    let whole = signature(value, &rust_type(&decl.shape));
    let checks = function.argument_checks(decl, "w");
    if let Some(list) = writer.streamed {
        // The step that takes the list out of its record stays behind, with the record.
        let (taking, steps) = writer.steps.split_at(usize::from(list != writer.value));
        let item = rust_type(writer.variables[list].shape.children()[0]);
        let list = &function.idents[list];
        return format!(
            "\n{}#[inline]
            pub fn write_{stem}{whole} {{
                {}write_{stem}__from(w, {list}.iter(){})
            }}

            /// The same, taking the items from an iterator.
            #[inline]
            pub fn write_{stem}__from{} {{
                {checks}{}Ok(())
            }}\n",
            summary(lowered),
            function.write_steps(taking),
            function.forwarded(decl),
            signature(list, &format!("impl ExactSizeIterator<Item = {item}>")),
            function.write_steps(steps),
        );
    }
    let head = if lowered.fast_writers.is_empty() {
        format!("{}#[inline]\npub fn write_{stem}", summary(lowered))
    } else {
        format!(
            "/// The exact writer behind the fast one.\n#[cold]\n#[inline]\nfn write_{stem}__exactly"
        )
    };
    let accepted = function.accept(writer.value, value);
    let steps = function.write_steps(&writer.steps);
    format!("\n{head}{whole} {{\n{checks}{accepted}{steps}Ok(())\n}}\n")
}

/// The doc comment of a type's public writer.
pub(super) fn summary(Lowered { decl, .. }: &Lowered<'_>) -> String {
    doc(&format!("Writes `{}` (`{}`).", decl.signature(), decl.clause))
}

impl Function<'_> {
    fn write_steps(&self, steps: &[WriteStep]) -> String {
        steps.iter().map(|step| self.write_step(step)).collect()
    }

    fn write_step(&self, step: &WriteStep) -> String {
        match step {
            WriteStep::Let(slot, value) => self.define(*slot, self.term(value)),
            WriteStep::Take(take, clause) => {
                self.take(take, &format!("Err(w.refusal({clause:?}))"))
            }
            WriteStep::Require(holds, clause) => {
                format!("w.require({}, {clause:?})?;\n", self.term(holds))
            }
            WriteStep::Count(list, count, clause) => {
                let count = self.term_as(count, machine_type(Machine::I128));
                format!("w.has_items({}.len(), {count}, {clause:?})?;\n", self.idents[*list])
            }
            WriteStep::Flag(value, clause) => {
                format!("w.flag({}, {clause:?})?;\n", self.term(value))
            }
            WriteStep::Int(coding, value, width, clause) => {
                let value = self.typed(value);
                let width = self.term(width);
                format!("w.{}({value}, {width}, {clause:?})?;\n", coding.name())
            }
            WriteStep::Call(decl, value, arguments) => {
                let value = self.build(value, &decl.shape);
                let arguments = self.arguments(decl, arguments);
                format!("write_{}(w, {value}{arguments})?;\n", snake_case(&decl.name))
            }
            WriteStep::Each { item, of, steps } => {
                let items = &self.idents[*of];
                if let [WriteStep::Call(decl, ..)] = &steps[..]
                    && self.module.has_windows(decl)
                {
                    let stem = snake_case(&decl.name);
                    return format!("write_{stem}__all(w, {items}.into_iter())?;\n");
                }
                if let [WriteStep::Flag(_, clause)] = &steps[..]
                    && matches!(self.variables[*of].shape, Shape::List(_))
                    && self.iterated != Some(*of)
                {
                    return format!("w.flags({items}, {clause:?})?;\n");
                }
                let ident = &self.idents[*item];
                let steps = self.accept(*item, ident) + &self.write_steps(steps);
                format!("for {ident} in {items} {{\n{steps}}}\n")
            }
            WriteStep::Sized { inner, length, prefix } => format!(
                "w.region(|w| {{\n{}Ok(())\n}}, |w, {}| {{\n{}Ok(())\n}})?;\n",
                self.write_steps(inner),
                self.idents[*length],
                self.write_steps(prefix),
            ),
            WriteStep::If(condition, then, otherwise) => {
                let rest = match &otherwise[..] {
                    [] => "\n".to_owned(),
                    [only @ WriteStep::If(..)] => format!(" else {}", self.write_step(only)),
                    steps => format!(" else {{\n{}}}\n", self.write_steps(steps)),
                };
                format!("if {} {{\n{}}}{rest}", self.term(condition), self.write_steps(then))
            }
        }
    }
}
