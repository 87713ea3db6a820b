//! Running another engine over UCI.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use super::Forfeit;
use super::process::{Heard, Process};
use crate::chess::{Game, Position, Score, Variant};
use crate::config::Program;
use crate::error::{Error, Result, excerpt, nearest, refuse};
use crate::formats::fen;
use crate::formats::uci::{Info, Reply};
use crate::io::Cancel;
use crate::io::pause::Deadline;
use crate::search::Iteration;

/// How long an engine may take to start, or to get ready. Some load large files.
const START_PATIENCE: Duration = Duration::from_secs(20);
/// Debian installs chess engines here, and leaves it off the `PATH` of root and of scripts.
const GAMES_FOLDERS: [&str; 2] = ["/usr/games", "/usr/local/games"];

/// A running engine. Dropping it ends the process.
pub(super) struct External {
    process: Process,
    /// What it gave as its `id name`.
    name: String,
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

pub(crate) fn locate(command: &str) -> Option<PathBuf> {
    if command.contains(['/', '\\']) {
        return Some(PathBuf::from(command));
    }
    let among_games = || which::which_in(command, std::env::join_paths(GAMES_FOLDERS).ok(), ".");
    which::which(command).or_else(|_| among_games()).ok()
}

/// Has Stockfish write its network into `folder`, and gives the engine's name and the file.
pub(crate) fn export_network(program: &Program, folder: &Path, cancel: &Cancel) -> Result<(String, PathBuf)> {
    // From version 16 on there is a small network too, which would otherwise go into the current folder.
    let [large, small] = ["large.nnue", "small.nnue"].map(|name| folder.join(name));
    let mut engine = External::start(program, cancel)?;
    engine.send(&format!("export_net {} {}", large.display(), small.display()));
    let answered = engine.wait_until_ready();
    cancel.check()?;
    if answered.is_err() || !large.is_file() {
        refuse!(
            "{} wrote no network when it was sent `export_net`; give `stream` a network's file, or make the engine a `teacher`",
            excerpt(&engine.name)
        );
    }
    Ok((engine.name.clone(), large))
}

/// The word after `key` in an option's declaration.
fn word_after<'a>(declaration: &'a str, key: &str) -> Option<&'a str> {
    declaration.split(' ').skip_while(|word| *word != key).nth(1)
}

impl External {
    /// Starts the engine and sets its options. An engine that cannot get this far is bad input.
    pub(super) fn start(program: &Program, cancel: &Cancel) -> Result<Self> {
        let engine = Self::spawn(program, cancel).and_then(|mut engine| engine.greet(program).map(|()| engine));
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
        let process = Process::spawn(&path).map_err(|cause| Error::Input(format!("cannot start it: {cause}")))?;
        Ok(Self {
            process,
            name: program.name.clone(),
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
                Reply::Name(name) => self.name = name,
                Reply::UciOk => break,
                _ => {}
            }
        }
        // It is never told to ponder, and one that expects to spends its clock too fast.
        if self.declaration("Ponder").is_some() {
            self.send("setoption name Ponder value false");
        }
        for (name, value) in &program.options {
            self.set_option(name, value)?;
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
        self.send(&format!("setoption name {declared} value {value}"));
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
        let set = program.options.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(option));
        set.map(|(_, value)| value.as_str()).or_else(|| word_after(self.declaration(option)?, "default"))?.parse().ok()
    }

    pub(super) fn send(&mut self, command: &str) {
        self.process.write(&format!("{command}\n"));
    }

    fn receive(&mut self, deadline: Deadline) -> Result<Reply, Silence> {
        loop {
            let left = deadline.left().ok_or(Silence::TimedOut)?;
            match self.process.read_line(left.min(Cancel::POLL)) {
                _ if self.cancel.is_raised() => return Err(Silence::Cancelled),
                Heard::Line(line) => {
                    if let Some(reply) = Reply::parse(&line) {
                        return Ok(reply);
                    }
                }
                Heard::Closed => return Err(Silence::Exited),
                Heard::Nothing => {}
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

/// What an engine has said about its best line during one search.
#[derive(Default)]
pub(super) struct Seen {
    pub(super) score: Option<Score>,
    pub(super) depth: Option<u64>,
    pub(super) nodes: Option<u64>,
    pub(super) pv: Vec<String>,
    pub(super) iterations: Vec<Iteration>,
}

impl Seen {
    fn take(&mut self, info: Info) {
        self.nodes = info.nodes.or(self.nodes);
        // A bound belongs to an unfinished iteration, so the score and the depth stay those of the last finished one.
        if info.is_bound && !info.pv.is_empty() {
            self.pv = info.pv;
            return;
        }
        if info.is_bound || info.score.is_none() {
            return;
        }
        (self.score, self.depth, self.pv) =
            (info.score, info.depth.or(self.depth).map(|depth| depth.min(999)), info.pv);
        if let (Some(depth), Some(nodes)) = (self.depth, info.nodes) {
            // An engine may report a depth several times, and the last is the one that finishes it.
            self.iterations.retain(|iteration| u64::from(iteration.depth) < depth);
            self.iterations.push(Iteration {
                depth: depth as u32,
                nodes,
                time: Duration::from_millis(info.time.unwrap_or(0)),
            });
        }
    }
}

impl Drop for External {
    fn drop(&mut self) {
        self.send("stop\nquit");
        self.process.end(Duration::from_millis(200));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bound_is_not_taken_for_a_score() {
        let mut seen = Seen::default();
        for line in ["depth 7 score cp 20 nodes 50 pv e2e4", "depth 8 score cp 900 lowerbound nodes 70 pv d2d4"] {
            let Some(Reply::Info(info)) = Reply::parse(&format!("info {line}")) else { panic!() };
            seen.take(info);
        }
        assert_eq!((seen.score, seen.depth, seen.nodes), (Some(Score::estimate(20)), Some(7), Some(70)));
    }
}
