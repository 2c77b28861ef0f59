//! What is inside a bunch.

mod accounts;
mod blocks;
mod by_schema;
mod classes;
pub mod declared;
mod fields;
pub mod messages;
mod movement;
mod restated;
mod rivals;
mod subobjects;
mod within;

use posewire_spec::class::Class;

use crate::support::bits::{Run, field};
use crate::support::{Talk, VERSION, schema};

/// `Health` has handle 16, the first after `AActor`'s.
pub const GAME: &str = "
    class Door : Actor {
        Health : f32
        bOpen  : bool
        Count  : u8
        subobject Hinge : HingeComponent
        client Knock(Times : u8)
        server Push(Force : u8)
    }
    class HingeComponent : ActorComponent { Angle : u8 }";

pub const DOOR: u32 = 3;

pub fn class(description: &str, name: &str) -> Class {
    schema(description).class(name, VERSION.0).unwrap().unwrap()
}

/// One of the door's calls, with its parameters.
pub fn call(name: &str, parameters: Run) -> Run {
    let door = class(GAME, "Door");
    let index = door.fields.iter().find(|field| field.name == name).unwrap().index;
    field(index, door.field_count.unwrap(), parameters)
}

/// A connection on which an actor of this class has opened the door's channel.
pub fn opened(class: &str) -> Talk {
    let mut talk = Talk::new();
    talk.open(DOOR, class, Run::new());
    talk
}
