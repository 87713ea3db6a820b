//! A colony's agent program, game after game: starting it, and telling it how moves and games came out.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Map, Value, json};

use super::conference::Conference;
use super::patience::Patience;
use crate::agents::round::{Answers, Round};
use crate::chess::{Game, Square};
use crate::config::{AgentProgram, Greeting, Player};
use crate::error::Result;
use crate::io::dialogue::Dialogue;
use crate::marks::Goals;
use crate::search::Report;

/// A running program.
pub(super) struct Mind {
    pub(super) dialogue: Dialogue,
    /// By each piece's home square.
    pub(super) goals: BTreeMap<Square, Box<Goals>>,
    /// The game that it is in, up to the last move that its side chose.
    game: Option<Game>,
    /// It has been told the outcome of the last move that it conferred on.
    has_moved: bool,
}

impl Mind {
    pub(super) fn ask<T: DeserializeOwned>(
        &mut self,
        about: &dyn Display,
        line: String,
        patience: &mut Patience<'_>,
    ) -> Result<T> {
        self.dialogue.ask(about, line, &mut || patience.lasts())
    }

    fn tell(&mut self, news: &Value, patience: &mut Patience<'_>) -> Result<()> {
        let about = format!("`{}`", news["type"].as_str().unwrap_or_default());
        self.ask::<IgnoredAny>(&about, news.to_string(), patience).map(drop)
    }

    /// Whether `game` is its own, one reply later.
    fn leads_to(&self, game: &Game) -> bool {
        let earlier = game.moves().split_last().map(|(_, earlier)| earlier);
        self.has_moved
            && self.game.as_ref().is_some_and(|own| own.start() == game.start() && Some(own.moves()) == earlier)
    }
}

/// It does nothing for a player with no program. One that fails is dropped, and started again when it is next needed.
#[derive(Default)]
pub(crate) struct Session {
    program: Option<AgentProgram>,
    mind: Option<Mind>,
}

impl Session {
    /// Starts the player's program ahead of the clock, unless it is running.
    pub(crate) fn prepare(&mut self, player: &Player, is_a_new_game: bool) -> Result<()> {
        let [old, new] = [self.program.as_ref(), player.program()];
        if old.map(|own| (&own.path, &own.sha256)) != new.map(|own| (&own.path, &own.sha256)) {
            self.mind = None;
        }
        if let Some(mind) = self.mind.as_mut().filter(|_| is_a_new_game || old != new) {
            mind.game = None;
        }
        self.program = new.cloned();
        self.with_mind(|_, _| Ok(()))
    }

    fn with_mind(&mut self, work: impl FnOnce(&AgentProgram, &mut Mind) -> Result<()>) -> Result<()> {
        let Some(program) = &self.program else { return Ok(()) };
        let start = || -> Result<Mind> {
            let (dialogue, _) = Greeting::hear(&program.path)?;
            Ok(Mind { dialogue, goals: BTreeMap::new(), game: None, has_moved: false })
        };
        let mut mind = self.mind.take().map_or_else(start, Ok)?;
        work(program, &mut mind).map(|()| self.mind = Some(mind))
    }

    /// Gives the program's pieces their say on the root's `answers`.
    pub(crate) fn confer<'a>(
        &mut self,
        (player, game, seed): (&Player, &Game, u64),
        round: &Arc<Round>,
        answers: &mut Answers,
        patience: impl FnOnce() -> Patience<'a>,
    ) -> Result<()> {
        self.with_mind(|program, mind| {
            let patience = &mut patience();
            if !mind.leads_to(game) {
                let options: Map<_, _> =
                    program.options().map(|(name, value)| (name.to_owned(), json!(value))).collect();
                // JavaScript's numbers hold 53 bits.
                let (color, seed) = (game.position().turn().to_string(), seed % (1 << 53));
                mind.tell(&json!({ "type": "game", "color": color, "seed": seed, "options": options }), patience)?;
                mind.goals.clear();
            }
            (mind.game, mind.has_moved) = (Some(game.clone()), false);
            let (params, actors, ply) = (&player.params().agents, patience.actors, game.moves().len() + 1);
            Conference { round, answers, params, actors, ply }.hold(program, mind, patience)
        })
    }

    /// Tells it what God made of the proposals.
    pub(crate) fn report_move<'a>(
        &mut self,
        answers: &Answers,
        report: &Report,
        patience: impl FnOnce() -> Patience<'a>,
    ) -> Result<()> {
        self.with_mind(|_, mind| {
            let chosen = answers.proposals.iter().find(|proposal| Some(proposal.mv) == report.found.best());
            let Some((chosen, game)) = chosen.zip(mind.game.as_mut()) else { return Ok(()) };
            let moves = answers.proposals.iter().zip(&report.root).map(|(proposal, (verdict, _))| {
                let (piece, mark) = (proposal.piece.to_string(), proposal.mark.natural());
                json!({ "uci": game.uci(proposal.mv), "piece": piece, "mark": mark, "verdict": verdict.treatment() })
            });
            let news = json!({
                "type": "outcome",
                "ply": game.moves().len() + 1,
                "played": game.uci(chosen.mv),
                "piece": chosen.piece.to_string(),
                "score": report.found.score(),
                "moves": moves.collect::<Vec<_>>(),
            });
            game.push(chosen.mv);
            mind.has_moved = true;
            mind.tell(&news, &mut patience())
        })
    }

    /// The game is over, so a failure now loses nothing.
    pub(crate) fn report_result(&mut self, result: &str, termination: &str, mut patience: Patience<'_>) {
        if self.mind.as_mut().and_then(|mind| mind.game.take()).is_some() {
            let news = json!({ "type": "result", "result": result, "termination": termination });
            let _ = self
                .with_mind(|_, mind| mind.tell(&news, &mut patience))
                .inspect_err(|cause| tracing::warn!("{cause}"));
        }
    }
}
