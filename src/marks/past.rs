//! What a position does not tell about its game: which piece is which, how often each has moved, the trails,
//! the positions so far, and the pieces' goals.

use super::{Direct, Mark, Query, Rulebook};
use crate::chess::{AttackMap, ByColor, Color, Game, Move, Piece, PieceId, Position, Square};
use crate::marks::behaviours::{Deposit, LARGEST_VALUE};

/// Who a piece is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Identity {
    pub(crate) id: PieceId,
    pub(crate) moves_made: u16,
}

impl Identity {
    pub(super) fn at_home(born_as: Piece, home: Square) -> Self {
        Self { id: PieceId { born_as, home }, moves_made: 0 }
    }

    fn after(self, moves: u16) -> Self {
        Self { moves_made: self.moves_made.saturating_add(moves), ..self }
    }
}

/// What a game's moves have left behind by the root of a search. It is worked out afresh from those moves, so a
/// take-back or a new position gets the right one.
#[derive(Debug, Clone)]
pub(crate) struct GameContext {
    seed: u64,
    /// By square. It is empty if the player never asks.
    identities: Vec<Option<Identity>>,
    /// Each colour keeps its own of each trail.
    trails: Vec<ByColor<[Mark; 64]>>,
    /// The keys of the positions that could come again.
    keys: Vec<u64>,
    /// What an agent program's pieces have handed over, by their squares at the root. It is empty if none has.
    goals: Vec<Goals>,
}

/// What a piece's moves gain by the square that they go to.
pub(crate) type Goals = [Mark; 64];

impl GameContext {
    const UNKNOWN: Self =
        Self { seed: 0, identities: Vec::new(), trails: Vec::new(), keys: Vec::new(), goals: Vec::new() };

    pub(crate) fn of(rulebook: &Rulebook, game: &Game, seed: u64) -> Self {
        let mut context = Self::at_start(rulebook, game.start(), seed);
        if rulebook.reads_the_past() || !context.trails.is_empty() {
            game.moves().iter().zip(&game.positions()[1..]).for_each(|(&mv, next)| context.play(rulebook, mv, next));
        }
        context
    }

    pub(crate) fn at_start(rulebook: &Rulebook, position: &Position, seed: u64) -> Self {
        let mut context = Self { seed, ..Self::UNKNOWN };
        if rulebook.reads_identities() {
            let at_home = |square: Square| Some(Identity::at_home(position.piece_at(square)?, square));
            context.identities = Square::ALL.map(at_home).to_vec();
        }
        context.trails = vec![ByColor::new_with(|_| [Mark(0); 64]); rulebook.behaviours().trail_names().len()];
        context.keys.extend(rulebook.reads_the_past().then(|| position.key()));
        context.lay(rulebook, position, None);
        context
    }

    /// Takes in a move of the game, which led to `position`.
    pub(crate) fn play(&mut self, rulebook: &Rulebook, mv: Move, position: &Position) {
        if position.halfmoves() == 0 {
            self.keys.clear();
        }
        self.keys.push(position.key());
        if !self.identities.is_empty() {
            let mut lift = |square: Square| self.identities[square.to_usize()].take().map(|piece| piece.after(1));
            let (mover, met) = (lift(mv.from()), lift(mv.victim_square()));
            if mv.is_castle() {
                self.identities[mv.rook_landing().to_usize()] = met;
            }
            self.identities[mv.landing().to_usize()] = mover;
        }
        for (number, trail) in self.trails.iter_mut().enumerate() {
            trail.iter_mut().flatten().for_each(|amount| *amount = rulebook.behaviours().evaporated(number, *amount));
        }
        self.lay(rulebook, position, Some(mv));
    }

    fn lay(&mut self, rulebook: &Rulebook, position: &Position, last_move: Option<Move>) {
        if self.trails.is_empty() {
            return;
        }
        let attacks = AttackMap::of(position);
        let query = Query { last_move, past: self.at_root(), ..Query::new(position, &attacks, &[]) };
        for (deposits, trail) in Direct::default().deposits(rulebook, query).into_iter().zip(&mut self.trails) {
            for Deposit { color, square, amount } in deposits {
                let there = &mut trail[color][square.to_usize()];
                *there = Mark((*there + amount).0.clamp(-LARGEST_VALUE.0, LARGEST_VALUE.0));
            }
        }
    }

    pub(crate) fn set_goals(&mut self, square: Square, goals: Goals) {
        self.goals.resize(64, [Mark(0); 64]);
        self.goals[square.to_usize()] = goals;
    }

    pub(crate) fn at_root(&self) -> Past<'_> {
        self.after(&[])
    }

    pub(crate) fn after<'a>(&'a self, line: &'a [Option<Move>]) -> Past<'a> {
        Past { game: self, line }
    }
}

/// How a position came about: the game, and then a line of the search, with `None` for a pass.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Past<'a> {
    game: &'a GameContext,
    pub(crate) line: &'a [Option<Move>],
}

impl Past<'_> {
    /// For a position by itself. Each piece is at home, and there are no trails.
    pub(crate) const UNKNOWN: Past<'static> = Past { game: &GameContext::UNKNOWN, line: &[] };

    pub(super) fn seed(self) -> u64 {
        self.game.seed
    }

    /// Follows the piece on `square` back along the line: where it stood at the root, and how often it has moved since.
    fn trace_back(self, square: Square) -> (Square, u16) {
        self.line.iter().rev().flatten().fold((square, 0), |(square, moves), mv| {
            if mv.landing() == square {
                (mv.from(), moves + 1)
            } else if mv.is_castle() && mv.rook_landing() == square {
                (mv.to(), moves + 1)
            } else {
                (square, moves)
            }
        })
    }

    pub(super) fn occurrences(self, position: &Position) -> usize {
        self.game.keys.iter().filter(|&&key| key == position.key()).count()
    }

    /// Adds what each of `moves` gains by its piece's goals to its mark.
    #[inline(always)]
    pub(crate) fn add_goals(self, moves: &[Move], marks: &mut [Mark]) {
        if !self.game.goals.is_empty() {
            self.look_up_goals(moves, marks);
        }
    }

    #[inline(never)]
    fn look_up_goals(self, moves: &[Move], marks: &mut [Mark]) {
        let mut marks = marks.iter_mut();
        for own in moves.chunk_by(|one, next| one.from() == next.from()) {
            let goals = &self.game.goals[self.trace_back(own[0].from()).0.to_usize()];
            own.iter().zip(&mut marks).for_each(|(mv, mark)| *mark = *mark + goals[mv.landing().to_usize()]);
        }
    }

    pub(super) fn identity(self, piece: Piece, square: Square) -> Identity {
        let (at_root, moves) = self.trace_back(square);
        let known = self.game.identities.get(at_root.to_usize()).copied().flatten();
        known.unwrap_or(Identity::at_home(piece, at_root)).after(moves)
    }

    /// A trail stays the same through a search.
    #[inline(always)]
    pub(crate) fn trail(self, number: usize, color: Color, square: Square) -> Mark {
        self.game.trails.get(number).map_or(Mark(0), |trail| trail[color][square.to_usize()])
    }
}
