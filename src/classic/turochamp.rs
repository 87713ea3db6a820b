//! Turochamp, as Turing gives it in "Faster Than Thought" (1953).
//!
//! It finds the moves that are best for material, and plays the one of them with the best "position-play" value.

use super::tree::{Tree, moves_of};
use super::{Opinion, score_in_pawns, total};
use crate::chess::{Bitboard, Color, Cp, Game, Move, MoveList, Position, Role, Score, attacks_of, relative};
use crate::marks::{GameContext, Mark};
use crate::params::params;
use crate::search::{ByCall, Control, Limits, Setup, Stopped, Task};

params! {
    pub(crate) struct Turochamp {
        /// It looks at every move for this many plies. Some accounts say 4.
        plies: i32 = 2, 1..=8, step 1;
        /// Count a check as considerable too, for two plies more, as some accounts do.
        consider_checks: bool = false;
        /// A pawn's material value.
        pawn: f64 = 1.0, 0.1..=50.0, step 0.1;
        /// A knight's.
        knight: f64 = 3.0, 0.1..=50.0, step 0.25;
        /// A bishop's.
        bishop: f64 = 3.5, 0.1..=50.0, step 0.25;
        /// A rook's.
        rook: f64 = 5.0, 0.1..=50.0, step 0.4;
        /// A queen's.
        queen: f64 = 10.0, 0.1..=50.0, step 0.5;
        /// What the square root of a piece's moves is multiplied by.
        mobility: f64 = 1.0, 0.0..=10.0, step 0.15;
        /// For a rook, bishop or knight that is defended. It is half as much again for two defenders.
        piece_safety: f64 = 1.0, 0.0..=10.0, step 0.15;
        /// What the square root of the moves of a queen in the king's place is multiplied by, and taken off.
        king_safety: f64 = 1.0, 0.0..=10.0, step 0.15;
        /// For each of: keeping the right to castle, being able to next move, and doing it.
        castling: f64 = 1.0, 0.0..=10.0, step 0.2;
        /// For each rank that a pawn has advanced.
        pawn_advance: f64 = 0.2, 0.0..=10.0, step 0.05;
        /// For a pawn that a piece defends.
        pawn_defence: f64 = 0.3, 0.0..=10.0, step 0.05;
        /// For threatening mate.
        mate_threat: f64 = 1.0, 0.0..=10.0, step 0.2;
        /// For giving check.
        check: f64 = 0.5, 0.0..=10.0, step 0.1;
    }
}

/// Turing's value of a mate. Each ply takes one off, so that it does not put a mate off for ever.
const MATE: f64 = 1000.0;
/// He does not say what a side with no material counts, and the ratio needs something.
const BARE_KING: f64 = 0.5;
/// What it may spend on explaining a position, which at two plies is more than any but a contrived one needs.
const NODES_TO_EXPLAIN: u64 = 200_000;

fn gives_mate(position: &Position, mv: Move) -> bool {
    let after = position.after(mv);
    after.in_check() && !after.has_legal_move()
}

impl Turochamp {
    pub(super) fn choose(&self, tree: &mut Tree<'_>, plies: i32) -> Result<Score, Stopped> {
        let (root, mut best, mut soundest) = (tree.root(), (f64::MIN, f64::MIN), MoveList::new());
        let (moves, mut its_bonus) = (tree.moves(root, plies)?, 0);
        for &mv in &moves {
            // The window opens just below the best, so that a move that equals it gets its exact value.
            let (material, bonus) = tree.after(root, mv, |tree, child| {
                Ok((
                    -self.look_ahead(tree, child, plies - 1, f64::MIN, -best.0.next_down().max(f64::MIN))?,
                    tree.bonus(),
                ))
            })?;
            if material < best.0 {
                continue;
            } else if material > best.0 {
                soundest.clear();
            }
            soundest.push(mv);
            let value = (material, total(&self.after_move(root, mv)) + f64::from(bonus) / 100.0);
            if value > best {
                (best, its_bonus) = (value, bonus);
                tree.prefer(mv);
            }
        }
        tree.dropped = moves.into_iter().filter(|mv| !soundest.contains(mv)).collect();
        // For people to read, the ratio is put as the lead that would give it.
        let plies_to_mate = (MATE - best.0.abs()) as usize;
        Ok(match best.0 {
            ratio if ratio > MATE - 100.0 => Score::mate_at(plies_to_mate),
            ratio if ratio < 0.0 => Score::mated_at(plies_to_mate),
            ratio => {
                score_in_pawns((ratio - 1.0) * self.material(root, !root.turn()) / self.pawn)
                    .min(Score::estimate(15_000))
                    + Cp(its_bonus)
            }
        })
    }

    fn value(&self, role: Role) -> f64 {
        [self.pawn, self.knight, self.bishop, self.rook, self.queen, MATE][crate::chess::role_index(role)]
    }

    fn material(&self, position: &Position, color: Color) -> f64 {
        let of_role = |role: Role| self.value(role) * position.pieces(color, role).count() as f64;
        let sum: f64 = [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen].map(of_role).iter().sum();
        if sum > 0.0 { sum } else { BARE_KING }
    }

    /// The material value that best play leads to: the machine's over its opponent's, negated on the opponent's turn.
    /// Every move counts while `left` is above zero, and after that only the considerable ones.
    fn look_ahead(
        &self,
        tree: &mut Tree<'_>,
        position: &Position,
        left: i32,
        alpha: f64,
        beta: f64,
    ) -> Result<f64, Stopped> {
        let machine = tree.root().turn();
        let sign = if position.turn() == machine { 1.0 } else { -1.0 };
        if let Some(result) = tree.result(position) {
            return Ok(if result.is_loss() { tree.ply() as f64 - MATE } else { sign });
        }
        let mut moves = position.legal_moves();
        let legal = moves.len();
        moves.retain(|mv| left > 0 || self.is_considerable(position, *mv, tree.last_capture(), left));
        moves.sort_by_key(|&mv| -position.gain(mv));
        // The position is "dead", and worth what stands on the board, if the side to move can decline all of them.
        let ratio = (self.material(position, machine) / self.material(position, !machine)).min(MATE - 200.0);
        let mut best = if moves.len() < legal { sign * ratio } else { f64::MIN };
        for mv in moves {
            if best >= beta {
                break;
            }
            let value = -tree
                .after(position, mv, |tree, child| self.look_ahead(tree, child, left - 1, -beta, -alpha.max(best)))?;
            if value > best {
                best = value;
                tree.prefer(mv);
            }
        }
        Ok(best)
    }

    /// Recaptures, captures of an undefended piece or of a dearer one, and mates.
    fn is_considerable(&self, position: &Position, mv: Move, last_capture: Option<Move>, left: i32) -> bool {
        let is_worth_taking = |victim: Role| {
            let defenders =
                position.attackers(mv.to(), position.occupied().without(mv.from())) & position.side(!position.turn());
            last_capture.is_some_and(|last| last.to() == mv.to())
                || defenders.is_empty()
                || self.value(victim) > self.value(position.mover(mv))
        };
        position.victim(mv).is_some_and(is_worth_taking)
            || gives_mate(position, mv)
            || (self.consider_checks && left > -2 && position.after(mv).in_check())
    }

    fn after_move(&self, position: &Position, mv: Move) -> [(&'static str, f64); 6] {
        self.position_play(&position.after(mv), position.turn(), mv.is_castle())
    }

    /// Turing's rules, for the pieces of `us` alone.
    pub(super) fn position_play(
        &self,
        position: &Position,
        us: Color,
        has_just_castled: bool,
    ) -> [(&'static str, f64); 6] {
        let (ours, theirs, moves) = (position.side(us), position.side(!us), moves_of(position, us));
        let (pawns, king) = (position.pieces(us, Role::Pawn), position.king(us));
        let freedom = |targets: Bitboard| libm::sqrt((targets.count() + (targets & theirs).count()) as f64);
        let defenders = |square| position.attackers(square, position.occupied()) & ours;

        let targets_from =
            |square| moves.iter().filter(|mv| mv.from() == square && !mv.is_castle()).map(|mv| mv.to()).collect();
        let mobility: f64 = (ours & !pawns).into_iter().map(|square| freedom(targets_from(square))).sum();
        let guarded = ours & !pawns & !position.role(Role::Queen) & !position.role(Role::King);
        let safety: f64 = guarded.into_iter().map(|square| [0.0, 1.0, 1.5][defenders(square).count().min(2)]).sum();
        let exposure = freedom(attacks_of(us.queen(), king, position.occupied()) & !ours);
        // Castling earns all three points, or it would never be worth the two that it gives up.
        let castling = [(position.castling_rooks() & ours).any(), moves.iter().any(|mv| mv.is_castle()), false]
            .into_iter()
            .filter(|&step| step || has_just_castled)
            .count();
        let of_pawn = |square| {
            self.pawn_advance * (relative(us, square).rank().to_u32() - 1) as f64
                + if (defenders(square) & !pawns).any() { self.pawn_defence } else { 0.0 }
        };
        let has_moved = position.turn() != us;
        let threats = if has_moved && position.in_check() {
            self.check
        } else {
            let ours_to_move = if has_moved { position.after_null_move() } else { position.clone() };
            if moves.iter().any(|&mv| gives_mate(&ours_to_move, mv)) { self.mate_threat } else { 0.0 }
        };
        [
            ("mobility", self.mobility * mobility),
            ("piece_safety", self.piece_safety * safety),
            ("king_safety", 0.0 - self.king_safety * exposure),
            ("castling", self.castling * castling as f64),
            ("pawns", pawns.into_iter().map(of_pawn).sum::<f64>() + 0.0),
            ("threats", threats),
        ]
    }

    /// The moves that are worse for material, by a search of its own.
    pub(super) fn unsound(&self, setup: Setup<'_>, game: &Game, moves: &[Move]) -> MoveList {
        let root: Vec<_> = moves.iter().map(|&mv| (mv, Mark(0))).collect();
        let task = Task {
            setup,
            game,
            context: &GameContext::of(setup.rulebook, game, 0),
            limits: &Limits::nodes(NODES_TO_EXPLAIN),
            root: &root,
            seed: 0,
            control: &Control::new(false),
        };
        let (mut marker, evaluate) = (ByCall::new(setup.rulebook), |_: &Position| Score::DRAW);
        let mut tree = Tree::new(&task, &mut marker, &evaluate);
        // If it runs out of nodes, no move is ruled out.
        let _ = self.choose(&mut tree, self.plies);
        tree.dropped
    }

    pub(super) fn opinions(&self, game: &Game, moves: &[Move], dropped: &[Move]) -> Vec<Opinion> {
        let opinion = |&mv: &Move| {
            let is_dropped = dropped.contains(&mv);
            let remark = if is_dropped { "worse for material" } else { "best for material" };
            Opinion { terms: self.after_move(game.position(), mv).to_vec(), is_dropped, remark: Some(remark) }
        };
        moves.iter().map(opinion).collect()
    }
}
