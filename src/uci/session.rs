//! The dialogue with a GUI. Commands take effect in order, and exactly one `bestmove` answers each `go`.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use super::go;
use super::options::{CLEAR_HASH, Options};
use super::speaker::{Manner, Speaker};
use crate::agents::{Decision, Engine};
use crate::chess::{Game, perft};
use crate::error::{Error, Result, excerpt};
use crate::formats::uci::{Command, Go, Line, parse_position};
use crate::io::text::LONGEST_LINE;

/// A long iteration is silent, and only a write can show that the GUI has gone.
const HEARTBEAT: Duration = Duration::from_millis(500);
/// After the input closes, time for a short search from a pipe to finish.
const LAST_ORDERS: Duration = Duration::from_millis(250);

/// A count cannot be stopped, and the next depth takes minutes.
const DEEPEST_PERFT: i64 = 7;

pub(super) enum Event {
    Line(Line),
    InputClosed,
    Decided(Box<Result<Decision>>),
}

pub(super) struct Session {
    options: Options,
    /// Started when it is first needed, so that `uci` is answered at once.
    engine: Option<Engine>,
    /// `None` after a bad `position`, so that no move is ever given for the one before it.
    game: Option<Game>,
    search: Option<Search>,
    /// Commands that wait for the search to end.
    waiting: VecDeque<Command>,
    quitting: bool,
    speaker: Speaker,
    events: SyncSender<Event>,
}

struct Search {
    started: Instant,
    /// It ends only when it is told to, even after a `ponderhit`.
    is_endless: bool,
    is_pondering: bool,
    stopping: bool,
    manner: Manner,
}

impl Session {
    pub(super) fn new(options: Options, speaker: Speaker, events: SyncSender<Event>) -> Self {
        Self {
            options,
            engine: None,
            game: Some(Game::new()),
            search: None,
            waiting: VecDeque::new(),
            quitting: false,
            speaker,
            events,
        }
    }

    pub(super) fn run(mut self, inbox: Receiver<Event>) {
        let mut closing_time: Option<Instant> = None;
        while !self.speaker.is_closed() && (self.search.is_some() || !(self.quitting || closing_time.is_some())) {
            if closing_time.is_some_and(|time| Instant::now() >= time) {
                self.stop();
            }
            match inbox.recv_timeout(if closing_time.is_some() { LAST_ORDERS / 10 } else { HEARTBEAT }) {
                Ok(Event::Line(line)) => self.hear(line),
                Ok(Event::InputClosed) => closing_time = Some(Instant::now() + LAST_ORDERS),
                Ok(Event::Decided(decision)) => self.announce(*decision),
                Err(RecvTimeoutError::Timeout) => {
                    if let Some(search) = self.search.as_ref().filter(|_| closing_time.is_none()) {
                        self.speaker.say(format!("info time {}", search.started.elapsed().as_millis()));
                    }
                }
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        // With nobody left to read it, a full inbox would block the colony as it shuts down.
        drop(inbox);
    }

    fn hear(&mut self, line: Line) {
        let (Line::Text(text) | Line::TooLong(text)) = &line;
        self.speaker.record(">>", text);
        let command = match line {
            _ if self.quitting => return,
            Line::Text(text) if text.is_empty() => return,
            Line::Text(text) => match Command::parse(&text) {
                Some(command) => command,
                None => {
                    return self.speaker.remark(format!(
                        "unknown command \"{}\"; this is a UCI engine, and `marchant --help` shows the rest",
                        excerpt(&text)
                    ));
                }
            },
            Line::TooLong(start) => {
                let cause = Error::Input(format!("a line is longer than the limit of {LONGEST_LINE} bytes"));
                match Command::parse(&start) {
                    Some(Command::Position(_)) => Command::Position(Err(cause)),
                    _ => return self.speaker.remark(cause),
                }
            }
        };
        self.take(command);
    }

    fn take(&mut self, command: Command) {
        let Some(search) = &mut self.search else { return self.obey(command) };
        let go_is_waiting = self.waiting.iter().any(|command| matches!(command, Command::Go(_)));
        match command {
            Command::IsReady if !search.stopping => return self.speaker.say("readyok"),
            Command::PonderHit if !go_is_waiting => {
                search.is_pondering = false;
                return self.engine.iter().for_each(Engine::ponder_hit);
            }
            Command::Stop | Command::Quit => self.stop(),
            Command::Go(_) if search.is_endless || search.is_pondering => self.stop(),
            _ => {}
        }
        // A `stop` waits too, since it is meant as well for any `go` that is waiting before it.
        self.waiting.push_back(command);
    }

    fn stop(&mut self) {
        if let (Some(search), Some(engine)) = (&mut self.search, &self.engine) {
            search.stopping = true;
            engine.stop();
        }
    }

    /// Carries out a command, with no search under way.
    fn obey(&mut self, command: Command) {
        let done = match command {
            Command::Uci => {
                self.speaker.say(concat!(
                    "id name Marchant ",
                    env!("CARGO_PKG_VERSION"),
                    "\nid author the Marchant developers"
                ));
                self.speaker.say(self.options.declarations().join("\n") + "\nuciok");
                Ok(())
            }
            Command::IsReady => {
                if let Err(cause) = self.engine() {
                    self.speaker.remark(cause);
                }
                return self.speaker.say("readyok");
            }
            Command::SetOption { name, value } => self.set_option(&name, &value),
            Command::NewGame => self.new_game(),
            Command::Position(position) => {
                self.game = None;
                position.and_then(|text| parse_position(&text, self.options.settings.chess960)).map(
                    |(game, repairs)| {
                        repairs.iter().for_each(|repair| self.speaker.remark(repair));
                        self.game = Some(game);
                    },
                )
            }
            Command::Go(go) => return self.go(&go).unwrap_or_else(|cause| self.give_no_move(&cause)),
            Command::Stop | Command::PonderHit | Command::Courtesy => Ok(()),
            Command::Quit => return self.quitting = true,
        };
        if let Err(cause) = done {
            self.speaker.remark(cause);
        }
    }

    fn engine(&mut self) -> Result<&mut Engine> {
        let engine = match self.engine.take() {
            Some(engine) => engine,
            None => Engine::new(self.options.player.clone())
                .and_then(|mut engine| engine.new_game(self.seed()).map(|()| engine))?,
        };
        Ok(self.engine.insert(engine))
    }

    fn seed(&self) -> u64 {
        if self.options.settings.seed == 0 {
            crate::random::seed_from_the_clock()
        } else {
            self.options.settings.seed as u64
        }
    }

    fn new_game(&mut self) -> Result<()> {
        let seed = self.seed();
        self.engine()?.new_game(seed)
    }

    /// An option that is refused, here or by the colony, leaves everything as it was.
    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        if name.eq_ignore_ascii_case(CLEAR_HASH) {
            return self.new_game();
        }
        let mut options = self.options.clone();
        options.set(name, value, &self.speaker)?;
        self.engine()?.set_player(options.player.clone())?;
        let earlier = std::mem::replace(&mut self.options, options);
        // What one player found is no guide to another's search.
        let is_fresh_start =
            earlier.settings.seed != self.options.settings.seed || !earlier.player.judges_like(&self.options.player);
        if is_fresh_start { self.new_game() } else { Ok(()) }
    }

    fn go(&mut self, go: &Go) -> Result<()> {
        let settings = self.options.settings.clone();
        let game = self
            .game
            .clone()
            .ok_or_else(|| Error::input("there is no position to search, since the last one was refused"))?
            .in_chess960(settings.chess960);
        if let Some(depth) = go.perft {
            self.count_lines(&game, depth);
            return Ok(());
        }
        let (mut limits, illegal) = go::limits(go, &game);
        limits.is_analysis = settings.analyse_mode;
        limits.movetime = limits.movetime.map(|time| self.options.player.params().time.less_overhead(time));
        limits.lines = settings.multipv as usize;
        if !illegal.is_empty() {
            self.speaker.remark(format!("ignoring searchmoves that are not legal: {}", excerpt(&illegal.join(" "))));
        }
        let manner = Manner { chess960: game.is_chess960(), show_wdl: settings.show_wdl };
        let (speaker, events) = (self.speaker.clone(), self.events.clone());
        let on_decision = move |decision| drop(events.send(Event::Decided(Box::new(decision))));
        self.engine()?.start(&game, &limits, move |progress| speaker.report(progress, manner), on_decision);
        let is_bounded =
            limits.depth.is_some() || limits.nodes.is_some() || limits.movetime.is_some() || limits.clock.is_some();
        self.search = Some(Search {
            started: Instant::now(),
            is_endless: limits.infinite || !is_bounded,
            is_pondering: limits.ponder,
            stopping: false,
            manner,
        });
        Ok(())
    }

    /// Answers `go perft` as Stockfish does.
    fn count_lines(&self, game: &Game, depth: i64) {
        if !(1..=DEEPEST_PERFT).contains(&depth) {
            return self.speaker.remark(format!("`go perft` takes 1 to {DEEPEST_PERFT}; `marchant perft` goes deeper"));
        }
        let mut total = 0;
        for mv in game.position().legal_moves() {
            let count = perft(&game.position().after(mv), depth as u32 - 1);
            self.speaker.say(format!("{}: {count}", game.uci(mv)));
            total += count;
        }
        self.speaker.say(format!("\nNodes searched: {total}\n"));
    }

    fn give_no_move(&self, cause: &Error) {
        self.speaker.remark(cause);
        self.speaker.say("bestmove 0000");
    }

    fn announce(&mut self, decision: Result<Decision>) {
        let manner = self.search.take().map(|search| search.manner).unwrap_or_default();
        match decision {
            Ok(decision) => {
                self.speaker.report(decision.found(), manner);
                self.speaker.say(match &decision.pv()[..] {
                    [] => "bestmove 0000".to_owned(),
                    [best] => format!("bestmove {best}"),
                    [best, reply, ..] => format!("bestmove {best} ponder {reply}"),
                });
            }
            Err(cause) => self.give_no_move(&cause),
        }
        for command in std::mem::take(&mut self.waiting) {
            if !self.quitting {
                self.take(command);
            }
        }
    }
}
