//! What the specification's schema says of the types that the decoder reads with the codec.

use std::cell::RefCell;
use std::io;

use foldhash::HashMap;
use posewire::{MovementSettings, NetVersion};
use posewire_spec::{Layout, Schema, Value};

pub struct Standard {
    schema: Schema,
    /// Each is made when it is first needed.
    layouts: RefCell<HashMap<(Type, u32), Layout>>,
    /// Every step of a player's yaw, since formatting a float costs more than the rest of a row.
    yaws: Vec<Degrees>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Type {
    Sync,
    Movement(MovementSettings),
}

pub struct Degrees {
    pub real: f64,
    pub text: String,
}

impl Standard {
    pub fn new() -> Self {
        let schema = Schema::standard();
        let yaw = schema.layout("Yaw", NetVersion::UE5_7.0).expect("the chapters declare it");
        let degrees = |step: u8| {
            let shown = yaw.show(&Value::int(step.into()));
            Degrees { real: shown.as_f64().unwrap_or(0.0), text: shown.to_string() }
        };
        Self { yaws: (0..=u8::MAX).map(degrees).collect(), layouts: RefCell::default(), schema }
    }

    pub fn yaw(&self, step: u8) -> &Degrees {
        &self.yaws[usize::from(step)]
    }

    pub fn layout(&self, ty: Type, NetVersion(version): NetVersion) -> io::Result<Layout> {
        let mut layouts = self.layouts.borrow_mut();
        if let Some(layout) = layouts.get(&(ty, version)) {
            return Ok(layout.clone());
        }
        let name = match ty {
            Type::Sync => "Sync".to_owned(),
            Type::Movement(MovementSettings { location_scale, angle_bits, velocity_scale }) => {
                format!("Movement({location_scale},{angle_bits},{velocity_scale})")
            }
        };
        let layout = self.schema.layout(&name, version).map_err(io::Error::other)?;
        layouts.insert((ty, version), layout.clone());
        Ok(layout)
    }
}
