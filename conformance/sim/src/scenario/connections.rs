//! Reads `[connections.NAME]`: one client or a group, and their cameras.

use std::ops::Range;

use posewire_model::graph::{ActorId, Client, ConnectionId, Vector};
use posewire_model::limits::{PERIOD, VIEWERS};

use super::actors::{Group, member};
use super::engine_names::{self, translate};
use super::error::Error;
use super::fields::Fields;
use super::names::{Names, partner};
use super::rates::IniRate;
use crate::limits::{SCENARIO_CONNECTIONS, SCENARIO_FRAMES};

/// One connection.
#[derive(Clone)]
pub(super) struct ConnectionPlan {
    pub frame: u32,
    pub client: Client,
    pub cameras: Vec<Camera>,
}

#[derive(Clone, Copy)]
pub(super) struct Camera {
    pub pawn: Option<ActorId>,
    pub controller: Option<ActorId>,
    /// Where it stays, instead of following its pawn.
    pub location: Option<Vector>,
    pub offset: Vector,
    pub yaw: Option<f64>,
}

/// The cameras of a group of connections, before pawns and controllers are paired off with them.
pub(super) struct Cameras(Vec<(Camera, Range<u32>, Range<u32>)>);

impl Cameras {
    /// The camera's keys stand in the table itself, or in a list of `viewers` for a split screen.
    pub fn read(fields: &mut Fields<'_>, names: &Names) -> Result<Self, Error> {
        let mut cameras = Self(Vec::new());
        cameras.add(fields, names)?;
        for mut viewer in fields.list("viewers")? {
            cameras.add(&mut viewer, names)?;
            viewer.finish()?;
        }
        if cameras.0.len() > VIEWERS {
            return Err(fields.error("viewers", format!("the limit is {VIEWERS} viewers")));
        }
        Ok(cameras)
    }

    fn add(&mut self, fields: &mut Fields<'_>, names: &Names) -> Result<(), Error> {
        let pawns = names.actors.take(fields, "pawn")?;
        let controllers = names.actors.take(fields, "controller")?;
        let location = fields.vector("location")?;
        let offset = fields.vector("offset")?.unwrap_or_default();
        let camera = Camera {
            pawn: None,
            controller: None,
            location,
            offset,
            yaw: fields.number("yaw", -360.0..=360.0)?,
        };
        if pawns.is_some() || controllers.is_some() || location.is_some() {
            self.0.push((camera, pawns.unwrap_or(0..0), controllers.unwrap_or(0..0)));
        }
        Ok(())
    }

    pub fn of(&self, member: usize) -> Vec<Camera> {
        let camera = |(camera, pawns, controllers): &'_ (Camera, Range<u32>, Range<u32>)| Camera {
            pawn: partner(pawns, member).map(ActorId),
            controller: partner(controllers, member).map(ActorId),
            ..*camera
        };
        self.0.iter().map(camera).collect()
    }
}

/// Changes to a connection's settings.
pub(super) struct ClientChanges {
    bytes_per_second: Option<u32>,
    ack_delay: Option<u32>,
    max_channels: Option<u32>,
    team: Option<u32>,
    levels: Option<Vec<u32>>,
}

impl ClientChanges {
    pub fn read(fields: &mut Fields<'_>, names: &mut Names) -> Result<Self, Error> {
        let levels = fields.names("levels")?;
        Ok(Self {
            levels: levels
                .map(|levels| levels.into_iter().map(|level| names.number(level)).collect()),
            bytes_per_second: fields.take("bytes_per_second")?,
            ack_delay: fields.number("ack_delay", 0..=PERIOD)?,
            max_channels: fields.take("max_channels")?,
            team: names.word(fields, "team")?,
        })
    }

    pub fn apply(&self, client: &mut Client) {
        client.bytes_per_second = self.bytes_per_second.unwrap_or(client.bytes_per_second);
        client.ack_delay = self.ack_delay.unwrap_or(client.ack_delay);
        client.max_channels = self.max_channels.unwrap_or(client.max_channels);
        client.team = self.team.or(client.team);
        self.levels.iter().for_each(|levels| client.levels.clone_from(levels));
    }
}

pub(super) fn read(
    tables: Vec<(String, Fields<'_>)>,
    names: &mut Names,
    groups: &mut [Group],
    ini_rate: IniRate,
) -> Result<Vec<ConnectionPlan>, Error> {
    let mut connection_plans = Vec::new();
    for (name, mut fields) in tables {
        translate(&mut fields, engine_names::CONNECTION)?;
        let rate = ini_rate.replacing(&fields, "bytes_per_second");
        let cameras = Cameras::read(&mut fields, names)?;
        let mut changes = ClientChanges::read(&mut fields, names)?;
        changes.bytes_per_second = rate.or(changes.bytes_per_second);
        let pawns = cameras.0.first().map_or(1, |(_, pawns, _)| pawns.len().max(1) as u32);
        let count = fields.take("count")?.unwrap_or(pawns);
        let frame = fields.number("frame", 0..=SCENARIO_FRAMES)?.unwrap_or(0);
        fields.finish()?;
        let ids = names.connections.add(&name, count, SCENARIO_CONNECTIONS);
        for (index, id) in ids.map_err(|why| fields.error("count", why))?.enumerate() {
            let mut client = Client::new(ConnectionId(id));
            let cameras = cameras.of(index);
            for actor in
                cameras.iter().flat_map(|camera| [camera.pawn, camera.controller]).flatten()
            {
                let own = member(groups, actor);
                own.owner = own.owner.or(Some(client.connection));
                client.team = client.team.or(own.team);
            }
            changes.apply(&mut client);
            connection_plans.push(ConnectionPlan { frame, client, cameras });
        }
    }
    Ok(connection_plans)
}
