//! What a piece has to go on when it marks.

use super::{Inbox, Loss, Mark, Past, Reports, Strengths};
use crate::board::Sums;
use crate::chess::{AttackMap, Bitboard, ByColor, ByRole, Color, Coverage, Move, Position, Role, Square, attacks_of};

/// The position, and what the first two steps left on the Board.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub(crate) position: &'a Position,
    pub(crate) last_move: Option<Move>,
    pub(crate) past: Past<'a>,
    pub(crate) coverage: &'a ByColor<Coverage>,
    pub(crate) strengths: &'a Strengths,
    /// Under the network rule: what the pieces have reported, and the sum of that. Either may be missing if the other
    /// will do.
    pub(crate) reports: Option<&'a Reports>,
    pub(crate) sums: Option<Sums<'a>>,
    pub(crate) movers: Movers<'a>,
}

/// How a piece that is to mark knows itself.
#[derive(Clone, Copy)]
pub(crate) enum Movers<'a> {
    /// It is an actor, and marks only its own moves.
    One(Me),
    /// What each would have been told is read off the position.
    All(&'a AttackMap, Loss),
}

/// The surroundings within a piece's perception radius. Squares beyond it look empty and have no strength.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    all: &'a Surroundings<'a>,
    us: Color,
    sight: Bitboard,
}

/// What a piece knows of itself.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Me {
    pub(crate) square: Square,
    pub(crate) role: Role,
    pub(crate) attacks: Bitboard,
    pub(crate) inbox: Inbox,
}

// These ask about the role first, which the compiler knows where they are used.
impl Me {
    #[inline(always)]
    pub(crate) fn castles(&self, mv: Move) -> bool {
        self.role == Role::King && mv.is_castle()
    }

    #[inline(always)]
    pub(crate) fn landing(&self, mv: Move) -> Square {
        if self.role == Role::King { mv.landing() } else { mv.to() }
    }

    /// Its role after the move.
    #[inline(always)]
    pub(crate) fn becomes(&self, mv: Move) -> Role {
        if self.role == Role::Pawn { mv.promotion().unwrap_or(Role::Pawn) } else { self.role }
    }
}

impl<'a> View<'a> {
    /// For a piece of the side to move.
    #[inline(always)]
    pub(crate) fn new(all: &'a Surroundings<'a>, sight: Bitboard) -> Self {
        Self::of(all.position.turn(), all, sight)
    }

    #[inline(always)]
    pub(super) fn of(us: Color, all: &'a Surroundings<'a>, sight: Bitboard) -> Self {
        Self { all, us, sight }
    }

    /// The piece's own colour.
    #[inline(always)]
    pub(crate) fn us(&self) -> Color {
        self.us
    }

    #[inline(always)]
    pub(super) fn sight(&self) -> Bitboard {
        self.sight
    }

    /// All of it, whatever the piece can see.
    #[inline(always)]
    pub(super) fn position(&self) -> &Position {
        self.all.position
    }

    pub(super) fn reports(&self) -> &Reports {
        self.all.reports.expect("the pieces report whenever the Board's sum will not do")
    }

    /// The Board's sum, if it has one and all of it is in sight.
    #[inline(always)]
    pub(super) fn sums(&self) -> Option<Sums<'a>> {
        self.all.sums.filter(|_| self.sight == Bitboard::FULL)
    }

    /// Each piece, with its run of the moves.
    #[inline(always)]
    pub(super) fn by_piece<'m>(&self, moves: &'m [Move]) -> ByPiece<'a, 'm> {
        ByPiece { all: self.all, moves, ends: 0 }
    }

    #[inline(always)]
    pub(crate) fn sees(&self, square: Square) -> bool {
        self.sight.contains(square)
    }

    #[inline(always)]
    pub(crate) fn occupied(&self) -> Bitboard {
        self.all.position.occupied() & self.sight
    }

    #[inline(always)]
    pub(crate) fn side(&self, color: Color) -> Bitboard {
        self.all.position.side(color) & self.sight
    }

    #[inline(always)]
    pub(crate) fn pieces(&self, color: Color, role: Role) -> Bitboard {
        self.all.position.pieces(color, role) & self.sight
    }

    /// What a colour's pieces have left on the squares in sight, whether or not they are in sight themselves.
    #[inline(always)]
    pub(crate) fn coverage(&self, color: Color) -> Coverage {
        let Coverage { by_role, any, twice, thrice } = self.all.coverage[color];
        Coverage {
            by_role: by_role.map(|squares| squares & self.sight),
            any: any & self.sight,
            twice: twice & self.sight,
            thrice: thrice & self.sight,
        }
    }

    /// How many of a colour's pieces attack a square in sight. The Board's maps count up to two.
    #[inline(always)]
    pub(super) fn attackers(&self, color: Color, square: Square) -> usize {
        let (position, Coverage { any, twice, thrice, .. }) = (self.all.position, &self.all.coverage[color]);
        if (*thrice & self.sight).contains(square) {
            position.attackers_of(color, square).count()
        } else {
            usize::from((*any & self.sight).contains(square)) + usize::from((*twice & self.sight).contains(square))
        }
    }

    #[inline(always)]
    pub(super) fn pawn_attackers(&self, color: Color, square: Square) -> usize {
        let pawns = attacks_of((!color).pawn(), square, Bitboard::EMPTY) & self.all.position.pieces(color, Role::Pawn);
        usize::from(self.sees(square)) * (usize::from(pawns.any()) + usize::from(pawns.more_than_one()))
    }

    #[inline(always)]
    pub(super) fn trail(&self, number: usize, color: Color, square: Square) -> Mark {
        if self.sees(square) { self.all.past.trail(number, color, square) } else { Mark(0) }
    }

    /// Where the opponent's last move landed.
    #[inline(always)]
    pub(crate) fn last_arrival(&self) -> Option<Square> {
        self.all.last_move.map(Move::landing).filter(|&square| self.sees(square))
    }

    /// The exchange on a target square in sight, as the pieces in sight would play it.
    #[inline(always)]
    pub(crate) fn exchange_wins(&self, mv: Move, threshold: i32) -> bool {
        self.all.position.exchange_wins_among(self.sight, mv, threshold)
    }

    /// What that exchange wins.
    #[inline]
    pub(super) fn exchange(&self, mv: Move, values: &ByRole<Mark>) -> Mark {
        let wins = || self.all.position.exchange_among(self.sight, mv, |role| values.get(role).0);
        Mark(if self.sees(mv.to()) { wins() } else { 0 })
    }

    /// How far the game has gone, which every piece knows.
    #[inline(always)]
    pub(crate) fn phase(&self) -> i32 {
        self.all.position.phase()
    }

    pub(super) fn key(&self) -> u64 {
        self.all.position.key()
    }

    /// The role of a piece that is in sight, or that has sent a message.
    #[inline(always)]
    pub(crate) fn role_at(&self, square: Square) -> Role {
        self.all.position.role_at(square).unwrap_or(Role::Pawn)
    }

    #[inline(always)]
    pub(crate) fn victim(&self, me: &Me, mv: Move) -> Option<Role> {
        let square = if me.role == Role::Pawn { mv.victim_square() } else { mv.to() };
        self.all.position.role_at(square).filter(|_| self.sees(square) && !me.castles(mv))
    }

    /// The paper's `diff`: our strength on a square less theirs.
    #[inline(always)]
    pub(crate) fn diff(&self, square: Square) -> Mark {
        if self.sees(square) {
            self.all.strengths.on(self.us(), square) - self.all.strengths.on(!self.us(), square)
        } else {
            Mark(0)
        }
    }
}

pub(super) struct ByPiece<'a, 'm> {
    all: &'a Surroundings<'a>,
    moves: &'m [Move],
    /// Where the runs end. Finding them all at once takes no branch, which would be mispredicted once a piece.
    ends: u64,
}

impl<'m> Iterator for ByPiece<'_, 'm> {
    type Item = (Me, &'m [Move]);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.ends == 0 {
            let window = &self.moves[..self.moves.len().min(64)];
            let changes =
                window.windows(2).enumerate().map(|(index, pair)| u64::from(pair[0].from() != pair[1].from()) << index);
            self.ends = changes.fold(1 << window.len().checked_sub(1)?, |ends, change| ends | change);
        }
        let last = self.ends.trailing_zeros();
        self.ends = self.ends >> last >> 1;
        let (own, position) = (self.moves.split_off(..=last as usize)?, self.all.position);
        let me = match self.all.movers {
            Movers::One(me) => me,
            Movers::All(attacks, loss) => {
                // Under the built-in rules only a threatened piece reads its inbox, so another's is left empty.
                let (us, square) = (position.turn(), own[0].from());
                let listens = attacks.coverage[!us].any.contains(square);
                let inbox = if listens { Inbox::of(position, us, square, loss) } else { Inbox::default() };
                Me { square, role: position.mover(own[0]), attacks: attacks.from(square), inbox }
            }
        };
        Some((me, own))
    }
}
