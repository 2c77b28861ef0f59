//! Makes up cases to put to an implementation: random ones for any type or operation, and requests.

pub mod datagram;
pub mod random;
pub mod request;
pub(crate) mod scripts;
