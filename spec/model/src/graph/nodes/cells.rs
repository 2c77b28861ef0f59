//! Rectangles of cells, and which of them a location falls in.

use crate::graph::Vector;

/// A rectangle of cells, both corners included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cells {
    /// The least column and row.
    pub first: [u32; 2],
    /// The greatest column and row.
    pub last: [u32; 2],
}

impl Cells {
    /// Whether it includes a column and row.
    pub fn contains(self, cell: [u32; 2]) -> bool {
        (0..2).all(|axis| (self.first[axis]..=self.last[axis]).contains(&cell[axis]))
    }

    /// Each column and row.
    pub fn each(self) -> impl Iterator<Item = [u32; 2]> {
        let columns = self.first[0]..self.last[0] + 1;
        let rows = self.first[1]..self.last[1] + 1;
        columns.flat_map(move |x| rows.clone().map(move |y| [x, y]))
    }

    /// Its cells that are not in another, each once (`grid.refile`).
    pub(super) fn without(self, other: Self) -> impl Iterator<Item = [u32; 2]> {
        self.each().filter(move |&cell| !other.contains(cell))
    }
}

/// Where a grid's cells lie.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub cell_size: f64,
    pub bias: [f64; 2],
    pub far_corner: Option<[f64; 2]>,
}

impl Layout {
    /// `grid.cells`. The cast truncates, and turns what is negative into 0.
    pub fn cells(&self, location: Vector, reach: f64) -> Cells {
        let offset = [0, 1].map(|axis| match self.far_corner {
            Some(corner) => location[axis].clamp(self.bias[axis], corner[axis]) - self.bias[axis],
            None => location[axis] - self.bias[axis],
        });
        Cells {
            first: offset.map(|offset| ((offset - reach) / self.cell_size) as u32),
            last: offset.map(|offset| ((offset + reach) / self.cell_size) as u32),
        }
    }

    /// A box, as least and greatest x and y, within which an actor certainly keeps its cells and is
    /// above the bias. It is a little small, so that rounding cannot matter, and may be empty.
    pub fn leeway(&self, cells: Cells, reach: f64) -> [[f64; 2]; 2] {
        const MARGIN: f64 = 0.01;
        let edge = |index: u32| f64::from(index) * self.cell_size;
        [0, 1].map(|axis| {
            let first = cells.first[axis];
            let last = cells.last[axis];
            let least = (edge(last) - reach).max(if first > 0 { edge(first) + reach } else { 0.0 });
            let most = (edge(first + 1) + reach).min(edge(last + 1) - reach);
            let corner = self.far_corner.map_or(f64::INFINITY, |corner| corner[axis]);
            [self.bias[axis] + least + MARGIN, corner.min(self.bias[axis] + most) - MARGIN]
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_leeway_ends_just_short_of_where_the_cells_would_change() {
        let layout = Layout { cell_size: 100.0, bias: [1_000.0, 2_000.0], far_corner: None };
        let leeway = |x: f64, y: f64, reach| {
            let sides = layout.leeway(layout.cells([1_000.0 + x, 2_000.0 + y, 0.0], reach), reach);
            sides.map(|[least, most]| format!("{least:.2} to {most:.2}"))
        };
        assert_eq!(leeway(550.0, 510.0, 130.0), ["1530.01 to 1569.99", "2470.01 to 2529.99"]);
        assert_eq!(leeway(10.0, 90.0, 30.0), ["1000.01 to 1069.99", "2070.01 to 2129.99"]);
    }
}
