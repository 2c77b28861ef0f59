//! Proposes members that belong together, such as a count and its list.

use super::Maker;

impl Maker<'_, '_> {
    /// Some lines, and the name of the member that they are about.
    pub(super) fn group(&mut self, is_flat: bool) -> (String, &'static str) {
        let lead = self.name();
        let value = self.name();
        let lines = match self.below(16) {
            0..=3 => {
                format!("{value} : {}{}", self.ty(if is_flat { 1 } else { 2 }), self.meaning())
            }
            4..=6 => format!("{value} : {}", self.simple()),
            7 | 8 => format!("let {value} = {}", self.expression(3)),
            9 => format!("{value} : {} <- {}", self.simple(), self.expression(2)),
            10 if self.one_in(2) => self.rounds(lead, value),
            _ => self.announced(lead, value, is_flat),
        };
        (format!("{lines}{} # About `{value}`.\n", self.rule(value)), value)
    }

    /// The body of a type whose whole value is one member.
    pub(super) fn single_value(&mut self) -> String {
        let lead = self.name();
        let value = self.name();
        let lines = match self.below(6) {
            0 => {
                let digit = self.name();
                let bits = self.between(1, 16);
                let rounds = self.between(1, 4);
                format!(
                    "repeat i up to {rounds} while {lead} {{
                    {lead} : flag <- {value} >= 2^({bits} * i + {bits})
                    {digit} : u{bits} <- {value} / 2^({bits} * i) % 2^{bits} }}
                    let {value} = sum({digit} * 2^({bits} * i))"
                )
            }
            1 => {
                let integer = self.integer();
                let shift = self.expression(0);
                format!("{lead} : {integer} <- {value} - {shift}\nlet {value} = {lead} + {shift}")
            }
            2 if self.one_in(2) => {
                format!("{lead} : {} <- {value}\nlet {value} = {lead} != 0", self.integer())
            }
            _ => self.announced(lead, value, self.is_plain),
        };
        format!("{value} {{\n{lines}{}\n}}", self.rule(value))
    }

    fn rule(&mut self, value: &str) -> String {
        match self.below(16) {
            12 => format!(" where finite({value})"),
            13 => format!(" where {value} {} {}", self.comparison(), self.expression(1)),
            14 => format!(
                " where {value} {} {} @own.rule",
                self.pick(&["<=", "!="]),
                self.between(0, 40)
            ),
            15 => format!(" where {}", self.condition(1)),
            _ => String::new(),
        }
    }

    /// A value after the bookkeeping field `lead`, which says how it is sent.
    fn announced(&mut self, lead: &str, value: &str, is_flat: bool) -> String {
        let count = self.pick(&["", "", "[1]", "[3]"]);
        let (head, written, ty) = match self.below(if is_flat { 9 } else { 12 }) {
            0 | 1 => {
                ("flag", format!("has({value})"), format!("{} if {lead}", self.optional(is_flat)))
            }
            2 => {
                let usual = self.pick(&[0, 0, 1, -1]);
                let ty = format!("{} if {lead} else {usual}", self.integer());
                ("flag", format!("{value} != {usual}"), ty)
            }
            3 => {
                let narrow = self.between(0, 33);
                let wide = self.between(33, 64);
                (
                    "flag",
                    format!("{value} >= 2^{narrow}"),
                    format!("u({wide} if {lead} else {narrow})"),
                )
            }
            4 => {
                let coding = self.pick(&["i", "biased", "u"]);
                let ty = format!("{coding}({lead} + 1){count}");
                (self.pick(&["u3", "u5", "u6"]), format!("signed_width({value}) - 1"), ty)
            }
            5 => {
                let coding = self.pick(&["u", "u", "i", "biased"]);
                let written =
                    format!("min(max(bit_length({value}), 1), {}) - 1", self.pick(&[8, 16, 20]));
                let ty = format!("{coding}({lead} + {}){count}", self.between(1, 2));
                (self.pick(&["u3", "u4", "u5"]), written, ty)
            }
            6 => (
                self.pick(&["u2", "u6"]),
                format!("bit_length({value})"),
                format!("u({lead}){count}"),
            ),
            7 | 8 => {
                let [a, b, c] = [(); 3].map(|()| self.repeated(is_flat));
                let ty = format!(
                    "one of {{ first : {a} if {lead} == 0{}\nsome : {b} if {lead} == 1\nr_2 : {c} }}",
                    self.meaning()
                );
                ("u2", format!("0 if {value} is first else 1 if {value} is some else 2"), ty)
            }
            _ => {
                let item = self.repeated(false);
                let more = self.pick(&[0, 0, 0, 1]);
                let head =
                    self.pick(&["u2", "u3", "u4", "i4", "PackedInt", "BoundedInt(6)", "u64"]);
                (head, format!("len({value}) + {more}"), format!("{item}[{lead} - {more}]"))
            }
        };
        let rule = if self.one_in(8) { format!(" where {lead} <= 5") } else { String::new() };
        format!("{lead} : {head} <- {written}{rule}\n{value} : {ty}{}", self.meaning())
    }

    fn rounds(&mut self, lead: &str, value: &str) -> String {
        let rounds = self.between(1, 3);
        let integer = self.integer();
        let written = self.expression(1);
        let again = self.pick(&["", " > 1", " != i"]);
        format!(
            "repeat i up to {rounds} while {lead}{again} {{ {lead} : {integer} <- {written} % (i + 2) }}
            let {value} = sum({lead} + i)"
        )
    }
}
