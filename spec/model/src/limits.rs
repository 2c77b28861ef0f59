//! Every limit of the model. Each is far above real use.

/// The largest component, in centimetres, of a location that a client takes.
pub const MOST_COORDINATE: f64 = 1e15;
/// The largest speed factor of a predictor.
pub const MOST_SPEED_FACTOR: f64 = 1000.0;
/// Where a client's clock stops, in seconds: after about 300 years.
pub const MOST_SECONDS: f64 = 1e10;
/// Actor ids in a graph are below this.
pub const ACTORS: u32 = 4_000_000;
/// Connection ids are below this.
pub const CONNECTIONS: u32 = 65_536;
/// Viewers on one connection.
pub const VIEWERS: usize = 64;
/// Classes in a graph.
pub const CLASSES: usize = 10_000;
/// Nodes in a graph's setup.
pub const NODES: usize = 1_000;
/// Buckets in one node.
pub const BUCKETS: u32 = 256;
/// A cull distance on a grid, in cells.
pub const CELLS_IN_CULL_DISTANCE: f64 = 100.0;
/// Cells that actors and viewers have been in, over all of a graph's grids. Each takes about 400 bytes.
pub const CELLS: usize = 1_000_000;
/// Records that connections keep of actors, over all connections. One is kept for each actor that a
/// connection has had in range, and takes about 130 bytes.
pub const LINKS: usize = 10_000_000;
/// A coordinate or a distance in a graph, in centimetres.
pub const DISTANCE: f64 = 1e9;
/// A scale, a bias, a share or a frequency in a graph.
pub const SCALE: f64 = 1e6;
/// A period, a timeout or a delay in a graph, in frames. The engine's are 16 bits wide.
pub const PERIOD: u32 = 65_535;
/// A graph's frames a second.
pub const TICK_RATE: u32 = 10_000;
/// The size of one send.
pub const BITS: u32 = 1 << 24;
/// A graph's frame number, which leaves room to add periods to it.
pub const FRAMES: u32 = 4_000_000_000;
