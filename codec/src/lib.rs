//! Unreal Engine's packed network encoding: player sync messages, replicated movement, packed
//! vectors and the integers beneath them.
//!
//! The crate is `no_std`, never allocates, has no `unsafe`, and does not panic on any input. Its
//! layouts are generated from the posewire specification, whose clause ids its errors cite.
//!
//! # A message there and back
//!
//! ```
//! use posewire::{NetVersion, Pose};
//!
//! let poses = [Pose { uid: 7, location: [100.2, -200.0, 300.0], yaw: 90.0 }];
//! let mut buffer = [0; 1200];
//! let bits = posewire::encode(&poses, NetVersion::UE5_7, &mut buffer)?;
//! assert_eq!(bits.len(), 87);
//!
//! // The message is checked once, whole. After that, nothing can fail.
//! let message = posewire::decode(bits, NetVersion::UE5_7)?;
//! for pose in message.poses() {
//!     assert_eq!((pose.uid, pose.location, pose.yaw), (7, [100.0, -200.0, 300.0], 90.0));
//! }
//! # Ok::<(), posewire::Error>(())
//! ```
//!
//! # Which function
//!
//! | To | Use |
//! |---|---|
//! | look at a message in place | [`decode`] |
//! | copy its players out, in one pass and fastest | [`decode_into`] |
//! | make a message, or learn its size first | [`encode`], [`encoded_bits`] |
//! | read strictly, at any bit, or other types | [`Reader`] |
//! | send the same players in under half the bits | [`compact`] |
//! | saturate as the engine does, splice, or write other types | [`Writer`] |
//!
//! A player is a [`Pose`] in floats or a [`Player`] in the wire's own integers, and every function
//! takes either.
//!
//! # Features
//!
//! `serde` and `arbitrary` implement those crates' traits for the value types.

#![no_std]
#![cfg_attr(not(test), deny(clippy::indexing_slicing, clippy::panic, clippy::unwrap_used))]

// Generated code names this crate as any other crate's would.
extern crate self as posewire;
#[cfg(feature = "arbitrary")]
extern crate std;

mod bits;
pub mod compact;
mod error;
#[rustfmt::skip]
#[allow(clippy::indexing_slicing)]
#[doc(hidden)] // For the crates that are released with this one.
pub mod generated;
mod message;
mod player;
mod quantize;
mod reader;
#[doc(hidden)]
pub mod runtime;
mod version;
mod whole;
mod writer;

pub use bits::Bits;
pub use error::{Error, ErrorKind};
pub use generated::{Movement, Ue5Vector as PackedVector};
pub use message::Message;
pub use player::{Player, Pose, Record};
pub use quantize::{Float, Quantized, angle_to_degrees, quantize_angle, quantize_fixed};
pub use reader::{MovementSettings, Reader};
pub use runtime::list::List;
pub use version::{Dialect, NetVersion};
pub use whole::{decode, decode_into, encode, encoded_bits};
pub use writer::Writer;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
