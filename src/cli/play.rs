//! `marchant play`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::args::{self, LimitArgs, PositionArgs, VariantArgs};
use super::console;
use super::diagram::Diagram;
use crate::arena::Limit;
use crate::arena::human::HumanGame;
use crate::chess::{Color, Outcome};
use crate::error::{Error, Result, refuse};
use crate::formats::uci::{Line, read_line};
use crate::io::output::{self, Output};

const HELP: &str = "\
Type a move as Nf3, nf3, g1f3, e8=Q or 0-0. Or:
  undo         take back your last move
  hint         ask the strongest player for a move
  why          hear why your opponent made its last move
  moves        list your legal moves
  board, flip  show the board, or turn it round
  resign
  save [FILE]  write the game as PGN
  pgn          print it
  quit";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Side {
    White,
    Black,
    Random,
}

#[derive(clap::Args)]
#[command(after_help = "With no limit, your opponent gets at most a second a move. You are never on the clock.")]
pub(super) struct Args {
    /// Your opponent: level-1 to level-10, or any other player [default: level-4]
    #[arg(long)]
    player: Option<String>,
    /// Your side [default: the side to move]
    #[arg(long, alias = "colour")]
    color: Option<Side>,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    rules: VariantArgs,
    /// Decides your opponent's choice among nearly equal moves [default: from the clock]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Draw the board in plain letters, with no colour
    #[arg(long)]
    ascii: bool,
    #[command(flatten)]
    limit: LimitArgs,
}

struct Table {
    human_game: HumanGame,
    diagram: Diagram,
    /// The files that this game has been saved in, which may be written again.
    saved: Vec<PathBuf>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let (start, seed) =
        (args.position.game(args.rules.variant)?, args.seed.unwrap_or_else(crate::random::seed_from_the_clock));
    let person = args.color.map_or(start.position().turn(), |side| match side {
        Side::White => Color::White,
        Side::Black => Color::Black,
        Side::Random => Color::from_white(crate::random::derive(seed, 0).is_multiple_of(2)),
    });
    let limit = args.limit.given().unwrap_or(Limit::MoveTime(1000));
    let opponent = args::entrant(args.rules.player(&args.player, "level-4"))?;
    let human_game = HumanGame::new(&opponent, start, person, limit, seed)?;
    console::print_line(format_args!("You have {person} against {}. Type a move, or `help`.", human_game.opponent()))?;
    let mut table = Table { human_game, diagram: Diagram::new(person, args.ascii), saved: Vec::new() };
    table.go_on()?;

    let mut input = io::stdin().lock();
    loop {
        console::print("> ")?;
        let typed = match read_line(&mut input).map_err(Error::reading(Path::new("standard input")))? {
            Some(Line::Text(typed) | Line::TooLong(typed)) => typed,
            None => return console::print_line(""),
        };
        if !input.is_terminal() {
            console::print_line(crate::error::excerpt(&typed))?;
        }
        let (command, argument) = typed.split_once(char::is_whitespace).unwrap_or((&typed, ""));
        let done = match command.to_ascii_lowercase().as_str() {
            "quit" | "exit" => return Ok(()),
            command => table.obey(command, argument.trim(), &typed),
        };
        match done {
            // A slip of the fingers, or a file that cannot be written, must not cost the game.
            Err(Error::Input(cause)) => console::print_line(cause)?,
            Err(cause @ Error::Write { .. }) => console::print_line(cause)?,
            done => done?,
        }
    }
}

impl Table {
    fn obey(&mut self, command: &str, argument: &str, typed: &str) -> Result<()> {
        match command {
            "" => Ok(()),
            "help" | "?" => console::print_line(HELP),
            "undo" | "back" | "takeback" => self.human_game.undo().and_then(|()| self.show()),
            "hint" => console::print_line(self.human_game.hint()?),
            "why" | "why?" => console::print_line(self.human_game.why()?),
            "moves" => console::print_line(self.human_game.legal_moves().join(" ")),
            "board" => self.show(),
            "flip" => {
                self.diagram.near = !self.diagram.near;
                self.show()
            }
            "resign" => self.human_game.resign().and_then(|()| self.announce()),
            "save" => self.save(argument),
            "pgn" => console::print(&self.human_game.pgn()),
            _ => self.human_game.play(typed).and_then(|()| self.go_on()),
        }
    }

    /// Lets the opponent move if it can, and shows where that leaves the game.
    fn go_on(&mut self) -> Result<()> {
        if let Some(reply) = self.human_game.await_reply()? {
            console::print_line(format_args!("{} plays {reply}", self.human_game.opponent()))?;
        }
        self.show()
    }

    fn show(&self) -> Result<()> {
        console::print_line(self.diagram.draw(self.human_game.game()))?;
        self.announce()
    }

    fn announce(&self) -> Result<()> {
        let Some(finish) = self.human_game.finish() else {
            let check = if self.human_game.game().position().in_check() { "You are in check. " } else { "" };
            return console::print_line(format_args!("{check}Your move."));
        };
        let verdict = match finish.outcome {
            Outcome::Draw => "It is a draw",
            outcome if outcome == Outcome::won_by(self.human_game.person) => "You win",
            _ => "You lose",
        };
        console::print_line(format_args!(
            "{verdict}: {} ({}). You can `undo`, `save` or `quit`.",
            finish.termination, finish.outcome
        ))
    }

    fn save(&mut self, name: &str) -> Result<()> {
        let unused = |number: u32| Some(PathBuf::from(format!("game-{number}.pgn"))).filter(|path| !path.exists());
        let named = Some(name.trim_matches(['"', '\''])).filter(|name| !name.is_empty()).map(at_home);
        let Some(path) = named.or_else(|| self.saved.last().cloned()).or_else(|| (1..100_000).find_map(unused)) else {
            refuse!("Give the file a name, as in `save mine.pgn`.")
        };
        if !self.saved.contains(&path) {
            output::check_unused(&path, None)?;
        }
        Output::create(&path)?.write(&self.human_game.pgn())?;
        console::print_line(format_args!("Saved in {}.", path.display()))?;
        self.saved.push(path);
        Ok(())
    }
}

/// No shell stands between the typing and us, to say what `~` means.
fn at_home(name: &str) -> PathBuf {
    name.strip_prefix("~/").zip(std::env::home_dir()).map_or_else(|| name.into(), |(rest, home)| home.join(rest))
}
