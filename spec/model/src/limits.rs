//! Every limit of the model. Each is far above real use.

/// The largest component, in centimetres, of a location that a client takes.
pub const MOST_COORDINATE: f64 = 1e15;
/// The largest speed factor of a predictor.
pub const MOST_SPEED_FACTOR: f64 = 1000.0;
/// Where a client's clock stops, in seconds: after about 300 years.
pub const MOST_SECONDS: f64 = 1e10;
