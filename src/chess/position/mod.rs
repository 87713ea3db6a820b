//! A legal position, and making moves on a copy of it.

mod packed;

use std::num::NonZeroU32;

pub(crate) use packed::Packed;
use shakmaty::zobrist::{Zobrist64, ZobristValue};
use shakmaty::{
    CastlingMode, CastlingSide, Chess, EnPassantMode, FromSetup, Position as _, PositionError, Setup, attacks,
};

use super::{
    Bitboard, ByColor, ByRole, Color, Move, Piece, Placement, Role, Square, Variant, bishop_attacks, rays, rook_attacks,
};

/// Everything that the rules need to know, except which positions came before.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Position {
    by_role: ByRole<Bitboard>,
    by_color: ByColor<Bitboard>,
    roles: [Option<Role>; 64],
    /// The rooks that may still castle.
    castling: Bitboard,
    checkers: Bitboard,
    /// Pieces of the side to move that shield its king from a slider.
    pinned: Bitboard,
    key: u64,
    pawn_key: u64,
    fullmoves: u32,
    halfmoves: u16,
    /// Set only if the capture is legal, as the repetition rule requires.
    en_passant: Option<Square>,
    /// Set if a pawn stands ready for the capture, legal or not, as Polyglot books require.
    passed_square: Option<Square>,
    turn: Color,
    variant: Variant,
}

impl Default for Position {
    fn default() -> Self {
        Self::from_shakmaty(&Chess::default())
    }
}

impl Position {
    /// The [`Position::phase`] with all the starting material on the board.
    pub(crate) const FULL_PHASE: i32 = 24;

    fn empty(turn: Color) -> Self {
        Self {
            by_role: ByRole::default(),
            by_color: ByColor::default(),
            roles: [None; 64],
            castling: Bitboard::EMPTY,
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            key: 0,
            pawn_key: 0,
            fullmoves: 1,
            halfmoves: 0,
            en_passant: None,
            passed_square: None,
            turn,
            variant: Variant::Standard,
        }
    }

    pub(crate) fn from_shakmaty(chess: &Chess) -> Self {
        let mut position = Self {
            castling: chess.castles().castling_rights(),
            fullmoves: chess.fullmoves().get(),
            halfmoves: u16::try_from(chess.halfmoves()).unwrap_or(u16::MAX),
            en_passant: chess.ep_square(EnPassantMode::Legal),
            passed_square: chess.ep_square(EnPassantMode::PseudoLegal),
            ..Self::empty(chess.turn())
        };
        for (square, piece) in chess.board().iter() {
            position.put(square, piece);
        }
        position.key = chess.zobrist_hash::<Zobrist64>(EnPassantMode::Legal).0;
        position.find_checks_and_pins();
        position
    }

    /// The same pieces under a variant's rules. They must stand on its board.
    pub(crate) fn in_variant(self, variant: Variant) -> Self {
        Self { variant, ..self }
    }

    #[inline(always)]
    pub(crate) fn variant(&self) -> Variant {
        self.variant
    }

    pub(crate) fn setup(&self) -> Setup {
        Setup {
            board: shakmaty::Board::try_from_bitboards(self.by_role, self.by_color)
                .expect("each square holds one piece"),
            turn: self.turn,
            castling_rights: self.castling,
            ep_square: self.en_passant,
            halfmoves: u32::from(self.halfmoves),
            fullmoves: NonZeroU32::new(self.fullmoves).unwrap_or(NonZeroU32::MIN),
            ..Setup::empty()
        }
    }

    pub(crate) fn to_shakmaty(&self) -> Chess {
        Chess::from_setup(self.setup(), CastlingMode::Chess960)
            .or_else(PositionError::ignore_too_much_material)
            .or_else(PositionError::ignore_impossible_check)
            .expect("legal moves keep a position legal")
    }

    /// The position with one piece taken off, if that is legal.
    pub(crate) fn without(&self, square: Square) -> Option<Self> {
        let mut setup = Setup { ep_square: None, castling_rights: self.castling.without(square), ..self.setup() };
        setup.board.discard_piece_at(square);
        Chess::from_setup(setup, CastlingMode::Chess960).ok().map(|chess| Self::from_shakmaty(&chess))
    }

    pub(crate) fn move_to_shakmaty(&self, mv: Move) -> shakmaty::Move {
        let (from, to) = (mv.from(), mv.to());
        if mv.is_castle() {
            shakmaty::Move::Castle { king: from, rook: to }
        } else if mv.is_en_passant() {
            shakmaty::Move::EnPassant { from, to }
        } else {
            shakmaty::Move::Normal {
                role: self.mover(mv),
                from,
                capture: self.victim(mv),
                to,
                promotion: mv.promotion(),
            }
        }
    }

    #[inline(always)]
    pub(crate) fn placement(&self) -> Placement {
        Placement { by_role: self.by_role, occupied: self.occupied(), black: self.by_color.black, roles: self.roles }
    }

    #[inline(always)]
    pub(crate) fn turn(&self) -> Color {
        self.turn
    }

    #[inline(always)]
    pub(crate) fn occupied(&self) -> Bitboard {
        self.by_color.white | self.by_color.black
    }

    #[inline(always)]
    pub(crate) fn side(&self, color: Color) -> Bitboard {
        self.by_color[color]
    }

    #[inline(always)]
    pub(crate) fn role(&self, role: Role) -> Bitboard {
        *self.by_role.get(role)
    }

    #[inline(always)]
    pub(crate) fn pieces(&self, color: Color, role: Role) -> Bitboard {
        self.side(color) & self.role(role)
    }

    /// Bishops and queens of both colours.
    #[inline(always)]
    pub(crate) fn diagonal_sliders(&self) -> Bitboard {
        self.by_role.bishop | self.by_role.queen
    }

    /// Rooks and queens of both colours.
    #[inline(always)]
    pub(crate) fn straight_sliders(&self) -> Bitboard {
        self.by_role.rook | self.by_role.queen
    }

    #[inline(always)]
    pub(crate) fn role_at(&self, square: Square) -> Option<Role> {
        self.roles[square.to_usize()]
    }

    #[inline(always)]
    pub(crate) fn piece_at(&self, square: Square) -> Option<Piece> {
        self.role_at(square).map(|role| role.of(Color::from_white(self.by_color.white.contains(square))))
    }

    #[inline(always)]
    pub(crate) fn king(&self, color: Color) -> Square {
        Square::new(self.pieces(color, Role::King).0.trailing_zeros() & 63)
    }

    #[inline(always)]
    pub(crate) fn castling_rooks(&self) -> Bitboard {
        self.castling
    }

    #[inline(always)]
    pub(crate) fn en_passant(&self) -> Option<Square> {
        self.en_passant
    }

    #[inline(always)]
    pub(crate) fn checkers(&self) -> Bitboard {
        self.checkers
    }

    #[inline(always)]
    pub(crate) fn in_check(&self) -> bool {
        self.checkers.any()
    }

    #[inline(always)]
    pub(crate) fn pinned(&self) -> Bitboard {
        self.pinned
    }

    /// shakmaty's Zobrist hash, kept up to date move by move.
    #[inline(always)]
    pub(crate) fn key(&self) -> u64 {
        self.key
    }

    /// A hash of the pawns alone.
    #[inline(always)]
    pub(crate) fn pawn_key(&self) -> u64 {
        self.pawn_key
    }

    pub(crate) fn polyglot_key(&self) -> u64 {
        let only_for_polyglot = self.passed_square.filter(|_| self.en_passant.is_none());
        self.key ^ only_for_polyglot.map_or(0, |square| Zobrist64::zobrist_for_en_passant_file(square.file()).0)
    }

    /// Plies since the last capture or pawn move.
    #[inline(always)]
    pub(crate) fn halfmoves(&self) -> u16 {
        self.halfmoves
    }

    pub(crate) fn fullmoves(&self) -> u32 {
        self.fullmoves
    }

    /// The role that makes a legal move.
    #[inline(always)]
    pub(crate) fn mover(&self, mv: Move) -> Role {
        self.role_at(mv.from()).unwrap_or(Role::Pawn)
    }

    /// The role that a legal move captures.
    #[inline(always)]
    pub(crate) fn victim(&self, mv: Move) -> Option<Role> {
        if mv.is_castle() { None } else { self.role_at(mv.victim_square()) }
    }

    /// Whether a legal move belongs to [`Stage::Noisy`](super::Stage::Noisy).
    #[inline(always)]
    pub(crate) fn is_noisy(&self, mv: Move) -> bool {
        mv.promotion().map_or_else(|| self.victim(mv).is_some(), |role| role == Role::Queen)
    }

    /// The pieces of both colours that attack `square`, if `occupied` were the blockers.
    #[inline(always)]
    pub(crate) fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::pawn_attacks(Color::White, square) & self.pieces(Color::Black, Role::Pawn)
            | attacks::pawn_attacks(Color::Black, square) & self.pieces(Color::White, Role::Pawn)
            | attacks::knight_attacks(square) & self.by_role.knight
            | attacks::king_attacks(square) & self.by_role.king
            | bishop_attacks(square, occupied) & self.diagonal_sliders()
            | rook_attacks(square, occupied) & self.straight_sliders()
    }

    /// The pieces of one colour that attack a square as the position stands.
    #[inline(always)]
    pub(crate) fn attackers_of(&self, color: Color, square: Square) -> Bitboard {
        self.attackers(square, self.occupied()) & self.side(color)
    }

    /// The sliders of `color` that would attack `square` on an empty board.
    #[inline(always)]
    pub(crate) fn snipers(&self, color: Color, square: Square) -> Bitboard {
        let (diagonal, straight) = rays(square);
        self.side(color) & (diagonal & self.diagonal_sliders() | straight & self.straight_sliders())
    }

    /// The material of both sides, with a minor piece as 1. It is 0 when only kings and pawns are left.
    #[inline(always)]
    pub(crate) fn phase(&self) -> i32 {
        let ByRole { knight, bishop, rook, queen, .. } = self.by_role;
        ((knight | bishop).count() as i32 + 2 * rook.count() as i32 + 4 * queen.count() as i32).min(Self::FULL_PHASE)
    }

    /// Whether neither side could mate by any series of moves, going by material alone.
    #[inline(always)]
    pub(crate) fn is_dead(&self) -> bool {
        if (self.by_role.pawn | self.straight_sliders()).any() {
            return false;
        }
        let (knights, bishops) = (self.by_role.knight, self.by_role.bishop);
        let one_shade = (bishops & Bitboard::DARK_SQUARES).is_empty() || (bishops & Bitboard::LIGHT_SQUARES).is_empty();
        !(knights | bishops).more_than_one() || (knights.is_empty() && one_shade)
    }

    /// The position after a legal move.
    #[inline(always)]
    pub(crate) fn after(&self, mv: Move) -> Self {
        let mut next = self.clone();
        next.play(mv);
        next
    }

    /// The key after a legal move, unless it promotes or changes the rights to castle or to take en passant.
    #[inline]
    pub(crate) fn likely_key_after(&self, mv: Move) -> u64 {
        let key = |square: Square, piece: Piece| Zobrist64::zobrist_for_piece(square, piece).0;
        let mover = self.mover(mv).of(self.turn);
        let captured = self.role_at(mv.to()).map_or(0, |victim| key(mv.to(), victim.of(!self.turn)));
        self.key ^ key(mv.from(), mover) ^ key(mv.to(), mover) ^ captured ^ Zobrist64::zobrist_for_white_turn().0
    }

    /// The position if the side to move could pass. No repetition reaches across that. After a pass in check, it serves
    /// only to count moves.
    #[inline(always)]
    pub(crate) fn after_null_move(&self) -> Self {
        let mut next = Self { halfmoves: 0, ..self.clone() };
        next.hand_over();
        next
    }

    #[inline(always)]
    fn play(&mut self, mv: Move) {
        let (us, from, role) = (self.turn, mv.from(), self.mover(mv));
        let victim = self.victim(mv);
        self.drop_castling_rights(mv, role);
        self.lift(from, role.of(us));
        if let Some(victim) = victim {
            self.lift(mv.victim_square(), victim.of(!us));
        } else if mv.is_castle() {
            self.lift(mv.to(), us.rook());
            self.put(mv.rook_landing(), us.rook());
        }
        self.put(mv.landing(), mv.promotion().unwrap_or(role).of(us));
        self.halfmoves = if role == Role::Pawn || victim.is_some() { 0 } else { self.halfmoves.saturating_add(1) };
        self.hand_over();
        if role == Role::Pawn && from.abs_diff(mv.to()) == 16 {
            self.offer_en_passant(Square::new((from.to_u32() + mv.to().to_u32()) / 2));
        }
    }

    #[inline(always)]
    fn hand_over(&mut self) {
        if let Some(square) = self.en_passant.take() {
            self.key ^= Zobrist64::zobrist_for_en_passant_file(square.file()).0;
        }
        self.passed_square = None;
        self.fullmoves = self.fullmoves.saturating_add(u32::from(self.turn.is_black()));
        self.turn = !self.turn;
        self.key ^= Zobrist64::zobrist_for_white_turn().0;
        self.find_checks_and_pins();
    }

    #[inline(always)]
    fn offer_en_passant(&mut self, square: Square) {
        let is_flanked = (attacks::pawn_attacks(!self.turn, square) & self.pieces(self.turn, Role::Pawn)).any();
        self.passed_square = is_flanked.then_some(square);
        if is_flanked && self.en_passant_capturers(square).any() {
            self.en_passant = Some(square);
            self.key ^= Zobrist64::zobrist_for_en_passant_file(square.file()).0;
        }
    }

    #[inline(always)]
    fn drop_castling_rights(&mut self, mv: Move, role: Role) {
        let mut touched = Bitboard::from_square(mv.from()) | Bitboard::from_square(mv.to());
        if role == Role::King {
            touched |= self.side(self.turn);
        }
        for rook in self.castling & touched {
            let color = Color::from_white(self.by_color.white.contains(rook));
            let side = CastlingSide::from_king_side(rook > self.king(color));
            self.key ^= Zobrist64::zobrist_for_castling_right(color, side).0;
        }
        self.castling &= !touched;
    }

    #[inline(always)]
    fn put(&mut self, square: Square, piece: Piece) {
        self.toggle(square, piece);
        self.roles[square.to_usize()] = Some(piece.role);
    }

    #[inline(always)]
    fn lift(&mut self, square: Square, piece: Piece) {
        self.toggle(square, piece);
        self.roles[square.to_usize()] = None;
    }

    #[inline(always)]
    fn toggle(&mut self, square: Square, piece: Piece) {
        self.by_role.get_mut(piece.role).toggle(square);
        self.by_color[piece.color].toggle(square);
        let key = Zobrist64::zobrist_for_piece(square, piece).0;
        self.key ^= key;
        if piece.role == Role::Pawn {
            self.pawn_key ^= key;
        }
    }

    #[inline(always)]
    fn find_checks_and_pins(&mut self) {
        let (us, king) = (self.turn, self.king(self.turn));
        self.checkers = self.side(!us)
            & (attacks::pawn_attacks(us, king) & self.by_role.pawn
                | attacks::knight_attacks(king) & self.by_role.knight);
        self.pinned = Bitboard::EMPTY;
        for sniper in self.snipers(!us, king) {
            let shields = attacks::between(king, sniper) & self.occupied();
            if shields.is_empty() {
                self.checkers.add(sniper);
            } else if !shields.more_than_one() {
                self.pinned |= shields & self.side(us);
            }
        }
    }
}
