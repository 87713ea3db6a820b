//! Saying what became of a line that the user expected the search to find.

use serde::Serialize;

use crate::chess::{Game, Move, Position};
use crate::error::{Result, refuse};
use crate::formats::notation;
use crate::params::choice;
use crate::search::task::watch::Step;

choice! {
    pub(crate) enum Fate {
        Principal = "principal",
        Searched = "searched",
        Reduced = "reduced",
        Pruned = "pruned",
        Refuted = "refuted",
        Unreached = "unreached",
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Account {
    pub(crate) fate: Fate,
    /// The ply at which it met that fate, from 1. `None` if it is the principal variation.
    pub(crate) ply: Option<usize>,
    pub(crate) summary: String,
    /// As far as the search went.
    pub(crate) plies: Vec<PlyAccount>,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct PlyAccount {
    pub(crate) ply: usize,
    pub(crate) san: String,
    pub(crate) fate: Fate,
    pub(crate) detail: String,
}

/// Reads moves in any notation, with or without their numbers. An error names `flag`.
pub(crate) fn parse(game: &Game, text: &str, flag: &str) -> Result<Vec<Move>> {
    let mut played = game.clone();
    let words = text
        .split([' ', ',', '\t'])
        .map(|word| if word.ends_with("e.p.") { word } else { word.rsplit('.').next().unwrap_or(word) });
    words.filter(|word| !word.is_empty()).try_for_each(|word| played.play(word)).map_err(|cause| cause.at(flag))?;
    match &played.moves()[game.moves().len()..] {
        [] => refuse!("{flag} needs at least one move"),
        line => Ok(line.to_vec()),
    }
}

/// `trail` is what the search did with `line`, and `pv` is what it chose.
pub(crate) fn account(root: &Position, line: &[Move], trail: &[Step], pv: &[Move]) -> Account {
    let shared = line.iter().zip(pv).take_while(|(wanted, found)| wanted == found).count();
    let (mut position, mut plies) = (root.clone(), Vec::new());
    for (index, &mv) in line.iter().enumerate().take(trail.len().max(shared) + 1) {
        let (fate, detail) = match trail.get(index) {
            _ if index < shared => (Fate::Principal, "on the principal variation".to_owned()),
            Some(step) => describe(&position, *step),
            None if plies.last().is_some_and(|last: &PlyAccount| {
                matches!(last.fate, Fate::Pruned | Fate::Unreached) || matches!(trail.last(), Some(Step::Needless(_)))
            }) =>
            {
                break;
            }
            None => (Fate::Unreached, "the search ended before it was tried".to_owned()),
        };
        plies.push(PlyAccount { ply: index + 1, san: notation::san(&position, mv), fate, detail });
        position = position.after(mv);
    }
    // What the search chose not to look at explains more than what it looked at and rejected.
    let telling = [Fate::Pruned, Fate::Reduced, Fate::Refuted, Fate::Searched, Fate::Unreached]
        .iter()
        .find_map(|&fate| plies.iter().find(|ply| ply.fate == fate));
    match telling.cloned() {
        Some(PlyAccount { ply, san, fate, detail }) => {
            Account { fate, ply: Some(ply), summary: format!("{fate} at ply {ply}, {san}: {detail}"), plies }
        }
        None => {
            Account { fate: Fate::Principal, ply: None, summary: "it is the principal variation".to_owned(), plies }
        }
    }
}

fn describe(position: &Position, step: Step) -> (Fate, String) {
    match step {
        Step::Pruned(reason) => (Fate::Pruned, reason.to_string()),
        Step::Unreached(cause) => (Fate::Unreached, format!("its position was settled by {cause}")),
        Step::Needless(other) => {
            (Fate::Refuted, format!("never tried, since {} refutes the move before", notation::san(position, other)))
        }
        Step::Searched { depth, reduced_by, score, alpha, beta, beaten_by } => {
            let (fate, worth) = match () {
                () if score <= alpha => {
                    (Fate::Refuted, format!("at most {score} for {}, which needed more than {alpha}", position.turn()))
                }
                () if score >= beta => {
                    (Fate::Searched, format!("at least {score} for {}, which refutes the move before", position.turn()))
                }
                () => (Fate::Searched, format!("{score} for {}, and another move did better", position.turn())),
            };
            let instead = beaten_by
                .map(|other| format!("; {} refutes the move before", notation::san(position, other)))
                .unwrap_or_default();
            let detail = format!("with {} plies left it scores {worth}{instead}", depth.0.max(0));
            if reduced_by > 0 {
                (Fate::Reduced, format!("it lost {reduced_by} of its plies, and {detail}"))
            } else {
                (fate, detail)
            }
        }
    }
}
