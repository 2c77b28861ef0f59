//! Whether traffic is Unreal's, and which engine sent it.

mod engines;
mod patience;
mod proof;
mod servers;
mod weights;
