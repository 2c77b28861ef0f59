//! The jumps and stalls of a marker, and their causes.

/// What the viewer saw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// The marker leapt, or moved against the player's way.
    Jump,
    /// The marker made no headway, or was not shown.
    Stall,
}

/// Why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum IncidentCause {
    /// No message came when one was due.
    LostMessage,
    /// A message left the player out.
    Absent,
    /// The player was sent at the no-pawn location.
    NoPawn,
    /// The target was at the jump distance or further.
    JumpLimit,
    /// The marker went past its target.
    Overshoot,
    /// A message came hard on the heels of the one before.
    Bunched,
    /// A repeated sample set the speed to 0 short of the target.
    Repeated,
    /// The marker started from the origin.
    FirstSample,
}

impl Effect {
    /// Its name in a report.
    pub fn name(self) -> &'static str {
        match self {
            Self::Jump => "jump",
            Self::Stall => "stall",
        }
    }
}

impl IncidentCause {
    /// Its name in a report.
    pub fn name(self) -> &'static str {
        self.name_and_clause().0
    }

    /// The clause that explains it.
    pub fn clause(self) -> &'static str {
        self.name_and_clause().1
    }

    fn name_and_clause(self) -> (&'static str, &'static str) {
        match self {
            Self::LostMessage => ("lost_message", "client.no-timeout"),
            Self::Absent => ("absent", "client.valid"),
            Self::NoPawn => ("no_pawn", "published.no-pawn"),
            Self::JumpLimit => ("jump_limit", "published.jump"),
            Self::Overshoot => ("overshoot", "published.step"),
            Self::Bunched => ("bunched", "published.speed"),
            Self::Repeated => ("repeated", "published.freeze"),
            Self::FirstSample => ("first_sample", "published.start"),
        }
    }
}

/// A jump or a stall, or a run of the same one with nothing else between.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Incident {
    /// The client frame in which it began.
    pub frame: u64,
    /// The same, in seconds from the first message.
    pub seconds: f64,
    /// How many seconds it lasted.
    pub duration: f64,
    /// The packet of the message that caused it, or that ended the wait for a lost one.
    pub packet: u64,
    /// What the viewer saw.
    pub effect: Effect,
    /// Why.
    pub cause: IncidentCause,
    /// The length of a jump, or how far off a stalled marker was; the largest in a run.
    pub distance: Option<f64>,
    /// The cause in words, for the first of a run.
    pub why: String,
    /// How many messages of the run showed it.
    pub messages: usize,
}
