//! The key below the map.

use std::fmt::Write;

const LINE: f64 = 22.0;
/// Enough for a character of the map's font.
const CHARACTER: f64 = 7.4;
const SHOWN_CHARS: usize = 60;

/// Signs and their meanings, in lines.
pub(super) struct Legend {
    pub svg: String,
    width: f64,
    x: f64,
    y: f64,
}

impl Legend {
    pub fn new(width: f64) -> Self {
        Self { svg: String::new(), width, x: 0.0, y: LINE }
    }

    /// `sign` is SVG, drawn about the origin.
    pub fn add(&mut self, sign: &str, meaning: &str) {
        let meaning: String = meaning.chars().take(SHOWN_CHARS).collect();
        let length = 34.0 + CHARACTER * meaning.chars().count() as f64;
        if self.x + length > self.width {
            self.new_line();
        }
        let _ = write!(
            self.svg,
            r#"<g transform="translate({:.0} {})">{sign}</g>"#,
            self.x + 6.0,
            self.y
        );
        label(&mut self.svg, [self.x + 17.0, self.y + 4.0], &meaning);
        self.x += length;
    }

    pub fn new_line(&mut self) {
        self.x = 0.0;
        self.y += LINE;
    }

    pub fn height(&self) -> f64 {
        self.y
    }
}

pub(super) fn label(svg: &mut String, [x, y]: [f64; 2], text: &str) {
    let text = posewire_input::xml_safe(text);
    let _ = writeln!(svg, r#"<text x="{x:.1}" y="{y:.1}">{text}</text>"#);
}
