//! Proposes expressions and types.

use super::Maker;

const EDGES: &str = "255 256 2^31 (2^32-1) 2^32 (2^63-1) 2^63 (2^64-1) 2^64 (-1) (-129) (-2^31) \
    (-2^63) 0x7f limit";
const STANDARD_NUMBERS: [&str; 7] =
    ["PackedInt", "BoundedInt(5)", "BoundedInt(20)", "Uid", "SteppedUid", "NetGuid", "Yaw"];
const STANDARD_OTHERS: [&str; 7] = [
    "NetQuantize",
    "NetQuantize100",
    "NetQuantizeNormal",
    "Rotator(8)",
    "Player",
    "Ue4Vector(10, 24)",
    "Movement(100, 8, 1)",
];

impl Maker<'_, '_> {
    pub(super) fn expression(&mut self, depth: u32) -> String {
        if depth == 0 || self.one_in(4) {
            return self.atom();
        }
        let [a, b] = [(); 2].map(|()| self.expression(depth - 1));
        match self.below(13) {
            12 => format!("bit(abs({a}), abs({b}) % 70)"),
            0..=2 => format!("({a} {} {b})", self.pick(&["+", "-", "*"])),
            3 => format!("(abs({a}) {} (abs({b}) + 1))", self.pick(&["/", "%"])),
            4 => format!(
                "({a} {} {})",
                self.pick(&["/", "%"]),
                self.pick(&["3", "8", "2^32", "2^64"])
            ),
            5 => format!("(abs({a}) {} 2^(abs({b}) % 70))", self.pick(&["/", "%", "*"])),
            6 | 7 => format!("{}({a}, {b})", self.pick(&["min", "max"])),
            8 => format!("{}({a})", self.pick(&["abs", "bit_length", "signed_width"])),
            9 => format!("(-{a})"),
            10 => format!("({a} if {} else {b})", self.condition(depth - 1)),
            _ => self.condition(depth - 1),
        }
    }

    fn atom(&mut self) -> String {
        match self.below(6) {
            0 => self.pick(&EDGES.split_whitespace().collect::<Vec<_>>()).to_owned(),
            2.. if !self.numbers.is_empty() => self.pick(&self.numbers.clone()),
            _ => self.between(0, 5).to_string(),
        }
    }

    pub(super) fn comparison(&mut self) -> &'static str {
        self.pick(&["!=", "==", "<", "<=", ">", ">="])
    }

    pub(super) fn condition(&mut self, depth: u32) -> String {
        match self.below(if depth == 0 { 6 } else { 9 }) {
            0 | 1 => self.atom(),
            2 => self.version_test(),
            3..=5 => {
                let left = self.expression(depth);
                let right = self.atom();
                format!("({left} {} {right})", self.comparison())
            }
            6 => format!("(not {})", self.condition(depth - 1)),
            _ => {
                let [a, b] = [(); 2].map(|()| self.condition(depth - 1));
                format!("({a} {} {b})", self.pick(&["and", "or"]))
            }
        }
    }

    fn version_test(&mut self) -> String {
        match self.one_in(2) {
            true => "ue5".to_owned(),
            false => format!("(net_version {} {})", self.comparison(), self.pick(&[0, 23, 35])),
        }
    }

    /// An expression that is usually from `least` to `most`.
    pub(super) fn bounded(&mut self, least: i64, most: i64) -> String {
        let free = self.expression(1);
        match self.below(4) {
            0 => self.between(least, most).to_string(),
            1 => format!("(abs({free}) % {} + {least})", i128::from(most) - i128::from(least) + 1),
            2 => format!("min(max({free}, {least}), {most})"),
            _ => format!("({most} if {} else {least})", self.condition(0)),
        }
    }

    pub(super) fn integer(&mut self) -> String {
        let coding = self.pick(&["u", "u", "i", "biased"]);
        let least = i64::from(coding != "u");
        match self.below(9) {
            0..=3 => format!("{coding}{}", self.between(least, 9)),
            4 | 5 => {
                format!("{coding}{}", self.pick(&[16, 24, 31, 32, 33, 53, 56, 57, 58, 63, 64]))
            }
            _ => {
                let most = self.pick(&[4, 12, 30, 64]);
                format!("{coding}({})", self.bounded(least, most))
            }
        }
    }

    /// A type that needs no brackets around it.
    pub(super) fn simple(&mut self) -> String {
        match self.below(12) {
            0 | 1 => "flag".to_owned(),
            2 => self.pick(&["f32", "f64"]).to_owned(),
            3 | 4 if self.is_plain => self.integer(),
            3 => self.pick(&STANDARD_NUMBERS).to_owned(),
            4 => self.pick(&STANDARD_OTHERS).to_owned(),
            5..=7 if !self.declared.is_empty() => {
                let (name, ranges) = self.pick(&self.declared.clone());
                self.use_of(&name, &ranges)
            }
            _ => self.integer(),
        }
    }

    /// A declared type, with arguments that are usually within these ranges.
    pub(super) fn use_of(&mut self, name: &str, ranges: &[(i64, i64)]) -> String {
        let arguments: Vec<_> = ranges.iter().map(|&(a, b)| self.bounded(a, b)).collect();
        format!("{name}({})", arguments.join(", ")).replace("()", "")
    }

    /// A simple type or arrays of it. Unless `is_flat`, also lists, regions and optionals.
    pub(super) fn repeated(&mut self, is_flat: bool) -> String {
        let mut ty = if !is_flat && self.one_in(8) { "FString".to_owned() } else { self.simple() };
        let levels =
            if self.is_plain && !self.one_in(3) { 0 } else { self.pick(&[0, 0, 0, 1, 1, 2]) };
        for _ in 0..levels {
            ty += &match self.below(if is_flat { 1 } else { 8 }) {
                0..=2 => format!("[{}]", self.between(0, 3)),
                3 => format!("[{}]", self.pick(&[32, 33])),
                4 => format!("[{}]", self.expression(1)),
                _ => format!("[{}]", self.bounded(0, 3)),
            };
        }
        if is_flat || self.is_plain {
            return ty;
        }
        let length = self.pick(&["PackedInt", "PackedInt", "u4", "u12", "u64", "BoundedInt(300)"]);
        match self.below(12) {
            0 => format!("{ty} sized by {length}"),
            1 => format!("{ty}[all] sized by {length}"),
            2 => format!("flag[all] sized by {length}"),
            3 => format!("optional {ty}"),
            _ => ty,
        }
    }

    /// A type to stand before an `if`, where a fast path can take only a number.
    pub(super) fn optional(&mut self, is_flat: bool) -> String {
        if self.is_plain && !self.one_in(6) { self.integer() } else { self.repeated(is_flat) }
    }

    pub(super) fn meaning(&mut self) -> &'static str {
        let meanings = [
            " as id",
            " as marker",
            " as enum(a, b = 4)",
            " as angle(8)",
            " as fixed(10)",
            " as fixed(2.5)",
            " as hex",
            " as tag",
            " as private",
        ];
        if self.one_in(10) { self.pick(&meanings) } else { "" }
    }

    /// Any type. At a `depth` of 1 it has no list, and at 0 no `else`.
    pub(super) fn ty(&mut self, depth: u32) -> String {
        let is_flat = depth < 2;
        let condition = self.condition(1);
        let ty = self.repeated(is_flat);
        match self.below(if depth == 0 { 4 } else { 12 }) {
            0..=2 => ty,
            3 | 4 => format!("{} if {condition}", self.optional(is_flat)),
            5 | 6 => {
                let number = self.pick(&["0", "0", "1", "-1", "300", "0xffffffffffffffff"]);
                format!("{} if {condition} else {number}", self.simple())
            }
            7 => format!("{} if {condition} else {}", self.integer(), self.integer()),
            8 => {
                let count = format!("[{}]", self.bounded(1, 3));
                let count = if is_flat { "[2]" } else { &count };
                format!("{}{count} if {condition} else {}{count}", self.integer(), self.integer())
            }
            9 => format!("{ty} if {condition} else {}", self.ty(depth - 1)),
            10 if self.one_in(4) => {
                let [a, b] = [(); 2].map(|()| self.condition(0));
                let choice = |when| format!("one of {{ first : {ty} if {when}  some : flag }}");
                format!("{} if {condition} else {}", choice(a), choice(b))
            }
            10 => {
                let other = self.repeated(is_flat);
                let test = self.version_test();
                format!(
                    "one of {{ first : {ty} if {condition}  type : {other} }} if {test} else {ty}"
                )
            }
            _ => {
                let other = self.repeated(is_flat);
                let after =
                    if self.one_in(3) { format!(" if {}", self.atom()) } else { String::new() };
                format!("one of {{ first : {ty} if {condition}  none : {other} }}{after}")
            }
        }
    }
}
