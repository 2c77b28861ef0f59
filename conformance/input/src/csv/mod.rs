//! Tables of poses, as programs and spreadsheets save them.

mod header;
mod number;
mod table;

use crate::Error;
use table::{Row, Table};

/// A trace has all of these columns, and a list of poses all but the last.
const COLUMNS: [&str; 6] = ["uid", "x", "y", "z", "yaw", "frame"];
const FRAME: usize = 5;

/// One player's row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlayerRow {
    /// The line on which the row starts, counting from 1.
    pub line: usize,
    /// The player's id, exactly as written.
    pub uid: u64,
    /// Centimetres. May be NaN or infinite.
    pub location: [f64; 3],
    /// Degrees. May be NaN or infinite.
    pub yaw: f64,
}

/// One row of a movement trace.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TraceRow {
    /// The frame in which the player had this pose.
    pub frame: u64,
    /// The pose.
    pub pose: PlayerRow,
}

/// Reads a table with the columns `uid,x,y,z,yaw`.
pub fn poses(text: &str) -> Result<Vec<PlayerRow>, Error> {
    Table::read(text, &COLUMNS[..FRAME])?.rows().map(|row| pose(&row)).collect()
}

/// Reads a table with the columns `frame,uid,x,y,z,yaw`, keeping the order of its rows.
pub fn trace(text: &str) -> Result<Vec<TraceRow>, Error> {
    let sample = |row: Row| Ok(TraceRow { frame: row.whole(FRAME)?, pose: pose(&row)? });
    Table::read(text, &COLUMNS)?.rows().map(sample).collect()
}

fn pose(row: &Row) -> Result<PlayerRow, Error> {
    Ok(PlayerRow {
        line: row.line,
        uid: row.whole(0)?,
        location: [row.real(1)?, row.real(2)?, row.real(3)?],
        yaw: row.real(4)?,
    })
}
