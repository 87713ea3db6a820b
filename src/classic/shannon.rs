//! Shannon, "Programming a Computer for Playing Chess" (1950).
//!
//! His type A strategy is [`Weights`], his f(P), under a search of every line to a fixed depth. Type B follows only
//! the lines that matter, but as far as they need: g(P) says when to stop, and h(P, M) which moves to try.

use super::material::lead;
use super::tree::{Tree, moves_of};
use super::{score_in_pawns, total};
use crate::chess::{
    Bitboard, Color, Move, Position, Role, Score, Square, ahead_of, attacks_of, beside, exchange_value, files_of,
    forward,
};
use crate::params::params;
use crate::search::Stopped;

params! {
    pub(crate) struct Weights {
        /// A queen's value in f(P), in pawns.
        queen: f64 = 9.0, 0.0..=100.0, step 0.5;
        /// A rook's value.
        rook: f64 = 5.0, 0.0..=100.0, step 0.3;
        /// A bishop's value.
        bishop: f64 = 3.0, 0.0..=100.0, step 0.2;
        /// A knight's value.
        knight: f64 = 3.0, 0.0..=100.0, step 0.2;
        /// A pawn's value.
        pawn: f64 = 1.0, 0.0..=100.0, step 0.1;
        /// What a doubled pawn costs.
        doubled: f64 = 0.5, 0.0..=10.0, step 0.1;
        /// What a backward pawn costs.
        backward: f64 = 0.5, 0.0..=10.0, step 0.1;
        /// What an isolated pawn costs.
        isolated: f64 = 0.5, 0.0..=10.0, step 0.1;
        /// What each legal move is worth.
        mobility: f64 = 0.1, 0.0..=10.0, step 0.02;
    }
}

impl Weights {
    /// f(P) for `us`. His 200 for the king stands for mate, which the search sees for itself.
    pub(super) fn terms(&self, position: &Position, us: Color) -> [(&'static str, f64); 5] {
        let values = [
            (Role::Queen, self.queen),
            (Role::Rook, self.rook),
            (Role::Bishop, self.bishop),
            (Role::Knight, self.knight),
            (Role::Pawn, self.pawn),
        ];
        let [ours, theirs] = [us, !us].map(|color| weak_pawns(position, color));
        let fewer = |kind: usize| theirs[kind].count() as f64 - ours[kind].count() as f64;
        [
            ("material", values.iter().map(|&(role, value)| value * lead(position, us, role)).sum()),
            ("doubled", self.doubled * fewer(0)),
            ("backward", self.backward * fewer(1)),
            ("isolated", self.isolated * fewer(2)),
            ("mobility", self.mobility * (moves_of(position, us).len() as f64 - moves_of(position, !us).len() as f64)),
        ]
    }

    pub(super) fn score(&self, position: &Position) -> Score {
        score_in_pawns(total(&self.terms(position, position.turn())))
    }
}

/// The doubled, backward and isolated pawns. He defines none of them. Here each pawn behind another of its file is
/// doubled, and a pawn is backward if all its neighbours have passed it and an enemy pawn covers the square ahead.
fn weak_pawns(position: &Position, us: Color) -> [Bitboard; 3] {
    let (ours, theirs) = (position.pieces(us, Role::Pawn), position.pieces(!us, Role::Pawn));
    let isolated = ours & !beside(files_of(ours));
    let left_behind = ours & !isolated & !beside(ours | ahead_of(us, ours));
    [ours & ahead_of(!us, ours), left_behind & forward(!us, beside(forward(!us, theirs))), isolated]
}

params! {
    pub(crate) struct TypeB {
        /// Every line is followed for at least this many plies.
        min_plies: i32 = 2, 1..=20, step 1;
        /// An unstable line is followed for at most this many.
        max_plies: i32 = 10, 1..=40, step 1;
        /// h(P, M) of a developing or defensive move. A check, a capture or an attack on a rook or queen is always tried.
        useful: f64 = 2.0, 0.0..=100.0, step 0.5;
        /// h(P, M) of any other.
        other: f64 = 1.0, 0.0..=100.0, step 0.5;
        /// How much the bar on h(P, M) rises with each ply, from 0 at the first move.
        bar: f64 = 0.75, 0.0..=100.0, step 0.15;
    }
}

/// Whether the piece on a square is attacked by a cheaper one, or by more pieces than defend it.
fn is_en_prise(position: &Position, square: Square) -> bool {
    let Some(piece) = position.piece_at(square).filter(|piece| piece.role != Role::King) else { return false };
    let all = position.attackers(square, position.occupied());
    let (attackers, defenders) = (all & position.side(!piece.color), all & position.side(piece.color));
    let is_cheaper = |role: Role| role != Role::King && exchange_value(role) < exchange_value(piece.role);
    attackers.count() > defenders.count()
        || attackers.into_iter().filter_map(|from| position.role_at(from)).any(is_cheaper)
}

/// g(P) = 1: the position is not yet fit to be judged.
pub(super) fn is_unstable(position: &Position) -> bool {
    position.in_check() || position.occupied().into_iter().any(|square| is_en_prise(position, square))
}

/// The classes of move that h(P, M) tells apart. None looks at whether the move leaves a piece en prise, since he warns
/// that the best move sometimes does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Forcing,
    Useful,
    Other,
}

impl Kind {
    pub(super) fn of(position: &Position, mv: Move) -> Self {
        let (us, role, after) = (position.turn(), position.mover(mv), position.after(mv));
        let before = attacks_of(role.of(us), mv.from(), position.occupied());
        let fresh = attacks_of(mv.promotion().unwrap_or(role).of(us), mv.landing(), after.occupied()) & !before;
        if after.in_check() || position.is_noisy(mv) || (fresh & after.side(!us) & after.straight_sliders()).any() {
            return Self::Forcing;
        }
        let develops =
            mv.is_castle() || (matches!(role, Role::Knight | Role::Bishop) && mv.from().rank() == us.backrank());
        let defends =
            || (fresh & position.side(us)).with(mv.from()).into_iter().any(|friend| is_en_prise(position, friend));
        if develops || defends() { Self::Useful } else { Self::Other }
    }

    pub(super) fn words(self) -> &'static str {
        match self {
            Self::Forcing => "h is high: forcing",
            Self::Useful => "h is medium: developing or defensive",
            Self::Other => "h is low",
        }
    }
}

impl TypeB {
    pub(super) fn search(&self, tree: &mut Tree<'_>, max_plies: i32) -> Result<Score, Stopped> {
        self.explore(tree, tree.root(), max_plies, -Score::INFINITE, Score::INFINITE)
    }

    fn passes_the_bar(&self, kind: Kind, ply: usize) -> bool {
        let h = match kind {
            Kind::Forcing => return true,
            Kind::Useful => self.useful,
            Kind::Other => self.other,
        };
        h >= self.bar * ply as f64
    }

    /// Alpha-beta came after him. It changes no value, and makes his ten plies possible.
    fn explore(
        &self,
        tree: &mut Tree<'_>,
        position: &Position,
        left: i32,
        alpha: Score,
        beta: Score,
    ) -> Result<Score, Stopped> {
        let goes_on = tree.ply() < self.min_plies as usize || is_unstable(position);
        if let Some(score) = tree.leaf(position, if goes_on { left } else { 0 }) {
            return Ok(score);
        }
        let mut moves: Vec<_> =
            tree.moves(position, left)?.into_iter().map(|mv| (Kind::of(position, mv), mv)).collect();
        let legal = moves.len();
        moves.retain(|&(kind, _)| position.in_check() || self.passes_the_bar(kind, tree.ply()));
        tree.count_pruned(legal - moves.len());
        if tree.ply() > 0 {
            moves.sort_by_key(|&(kind, mv)| (kind, -position.gain(mv)));
        }
        // He does not say what the moves below the bar are worth. Here they keep the position's own value.
        let mut best = if moves.len() < legal { tree.evaluate(position) } else { -Score::INFINITE };
        for (_, mv) in moves {
            if best >= beta {
                break;
            }
            let score = -tree
                .after(position, mv, |tree, child| self.explore(tree, child, left - 1, -beta, -alpha.max(best)))?;
            if score > best {
                best = score;
                tree.prefer(mv);
            }
        }
        Ok(best)
    }
}
