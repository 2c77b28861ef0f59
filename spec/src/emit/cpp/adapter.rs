//! Prints the part of a program that answers `posewire check` with generated code.

use super::names::{cpp_type, identifier, member};
use super::types::own_record;
use crate::emit::code::formatted;
use crate::lower::Lowered;
use crate::names::snake_case;

const RUNTIME: [&str; 3] = [
    include_str!("adapter/json.hpp"),
    include_str!("adapter/operations.hpp"),
    include_str!("adapter/serve.hpp"),
];

/// The standard types that have a quantiser, each with the adapter's call to it.
const QUANTIZERS: [(&str, &str); 12] = [
    ("Angle", "angle(a[0])"),
    ("Axis", "angle(a[0])"),
    ("Yaw", "angle(8)"),
    ("Rotator", "rotator(a[0])"),
    ("NetQuantizeNormal", "normal()"),
    ("Ue4Vector", "ue4_vector(a[0], a[1])"),
    ("Ue5Vector", "vector<T>(a[0], 0, true)"),
    ("PackedVector", "vector<T>(a[0], a[1], UE5)"),
    ("MovementVector", "vector<T>(a[0], a[0] < 10 ? 24 : a[0] < 100 ? 27 : 30, UE5)"),
    ("NetQuantize", "vector<T>(1, 20, UE5)"),
    ("NetQuantize10", "vector<T>(10, 24, UE5)"),
    ("NetQuantize100", "vector<T>(100, 30, UE5)"),
];

pub(super) fn program(types: &[Lowered<'_>], namespace: &str) -> String {
    let parts = formatted(&types.iter().map(parts).collect::<String>());
    let table = formatted(&format!(
        "inline adapter::Types adapted_types() {{
            using adapter::Arguments;
            adapter::Types types;
            {}return types;
        }}\n",
        types.iter().map(entry).collect::<String>()
    ));
    format!(
        "#ifndef POSEWIRE_ADAPTER_V1\n#define POSEWIRE_ADAPTER_V1\n\n\
         {}\n#endif  // POSEWIRE_ADAPTER_V1\n\n\
         namespace {namespace} {{\n\nnamespace adapter = ::posewire::adapter;\n{parts}\n{table}\n\
         }}  // namespace {namespace}\n\n\
         #ifndef POSEWIRE_NO_MAIN\n\
         int main(int count, char** words) {{\n    \
             return posewire::adapter::serve({namespace}::adapted_types(), count, words);\n\
         }}\n#endif\n",
        RUNTIME.join("\n")
    )
}

/// What tells the adapter the names of a struct's fields and a choice's alternatives.
fn parts(Lowered { decl, .. }: &Lowered<'_>) -> String {
    let mut code = String::new();
    for choice in decl.choices() {
        let names: Vec<String> = choice.parts.iter().map(|p| format!("{:?}", p.name)).collect();
        code += &format!(
            "\ninline std::vector<std::string> alternatives_of(const {}&) {{
                return {{{}}};
            }}\n",
            identifier(&choice.name),
            names.join(", ")
        );
    }
    if let Some(record) = own_record(decl) {
        let fields = record
            .parts
            .iter()
            .map(|part| format!("visit({:?}, record.{});\n", part.name, member(&part.name)));
        code += &format!(
            "\ntemplate <class Visit>
            void each_field([[maybe_unused]] {}& record, [[maybe_unused]] const Visit& visit) {{
                {}}}\n",
            identifier(&record.name),
            fields.collect::<String>()
        );
    }
    code
}

fn entry(Lowered { decl, .. }: &Lowered<'_>) -> String {
    // A standard type that a user's name hides cannot be asked for.
    if decl.name != decl.written {
        return String::new();
    }
    let name = &decl.name;
    let stem = snake_case(&decl.name);
    let ty = cpp_type(&decl.shape);
    let count = decl.params.len();
    let arguments: String = (0..count).map(|index| format!(", a[{index}]")).collect();
    let a = |is_used: bool| if is_used { "const Arguments& a" } else { "const Arguments&" };
    let mut code = format!(
        "types[{name:?}] = adapter::type<{ty}>({count}, \
         [](rt::Reader& r, {0}) {{ return read_{stem}(r{arguments}); }}, \
         [](rt::Writer& w, const {ty}& value, {0}) {{ return write_{stem}(w, value{arguments}); }});\n",
        a(count > 0),
    );
    if let Some((_, call)) = QUANTIZERS.iter().find(|(known, _)| decl.is_standard && known == name)
    {
        let version = if call.contains("UE5") { "i64 version" } else { "i64" };
        let call = call.replace("<T>", &format!("<{ty}>")).replace("UE5", "is_ue5(version)");
        code += &format!(
            "types[{name:?}].quantizer = []({}, {version}) {{ return adapter::{call}; }};\n",
            a(count > 0)
        );
    }
    code
}
