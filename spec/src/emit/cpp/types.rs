//! The C++ types that hold a schema's values, and what every struct can do.

use std::sync::Arc;

use super::names::{comment, cpp_type, identifier, member};
use crate::Layout;
use crate::decl::Decl;
use crate::lower::{self, Setting};
use crate::names::{camel_case, snake_case};
use crate::shape::{Group, Shape};

/// The fields of the struct that a declaration defines, if it does.
pub(super) fn own_record(decl: &Decl) -> Option<&Group> {
    let (Shape::Record(record), None) = (&decl.shape, decl.result) else { return None };
    Some(record)
}

pub(super) fn definitions(decl: &Decl) -> String {
    let mut code = String::new();
    for group in decl.choices() {
        code += &choice(group, if group.name == decl.name { &decl.comment } else { "" });
    }
    if let Some(record) = own_record(decl) {
        code += &structure(decl, record);
    } else if decl.choices().all(|group| group.name != decl.name) {
        code += &format!("\nusing {} = {};\n", identifier(&decl.name), cpp_type(&decl.shape));
    }
    code
}

fn choice(choice: &Group, about: &str) -> String {
    let names = choice.parts.iter().map(|p| comment("///", &p.comment) + &member(&p.name) + ",\n");
    let types: Vec<String> = choice.parts.iter().map(|part| cpp_type(&part.shape)).collect();
    format!(
        "\n{}struct {} {{
            enum Alternative : std::size_t {{
                {}}};
            std::variant<{}> held;
        }};\n",
        comment("///", about),
        identifier(&choice.name),
        names.collect::<String>(),
        types.join(", "),
    )
}

fn structure(decl: &Decl, record: &Group) -> String {
    let fields = record.parts.iter().map(|part| {
        let ty = cpp_type(&part.shape);
        let name = member(&part.name);
        format!("{}{ty} {name}{{}};\n", comment("///", &part.comment))
    });
    let constant = |Setting { name, shape, value }: &Setting| {
        format!("\nstatic constexpr {} k{} = {value};", cpp_type(shape), camel_case(name))
    };
    let constants: String = lower::settings(decl).iter().map(constant).collect();
    format!(
        "\n{}struct {} {{\n{}{constants}{}}};\n",
        comment("///", &decl.comment),
        identifier(&record.name),
        fields.collect::<String>(),
        if constants.is_empty() { "" } else { "\n" },
    )
}

/// The size and the archive bridge of a struct that takes no arguments.
pub(super) fn conveniences(decl: &Arc<Decl>) -> String {
    if own_record(decl).is_none() || !decl.params.is_empty() {
        return String::new();
    }
    let stem = snake_case(&decl.name);
    let ty = cpp_type(&decl.shape);
    let (about, template, parameter, local) = match most_bytes(decl) {
        Some(bytes) => ("", "", "", format!("rt::Scratch<{bytes}> scratch;\n")),
        None => (
            " Loaded lists borrow from `scratch`.",
            ", std::size_t Size",
            ", rt::Scratch<Size>& scratch",
            String::new(),
        ),
    };
    format!(
        "\n/// The exact size in bits, or nothing if the value cannot be written.
        inline std::optional<std::size_t> size_in_bits(const {ty}& value, u32 net_version) {{
            rt::Writer counter(net_version);
            return write_{stem}(counter, value) ? std::optional(counter.position()) : std::nullopt;
        }}

        /// Loads or saves, and says whether that went well.{about}
        template <class Archive{template}>
        bool net_serialize(Archive& archive, {ty}& value, u32 net_version{parameter}) {{
            {local}const auto read = [](rt::Reader& r) {{ return read_{stem}(r); }};
            return !rt::bridge(archive, value, net_version, scratch, read, write_{stem});
        }}\n"
    )
}

/// The longest that a value can be, if it borrows nothing.
fn most_bytes(decl: &Arc<Decl>) -> Option<usize> {
    if decl.shape.contains(|shape| matches!(shape, Shape::List(_))) {
        return None;
    }
    let layout = Layout::new(decl.clone(), 0);
    let mut versions = layout.distinct_versions().into_iter();
    let most = versions.try_fold(0, |most, v| Some(layout.at(v).size_bounds().1?.max(most)));
    most.map(|bits: usize| bits.div_ceil(8))
}
