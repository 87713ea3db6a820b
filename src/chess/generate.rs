//! Legal moves in two stages, so that a search which cuts off on a capture never lists the quiet moves.
//!
//! Within a stage each piece's moves come together, so the marks set a piece up once for all of them.

use shakmaty::{Rank, attacks};

use super::los_alamos::los_alamos_moves;
use super::{Bitboard, Move, MoveList, Position, Role, Square, attacks_of, beside, forward};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    /// Captures and promotions to a queen.
    Noisy,
    /// The rest, with every under-promotion.
    Quiet,
    All,
}

impl Position {
    pub(crate) fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.generate(Stage::All, |mv| moves.push(mv));
        moves
    }

    pub(crate) fn has_legal_move(&self) -> bool {
        !self.legal_moves().is_empty()
    }

    /// Hands each legal move of the stage to `emit`.
    #[inline(always)]
    pub(crate) fn generate(&self, stage: Stage, emit: impl FnMut(Move)) {
        if self.variant().is_standard() {
            self.generate_from(self.side(self.turn()), stage, emit);
        } else {
            los_alamos_moves(self, stage).into_iter().for_each(emit);
        }
    }

    /// By the rules of standard chess.
    #[inline(always)]
    pub(super) fn generate_from(&self, origins: Bitboard, stage: Stage, mut emit: impl FnMut(Move)) {
        let targets = match stage {
            Stage::Noisy => self.side(!self.turn()),
            Stage::Quiet => !self.occupied(),
            Stage::All => !self.side(self.turn()),
        };
        let answers = self.answers_to_check();
        self.pawn_moves(origins, answers, stage, &mut emit);
        self.officer_moves(origins, Role::Knight, targets & answers, &mut emit);
        self.officer_moves(origins, Role::Bishop, targets & answers, &mut emit);
        self.officer_moves(origins, Role::Rook, targets & answers, &mut emit);
        self.officer_moves(origins, Role::Queen, targets & answers, &mut emit);
        if origins.contains(self.king(self.turn())) {
            self.king_moves(targets, stage, &mut emit);
        }
    }

    /// Whether any move at all, such as one from the hash table, is legal here.
    pub(crate) fn is_legal(&self, mv: Move) -> bool {
        let (us, from, to) = (self.turn(), mv.from(), mv.to());
        let origin = self.side(us) & Bitboard::from_square(from);
        match self.role_at(from) {
            _ if origin.is_empty() => false,
            _ if !self.variant().is_standard() => los_alamos_moves(self, Stage::All).contains(&mv),
            Some(Role::King) if mv.is_plain() => {
                (attacks::king_attacks(from) & !self.side(us)).contains(to) && self.is_safe_for_king(to)
            }
            Some(role) if mv.is_plain() && role != Role::Pawn => {
                let reach = attacks_of(role.of(us), from, self.occupied()) & !self.side(us);
                (reach & self.answers_to_check() & self.freedom(from)).contains(to)
            }
            _ => {
                let mut found = false;
                self.generate_from(origin, Stage::All, |legal| found |= legal == mv);
                found
            }
        }
    }

    /// Where a piece other than the king may land: anywhere, unless there is a check to take or block.
    #[inline(always)]
    fn answers_to_check(&self) -> Bitboard {
        match self.checkers().first() {
            None => Bitboard::FULL,
            Some(_) if self.checkers().more_than_one() => Bitboard::EMPTY,
            Some(checker) => attacks::between(self.king(self.turn()), checker) | self.checkers(),
        }
    }

    /// Where a pin lets the piece on `from` go.
    #[inline(always)]
    fn freedom(&self, from: Square) -> Bitboard {
        if self.pinned().contains(from) { attacks::ray(self.king(self.turn()), from) } else { Bitboard::FULL }
    }

    #[inline(always)]
    fn officer_moves(&self, origins: Bitboard, role: Role, targets: Bitboard, emit: &mut impl FnMut(Move)) {
        for from in origins & self.role(role) {
            for to in attacks_of(role.of(self.turn()), from, self.occupied()) & targets & self.freedom(from) {
                emit(Move::plain(from, to));
            }
        }
    }

    #[inline(always)]
    fn pawn_moves(&self, origins: Bitboard, answers: Bitboard, stage: Stage, emit: &mut impl FnMut(Move)) {
        let (us, empty) = (self.turn(), !self.occupied());
        let pawns = origins & self.role(Role::Pawn);
        let promoting = pawns & Bitboard::from_rank(us.relative_rank(Rank::Seventh));
        let enemies = self.side(!us);
        let can_push = forward(!us, empty);
        let can_capture = forward(!us, beside(enemies));
        let (movers, targets) = match stage {
            Stage::Noisy => (can_capture, enemies),
            Stage::Quiet => (can_push, empty),
            Stage::All => (can_capture | can_push, Bitboard::FULL),
        };
        let reach = |from: Square| {
            let one = forward(us, Bitboard::from_square(from)) & empty;
            let two = forward(us, one) & empty & Bitboard::from_rank(us.relative_rank(Rank::Fourth));
            (one | two | attacks::pawn_attacks(us, from) & enemies) & answers & self.freedom(from)
        };
        for from in pawns & movers & !promoting {
            for to in reach(from) & targets {
                emit(Move::plain(from, to));
            }
        }
        for from in promoting {
            for to in reach(from) {
                for role in [Role::Queen, Role::Knight, Role::Rook, Role::Bishop] {
                    if stage == Stage::All || (stage == Stage::Noisy) == (role == Role::Queen) {
                        emit(Move::promoting(from, to, role));
                    }
                }
            }
        }
        if let Some(to) = self.en_passant().filter(|_| stage != Stage::Quiet) {
            for from in self.en_passant_capturers(to) & origins {
                emit(Move::en_passant(from, to));
            }
        }
    }

    /// The pawns that may capture en passant on `to`. Two pawns leave a rank at once, which the pin
    /// masks cannot see, so each capture is tried on the blockers.
    #[inline(always)]
    pub(super) fn en_passant_capturers(&self, to: Square) -> Bitboard {
        let us = self.turn();
        let mut capturers = attacks::pawn_attacks(!us, to) & self.pieces(us, Role::Pawn);
        for from in capturers {
            let occupied = self.occupied().without(from).without(Move::en_passant(from, to).victim_square()).with(to);
            if (self.attackers(self.king(us), occupied) & self.side(!us) & occupied).any() {
                capturers.discard(from);
            }
        }
        capturers
    }

    #[inline(always)]
    fn king_moves(&self, targets: Bitboard, stage: Stage, emit: &mut impl FnMut(Move)) {
        let king = self.king(self.turn());
        for to in attacks::king_attacks(king) & targets {
            if self.is_safe_for_king(to) {
                emit(Move::plain(king, to));
            }
        }
        if stage != Stage::Noisy && !self.in_check() {
            for rook in self.castling_rooks() & self.side(self.turn()) {
                if self.can_castle(Move::castle(king, rook)) {
                    emit(Move::castle(king, rook));
                }
            }
        }
    }

    #[inline(always)]
    fn is_safe_for_king(&self, square: Square) -> bool {
        let us = self.turn();
        (self.attackers(square, self.occupied().without(self.king(us))) & self.side(!us)).is_empty()
    }

    #[inline(always)]
    fn can_castle(&self, mv: Move) -> bool {
        let king_path = attacks::between(mv.from(), mv.landing()).with(mv.landing());
        let rook_path = attacks::between(mv.to(), mv.rook_landing()).with(mv.rook_landing());
        // The rook is lifted too: in Chess960 it may be all that shields the king's landing square.
        let others = self.occupied().without(mv.from()).without(mv.to());
        ((king_path | rook_path) & others).is_empty()
            && king_path.into_iter().all(|square| (self.attackers(square, others) & self.side(!self.turn())).is_empty())
    }
}
