//! A player that plays itself, and what decides its games.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use crate::arena::openings::{self, Openings};
use crate::arena::referee::{Adjudication, Referee, Rules, Termination};
use crate::arena::{Choice, Fingerprint, Limit, Seat};
use crate::chess::{Game, Move, Position, Score};
use crate::config::{Entrant, Player, Program};
use crate::error::{Error, Result, refuse};
use crate::formats::notation;
use crate::formats::training::LabelledGame;
use crate::io::{Cancel, digest};
use crate::nnue::Description;
use crate::params::{Field, Kind};
use crate::random;
use crate::search::Limits;

/// Later than in a match, so that there are won positions to learn from too.
const ADJUDICATION: Adjudication = Adjudication { resign_cp: 1000, ..Adjudication::USUAL };
const MOST_LISTED_OPENINGS: u64 = 1_000_000;
/// Keeping generated openings distinct takes memory, so later games each draw their own.
const DISTINCT_OPENINGS: u64 = 1 << 15;
/// Part of every key. Raise it with any change here that changes the games.
const GAMES_VERSION: u32 = 3;

#[derive(Debug, Clone)]
pub(super) struct Teacher {
    pub(super) entrant: Entrant,
    pub(super) limit: Limit,
    /// The share of moves that are made at random. A search meets lopsided positions all the time, and good games seldom do.
    pub(super) random_moves: f64,
    /// How many plies of each search's line are played, all with its score, before the teacher is asked again.
    pub(super) follow: usize,
    /// A file of openings, and its hash.
    pub(super) openings: Option<(PathBuf, String)>,
    /// A game is broken off here, with no result.
    pub(super) plies: usize,
    pub(super) seed: u64,
}

impl Teacher {
    /// Everything that is set and that changes its games, and nothing else.
    pub(super) fn identity(&self) -> Result<Value> {
        let player = match &self.entrant {
            Entrant::Own(player) => self.play_of(player)?,
            Entrant::External(program) => play_of_program(program)?,
        };
        let (openings, Self { limit, random_moves, follow, plies, seed, .. }) =
            (self.openings.as_ref().map(|(_, sha256)| sha256), self);
        Ok(json!({
            "teacher": player, "limit": limit, "random_moves": random_moves, "follow": follow, "openings": openings,
            "plies": plies, "seed": seed,
        }))
    }

    /// For a note. Another engine goes by what it calls itself, and not by the name that it was given.
    pub(super) fn name(&self) -> String {
        let own = Fingerprint::of(&self.entrant).ok().and_then(|fingerprint| fingerprint.id_name);
        own.unwrap_or_else(|| self.entrant.name().to_owned())
    }

    /// The name of its games in the cache. For one of our players it covers a short search too, which tells a build that
    /// plays otherwise.
    pub(super) fn key(&self, cancel: &Cancel) -> Result<String> {
        let mut all = vec![json!(GAMES_VERSION), self.identity()?];
        if let Entrant::Own(player) = &self.entrant {
            let alone = Entrant::Own(player.with(&[("search.threads".to_owned(), 1.into())])?);
            let game = Game::from_fen("r1bq1rk1/pp2bppp/2n1pn2/2pp4/2PP4/1PN1PN2/PB2BPPP/R2QK2R w KQ - 0 9")?;
            let found = Seat::new(&alone, cancel)?.analyse(&game, &Limits::nodes(20_000))?;
            all.push(json!([found.pv, found.score, found.iterations.iter().map(|own| own.nodes).collect::<Vec<_>>()]));
        }
        Ok(digest::of_text(&json!(all).to_string())[..16].to_owned())
    }

    /// The settings that change a player's moves, with each file of weights as a hash.
    fn play_of(&self, player: &Player) -> Result<Value> {
        let (files, mut settings) = (player.weights_files(), BTreeMap::new());
        for parameter in player.params().active_parameters() {
            let (key, value) = (parameter.declared.key, parameter.value.to_string());
            let is_about_time = ["time.", "select.hurry_ms"].iter().any(|start| key.starts_with(start));
            // How the marks travel changes how long a search takes, and nothing else.
            let only_changes_speed = is_about_time || key.starts_with("agents.") && key != "agents.message_loss";
            if let Some((_, file)) = files.iter().find(|(own, _)| *own == key) {
                settings.insert(key, digest::of_bytes(Description::weights_in(&file.bytes).unwrap_or(&file.bytes)));
            } else if !(only_changes_speed && self.limit.is_repeatable()) {
                settings.extend((parameter.kind != Kind::Path).then_some((key, value)));
            }
        }
        Ok(json!([settings, Fingerprint::of(&self.entrant)?]))
    }

    /// Its openings are its own, and no match with a small seed will use them.
    fn games_seed(&self) -> u64 {
        random::derive(self.seed, u64::from_be_bytes(*b"teaching"))
    }

    pub(super) fn openings(&self) -> Result<Openings> {
        let file = self.openings.as_ref().map(|(path, _)| path.as_path());
        let openings = Openings::new(file, MOST_LISTED_OPENINGS, self.games_seed())?;
        let is_odd = |game: &Game| game.start() != Game::new().start() || game.is_chess960();
        if openings.listed().is_some_and(|games| games.iter().any(is_odd)) {
            refuse!("a teacher's `openings` must be games in PGN that begin at the standard position");
        }
        Ok(openings)
    }

    /// Plays the game with this number.
    pub(super) fn play(&self, seat: &mut Seat, openings: &Openings, number: u64) -> Result<LabelledGame> {
        let seed = random::derive(self.games_seed(), number);
        let is_listed = openings.listed().is_some() || number < DISTINCT_OPENINGS;
        let opening = if is_listed { openings.get(number) } else { openings::any(seed) };
        // The teacher plays at least a few moves, however long the opening.
        let (mut labels, plies) = (vec![None; opening.moves().len()], self.plies.max(opening.moves().len() + 20));
        seat.new_game(&opening, seed)?;
        let rules = Rules { adjudication: ADJUDICATION, is_brief: true, spares_odds: false, ..Rules::new(self.limit) };
        let (mut referee, mut chance) = (Referee::new(opening, rules), random::generator(seed, 0));
        let mut ahead = Vec::new();
        while referee.finish().is_none() && labels.len() < plies {
            let moves = referee.game().position().legal_moves();
            if let Some(&mv) = moves.choose(&mut chance).filter(|_| chance.random_bool(self.random_moves)) {
                referee.impose(mv, None);
                labels.push(None);
                ahead.clear();
            } else if let Some((mv, score)) = ahead.pop() {
                referee.impose(mv, Some(score));
                labels.push(Some(Some(score)));
            } else {
                referee.ask(seat, |turn| {
                    labels.push(Some(turn.choice.score));
                    ahead = self.rest_of_line(turn.game.position(), turn.choice);
                    Ok(())
                })?;
            }
        }
        let finish = referee.finish();
        if let Some(Termination::Forfeit(_, forfeit)) = finish.map(|finish| finish.termination) {
            let (name, fen) = (seat.name(), referee.game().fen());
            return Err(Error::Failed(format!("the teacher {name} forfeits ({forfeit}) in {fen}")));
        }
        Ok(LabelledGame { game: referee.game().clone(), labels, outcome: finish.map(|finish| finish.outcome) })
    }

    /// The moves to follow after a choice, the last one first, each with the score for its mover. A mate is searched anew
    /// at every ply, since its distance changes.
    fn rest_of_line(&self, position: &Position, choice: &Choice) -> Vec<(Move, Score)> {
        let Some(score) = choice.score.filter(|score| self.follow > 1 && !score.is_proven()) else { return Vec::new() };
        let line = notation::parse_line(position, &choice.pv);
        let Some(rest) = line.strip_prefix(&[choice.mv]) else { return Vec::new() };
        let scored = |(ply, &mv): (usize, &Move)| (mv, if ply % 2 == 0 { -score } else { score });
        rest.iter().enumerate().take(self.follow - 1).map(scored).rev().collect()
    }
}

/// Another engine is its program, its options and the files that those name, whatever it is called and wherever they lie.
pub(super) fn play_of_program(program: &Program) -> Result<Value> {
    let Fingerprint { sha256, id_name, files } = Fingerprint::of_program(program)?;
    let options = program.options.iter().map(|(name, value)| (name.to_lowercase(), value.clone()));
    Ok(json!([sha256, id_name, options.chain(files).collect::<BTreeMap<_, _>>()]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_followed_line_has_the_moves_and_the_score_of_one_search() {
        let (entrant, limit) = (Entrant::parse("plain", ".".as_ref()).unwrap(), Limit::Depth(4));
        let teacher = Teacher { entrant, limit, random_moves: 0.0, follow: 3, openings: None, plies: 40, seed: 1 };
        let (mut seat, openings) =
            (Seat::new(&teacher.entrant, &Cancel::default()).unwrap(), teacher.openings().unwrap());
        let LabelledGame { game, labels, .. } = teacher.play(&mut seat, &openings, 0).unwrap();

        let opening = openings.get(0);
        seat.new_game(&opening, 0).unwrap();
        let (found, first) = (seat.analyse(&opening, &limit.limits()).unwrap(), opening.moves().len());
        let score = found.score.unwrap();
        assert_eq!(game.moves()[first..first + 3], notation::parse_line(opening.position(), &found.pv)[..3]);
        assert_eq!(labels[first..first + 3], [score, -score, score].map(|score| Some(Some(score))));
        assert_ne!(labels[first + 3], Some(Some(-score)), "the fourth ply is searched anew");
    }
}
