//! Ctrl-C. It ends a capture as if its input had ended, and stops anything else at once.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, Once, OnceLock};
use std::time::{Duration, Instant};

/// What shells report for a program that Ctrl-C stopped.
const EXIT_CODE: i32 = 130;
/// The program that feeds a pipe got the same Ctrl-C, and has this long to write what it holds.
const GRACE: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(100);
const CHUNK_BYTES: usize = 1 << 16;

static PRESSED: OnceLock<Instant> = OnceLock::new();
static HAS_CAPTURE: AtomicBool = AtomicBool::new(false);
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// From now on, it takes a second Ctrl-C to stop the command.
pub fn let_capture_finish() {
    HAS_CAPTURE.store(true, Ordering::SeqCst);
    listen();
}

/// Names a temporary file that must not outlive the command.
pub fn remove_if_stopped(path: &Path) {
    if let Ok(mut unfinished) = UNFINISHED.lock() {
        unfinished.push(path.to_owned());
    }
    listen();
}

pub fn was_pressed() -> bool {
    PRESSED.get().is_some()
}

fn listen() {
    static LISTENING: Once = Once::new();
    // If the system refuses a handler, Ctrl-C still stops the command.
    LISTENING.call_once(|| drop(ctrlc::set_handler(on_press)));
}

fn on_press() {
    let is_first = PRESSED.set(Instant::now()).is_ok();
    if is_first && HAS_CAPTURE.load(Ordering::SeqCst) {
        return;
    }
    if let Ok(unfinished) = UNFINISHED.lock() {
        unfinished.iter().for_each(|path| drop(std::fs::remove_file(path)));
    }
    std::process::exit(EXIT_CODE);
}

/// A pipe that ends soon after Ctrl-C, even if its writer keeps it open.
pub struct Pipe {
    chunks: Receiver<io::Result<Vec<u8>>>,
    chunk: Cursor<Vec<u8>>,
}

impl Pipe {
    /// No portable call cancels a read, so a thread does the waiting.
    pub fn new(mut reader: Box<dyn Read + Send>) -> Self {
        let (sender, chunks) = mpsc::sync_channel(4);
        std::thread::spawn(move || {
            let mut buffer = vec![0; CHUNK_BYTES];
            loop {
                let chunk = reader.read(&mut buffer).map(|len| buffer[..len].to_vec());
                if chunk.as_ref().is_ok_and(Vec::is_empty) || sender.send(chunk).is_err() {
                    return;
                }
            }
        });
        Self { chunks, chunk: Cursor::default() }
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let len = self.chunk.read(buffer)?;
            let is_over = PRESSED.get().is_some_and(|pressed| pressed.elapsed() > GRACE);
            if len > 0 || buffer.is_empty() || is_over {
                return Ok(len);
            }
            match self.chunks.recv_timeout(POLL) {
                Ok(chunk) => self.chunk = Cursor::new(chunk?),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            }
        }
    }
}
