//! `grid.cells`, `grid.routes`, `grid.refile` and `grid.rebuild`

use std::any::Any;

use super::cell::{Cell, CellTemplate, Part};
use super::cells::{Cells, Layout};
use crate::graph::ids::HashMap;
use crate::graph::{
    ActorId, ActorSettings, Connection, ConnectionId, Error, Gather, GridSettings, Node, Placement,
    Reason, Vector, Viewer, World,
};
use crate::limits::CELLS_IN_CULL_DISTANCE;

/// Files each actor in every cell that its cull distance reaches, so that a viewer reads one cell.
pub struct Grid {
    layout: Layout,
    max_z: f64,
    template: CellTemplate,
    cells: HashMap<[u32; 2], Cell>,
    filed: HashMap<ActorId, Filing>,
    /// In order of actor.
    movers: Vec<Mover>,
    /// The bias after the next rebuild.
    next_bias: [f64; 2],
}

#[derive(Clone, Copy)]
struct Filing {
    cells: Cells,
    part: Part,
    reach: f64,
}

struct Mover {
    actor: ActorId,
    /// Spares most movers any arithmetic in most frames.
    leeway: [[f64; 2]; 2],
}

impl Grid {
    pub(super) fn new(settings: &GridSettings) -> Self {
        let GridSettings { cell_size, bias, far_corner, .. } = *settings;
        Self {
            layout: Layout { cell_size, bias, far_corner },
            max_z: settings.max_z.unwrap_or(f64::INFINITY),
            template: CellTemplate::new(settings),
            cells: HashMap::default(),
            filed: HashMap::default(),
            movers: Vec::new(),
            next_bias: bias,
        }
    }

    /// The side of a cell.
    pub fn cell_size(&self) -> f64 {
        self.layout.cell_size
    }

    /// The least x and y of the first cell, which a rebuild moves.
    pub fn bias(&self) -> [f64; 2] {
        self.layout.bias
    }

    /// The column and row that a viewer at a location reads.
    pub fn cell_at(&self, location: Vector) -> [u32; 2] {
        self.layout.cells(location, 0.0).first
    }

    /// The cells in which an actor is filed.
    pub fn cells_of(&self, actor: ActorId) -> Option<Cells> {
        self.filed.get(&actor).map(|filing| filing.cells)
    }

    /// Each cell that holds actors, with its actors, in order.
    pub fn contents(&self) -> Vec<([u32; 2], Vec<ActorId>)> {
        let cells = self.cells.iter().map(|(&at, cell)| (at, cell.actors()));
        let mut contents: Vec<_> = cells.filter(|(_, actors)| !actors.is_empty()).collect();
        contents.sort_unstable();
        contents
    }

    fn cell(&mut self, at: [u32; 2], world: &mut World) -> &mut Cell {
        self.cells.entry(at).or_insert_with(|| {
            world.cells += 1;
            self.template.cell()
        })
    }

    fn make_room(&mut self, actor: ActorId, world: &World) {
        for (bias, at) in self.next_bias.iter_mut().zip(world.cached(actor)) {
            let rebuilds = || world.classes.entries[world.at(actor).class].rebuilds_grid;
            if at < *bias && self.layout.far_corner.is_none() && rebuilds() {
                *bias = at - self.layout.cell_size / 2.0;
            }
        }
    }

    fn file(&mut self, actor: ActorId, reach: f64, world: &mut World) {
        let part = Part::of(actor, world);
        world.set_pinned(actor, part != Part::Moving);
        self.make_room(actor, world);
        let cells = self.layout.cells(world.cached(actor), reach);
        cells.each().for_each(|at| self.cell(at, world).part(part).add(actor, world));
        self.filed.insert(actor, Filing { cells, part, reach });
        if part == Part::Moving {
            let at = self.movers.partition_point(|mover| mover.actor < actor);
            self.movers.insert(at, Mover { actor, leeway: self.layout.leeway(cells, reach) });
        }
    }

    fn unfile(&mut self, actor: ActorId, world: &mut World) -> Option<Filing> {
        let filing = self.filed.remove(&actor)?;
        filing
            .cells
            .each()
            .for_each(|at| self.cell(at, world).part(filing.part).remove(actor, world));
        if let Ok(at) = self.movers.binary_search_by_key(&actor, |mover| mover.actor) {
            self.movers.remove(at);
        }
        Some(filing)
    }

    fn refile(&mut self, mover: usize, world: &mut World) {
        let actor = self.movers[mover].actor;
        self.make_room(actor, world);
        let Some(filing) = self.filed.get_mut(&actor) else { return };
        let new = self.layout.cells(world.cached(actor), filing.reach);
        let old = std::mem::replace(&mut filing.cells, new);
        self.movers[mover].leeway = self.layout.leeway(new, filing.reach);
        if old != new {
            world.work.refiled += 1;
            old.without(new)
                .for_each(|at| self.cell(at, world).part(Part::Moving).remove(actor, world));
            new.without(old)
                .for_each(|at| self.cell(at, world).part(Part::Moving).add(actor, world));
        }
    }

    fn rebuild(&mut self, world: &mut World) {
        world.work.rebuilds += 1;
        self.layout.bias = self.next_bias;
        world.cells -= self.cells.len();
        self.cells.clear();
        self.movers.clear();
        let mut actors: Vec<(ActorId, Filing)> = self.filed.drain().collect();
        actors.sort_unstable_by_key(|&(actor, _)| actor);
        actors.into_iter().for_each(|(actor, filing)| self.file(actor, filing.reach, world));
    }

    fn cell_of(&self, viewer: &Viewer) -> Option<[u32; 2]> {
        (viewer.location[2] <= self.max_z).then(|| self.cell_at(viewer.location))
    }
}

impl Node for Grid {
    fn accepts(&self, settings: &ActorSettings) -> Result<(), Error> {
        let most = self.layout.cell_size * CELLS_IN_CULL_DISTANCE;
        let allowed =
            || format!("at most {most} on this grid, which is {CELLS_IN_CULL_DISTANCE} cells");
        if settings.cull_distance <= most {
            return Ok(());
        }
        Err(Error::OutOfRange { setting: "cull_distance", allowed: allowed() })
    }

    fn add(&mut self, actor: ActorId, world: &mut World) {
        self.file(actor, world.at(actor).settings.cull_distance, world);
    }

    fn remove(&mut self, actor: ActorId, world: &mut World) {
        self.unfile(actor, world);
        world.set_pinned(actor, false);
    }

    fn dormancy_changed(&mut self, actor: ActorId, world: &mut World) {
        if world.placement(actor) != Placement::Dynamic
            && let Some(filing) = self.unfile(actor, world)
        {
            self.file(actor, filing.reach, world);
        }
    }

    fn flushed(&mut self, actor: ActorId, world: &World) {
        for at in self.cells_of(actor).into_iter().flat_map(Cells::each) {
            self.cells.entry(at).and_modify(|cell| cell.flushed(actor, world));
        }
    }

    fn disconnected(&mut self, connection: ConnectionId) {
        self.cells.values_mut().for_each(|cell| cell.disconnected(connection));
    }

    fn prepare(&mut self, world: &mut World) {
        for mover in 0..self.movers.len() {
            let Mover { actor, leeway: [[left, right], [bottom, top]] } = self.movers[mover];
            let [x, y, _] = world.cached(actor);
            if !((left <= x) & (x <= right) & (bottom <= y) & (y <= top)) {
                self.refile(mover, world);
            }
        }
        if self.next_bias != self.layout.bias {
            self.rebuild(world);
        }
    }

    fn gather(&mut self, gather: &mut Gather<'_>) {
        for index in 0..gather.connection().viewers.len() {
            let viewers = &gather.connection().viewers;
            if let Some(at) = self.cell_of(&viewers[index])
                && !viewers[..index].iter().any(|earlier| self.cell_of(earlier) == Some(at))
            {
                self.cell(at, gather.sender.world).gather(gather);
            }
        }
    }

    fn explain(&self, actor: ActorId, connection: &Connection, world: &World) -> Option<Reason> {
        let Filing { cells, reach, .. } = *self.filed.get(&actor)?;
        let read: Vec<[u32; 2]> =
            connection.viewers.iter().filter_map(|v| self.cell_of(v)).collect();
        let Some([column, row]) = read.first() else {
            let text = format!("the camera is above {} cm, and gets nothing.", self.max_z);
            return Some(Reason::new("above_grid", "grid.viewer", text).remedy("Raise `max_z`."));
        };
        if let Some(shared) = read.iter().find(|&&at| cells.contains(at)) {
            return self.cells.get(shared)?.explain(actor, connection, world);
        }
        let Cells { first: [left, bottom], last: [right, top] } = cells;
        let text = format!(
            "it is not in the viewer's cell, column {column} of row {row}. A cull distance of \
             {reach} cm files it in columns {left} to {right} of rows {bottom} to {top}."
        );
        let remedy = if reach != world.at(actor).settings.cull_distance {
            "Its cull distance has changed since: reroute it, so that the grid notices."
        } else if reach == 0.0 {
            "On a grid, 0 means one cell: give it a `cull_distance`, or route it to a list."
        } else {
            "Raise its `cull_distance`, or also route it to a node that is not spatial."
        };
        Some(Reason::new("other_cell", "grid.cells", text).remedy(remedy))
    }

    fn as_any(&self) -> Option<&dyn Any> {
        Some(self)
    }
}
