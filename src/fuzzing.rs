//! One entry for each parser that we wrote. `tests/fuzz` drives them with libFuzzer, and the test here with seeded
//! mutations of the same samples. Whatever the bytes, each must give an answer or an error, and never panic or hang.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use crate::agents::program::answer::Answer;
use crate::arena::{Limit, Seat};
use crate::chess::Game;
use crate::config::Greeting;
use crate::config::{Entrant, Player};
use crate::error::{Error, Result};
use crate::formats::polyglot::Book;
use crate::formats::uci::{self, Command, Line, Reply};
use crate::formats::{fen, typed};
use crate::io::dialogue;
use crate::io::text::Lines;
use crate::io::{Cancel, Meter};
use crate::lab::compare::{Manifest, RunFolder};
use crate::lab::report::{self, Sources};
use crate::lab::{audit, colony, suite};
use crate::search::Limits;
use crate::study::{Audience, Study, StudyFile};
use crate::tune::{self, Recipe, TuneContext};

type Target = fn(&[u8], &Path) -> Result<()>;

/// Each has a folder of samples by its name in `tests/fuzz/seeds`.
const TARGETS: [(&str, Target); 17] = [
    ("agent-answers", agent_answers),
    ("uci-commands", uci_commands),
    ("uci-replies", uci_replies),
    ("epd", positions),
    ("pgn", games),
    ("typed-moves", typed_moves),
    ("player-spec", player_spec),
    ("player-file", player_file),
    ("expression", expression),
    ("recipe", recipe),
    ("study", study),
    ("polyglot", polyglot),
    ("weights", weights),
    ("network", network),
    ("run-state", run_state),
    ("training-data", training_data),
    ("log", log),
];

/// Feeds `bytes` to the named parser, and says whether it took them. `scratch` is a folder that may be emptied.
pub fn feed(target: &str, bytes: &[u8], scratch: &Path) -> bool {
    let (_, run) = TARGETS.into_iter().find(|(name, _)| *name == target).expect("there is no such target");
    let _ = fs::remove_dir_all(scratch);
    fs::create_dir_all(scratch).expect("the scratch folder can be made");
    run(bytes, scratch).is_ok()
}

fn put(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) -> Result<String> {
    let path = folder.join(name);
    fs::write(&path, bytes).map_err(Error::writing(&path)).map(|()| path.display().to_string())
}

/// Text that could name a file outside the scratch folder, or a program, is not tried.
fn harmless(bytes: &[u8]) -> Result<String> {
    let lines = Lines::new(Cursor::new(bytes.to_vec()), Path::new("input"))?.at_most(1 << 20);
    let text = lines.collect::<Result<Vec<_>>>()?.join("\n");
    if ["/", "\\", "..", "uci:", "agents:"].iter().any(|sign| text.contains(sign)) {
        Err(Error::input("it names a path"))
    } else {
        Ok(text)
    }
}

/// The first line answers `hello`, and each other a knight's turn.
fn agent_answers(bytes: &[u8], _: &Path) -> Result<()> {
    let mut lines = lines_of(bytes);
    let greeting: Greeting = dialogue::parse(&lines.next().unwrap_or_default()).map_err(Error::Input)?;
    greeting.checked(Path::new("program"))?;
    let moves = ["g1f3", "g1h3"].map(str::to_owned);
    lines.try_for_each(|line| dialogue::parse::<Answer>(&line)?.checked(&moves, &[3]).map(drop)).map_err(Error::Input)
}

fn lines_of(bytes: &[u8]) -> impl Iterator<Item = String> {
    let mut input = Cursor::new(bytes);
    std::iter::from_fn(move || uci::read_line(&mut input).ok()?.map(|(Line::Text(text) | Line::TooLong(text))| text))
}

/// Has a player choose a move, since a value that is let in must also be one that can be played with.
fn try_out(player: Player, game: &Game, limits: Limits) -> Result<()> {
    let small = [("search.hash", 1), ("search.threads", 1)]
        .map(|(key, value)| (key.to_owned(), crate::params::Value::Integer(value)));
    let calm = ("agents.fault_rate".to_owned(), crate::params::Value::Real(0.0));
    let limits =
        Limits { nodes: Some(limits.nodes.unwrap_or(u64::MAX).min(600)), infinite: false, ponder: false, ..limits };
    let mut seat = Seat::new(&Entrant::Own(player.with(&[&small[..], &[calm]].concat())?), &Cancel::default())?;
    match seat.analyse(game, &limits) {
        Err(Error::Failed(cause)) => panic!("{cause}"),
        chosen => chosen.map(drop),
    }
}

fn try_in_a_middlegame(player: Player) -> Result<()> {
    try_out(
        player,
        &Game::from_fen("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1")?,
        Limits::none(),
    )
}

fn uci_commands(bytes: &[u8], _: &Path) -> Result<()> {
    let (mut game, mut searches) = (Game::new(), 0);
    for command in lines_of(bytes).filter_map(|line| Command::parse(&line)) {
        match command {
            Command::Position(text) => game = uci::parse_position(&text?, bytes.len().is_multiple_of(2))?.0,
            Command::Go(go) if searches < 2 => {
                searches += 1;
                try_out(Player::load("default")?, &game, crate::uci::limits_of(&go, &game).0)?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn uci_replies(bytes: &[u8], _: &Path) -> Result<()> {
    lines_of(bytes).filter_map(|line| Reply::parse(&line)).last().map(drop).ok_or_else(|| Error::input("no reply"))
}

fn typed_moves(bytes: &[u8], _: &Path) -> Result<()> {
    let mut lines = lines_of(bytes);
    let mut position = fen::parse(&lines.next().unwrap_or_default())?.position;
    for line in lines {
        position = typed::parse(&position, &line).map_or(position.clone(), |mv| position.after(mv));
    }
    Ok(())
}

fn positions(bytes: &[u8], scratch: &Path) -> Result<()> {
    let path = put(scratch, "input", bytes)?;
    for entry in crate::formats::positions::read(Path::new(&path))? {
        if let crate::formats::positions::Entry::Position(record) = entry? {
            let _ = record.labels();
        }
    }
    suite::count(Path::new(&path), 1000).map(drop)
}

fn games(bytes: &[u8], scratch: &Path) -> Result<()> {
    let _ = Sources::open(&[put(scratch, "input", bytes)?.into()])?.summarise();
    crate::web::open_text(bytes.to_vec(), None, &Cancel::default()).map(drop)
}

fn player_spec(bytes: &[u8], scratch: &Path) -> Result<()> {
    match Entrant::parse(&harmless(bytes)?, scratch)? {
        Entrant::Own(player) => try_in_a_middlegame(player),
        Entrant::External(_) => Ok(()),
    }
}

fn player_file(bytes: &[u8], scratch: &Path) -> Result<()> {
    harmless(bytes)?;
    try_in_a_middlegame(crate::config::check_player(&put(scratch, "player.toml", bytes)?)?.0)
}

/// The text serves as a behaviour's `amount`, and wherever else it is let in.
fn expression(bytes: &[u8], _: &Path) -> Result<()> {
    let text = std::str::from_utf8(bytes).map_err(Error::input)?;
    let mut player = Player::load("march,signals.help.when=me.threats,trails.danger.when=me.threats")?;
    player.set("behaviours.tried.amount", text)?;
    for key in ["behaviours.tried.when", "signals.relay.when", "trails.danger.amount"] {
        let _ = player.set(key, text);
    }
    try_in_a_middlegame(player)
}

fn recipe(bytes: &[u8], scratch: &Path) -> Result<()> {
    harmless(bytes)?;
    Recipe::load(&put(scratch, "recipe.toml", bytes)?)?.default_folder().map(drop)
}

fn study(bytes: &[u8], scratch: &Path) -> Result<()> {
    if harmless(bytes)?.contains("tuned:") {
        return Err(Error::input("it would run a tuning"));
    }
    let file = StudyFile::load(Some(Path::new(&put(scratch, "study.toml", bytes)?)))?;
    let study = Study {
        file,
        folder: scratch.join("out"),
        is_quick: true,
        games: None,
        questions: Vec::new(),
        shard: None,
        jobs: 1,
        log: None,
    };
    study.forecast(&Cancel::default(), &mut Unseen).map(drop)
}

fn polyglot(bytes: &[u8], scratch: &Path) -> Result<()> {
    let book = Book::open(Path::new(&put(scratch, "book.bin", bytes)?), &mut Vec::new())
        .ok_or_else(|| Error::input("no book"))?;
    let mut game = Game::new();
    while let Some(&(mv, _)) = book.moves(game.position()).first().filter(|_| game.ending().is_none()) {
        assert!(game.position().is_legal(mv));
        game.push(mv);
    }
    Ok(())
}

fn weights(bytes: &[u8], scratch: &Path) -> Result<()> {
    let path = put(scratch, "weights.json", bytes)?;
    let load = |key: &str| Player::load(&format!("plain-pruned,{key}={path}"));
    try_in_a_middlegame(load("marks.weights").or_else(|_| load("eval.weights"))?)
}

/// A network's description, a NUL, and bytes that are repeated to fill a width of 64. The packing and the checksum are made
/// here, or no change would get past them. Any other file is taken as it is.
fn network(bytes: &[u8], scratch: &Path) -> Result<()> {
    let (head, numbers) = bytes.split_at(bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len()));
    let repeated = |count: usize| numbers.iter().skip(1).cycle().take(count).copied().collect::<Vec<u8>>();
    let mut file = match String::from_utf8_lossy(head) {
        text if text.contains("board") => {
            [head, &zstd::bulk::compress(&repeated(1 << 20), 1).unwrap_or_default()].concat()
        }
        text if text.contains("eval") => [head, &repeated(2 * (64 * (769 + 16) + 8))].concat(),
        _ => bytes.to_vec(),
    };
    file.extend(crate::io::digest::checksum(&file));
    try_in_a_middlegame(Player::load(&format!("default,eval.network={}", put(scratch, "eval.network", file)?))?)
}

/// A manifest and a journal, with a NUL between them.
fn run_state(bytes: &[u8], scratch: &Path) -> Result<()> {
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    for name in ["manifest.json", "pairs.jsonl"] {
        put(scratch, name, parts.next().unwrap_or_default())?;
    }
    let manifest: Manifest = RunFolder::load(scratch)?.manifest;
    let _ = (manifest.default_folder(), manifest.schedule().next());
    report::write(&Sources::open(&[scratch.to_owned()])?.summarise()?, scratch)
}

struct Unseen;

impl Meter for Unseen {
    fn begin(&mut self, _: &str, _: u64, _: u64) {}
    fn show(&mut self, _: u64, _: &str) {}
}

impl Audience for Unseen {
    fn announce(&mut self, _: &str) {}
}

fn training_data(bytes: &[u8], scratch: &Path) -> Result<()> {
    put(scratch, "data.bin", bytes)?;
    let toml = "base = 'march'\nmethod = 'fit-marks'\nparameters = ['marks.check']\n[[data]]\nfile = 'data.bin'\npositions = 150\n[fit]\nepochs = 1\nheld_out = 0.5";
    let mut context =
        TuneContext { jobs: 1, data_folder: scratch.to_owned(), cancel: &Cancel::default(), meter: &mut Unseen };
    tune::run(&Recipe::load(&put(scratch, "recipe.toml", toml)?)?, &scratch.join("run"), &mut context).map(drop)
}

fn log(bytes: &[u8], scratch: &Path) -> Result<()> {
    let _ = crate::web::open_text(bytes.to_vec(), None, &Cancel::default());
    let judge = Entrant::parse("full-width,search.hash=1", scratch)?;
    let plan =
        audit::Plan { judge, limit: Limit::Nodes(50), least_loss: 0, with_reduced: true, sample: 2, seed: 1, jobs: 1 };
    let path = std::path::PathBuf::from(put(scratch, "log.jsonl", bytes)?);
    let _ = colony::Report::of(std::slice::from_ref(&path), &Cancel::default()).map(|report| report.write(scratch));
    plan.run(&path, &audit::Inventory::of(&path)?, &Cancel::default(), |_| {}).map(drop)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::random::{self, Generator};

    const SPLINTERS: [&str; 12] =
        ["0", "-1", "255", "65536", "2147483647", "18446744073709551615", "1e308", "\"", "{", "\n", "é", "null"];

    fn mutate(bytes: &mut Vec<u8>, chance: &mut Generator) {
        let at = chance.random_range(0..bytes.len().max(1)).min(bytes.len());
        let end = (at + chance.random_range(1..12)).min(bytes.len());
        let splinter = SPLINTERS.choose(chance).unwrap().bytes();
        match chance.random_range(0..6) {
            0 => bytes.truncate(at),
            1 => drop(bytes.drain(at..end)),
            2 => drop(bytes.splice(at..end.min(at + 1), [chance.random()])),
            3 => drop(bytes.splice(at..at, splinter)),
            // A whole number gives way to an extreme one, which leaves the syntax sound.
            _ => {
                let start = at + bytes[at..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
                let length = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                drop(bytes.splice(start..start + length, SPLINTERS[..7].choose(chance).unwrap().bytes()));
            }
        }
    }

    #[test]
    fn every_parser_takes_its_samples_and_survives_their_mutations() {
        let scratch = tempfile::tempdir().unwrap();
        for (name, _) in TARGETS {
            let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fuzz/seeds").join(name);
            let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
            paths.sort();
            let samples: Vec<Vec<u8>> = paths.iter().map(|path| fs::read(path).unwrap()).collect();
            for (path, sample) in paths.iter().zip(&samples) {
                let is_faulty = path.file_name().unwrap().to_string_lossy().starts_with("fault");
                assert!(feed(name, sample, scratch.path()) || is_faulty, "{} is refused", path.display());
            }
            let mut chance = random::generator(1995, 0);
            for _ in 0..150 {
                let mut bytes = samples.choose(&mut chance).unwrap().clone();
                (0..chance.random_range(1..4)).for_each(|_| mutate(&mut bytes, &mut chance));
                feed(name, &bytes, scratch.path());
            }
        }
    }
}
