//! Draws the grid, the viewers and who sees what, as SVG.

mod dots;
mod legend;

use std::fmt::Write;

use posewire_model::graph::{ActorId, Connection, ConnectionId, Grid, Vector};

use super::Run;
use dots::{Dots, states};
use legend::{Legend, label};

const SIDE: f64 = 900.0;
const MARGIN: f64 = 30.0;
/// With more viewers than this, names and lines of sight would hide the map.
const NAMED_VIEWERS: usize = 12;
const NAMED_ACTORS: usize = 40;
const GRID_LINES: f64 = 200.0;

/// From the world to the picture, in which y goes down as it does in the editor's top view.
struct View {
    least: [f64; 2],
    span: f64,
}

impl View {
    fn around(points: impl Iterator<Item = Vector> + Clone) -> Self {
        let extreme = |axis: usize, pick: fn(f64, f64) -> f64| {
            points.clone().map(|p| p[axis]).reduce(pick).unwrap_or(0.0)
        };
        let [least, most] = [f64::min, f64::max].map(|pick| [extreme(0, pick), extreme(1, pick)]);
        let span = (most[0] - least[0]).max(most[1] - least[1]).max(1000.0) * 1.15;
        Self { least: [0, 1].map(|axis| (least[axis] + most[axis] - span) / 2.0), span }
    }

    fn length(&self, centimetres: f64) -> f64 {
        centimetres / self.span * SIDE
    }

    fn point(&self, location: &[f64]) -> [f64; 2] {
        [0, 1].map(|axis| self.length(location[axis] - self.least[axis]))
    }
}

/// The run after its latest frame. With a connection, the map shows that one's surroundings and
/// what it alone has. An actor is marked with its cells and its cull distance.
pub fn map(run: &Run<'_>, only: Option<ConnectionId>, marked: Option<ActorId>) -> String {
    let graph = run.graph();
    let scenario = run.scenario();
    let shown: Vec<&Connection> =
        graph.connections().filter(|c| only.is_none_or(|id| id == c.client().connection)).collect();
    let actors =
        (0..scenario.actor_count()).map(ActorId).filter_map(|id| Some((id, run.location(id)?)));
    let actors: Vec<(ActorId, Vector)> = actors.collect();
    let states = states(run, &shown);
    let viewers =
        shown.iter().flat_map(|connection| connection.viewers()).map(|viewer| viewer.location);
    let cull = |id| graph.world().actor(id).map_or(0.0, |actor| actor.settings().cull_distance);
    let reach = actors.iter().map(|&(id, _)| cull(id)).fold(0.0, f64::max);
    let surroundings =
        viewers.flat_map(|[x, y, z]| [[x - reach, y - reach, z], [x + reach, y + reach, z]]);
    // One connection's map shows the range of its viewers, and not its far team-mates.
    let is_framed = |id: ActorId| only.is_none() || reach == 0.0 || Some(id) == marked;
    let view = View::around(
        actors.iter().filter(|&&(id, _)| is_framed(id)).map(|&(_, at)| at).chain(surroundings),
    );

    let mut body = String::new();
    graph.grids().take(1).for_each(|grid| draw_grid(&mut body, grid, &view, &shown, marked));
    if let Some((id, at)) = actors.iter().find(|&&(id, _)| Some(id) == marked) {
        let [x, y] = view.point(at);
        let radius = view.length(cull(*id));
        let _ = writeln!(
            body,
            r##"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="none" stroke="#7a3db8" stroke-dasharray="6 4"/>"##
        );
    }
    draw_sight_lines(&mut body, run, &view, &shown);
    let visible = actors
        .iter()
        .map(|&(id, at)| (id, view.point(&at)))
        .filter(|(_, at)| at.iter().all(|axis| (0.0..=SIDE).contains(axis)));
    let visible: Vec<(ActorId, [f64; 2])> = visible.collect();
    draw_viewers(&mut body, run, &view, &shown);
    let dots = Dots::new(run, &visible, &states);
    dots.draw(&mut body);
    for &(id, [x, y]) in
        visible.iter().filter(|&&(id, _)| visible.len() <= NAMED_ACTORS || Some(id) == marked)
    {
        label(&mut body, [x + 8.0, y + 16.0], &scenario.actor_name(id));
    }

    let whose = only.map_or("all connections".to_owned(), |id| scenario.connection_name(id));
    let cell = graph
        .grids()
        .next()
        .map(|grid| format!(", cells of {} m", grid.cell_size() / 100.0))
        .unwrap_or_default();
    let title = format!(
        "Frame {}, {whose}: {:.0} m across{cell}",
        graph.last_frame().number,
        view.span / 100.0
    );
    let mut legend = Legend::new(SIDE);
    dots.explain(&mut legend);
    legend.add(r##"<path d="M7 0L-5 5L-2 0L-5 -5z" fill="#1d232b"/>"##, "viewer");
    if marked.is_some() {
        legend.add(
            r##"<circle r="5" fill="none" stroke="#7a3db8" stroke-dasharray="3 2"/>"##,
            "marked actor's reach",
        );
    }
    page(&title, &body, &legend)
}

fn draw_grid(
    svg: &mut String,
    grid: &Grid,
    view: &View,
    shown: &[&Connection],
    marked: Option<ActorId>,
) {
    let size = grid.cell_size();
    let bias = grid.bias();
    let mut shade = |first: [u32; 2], last: [u32; 2], colour: &str| {
        let [x, y] = view.point(&[0, 1].map(|axis| bias[axis] + f64::from(first[axis]) * size));
        let [width, height] =
            [0, 1].map(|axis| view.length(f64::from(last[axis] - first[axis] + 1) * size));
        let _ = writeln!(
            svg,
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{colour}" opacity="0.14"/>"#
        );
    };
    marked
        .and_then(|actor| grid.cells_of(actor))
        .into_iter()
        .for_each(|cells| shade(cells.first, cells.last, "#7a3db8"));
    for viewer in shown.iter().flat_map(|connection| connection.viewers()) {
        shade(grid.cell_at(viewer.location), grid.cell_at(viewer.location), "#1a8f4c");
    }
    if view.span / size > GRID_LINES {
        return;
    }
    let [left, top] = view.point(&bias).map(|edge| edge.max(0.0));
    let mut path = String::new();
    for (axis, bias) in bias.into_iter().enumerate() {
        let first = ((view.least[axis] - bias) / size).ceil().max(0.0);
        let lines = (0..)
            .map(|line| view.length(bias + (first + f64::from(line)) * size - view.least[axis]));
        for at in lines.take_while(|&at| at <= SIDE) {
            path += &if axis == 0 {
                format!("M{at:.1} {top:.1}V{SIDE}")
            } else {
                format!("M{left:.1} {at:.1}H{SIDE}")
            };
        }
    }
    let _ = writeln!(svg, r##"<path d="{path}" stroke="#dde1e6" stroke-width="0.8"/>"##);
}

fn draw_sight_lines(svg: &mut String, run: &Run<'_>, view: &View, shown: &[&Connection]) {
    for connection in shown.iter().filter(|_| shown.len() <= NAMED_VIEWERS) {
        let Some([x, y]) = connection.viewers().first().map(|viewer| view.point(&viewer.location))
        else {
            continue;
        };
        let ends = connection
            .open_channels()
            .filter_map(|actor| run.location(actor))
            .map(|at| view.point(&at));
        let path: String =
            ends.map(|[to_x, to_y]| format!("M{x:.1} {y:.1}L{to_x:.1} {to_y:.1}")).collect();
        let _ = writeln!(
            svg,
            r##"<path d="{path}" stroke="#5b6470" stroke-width="0.7" opacity="0.3"/>"##
        );
    }
}

fn draw_viewers(svg: &mut String, run: &Run<'_>, view: &View, shown: &[&Connection]) {
    let is_named = shown.len() <= NAMED_VIEWERS;
    for (connection, viewer) in
        shown.iter().flat_map(|c| c.viewers().iter().map(move |viewer| (c, viewer)))
    {
        let [x, y] = view.point(&viewer.location);
        let yaw = viewer.direction[1].atan2(viewer.direction[0]).to_degrees();
        let scale = if is_named { 1.4 } else { 0.7 };
        let _ = writeln!(
            svg,
            r##"<path d="M12 0L-7 7L-3 0L-7 -7z" fill="#1d232b" stroke="#fff" transform="translate({x:.1} {y:.1}) rotate({yaw:.0}) scale({scale})"/>"##
        );
        if is_named {
            label(
                svg,
                [x + 8.0, y - 10.0],
                &run.scenario().connection_name(connection.client().connection),
            );
        }
    }
}

fn page(title: &str, body: &str, legend: &Legend) -> String {
    let width = SIDE + 2.0 * MARGIN;
    let height = SIDE + 2.0 * MARGIN + legend.height();
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" font-family="sans-serif" font-size="13" fill="#1d232b">
<rect width="{width}" height="{height}" fill="#fff"/>
<svg x="{MARGIN}" y="{MARGIN}" width="{SIDE}" height="{SIDE}">
{body}<rect width="{SIDE}" height="{SIDE}" fill="none" stroke="#8a929c"/>
</svg>
"##
    );
    label(&mut svg, [MARGIN, MARGIN - 10.0], title);
    let _ =
        writeln!(svg, r#"<g transform="translate({MARGIN} {})">{}</g>"#, SIDE + MARGIN, legend.svg);
    svg + "</svg>\n"
}
