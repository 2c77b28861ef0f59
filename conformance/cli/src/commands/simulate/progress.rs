//! Says on standard error how far a long run has come.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

const INTERVAL: Duration = Duration::from_millis(500);

pub struct Progress {
    frames: u64,
    played: u64,
    /// A terminal has one line that is rewritten. A log gets a new one for each tenth.
    is_terminal: bool,
    last_shown: (Instant, u64),
    width: usize,
}

impl Progress {
    pub fn new(frames: u64) -> Self {
        let is_terminal = io::stderr().is_terminal();
        Self { frames, played: 0, is_terminal, last_shown: (Instant::now(), 0), width: 0 }
    }

    pub fn advance(&mut self) {
        self.played += 1;
        let percent = 100 * self.played / self.frames;
        let (then, percent_then) = self.last_shown;
        if then.elapsed() < INTERVAL || !self.is_terminal && percent / 10 == percent_then / 10 {
            return;
        }
        let line = format!("simulating: frame {} of {}, {percent}%", self.played, self.frames);
        self.last_shown = (Instant::now(), percent);
        self.width = line.len();
        // With standard error closed there is nobody left to tell.
        let _ = write!(io::stderr(), "{line}{}", if self.is_terminal { '\r' } else { '\n' });
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.is_terminal && self.width > 0 {
            let _ = write!(io::stderr(), "{}\r", " ".repeat(self.width));
        }
    }
}
