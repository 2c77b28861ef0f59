//! Small line charts as SVG, with no script and no outside file.

mod axis;

use posewire_input::xml_safe;
use posewire_model::predict::Kind;

use axis::Axis;

pub(crate) const TRUTH: &str = "#b9bec6";
/// Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
pub(crate) const COLOURS: [&str; 6] =
    ["#d55e00", "#e69f00", "#56b4e9", "#009e73", "#cc79a7", "#0072b2"];

const SIZE: [f64; 2] = [460.0, 340.0];
/// Left, top, width and height of the area within the axes.
const AREA: [f64; 4] = [62.0, 34.0, 380.0, 240.0];
const FONT: &str = r##"font-family="system-ui,sans-serif" font-size="12" fill="#333""##;

pub(crate) fn colour_of(kind: Kind) -> &'static str {
    COLOURS[Kind::ALL.iter().position(|&other| other == kind).unwrap_or(0) % COLOURS.len()]
}

/// A line, with a gap wherever a point is missing.
pub(crate) struct Series {
    name: String,
    colour: &'static str,
    points: Vec<Option<[f64; 2]>>,
    width: f64,
    longest_segment: f64,
    /// What each point says when the pointer rests on it. Points are marked only if they have one.
    tips: Vec<String>,
}

impl Series {
    pub fn line(
        name: &str,
        colour: &'static str,
        points: impl IntoIterator<Item = Option<[f64; 2]>>,
    ) -> Self {
        let name = name.to_owned();
        let points = points.into_iter().collect();
        Self { name, colour, points, width: 1.5, longest_segment: f64::INFINITY, tips: Vec::new() }
    }

    pub fn wide(self) -> Self {
        Self { width: 4.0, ..self }
    }

    /// With no line across a teleport.
    pub fn broken_at(self, longest_segment: f64) -> Self {
        Self { longest_segment, ..self }
    }

    pub fn marked(self, tips: impl IntoIterator<Item = String>) -> Self {
        Self { tips: tips.into_iter().collect(), ..self }
    }

    fn draw(&self, place: impl Fn([f64; 2]) -> [f64; 2]) -> String {
        let mut path = String::new();
        let mut last = None::<[f64; 2]>;
        for &point in &self.points {
            if let Some(point) = point {
                let joins = last.is_some_and(|[x, y]| {
                    (point[0] - x).hypot(point[1] - y) < self.longest_segment
                });
                let [x, y] = place(point);
                path += &format!("{}{x:.1} {y:.1}", if joins { 'L' } else { 'M' });
            }
            last = point;
        }
        let Self { colour, width, .. } = self;
        let radius = 2.5 + width * 0.75;
        let mut svg = format!(
            r#"<path class="series" d="{path}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-linejoin="round"/>"#
        );
        for (point, tip) in self.points.iter().zip(&self.tips) {
            if let Some([x, y]) = point.map(&place) {
                let tip = xml_safe(tip);
                svg += &format!(
                    r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="{colour}"><title>{tip}</title></circle>"#
                );
            }
        }
        svg
    }
}

pub(crate) struct Chart {
    title: String,
    labels: [&'static str; 2],
    axes: [Axis; 2],
    series: Vec<Series>,
}

fn values(series: &[Series], axis: usize) -> impl Iterator<Item = f64> {
    series.iter().flat_map(|series| series.points.iter().flatten()).map(move |point| point[axis])
}

impl Chart {
    /// The vertical axis takes in zero.
    pub fn new(
        title: impl Into<String>,
        x: &'static str,
        y: &'static str,
        series: Vec<Series>,
    ) -> Self {
        let axes =
            [Axis::around(values(&series, 0)), Axis::around(values(&series, 1).chain([0.0]))];
        Self { title: title.into(), labels: [x, y], axes, series }
    }

    /// With both axes to one scale, and fitted to the first series.
    pub fn map_of_first(mut self) -> Self {
        let [x, y] = [0, 1].map(|axis| Axis::around(values(&self.series[..1], axis)));
        let scale = 1.1 * (x.length() / AREA[2]).max(y.length() / AREA[3]);
        self.axes = [x.stretched_to(scale * AREA[2]), y.stretched_to(scale * AREA[3])];
        self
    }

    /// Gives charts one vertical scale, fitted to all but their rare spikes, so they can be compared.
    pub fn share_height<'a>(charts: impl Iterator<Item = &'a mut Self>) {
        let charts: Vec<&mut Self> = charts.collect();
        let mut all: Vec<f64> = charts.iter().flat_map(|chart| values(&chart.series, 1)).collect();
        all.sort_by(f64::total_cmp);
        let usual = all.get(all.len() * 19 / 20).map(|high| 2.0 * high).filter(|&high| high > 0.0);
        let high = all.last().map(|&most| most.min(usual.unwrap_or(most)));
        let axis = Axis::around(high.into_iter().chain([0.0]));
        charts.into_iter().for_each(|chart| chart.axes[1] = axis);
    }

    /// An `svg` element. `placement` holds any attributes that put it within another.
    pub fn svg(&self, placement: &str) -> String {
        let [across, down] = SIZE;
        let [left, top, width, height] = AREA;
        let title = xml_safe(&self.title);
        let [x_label, y_label] = self.labels;
        let bottom = top + height;
        let place = |[x, y]: [f64; 2]| {
            [self.axes[0].share(x) * width, (1.0 - self.axes[1].share(y)) * height]
        };
        let mut svg = format!(
            r#"<svg {placement} viewBox="0 0 {across} {down}" role="img" aria-label="{title}" {FONT}>
<text x="{left}" y="20" font-size="14" font-weight="600">{title}</text>
<text x="{}" y="{}" text-anchor="middle">{x_label}</text>
<text transform="translate(13 {}) rotate(-90)" text-anchor="middle">{y_label}</text>
"#,
            left + width / 2.0,
            bottom + 33.0,
            top + height / 2.0,
        );
        for (value, label) in self.axes[0].ticks() {
            let x = left + place([value, 0.0])[0];
            let y = bottom + 16.0;
            svg += &format!(
                r##"<path d="M{x:.1} {top}v{height}" stroke="#e8e8e8"/><text x="{x:.1}" y="{y}" text-anchor="middle">{label}</text>"##
            );
        }
        for (value, label) in self.axes[1].ticks() {
            let x = left - 6.0;
            let y = top + place([0.0, value])[1];
            svg += &format!(
                r##"<path d="M{left} {y:.1}h{width}" stroke="#e8e8e8"/><text x="{x}" y="{y:.1}" dy="4" text-anchor="end">{label}</text>"##
            );
        }
        let area = format!(r#"x="{left}" y="{top}" width="{width}" height="{height}""#);
        let lines: String = self.series.iter().map(|series| series.draw(place)).collect();
        svg + &format!(
            "\n<rect {area} fill=\"none\" stroke=\"#999\"/><svg {area}>{lines}</svg>\n{}</svg>\n",
            self.legend()
        )
    }

    fn legend(&self) -> String {
        let mut x = 6.0;
        let y = SIZE[1] - 12.0;
        let entry = |Series { name, colour, .. }: &Series| {
            let start = x;
            let text = x + 14.0;
            let name = xml_safe(name);
            x += 27.0 + 6.8 * name.len() as f64;
            format!(
                r#"<path d="M{start:.0} {y}h10" stroke="{colour}" stroke-width="4"/><text x="{text:.0}" y="{y}" dy="4">{name}</text>"#
            )
        };
        if self.series.len() > 1 { self.series.iter().map(entry).collect() } else { String::new() }
    }
}

/// Charts in rows under a title, as a whole SVG file.
pub(crate) fn sheet(title: &str, charts: &[Chart], columns: usize) -> String {
    const HEADING: f64 = 44.0;
    let [across, down] = SIZE;
    let width = across * columns as f64;
    let height = HEADING + down * charts.len().div_ceil(columns) as f64;
    let placed = |(index, chart): (usize, &Chart)| {
        let x = across * (index % columns) as f64;
        let y = HEADING + down * (index / columns) as f64;
        chart.svg(&format!(r#"x="{x}" y="{y}" width="{across}" height="{down}""#))
    };
    let title = xml_safe(title);
    let charts = charts.iter().enumerate().map(placed).collect::<String>();
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" {FONT}>
<title>{title}</title><rect width="100%" height="100%" fill="white"/>
<text x="20" y="28" font-size="18">{title}</text>
{charts}</svg>
"#
    )
}
