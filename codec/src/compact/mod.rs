//! The compact message: the players of a sync message, in under half the bits.
//!
//! This message is posewire's own, and not the engine's. A [`Sender`] makes one message for all
//! connections. Each client has a [`Receiver`], which never gives a wrong position, whatever is
//! lost, repeated or reordered. Neither allocates: each has room for `SLOTS` players.
//!
//! ```
//! use posewire::compact::{Receiver, Sender};
//! use posewire::{NetVersion, Player};
//!
//! let mut sender = Sender::<100>::default();
//! let mut receiver = Receiver::<100>::default();
//! let mut buffer = [0; Sender::<100>::MOST_BYTES];
//! for step in 0..10 {
//!     let player = Player { uid: 7, location: [150_000 + 40 * step, -90_000, 300], yaw: 64 };
//!     let bits = sender.send(&[player], NetVersion::UE5_7, &mut buffer)?;
//!     if step == 5 || step == 6 {
//!         continue; // Two in a row may be lost.
//!     }
//!     let received = receiver.receive(bits)?.expect("it is not late");
//!     assert!(received.players().eq([player]));
//! }
//! # Ok::<(), posewire::Error>(())
//! ```

mod receiver;
mod sender;
mod shape;

pub use receiver::{Received, Receiver, Slot};
pub use sender::{MOST_SLOTS, Sender, Settings};
