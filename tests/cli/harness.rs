use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

/// Only a hang waits this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub const BINARY: &str = env!("CARGO_BIN_EXE_marchant");

/// An empty folder in which to run commands.
pub struct Desk(TempDir);

pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

/// Splits a command line at spaces, except inside single quotes.
fn words(line: &str) -> Vec<&str> {
    line.split('\'')
        .enumerate()
        .flat_map(|(index, part)| if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() })
        .collect()
}

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn json_lines(&self, name: &str) -> Vec<Value> {
        self.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Each row of a CSV file, by the names of its columns.
    pub fn rows(&self, name: &str) -> Vec<BTreeMap<String, String>> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(words(line)).current_dir(self.0.path()).env_remove("RUST_LOG").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, line: &str) -> Run {
        let output = self.command(line).output().unwrap();
        let run = Run {
            code: output.status.code(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        };
        assert!(!run.err.contains("panicked"), "{}", run.err);
        run
    }

    pub fn ok(&self, line: &str) -> Run {
        let run = self.run(line);
        assert_eq!(run.code, Some(0), "{line}: {}", run.err);
        run
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json")).out).unwrap()
    }

    /// Expects exit status 2, with `cause` in the message.
    pub fn refuses(&self, line: &str, cause: &str) {
        let run = self.run(line);
        assert!(run.code == Some(2) && run.err.contains(cause), "{line}: status {:?}, {}", run.code, run.err);
    }
}

/// A file or folder of the public test data.
pub fn data(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("MARCHANT_TEST_DATA").expect("set MARCHANT_TEST_DATA")).join(name)
}

pub fn ok(line: &str) -> Run {
    Desk::new().ok(line)
}

pub fn json(line: &str) -> Value {
    Desk::new().json(line)
}

/// The moves of each game in a PGN, without tags or comments.
pub fn movetexts(pgn: &str) -> Vec<String> {
    let bare =
        |text: &str| text.split(['{', '}']).step_by(2).flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    pgn.split("\n\n").filter(|block| !block.trim().is_empty() && !block.starts_with('[')).map(bare).collect()
}

pub fn wait_for(what: &str, mut done: impl FnMut() -> bool) {
    let started = Instant::now();
    while !done() {
        assert!(started.elapsed() < PATIENCE, "still waiting for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn exit_of(child: &mut Child) -> ExitStatus {
    wait_for("the process to exit", || child.try_wait().unwrap().is_some());
    child.wait().unwrap()
}

/// The GUI's end of a UCI dialogue.
pub struct Gui {
    child: Child,
    input: Option<ChildStdin>,
    lines: Receiver<String>,
}

impl Gui {
    pub fn start(arguments: &str) -> Self {
        let mut child =
            Command::new(BINARY).args(words(arguments)).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, output) = (child.stdin.take(), BufReader::new(child.stdout.take().unwrap()));
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { child, input, lines }
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.input.as_mut().unwrap().write_all(bytes).unwrap();
    }

    /// Sends commands separated by `;`, in one write.
    pub fn send(&mut self, commands: &str) -> &mut Self {
        self.send_bytes((commands.replace(';', "\n") + "\n").as_bytes());
        self
    }

    /// Every line up to and including the first that starts with `start`.
    pub fn until(&mut self, start: &str) -> Vec<String> {
        let (mut lines, deadline) = (Vec::new(), Instant::now() + PATIENCE);
        while !lines.last().is_some_and(|line: &String| line.starts_with(start)) {
            let line = self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            lines.push(line.unwrap_or_else(|cause| panic!("no `{start}` ({cause}) after {lines:?}")));
        }
        lines
    }

    /// Sends commands that end in a `go`, and gives the move and the line before it.
    pub fn best(&mut self, commands: &str) -> (String, String) {
        let lines = self.send(commands).until("bestmove");
        (after(&lines[lines.len() - 1], "bestmove").to_owned(), lines[lines.len() - 2].clone())
    }

    /// What it says about some commands, up to the `readyok` that follows them.
    pub fn reaction(&mut self, commands: &str) -> String {
        self.send(commands).send("isready").until("readyok").join("\n")
    }

    pub fn close_input(&mut self) -> ExitStatus {
        self.input = None;
        exit_of(&mut self.child)
    }
}

impl Drop for Gui {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The word after `key`.
pub fn after<'a>(line: &'a str, key: &str) -> &'a str {
    line.split(' ').skip_while(|word| *word != key).nth(1).unwrap_or_else(|| panic!("no `{key}` in: {line}"))
}

/// PGN of games that differ only in Black's last move, since a copy of a held-out game is not trained on.
pub fn games_ending_in_a_pawn_move(start: &str, files: &str) -> String {
    files.chars().flat_map(|file| [5, 6].map(|rank| format!("{start} {file}{rank} *\n\n"))).collect()
}
