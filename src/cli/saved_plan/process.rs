//! Runs another program within limits of time and size, and lets nothing of it outlive us.

use std::fmt;
use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use plandiff::{MAX_INPUT_BYTES, escape};

use crate::source::read_within_limit;

/// How much of a program's complaint is passed on.
const MAX_STDERR_BYTES: u64 = 16 << 10;

/// How often to look whether a program that has closed its output has ended too.
const POLL: Duration = Duration::from_millis(1);

/// A running program. Dropping it ends the program and all that it started.
pub(super) struct Process {
    stdout: Receiver<io::Result<Vec<u8>>>,
    stderr: Receiver<io::Result<Vec<u8>>>,
    family: Family,
    started: Instant,
}

/// Why a program gave no output to use. It reads on from the program's name.
pub(super) enum Refusal {
    NotRun(io::Error),
    Failed { status: ExitStatus, stderr: Vec<u8> },
    Stalled(Duration),
    TooLarge,
}

impl Process {
    pub(super) fn start(mut command: Command) -> Result<Self, Refusal> {
        let (stdout, to_stdout) = io::pipe()?;
        let (mut stderr, to_stderr) = io::pipe()?;
        command.stdin(Stdio::null()).stdout(to_stdout).stderr(to_stderr);
        Ok(Self {
            family: Family::start(command)?,
            started: Instant::now(),
            stdout: in_background(move || read_within_limit(stdout, None))?,
            stderr: in_background(move || {
                let mut start = Vec::new();
                stderr.by_ref().take(MAX_STDERR_BYTES).read_to_end(&mut start)?;
                io::copy(&mut stderr, &mut io::sink()).map(|_| start)
            })?,
        })
    }

    /// Returns the output of a program that succeeds within `limit` of its start.
    pub(super) fn finish(mut self, limit: Duration) -> Result<Vec<u8>, Refusal> {
        let left = || limit.saturating_sub(self.started.elapsed());
        let stdout = self.stdout.recv_timeout(left()).map_err(|_| Refusal::Stalled(limit))??;
        if stdout.len() as u64 > MAX_INPUT_BYTES {
            return Err(Refusal::TooLarge);
        }
        let status = loop {
            match self.family.child.try_wait()? {
                Some(status) => break status,
                None if left().is_zero() => return Err(Refusal::Stalled(limit)),
                None => thread::sleep(POLL),
            }
        };
        if status.success() {
            return Ok(stdout);
        }
        drop(self.family);
        let stderr = self.stderr.recv_timeout(left()).ok().and_then(Result::ok);
        Err(Refusal::Failed { status, stderr: stderr.unwrap_or_default() })
    }
}

fn in_background<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<Receiver<T>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || drop(sender.send(work())))?;
    Ok(receiver)
}

/// A program, and on Unix whatever it starts, such as providers.
struct Family {
    child: Child,
    _guard: Option<Guard>,
}

impl Family {
    fn start(mut command: Command) -> io::Result<Self> {
        let guard = Guard::over(&mut command);
        Ok(Self { child: command.spawn()?, _guard: guard })
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        // Neither fails unless the program is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Leads a process group, and kills it when the pipe from us closes. The system closes that pipe
/// however we end, even by `SIGKILL`, which no handler of ours would see.
struct Guard(Child);

impl Guard {
    /// Returns `None` on a system with no shell, where only the program itself can be ended.
    #[cfg(unix)]
    fn over(command: &mut Command) -> Option<Self> {
        use std::os::unix::process::CommandExt;

        // A prompt on the terminal would stop the group for good, so that ends it too.
        const SCRIPT: &str = "trap 'kill -s KILL 0' EXIT HUP TTIN TTOU; read -r line";
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT]).env_clear().process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let guard = Self(shell.spawn().ok()?);
        command.process_group(guard.0.id().try_into().ok()?);
        Some(guard)
    }

    #[cfg(not(unix))]
    fn over(_: &mut Command) -> Option<Self> {
        None
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // Waiting closes the pipe first.
        let _ = self.0.wait();
    }
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self::NotRun(error)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotRun(error) if error.kind() == io::ErrorKind::NotFound => {
                f.write_str("was not found")
            }
            Self::NotRun(error) => write!(f, "could not be run: {error}"),
            Self::Stalled(limit) => write!(f, "gave no answer in {} s", limit.as_secs()),
            Self::TooLarge => {
                write!(f, "printed more than the limit of {} GiB", MAX_INPUT_BYTES >> 30)
            }
            Self::Failed { status, stderr } => {
                write!(f, "failed ({status})")?;
                // The bar keeps a CI runner from reading a line as one of its own commands.
                let stderr = String::from_utf8_lossy(stderr);
                stderr.trim().lines().try_for_each(|line| write!(f, "\n  | {}", escape::line(line)))
            }
        }
    }
}
