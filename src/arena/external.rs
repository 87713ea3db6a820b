//! Running another engine over UCI.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use super::Forfeit;
use super::seen::Seen;
use crate::chess::{Game, Position, Variant};
use crate::config::Program;
use crate::error::{Error, Result, excerpt, long_excerpt, nearest, refuse};
use crate::formats::fen;
use crate::formats::uci::Reply;
use crate::io::Cancel;
use crate::io::pause::Deadline;
use crate::io::process::{Heard, Process, locate};

/// How long an engine may take to start, or to get ready. Some load large files.
const START_PATIENCE: Duration = Duration::from_secs(20);
const LIMIT_STRENGTH: &str = "UCI_LimitStrength";
const MOST_REMARKS: usize = 8;

/// A running engine. Dropping it ends the process.
pub(super) struct External {
    process: Process,
    pub(super) id_name: Option<String>,
    /// The latest of its lines that were free text.
    remarks: VecDeque<String>,
    /// The names of the options that it declares, with the rest of each declaration.
    options: Vec<(String, String)>,
    chess960: bool,
    variant: Variant,
    cancel: Cancel,
}

/// Why no reply came.
pub(super) enum Silence {
    Exited,
    TimedOut,
    Cancelled,
}

impl Silence {
    pub(super) fn into_forfeit(self) -> Result<Forfeit> {
        match self {
            Self::Exited => Ok(Forfeit::Crash),
            Self::TimedOut => Ok(Forfeit::Hang),
            Self::Cancelled => Err(Error::Interrupted),
        }
    }
}

/// Has Stockfish write its network into `folder`, and gives the engine's name and the file.
pub(crate) fn export_network(program: &Program, folder: &Path, cancel: &Cancel) -> Result<(String, PathBuf)> {
    // From version 16 on there is a small network too, which would otherwise go into the current folder.
    let [large, small] = ["large.nnue", "small.nnue"].map(|name| folder.join(name));
    let mut engine = External::start(program, cancel)?;
    engine.send(&format!("export_net {} {}", large.display(), small.display()));
    let answered = engine.wait_until_ready();
    cancel.check()?;
    let name = engine.id_name.clone().unwrap_or_else(|| program.name.clone());
    if answered.is_err() || !large.is_file() {
        refuse!(
            "{} wrote no network when it was sent `export_net`; give `stream` a network's file, or make the engine a `teacher`",
            excerpt(&name)
        );
    }
    Ok((name, large))
}

/// Whether an option names a file that the engine writes, and not one that it plays by.
pub(super) fn is_an_output(option: &str) -> bool {
    option.to_lowercase().contains("log")
}

/// The word after `key` in an option's declaration.
fn word_after<'a>(declaration: &'a str, key: &str) -> Option<&'a str> {
    declaration.split(' ').skip_while(|word| *word != key).nth(1)
}

impl External {
    /// Starts the engine and sets its options. An engine that cannot get this far is bad input.
    pub(super) fn start(program: &Program, cancel: &Cancel) -> Result<Self> {
        let engine = Self::spawn(program, cancel).and_then(|mut engine| match engine.greet(program) {
            Ok(()) => Ok(engine),
            Err(Error::Input(cause)) if engine.process.has_closed() => Err(Error::Input(cause + &engine.last_words())),
            Err(cause) => Err(cause),
        });
        engine.map_err(|cause| cause.at(format_args!("engine uci:{}", excerpt(&program.command))))
    }

    fn spawn(program: &Program, cancel: &Cancel) -> Result<Self> {
        let Some(path) = locate(&program.command) else {
            let hint = if Path::new(&program.command).is_file() {
                "; for the file in this folder, put ./ before its name"
            } else {
                ""
            };
            refuse!("it is not on PATH{hint}");
        };
        let process = Process::spawn(Command::new(path), |_| {})
            .map_err(|cause| Error::Input(format!("cannot start it: {cause}")))?;
        Ok(Self {
            process,
            id_name: None,
            remarks: VecDeque::new(),
            options: Vec::new(),
            chess960: false,
            variant: Variant::Standard,
            cancel: cancel.clone(),
        })
    }

    fn greet(&mut self, program: &Program) -> Result<()> {
        let explain = |silence: Silence, question: &str| match silence {
            Silence::Exited => Error::Input(format!("it exited without answering `{question}`")),
            Silence::TimedOut => {
                Error::Input(format!("it did not answer `{question}` in {} seconds", START_PATIENCE.as_secs()))
            }
            Silence::Cancelled => Error::Interrupted,
        };
        self.send("uci");
        let deadline = Deadline::after(START_PATIENCE);
        loop {
            match self.receive(deadline).map_err(|silence| explain(silence, "uci"))? {
                Reply::Option { name, declaration } if self.options.len() < 10_000 => {
                    self.options.push((name, declaration))
                }
                Reply::Name(name) => self.id_name = Some(name),
                Reply::UciOk => break,
                _ => {}
            }
        }
        // It is never told to ponder, and one that expects to spends its clock too fast.
        if self.declaration("Ponder").is_some() {
            self.send("setoption name Ponder value false");
        }
        self.remarks.clear();
        for (name, value) in &program.options {
            self.set_option(name, value)?;
        }
        // By itself `UCI_Elo` does nothing, and the engine would play at full strength under a weak name.
        if program.option("UCI_Elo").is_some() && self.declaration(LIMIT_STRENGTH).is_some() {
            if program.option(LIMIT_STRENGTH) == Some("false") {
                refuse!("`UCI_Elo` has no effect with `{LIMIT_STRENGTH}=false`");
            }
            self.set_option(LIMIT_STRENGTH, "true")?;
        }
        self.wait_until_ready().map_err(|silence| explain(silence, "isready"))
    }

    /// An engine ignores an option that it does not know or a value out of range, and then two
    /// identical engines would be compared. So both are refused here.
    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        let Some((declared, declaration)) =
            self.options.iter().find(|(declared, _)| declared.eq_ignore_ascii_case(name))
        else {
            let hint = nearest(name, self.options.iter().map(|(declared, _)| declared.as_str()))
                .map(|near| format!("; the nearest is `{near}`"));
            refuse!("it has no option `{}`{}", excerpt(name), hint.unwrap_or_default());
        };
        let bound = |key: &str| word_after(declaration, key)?.parse::<f64>().ok();
        let range = bound("min").unwrap_or(f64::MIN)..=bound("max").unwrap_or(f64::MAX);
        let is_allowed = match declaration.split(' ').next().unwrap_or_default() {
            "spin" => value.parse().is_ok_and(|number: f64| range.contains(&number)),
            "check" => ["true", "false"].contains(&value),
            "combo" => declaration.split(" var ").skip(1).any(|choice| choice.eq_ignore_ascii_case(value)),
            _ => true,
        };
        if !is_allowed {
            refuse!(
                "its option `{declared}` does not take \"{}\": it is of type {}",
                excerpt(value),
                excerpt(declaration)
            );
        }
        // The game decides how castling is written.
        if !declared.eq_ignore_ascii_case("UCI_Chess960") {
            self.send(&format!("setoption name {declared} value {value}"));
        }
        Ok(())
    }

    fn declaration(&self, option: &str) -> Option<&str> {
        self.options.iter().find(|(name, _)| name.eq_ignore_ascii_case(option)).map(|(_, rest)| rest.as_str())
    }

    /// Why it cannot play a game, if it cannot.
    pub(super) fn objection(&self, game: &Game) -> Option<&'static str> {
        let variants = self.declaration("UCI_Variant").unwrap_or_default();
        if game.is_chess960() && self.declaration("UCI_Chess960").is_none() {
            Some("does not play Chess960: it has no option UCI_Chess960")
        } else if !game.variant().is_standard() && !variants.split(' ').any(|name| name == Variant::LOS_ALAMOS) {
            Some("does not play Los Alamos chess: it has no option UCI_Variant that offers losalamos")
        } else {
            None
        }
    }

    /// What a whole-numbered option is: the last value that `program` sets, or else the engine's default.
    pub(super) fn number(&self, program: &Program, option: &str) -> Option<u64> {
        program.option(option).or_else(|| word_after(self.declaration(option)?, "default"))?.parse().ok()
    }

    /// Whether an option that is set to `value` must name something on the disk.
    pub(super) fn needs_a_file(&self, option: &str, value: &str) -> bool {
        let (name, declaration) = (option.to_lowercase(), self.declaration(option).unwrap_or_default());
        let is_usual = ["", "<empty>"].contains(&value) || declaration.ends_with(&format!("default {value}"));
        declaration.starts_with("string")
            && !is_usual
            && !is_an_output(option)
            && ["file", "path", "book"].iter().any(|word| name.contains(word))
    }

    /// What it has said in free text since its options were set, on either stream.
    pub(super) fn remarks(&self) -> Vec<String> {
        self.remarks.iter().cloned().chain(self.process.complaints()).collect()
    }

    /// The end of a sentence that quotes those, or nothing.
    pub(super) fn last_words(&self) -> String {
        let said: Vec<String> = self.remarks().iter().map(|remark| format!("\"{}\"", long_excerpt(remark))).collect();
        if said.is_empty() { String::new() } else { format!("; it said {}", said.join(", ")) }
    }

    pub(super) fn send(&mut self, command: &str) {
        self.process.write(&format!("{command}\n"));
    }

    fn receive(&mut self, deadline: Deadline) -> Result<Reply, Silence> {
        loop {
            let left = deadline.left().ok_or(Silence::TimedOut)?;
            match self.process.read_line(left.min(Cancel::POLL)) {
                _ if self.cancel.is_raised() => return Err(Silence::Cancelled),
                Heard::Line(line) => match Reply::parse(&line).filter(|_| !line.starts_with("info string")) {
                    Some(reply) => return Ok(reply),
                    None if line.is_empty() => {}
                    None => {
                        self.remarks.drain(..self.remarks.len().saturating_sub(MOST_REMARKS - 1));
                        self.remarks.push_back(line.trim_start_matches("info string ").to_owned());
                    }
                },
                Heard::Closed => return Err(Silence::Exited),
                Heard::Nothing | Heard::TooLong => {}
            }
        }
    }

    fn wait_until_ready(&mut self) -> Result<(), Silence> {
        self.send("isready");
        let deadline = Deadline::after(START_PATIENCE);
        while self.receive(deadline)? != Reply::ReadyOk {}
        Ok(())
    }

    pub(super) fn new_game(&mut self, game: &Game) -> Result<(), Silence> {
        let (chess960, variant) = (game.is_chess960(), game.variant());
        if std::mem::replace(&mut self.variant, variant) != variant {
            let name = if variant.is_standard() { "chess" } else { Variant::LOS_ALAMOS };
            self.send(&format!("setoption name UCI_Variant value {name}"));
        }
        if std::mem::replace(&mut self.chess960, chess960) != chess960 {
            self.send(&format!("setoption name UCI_Chess960 value {chess960}"));
        }
        self.send("ucinewgame");
        self.wait_until_ready()
    }

    /// Sets the position, with at most `plies` of the moves that led to it, and starts a search. `go` is the rest of
    /// that command.
    pub(super) fn go(&mut self, game: &Game, plies: usize, go: &str) {
        static STANDARD: LazyLock<Position> = LazyLock::new(Position::default);
        let first = game.moves().len().saturating_sub(plies);
        let start = match &game.positions()[first] {
            position if *position == *STANDARD => "startpos".to_owned(),
            position if game.is_chess960() => format!("fen {}", fen::write_with_files(position)),
            position => format!("fen {}", fen::write(position)),
        };
        let moves: String = game.moves()[first..].iter().map(|&mv| format!(" {}", game.uci(mv))).collect();
        self.send(&format!("position {start}{}{moves}\ngo {go}", if moves.is_empty() { "" } else { " moves" }));
    }

    /// Waits for `bestmove`, and notes in `seen` what is said on the way.
    pub(super) fn best_move(&mut self, deadline: Deadline, seen: &mut Seen) -> Result<String, Silence> {
        loop {
            match self.receive(deadline)? {
                Reply::BestMove(mv) => return Ok(mv),
                Reply::Info(info) if info.multipv.is_none_or(|line| line <= 1) => seen.take(info),
                _ => {}
            }
        }
    }
}

impl Drop for External {
    fn drop(&mut self) {
        self.send("stop\nquit");
        self.process.end(Duration::from_millis(200));
    }
}
