//! An adapter that is another program, which may crash, hang or say anything.

use std::ffi::{OsStr, OsString};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};
use serde_json::Value as Json;

use super::report::clipped;
use super::{Adapter, Breakdown, Declaration};
use crate::limits::{BREAKDOWNS, BREAKDOWNS_IN_A_ROW, HANGS, REPLY_BYTES, STDERR_BYTES};

/// How long a program has to finish once its input or output has closed.
const GRACE: Duration = Duration::from_millis(500);

/// A program that is started again after each breakdown.
#[derive(Debug)]
pub struct Process {
    command: Vec<OsString>,
    timeout: Duration,
    running: Option<Running>,
    breakdowns: usize,
    in_a_row: usize,
    hangs: usize,
}

/// Each pipe has a thread, since any of them can block for ever.
#[derive(Debug)]
struct Running {
    /// It stands for all the processes that it starts.
    child: Box<dyn ChildWrapper>,
    requests: Option<Sender<String>>,
    replies: Receiver<Vec<u8>>,
    stderr: Arc<Mutex<Vec<u8>>>,
    stderr_reader: JoinHandle<()>,
}

enum Mishap {
    Hung,
    Closed,
    Other(String),
}

impl Process {
    /// Starts a program, given with its arguments. `timeout` is for each reply.
    pub fn start(command: &[OsString], timeout: Duration) -> io::Result<Self> {
        let running = Some(Running::start(command)?);
        let command = command.to_vec();
        Ok(Self { command, timeout, running, breakdowns: 0, in_a_row: 0, hangs: 0 })
    }

    fn exchange(&mut self, request: &Json) -> Result<Json, Mishap> {
        if let Some(running) = &mut self.running {
            return running.exchange(request, self.timeout);
        }
        let started = Running::start(&self.command);
        let started = started.map_err(|e| Mishap::Other(format!("could not start again: {e}")))?;
        let running = self.running.insert(started);
        running.exchange(&Declaration::request(), self.timeout)?;
        running.exchange(request, self.timeout)
    }

    fn recover(&mut self, mishap: Mishap) -> Breakdown {
        let mut running = self.running.take();
        let mut message = match mishap {
            Mishap::Hung => {
                self.hangs += 1;
                format!(
                    "the program gave no reply in {:?}; does it flush its output?",
                    self.timeout
                )
            }
            Mishap::Closed => match running.as_mut().and_then(Running::exit_status) {
                Some(status) => match status.code() {
                    Some(code) => format!("the program exited with {code}"),
                    None => format!("the program ended ({status})"),
                },
                None => "the program closed its output".to_owned(),
            },
            Mishap::Other(what) => format!("the program {what}"),
        };
        let stderr = running.map(Running::last_words).unwrap_or_default();
        if !stderr.is_empty() {
            message += &format!("\nIts standard error ends:\n{stderr}");
        }
        self.breakdowns += 1;
        self.in_a_row += 1;
        let is_final = self.in_a_row >= BREAKDOWNS_IN_A_ROW
            || self.breakdowns >= BREAKDOWNS
            || self.hangs >= HANGS;
        Breakdown { message, is_final }
    }
}

impl Adapter for Process {
    fn ask(&mut self, request: &Json) -> Result<Json, Breakdown> {
        let reply = self.exchange(request).map_err(|mishap| self.recover(mishap))?;
        self.in_a_row = 0;
        Ok(reply)
    }
}

/// A program in good health sees the end of its input, and may tidy up.
impl Drop for Process {
    fn drop(&mut self) {
        if let Some(running) = &mut self.running {
            running.requests = None;
            running.exit_status();
        }
    }
}

impl Running {
    fn start(command: &[OsString]) -> io::Result<Self> {
        let (program, arguments) = command.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut child = spawn(program, arguments)?;
        let (Some(mut stdin), Some(stdout), Some(stderr_pipe)) =
            (child.stdin().take(), child.stdout().take(), child.stderr().take())
        else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let (requests, to_write) = mpsc::channel::<String>();
        thread::spawn(move || {
            to_write.iter().try_for_each(|line| stdin.write_all(line.as_bytes()))
        });
        let (was_read, replies) = mpsc::sync_channel(1);
        thread::spawn(move || {
            let mut stdout = BufReader::new(stdout);
            while next_line(&mut stdout).is_some_and(|line| was_read.send(line).is_ok()) {}
        });
        let stderr = Arc::<Mutex<Vec<u8>>>::default();
        let tail = stderr.clone();
        let stderr_reader = thread::spawn(move || keep_tail(stderr_pipe, &tail));
        Ok(Self { child, requests: Some(requests), replies, stderr, stderr_reader })
    }

    fn exchange(&mut self, request: &Json, timeout: Duration) -> Result<Json, Mishap> {
        // If the program has gone, the lack of a reply says so.
        let _ = self.requests.as_ref().map(|requests| requests.send(format!("{request}\n")));
        let line = self.next_reply(timeout)?;
        if line.len() > REPLY_BYTES {
            return Err(Mishap::Other(format!(
                "wrote past the limit of {} MiB",
                REPLY_BYTES >> 20
            )));
        }
        let text = String::from_utf8_lossy(&line);
        // .NET starts a UTF-8 stream with a byte-order mark.
        let text = text.trim_start_matches('\u{feff}').trim();
        let wrong = |what| Mishap::Other(format!("wrote a line {what}: {}", clipped(text)));
        let reply: Json = serde_json::from_str(text).map_err(|_| wrong("that is not JSON"))?;
        if reply["id"] == request["id"] {
            Ok(reply)
        } else {
            Err(wrong("without the request's id"))
        }
    }

    /// A program's child can hold its output open after it has exited, so that is watched for too.
    fn next_reply(&mut self, timeout: Duration) -> Result<Vec<u8>, Mishap> {
        let start = Instant::now();
        loop {
            match self.replies.recv_timeout(timeout.min(GRACE)) {
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Disconnected) => return Err(Mishap::Closed),
                Err(RecvTimeoutError::Timeout) => {}
            }
            let is_late = start.elapsed() >= timeout;
            match self.child.inner_mut().try_wait().ok().flatten() {
                // A launcher may exit well, and leave the answers to its child.
                Some(status) if is_late || !status.success() => return Err(Mishap::Closed),
                None if is_late => return Err(Mishap::Hung),
                _ => {}
            }
        }
    }

    fn exit_status(&mut self) -> Option<ExitStatus> {
        briefly(|| self.child.inner_mut().try_wait().ok().flatten())
    }

    fn last_words(mut self) -> String {
        let _ = self.child.start_kill();
        briefly(|| self.stderr_reader.is_finished().then_some(()));
        let tail = self.stderr.lock().map(|tail| tail.clone()).unwrap_or_default();
        String::from_utf8_lossy(&tail).trim_end().to_owned()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Both fail only if it has gone already.
        let _ = self.child.start_kill();
        let _ = self.child.inner_mut().wait();
    }
}

/// Starts a program so that all that it starts can be ended with it.
fn spawn(program: &OsStr, arguments: &[OsString]) -> io::Result<Box<dyn ChildWrapper>> {
    // Windows itself tries only `.exe`, and `npm` and `npx` are `.cmd` files.
    #[cfg(windows)]
    let program = which::which(program).unwrap_or_else(|_| program.into());
    let mut command = CommandWrap::with_new(program, |command| {
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    });
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    command.spawn()
}

/// A line, cut off just past the limit.
fn next_line(pipe: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    let len = pipe.take(REPLY_BYTES as u64 + 1).read_until(b'\n', &mut line).ok()?;
    (len > 0).then_some(line)
}

fn keep_tail(mut pipe: impl Read, tail: &Mutex<Vec<u8>>) {
    let mut chunk = [0; 8192];
    while let (Ok(len @ 1..), Ok(mut tail)) = (pipe.read(&mut chunk), tail.lock()) {
        tail.extend(&chunk[..len]);
        let excess = tail.len().saturating_sub(STDERR_BYTES);
        tail.drain(..excess);
    }
}

fn briefly<T>(mut poll: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        match poll() {
            None if start.elapsed() < GRACE => thread::sleep(Duration::from_millis(1)),
            found => return found,
        }
    }
}
