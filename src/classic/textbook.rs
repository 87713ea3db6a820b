//! The textbook searches. At one depth, with one evaluation, they all return minimax's value, and differ only in the
//! nodes that they visit.
//!
//! Each is in negamax form: a score is for the side to move, so a move is worth minus the position that it leads to.

use std::collections::HashMap;

use super::tree::Tree;
use crate::chess::{Cp, Position, Score};
use crate::search::{Algorithm, Stopped};

const BEST: Score = Score::INFINITE;
const WORST: Score = Score::from_raw(-BEST.raw());

/// The root's value. `guess` is what a shallower search gave.
pub(super) fn search(algorithm: Algorithm, tree: &mut Tree<'_>, depth: i32, guess: Score) -> Result<Score, Stopped> {
    let root = tree.root();
    match algorithm {
        Algorithm::Minimax => minimax(tree, root, depth),
        Algorithm::Negascout => negascout(tree, root, depth, WORST, BEST),
        Algorithm::Aspiration => aspiration(tree, depth, guess),
        Algorithm::Mtdf => mtd(tree, depth, guess),
        // SSS* (Stockman, 1979) examines the same leaves as a run of tests that come down from infinity.
        Algorithm::Sss => mtd(tree, depth, BEST),
        _ => alpha_beta(tree, root, depth, WORST, BEST),
    }
}

/// Every line to the full depth (Shannon, 1950).
fn minimax(tree: &mut Tree<'_>, position: &Position, depth: i32) -> Result<Score, Stopped> {
    if let Some(score) = tree.leaf(position, depth) {
        return Ok(score);
    }
    let mut best = WORST;
    for mv in tree.moves(position, depth)? {
        let score = -tree.after(position, mv, |tree, child| minimax(tree, child, depth - 1))?;
        if score > best {
            best = score;
            tree.prefer(mv);
        }
    }
    Ok(best)
}

/// We can already have `alpha`, and the opponent can already hold us to `beta`. One move that reaches `beta` shows that
/// the opponent will not allow this position, so the rest need no look (Knuth and Moore, 1975).
fn alpha_beta(
    tree: &mut Tree<'_>,
    position: &Position,
    depth: i32,
    alpha: Score,
    beta: Score,
) -> Result<Score, Stopped> {
    if let Some(score) = tree.leaf(position, depth) {
        return Ok(score);
    }
    let mut best = WORST;
    for mv in tree.moves(position, depth)? {
        let score =
            -tree.after(position, mv, |tree, child| alpha_beta(tree, child, depth - 1, -beta, -alpha.max(best)))?;
        if score > best {
            best = score;
            tree.prefer(mv);
        }
        if best >= beta {
            break;
        }
    }
    Ok(best)
}

/// After the first move, a scout with the narrowest window asks only whether a move is better. If it is, a second
/// search finds by how much (Reinefeld, 1983).
fn negascout(
    tree: &mut Tree<'_>,
    position: &Position,
    depth: i32,
    alpha: Score,
    beta: Score,
) -> Result<Score, Stopped> {
    if let Some(score) = tree.leaf(position, depth) {
        return Ok(score);
    }
    let mut best = WORST;
    for mv in tree.moves(position, depth)? {
        let floor = alpha.max(best);
        let ceiling = if best == WORST { beta } else { floor + Cp(1) };
        let score = tree.after(position, mv, |tree, child| {
            let scouted = -negascout(tree, child, depth - 1, -ceiling, -floor)?;
            // A leaf's score is exact whatever the window.
            let is_only_a_bound = ceiling <= scouted && scouted < beta && depth > 1;
            Ok(if is_only_a_bound { -negascout(tree, child, depth - 1, -beta, -floor)? } else { scouted })
        })?;
        if score > best {
            best = score;
            tree.prefer(mv);
        }
        if best >= beta {
            break;
        }
    }
    Ok(best)
}

/// Alpha-beta in a narrow window around a guess. If the value lies outside, that side is opened and it searches again.
fn aspiration(tree: &mut Tree<'_>, depth: i32, guess: Score) -> Result<Score, Stopped> {
    let (root, reach) = (tree.root(), Cp(tree.aspiration()));
    let (alpha, beta) = if reach.0 == 0 { (WORST, BEST) } else { (guess - reach, guess + reach) };
    match alpha_beta(tree, root, depth, alpha, beta)? {
        at_most if at_most <= alpha => alpha_beta(tree, root, depth, WORST, at_most + Cp(1)),
        at_least if at_least >= beta => alpha_beta(tree, root, depth, at_least - Cp(1), BEST),
        exact => Ok(exact),
    }
}

/// What is known of a value.
#[derive(Clone, Copy)]
struct Bounds {
    at_least: Score,
    at_most: Score,
}

impl Bounds {
    const UNKNOWN: Self = Self { at_least: WORST, at_most: BEST };

    fn learn(&mut self, score: Score, bar: Score) {
        *if score >= bar { &mut self.at_least } else { &mut self.at_most } = score;
    }
}

/// Closes in on the value by tests alone, each set just past what the last one found (Plaat, Schaeffer, Pijls and
/// de Bruin, 1996). From the last iteration's value this is MTD(f).
fn mtd(tree: &mut Tree<'_>, depth: i32, mut guess: Score) -> Result<Score, Stopped> {
    let (mut memory, mut bounds, mut proven_line) = (HashMap::new(), Bounds::UNKNOWN, Vec::new());
    while bounds.at_least < bounds.at_most {
        let bar = guess.max(bounds.at_least + Cp(1));
        guess = test(tree, &mut memory, tree.root(), depth, bar)?;
        bounds.learn(guess, bar);
        // A test that fails says nothing of which move is best.
        if guess >= bar {
            proven_line.clone_from(tree.principal_line());
        }
    }
    *tree.principal_line() = proven_line;
    Ok(guess)
}

/// A position, the depth left, and the two things about the way there that can change its value.
type Situation = (u64, i32, i32, u16);

/// Whether the value reaches `bar`. The answer is a bound on the value, on the same side of the bar. The memory spares
/// each test the work of those before.
fn test(
    tree: &mut Tree<'_>,
    memory: &mut HashMap<Situation, Bounds>,
    position: &Position,
    depth: i32,
    bar: Score,
) -> Result<Score, Stopped> {
    if let Some(score) = tree.leaf(position, depth) {
        return Ok(score);
    }
    let fifty_move_count = if i32::from(position.halfmoves()) + depth >= 100 { position.halfmoves() } else { 0 };
    let situation = (position.key(), depth, tree.bonus(), fifty_move_count);
    let mut known = memory.get(&situation).copied().unwrap_or(Bounds::UNKNOWN);
    if known.at_least >= bar {
        return Ok(known.at_least);
    } else if known.at_most < bar {
        return Ok(known.at_most);
    }
    let mut best = WORST;
    for mv in tree.moves(position, depth)? {
        let score = -tree.after(position, mv, |tree, child| test(tree, memory, child, depth - 1, -bar + Cp(1)))?;
        if score > best {
            best = score;
            tree.prefer(mv);
        }
        if best >= bar {
            break;
        }
    }
    known.learn(best, bar);
    if memory.len() < tree.room(2 * size_of::<(Situation, Bounds)>()) || memory.contains_key(&situation) {
        memory.insert(situation, known);
    }
    Ok(best)
}
