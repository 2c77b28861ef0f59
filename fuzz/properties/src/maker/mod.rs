//! Makes valid schemas from arbitrary bytes, with every construct of the language.
//!
//! It proposes freely, a few members at a time, and keeps what the checker accepts. So it knows
//! none of the checker's rules, and reaches whatever they let through.

mod members;
mod terms;

use arbitrary::Unstructured;
use posewire_spec::Schema;

/// Names that the specification, Rust or generated code also has.
const TYPE_NAMES: &str = "Player Sync Uid Yaw Ue5 Ue5Vector FString Netguid StandardPlayer T F N \
    Result List Source Reader Vec String Box Debug PartialEq Into From IntoIterator Sized Start \
    Cursor Type Match HTTPState Hit_Result A1 U8 I64 Value Item Rt Error Axis";
const MEMBER_NAMES: &str = "a b c x y type match self super crate fn loop in ref mut move async \
    gen try box true false r w rt item each record records window start cursor out watch then \
    count width value len has min sum rest up to format flag u8 i64 bool core posewire vector ue5 \
    four_flags limit read_uid write_uid is_ue5 a2 a_2 a_0 x_at has_a unclamped default clone read \
    write iter none some ok all until sized by optional bit deep bPressedJump Option EOF";

/// The declared types that a field can have, each with the ranges of its parameters.
type Declared = Vec<(String, Vec<(i64, i64)>)>;

struct Maker<'a, 'b> {
    data: &'a mut Unstructured<'b>,
    schema: Schema,
    text: String,
    declared: Declared,
    /// Keeps mostly to what a fast path can take: numbers, and no lists.
    is_plain: bool,
    /// In the type being made: the names that are taken, and the terms that are numbers.
    taken: Vec<&'static str>,
    numbers: Vec<String>,
    /// The fields of the records so far.
    fields: Vec<&'static str>,
}

/// The text of a schema that can be added to the standard one.
pub fn arbitrary_schema(data: &mut Unstructured<'_>) -> String {
    let fields = vec!["uid"];
    let is_plain = data.ratio(2, 3).unwrap_or(false);
    let mut maker = Maker {
        is_plain,
        data,
        schema: Schema::standard(),
        text: Default::default(),
        declared: Default::default(),
        taken: Default::default(),
        numbers: Default::default(),
        fields,
    };
    maker.add("let limit = 2^3 + 1\n");
    if maker.one_in(4) {
        maker.add("let ue5 = net_version > 30 or net_version == 7\n");
    }
    let mut names: Vec<&str> = TYPE_NAMES.split_whitespace().collect();
    for _ in 0..maker.between(3, 6) {
        let name = names.swap_remove(maker.below(names.len()));
        maker.declaration(name);
    }
    // Lists have a fast path of their own. One that takes the rest must end its message.
    for (index, (name, params)) in maker.declared.clone().into_iter().enumerate() {
        let counted = format!("{{ count : u4 <- len(items)  items : {name}[count] }}");
        let body = if maker.one_in(3) { format!("{name}[rest]") } else { counted };
        if params.is_empty() {
            maker.add(&format!("Many{index} = {body}\n"));
        }
    }
    maker.text
}

impl Maker<'_, '_> {
    fn declaration(&mut self, name: &str) {
        self.taken.clear();
        self.numbers.clear();
        let count =
            if self.one_in(if self.is_plain { 8 } else { 4 }) { self.between(1, 2) } else { 0 };
        let ranges: Vec<(i64, i64)> = (0..count)
            .map(|_| self.pick(&[(0, 1), (1, 16), (0, 64), (-3, 3), (5, 5), (i64::MIN, i64::MAX)]))
            .collect();
        let params: Vec<String> = ranges
            .iter()
            .map(|(least, most)| {
                let param = self.name();
                self.numbers.push(param.to_owned());
                format!("{param}: {least}..{most}")
            })
            .collect();
        let params = format!("({})", params.join(", ")).replace("()", "");
        let mut depth = String::new();
        let body = match self.below(if self.is_plain { 16 } else { 8 }) {
            0 => self.ty(if self.is_plain { 1 } else { 2 }),
            1 | 2 => self.single_value(),
            3 if !self.is_plain => self.until(name),
            4 if !self.is_plain => {
                depth = format!(" up to {} deep", self.between(1, 3));
                let itself = self.use_of(name, &ranges);
                let ty = self.pick(&["optional T", "T[all] sized by u9", "optional T[1]"]);
                let field = format!("inner : {}\n}}", ty.replace('T', &itself));
                self.record(&params).trim_end_matches('}').to_owned() + &field
            }
            _ => self.record(&params),
        };
        if self
            .add(&format!("# The type \"{name}\", */ {{0}} \\.\n{name}{params}{depth} = {body}\n"))
        {
            self.declared.push((name.to_owned(), ranges));
        }
    }

    /// A list that ends at a sentinel. Its item is declared here.
    fn until(&mut self, list: &str) -> String {
        let key = self.pick(&["PackedInt", "flag", "u2", "i3", "u64", "BoundedInt(5)"]);
        let last = self.between(0, 1);
        let value = self.pick(&["flag", "i5", "FString", "u(key % 4)"]);
        self.add(&format!("{list}Item = {{ key : {key} where key != {last}  value : {value} }}\n"));
        format!("{list}Item[until key == {last}]")
    }

    fn record(&mut self, params: &str) -> String {
        // A list keeps a record off the fast path, so most have none.
        let mut members = String::new();
        let is_flat = self.is_plain || self.one_in(3);
        for _ in 0..if self.is_plain { self.between(2, 6) } else { self.between(0, 9) } {
            let (group, value) = self.group(is_flat);
            let field = self.pick(&self.fields.clone());
            let schema = self.schema.clone();
            let accepts = |more: &str| {
                let text = format!("Probe{params} = {{\n{members}{group}{more}}}");
                schema.clone().with_files(&[("", &text)]).is_ok()
            };
            if accepts("") {
                let terms = ["", "has", "len", "finite", "bit_length", "signed_width"]
                    .map(|query| format!("{query}({value})"));
                let terms: Vec<String> = terms
                    .into_iter()
                    .chain([format!("({value} is first)")])
                    .filter(|term| accepts(&format!("let probe = {term}\n")))
                    .collect();
                let parts = [field, "uid"].map(|field| format!("{value}.{field}"));
                let part = parts.into_iter().find(|part| accepts(&format!("let probe = {part}\n")));
                self.numbers.extend(part);
                self.fields.push(value);
                if let Some(term) = terms.first() {
                    self.numbers.push(term.clone());
                    let other = self.pick(&terms);
                    self.numbers.push(other);
                }
                members += &group;
            }
        }
        format!("{{\n{members}}}")
    }

    /// A name may hide one that earlier types use, so the whole text is checked again.
    fn add(&mut self, declaration: &str) -> bool {
        let text = format!("{}{declaration}", self.text);
        let Ok(schema) = Schema::standard().with_files(&[("", &text)]) else {
            return false;
        };
        self.schema = schema;
        self.text = text;
        true
    }

    fn name(&mut self) -> &'static str {
        let free: Vec<&str> =
            MEMBER_NAMES.split_whitespace().filter(|name| !self.taken.contains(name)).collect();
        let name = self.pick(&free);
        self.taken.push(name);
        name
    }

    fn below(&mut self, bound: usize) -> usize {
        self.data.choose_index(bound).unwrap_or(0)
    }

    fn between(&mut self, least: i64, most: i64) -> i64 {
        self.data.int_in_range(least..=most).unwrap_or(least)
    }

    fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) + 1 == chances
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}
