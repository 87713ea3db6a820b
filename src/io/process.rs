//! Another program, and the pipes to it.
//!
//! The pipes are read and written on the caller's thread, with a timeout, so that a program which neither reads nor
//! writes cannot block the referee. A thread for each pipe would do that too, but waking them takes as long as a
//! shallow search does.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::io::{self, BufRead, Read};
use std::path::PathBuf;
use std::pin::pin;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::task::Poll;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::runtime::Runtime;
use tokio::time::timeout;

use crate::io::text::LONGEST_LINE;

/// A pipe holds many commands, so a write waits only for a program that has long stopped reading.
const WRITE_PATIENCE: Duration = Duration::from_secs(1);

const MOST_COMPLAINTS: usize = 4;
const LONGEST_COMPLAINT: u64 = 4096;

/// Debian installs chess engines here, and leaves it off the `PATH` of root and of scripts.
const GAMES_FOLDERS: [&str; 2] = ["/usr/games", "/usr/local/games"];

/// The file that a path or a bare name stands for.
pub(crate) fn locate(command: &str) -> Option<PathBuf> {
    if command.contains(['/', '\\']) {
        return Some(PathBuf::from(command));
    }
    let among_games = || which::which_in(command, std::env::join_paths(GAMES_FOLDERS).ok(), ".");
    which::which(command).or_else(|_| among_games()).ok()
}

/// Dropping it kills the program.
pub(crate) struct Process {
    group: Group,
    input: Option<ChildStdin>,
    output: BufReader<ChildStdout>,
    /// As much of the next line as has come.
    line: Vec<u8>,
    /// The start of that line was thrown away for its length.
    is_overlong: bool,
    has_closed: bool,
    /// The last lines of its standard error, and the thread that reads that.
    complaints: Arc<Mutex<VecDeque<String>>>,
    listener: JoinHandle<()>,
    runtime: Runtime,
}

/// What came of waiting for a line.
pub(crate) enum Heard {
    Line(String),
    /// Part of a line that is over [`LONGEST_LINE`].
    TooLong,
    Nothing,
    Closed,
}

impl Process {
    /// `on_complaint` hears each line of its standard error, on another thread.
    pub(crate) fn spawn(mut command: Command, on_complaint: impl FnMut(&str) + Send + 'static) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = Group::spawn(command)?;
        let (input, output) =
            group.child.stdin.take().zip(group.child.stdout.take()).ok_or(io::ErrorKind::NotConnected)?;
        let (input, output) = {
            let _entered = runtime.enter();
            (ChildStdin::from_std(input)?, BufReader::new(ChildStdout::from_std(output)?))
        };
        let (errors, complaints) = (group.child.stderr.take().ok_or(io::ErrorKind::NotConnected)?, Arc::default());
        let kept = Arc::clone(&complaints);
        let listener =
            thread::Builder::new().name("stderr".to_owned()).spawn(move || listen(errors, &kept, on_complaint))?;
        Ok(Self {
            group,
            input: Some(input),
            output,
            line: Vec::new(),
            is_overlong: false,
            has_closed: false,
            complaints,
            listener,
            runtime,
        })
    }

    /// Whether its output has ended, as it does when it exits.
    pub(crate) fn has_closed(&self) -> bool {
        self.has_closed
    }

    /// The last few lines of its standard error. The very last may be on their way just after it has exited.
    pub(crate) fn complaints(&self) -> Vec<String> {
        let deadline = Instant::now() + Duration::from_millis(if self.has_closed { 500 } else { 20 });
        while !self.listener.is_finished() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(2));
        }
        self.complaints.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    /// A write that fails shows up as a reply that never comes.
    pub(crate) fn write(&mut self, text: &str) {
        let Some(input) = &mut self.input else { return };
        let writing = async {
            input.write_all(text.as_bytes()).await?;
            input.flush().await
        };
        let _ = self.runtime.block_on(async { timeout(WRITE_PATIENCE, writing).await });
    }

    pub(crate) fn close_input(&mut self) {
        self.input = None;
    }

    /// Waits for the next line.
    pub(crate) fn read_line(&mut self, patience: Duration) -> Heard {
        let mut output = (&mut self.output).take((LONGEST_LINE + 1 - self.line.len()) as u64);
        match self.runtime.block_on(async { timeout(patience, output.read_until(b'\n', &mut self.line)).await }) {
            Err(_) => Heard::Nothing,
            Ok(read) if read.is_err() || self.line.is_empty() => {
                self.has_closed = true;
                Heard::Closed
            }
            Ok(_) => {
                let is_cut = self.line.len() > LONGEST_LINE && !self.line.ends_with(b"\n");
                let is_whole = !std::mem::replace(&mut self.is_overlong, is_cut) && !is_cut;
                let line = String::from_utf8_lossy(&self.line).trim_start_matches('\u{feff}').trim().to_owned();
                self.line.clear();
                if is_whole { Heard::Line(line) } else { Heard::TooLong }
            }
        }
    }

    /// Whether it has written something that has not been read.
    pub(crate) fn has_spoken(&mut self) -> bool {
        self.runtime.block_on(async {
            // This lets the runtime look at the pipe.
            tokio::task::yield_now().await;
            let mut reading = pin!(self.output.fill_buf());
            poll_fn(|context| Poll::Ready(matches!(reading.as_mut().poll(context), Poll::Ready(Ok([_, ..]))))).await
        })
    }

    /// Gives the program this long to exit by itself, which closes its output, and then kills it.
    pub(crate) fn end(&mut self, patience: Duration) {
        let deadline = Instant::now() + patience;
        while let Some(left) = deadline.checked_duration_since(Instant::now())
            && !matches!(self.read_line(left), Heard::Closed)
        {}
        let _ = self.group.child.kill();
    }
}

fn listen(errors: ChildStderr, kept: &Mutex<VecDeque<String>>, mut on_complaint: impl FnMut(&str)) {
    let (mut errors, mut bytes) = (io::BufReader::new(errors), Vec::new());
    while errors.by_ref().take(LONGEST_COMPLAINT).read_until(b'\n', &mut bytes).is_ok_and(|length| length > 0) {
        let line = String::from_utf8_lossy(&std::mem::take(&mut bytes)).trim().to_owned();
        if !line.is_empty() {
            on_complaint(&line);
            let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
            let surplus = kept.len().saturating_sub(MOST_COMPLAINTS - 1);
            kept.drain(..surplus);
            kept.push_back(line);
        }
    }
}

/// A child with whatever it has started. An engine behind a wrapper script would outlive a signal to the script alone.
///
/// In a group of its own it does not get the terminal's Ctrl-C either, which would look like a crash.
struct Group {
    child: Child,
    /// Closing it ends all that is in it.
    #[cfg(windows)]
    _job: Option<win32job::Job>,
}

impl Group {
    #[cfg(not(windows))]
    fn spawn(mut command: Command) -> io::Result<Self> {
        std::os::unix::process::CommandExt::process_group(&mut command, 0).spawn().map(|child| Self { child })
    }

    #[cfg(windows)]
    fn spawn(mut command: Command) -> io::Result<Self> {
        use std::os::windows::io::AsRawHandle;
        use std::os::windows::process::CommandExt;
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        let job = win32job::Job::create_with_limit_info(win32job::ExtendedLimitInfo::new().limit_kill_on_job_close());
        // Where jobs are not allowed, the child itself can still be killed.
        Ok(Self { _job: job.ok().filter(|job| job.assign_process(child.as_raw_handle() as isize).is_ok()), child })
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        #[cfg(unix)]
        // SAFETY: `kill` touches no memory. The child is not yet reaped, so its group is still ours.
        unsafe {
            libc::kill(-(self.child.id() as libc::pid_t), libc::SIGKILL);
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
