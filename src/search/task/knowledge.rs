//! What a searching player can look up, as Shannon proposed: an opening book, and perfect endings.

use std::cmp::Ordering;
use std::path::PathBuf;

use rand::seq::IndexedRandom;
use shakmaty_syzygy::AmbiguousWdl;

use crate::chess::{Game, Move, Position, Score, Tablebases};
use crate::formats::polyglot::Book;
use crate::params::{is_not, params};
use crate::random;
use crate::search::select::verdict::{Reason, Verdict};
use crate::search::{Report, Task};

params! {
    pub(crate) struct KnowledgeParams {
        /// A Polyglot opening book. Its moves are chosen at random, by their weights and the seed.
        book: Option<PathBuf> = None;
        /// The book is used up to this move number.
        book_moves: i32 = 100, 1..=1000, when is_not("knowledge.book", "");
        /// Folders of Syzygy endgame tables, separated as in `PATH`.
        syzygy: Option<PathBuf> = None;
        /// The tables are used only with at most this many pieces on the board.
        syzygy_pieces: i32 = 7, 0..=7, when is_not("knowledge.syzygy", "");
    }
}

#[derive(Debug, Default)]
pub(crate) struct Knowledge {
    book: Option<Book>,
    book_moves: u32,
    tables: Option<Tablebases>,
    /// What is wrong with the files. A GUI's game goes on without them, and a match does not begin.
    pub(crate) faults: Vec<String>,
}

/// What the endgame tables say about the root.
pub(in crate::search) struct Guidance {
    /// The moves that keep the best result, each with whether it is the surest way there.
    pub(in crate::search) moves: Vec<(Move, bool)>,
    pub(in crate::search) score: Score,
    /// The tables alone will get there, so the search is only looking for a quick mate, and does not probe them.
    pub(in crate::search) is_complete: bool,
}

impl Knowledge {
    pub(crate) fn open(params: &KnowledgeParams) -> Self {
        let (mut faults, pieces) = (Vec::new(), params.syzygy_pieces as usize);
        let book = params.book.as_deref().and_then(|path| Book::open(path, &mut faults));
        let tables = params.syzygy.as_deref().and_then(|folders| Tablebases::open(folders, pieces, &mut faults));
        faults.iter().for_each(|fault| tracing::warn!("{fault}"));
        Self { book, book_moves: params.book_moves as u32, tables, faults }
    }

    /// A move from the book, unless analysis was asked for.
    pub(crate) fn book_move(&self, task: &Task<'_>) -> Option<Report> {
        let (position, limits) = (task.game.position(), task.limits);
        let is_play = !limits.is_analysis
            && !limits.infinite
            && limits.lines == 1
            && limits.only.is_empty()
            && limits.mate.is_none();
        let moves = self.book.as_ref().filter(|_| is_play && position.fullmoves() <= self.book_moves)?.moves(position);
        let &(chosen, _) = moves
            .choose_weighted(&mut random::generator(task.seed, position.key()), |(_, weight)| u32::from(*weight))
            .ok()?;
        Some(task.unsearched(chosen, |_, _| Verdict::search(Reason::Book)))
    }

    /// The exact result of a position `ply` plies into the search, if the tables have it.
    /// They assume a fresh fifty-move count, so they are asked only just after it was reset.
    pub(in crate::search) fn probe(&self, position: &Position, ply: usize) -> Option<Score> {
        let tables = self.tables.as_ref().filter(|tables| position.halfmoves() == 0 && tables.covers(position))?;
        tables.outcome(position).map(|outcome| match outcome {
            Ordering::Greater => Score::table_win_at(ply),
            Ordering::Equal => Score::DRAW,
            Ordering::Less => -Score::table_win_at(ply),
        })
    }

    /// The root moves that are the surest way to the tables' result, if they have the position.
    pub(crate) fn surest_moves(&self, task: &Task<'_>) -> Option<Vec<Move>> {
        Some(self.guide(task)?.moves.into_iter().filter_map(|(mv, is_surest)| is_surest.then_some(mv)).collect())
    }

    pub(in crate::search) fn guide(&self, task: &Task<'_>) -> Option<Guidance> {
        let tables = self.tables.as_ref().filter(|tables| tables.covers(task.game.position()))?;
        let mut game = task.game.clone();
        let worths =
            task.candidates().map(|(mv, _)| Some((mv, tables.worth(&mut game, mv)?))).collect::<Option<Vec<_>>>()?;
        let best = worths.iter().map(|(_, worth)| *worth).max()?;
        let is_complete = worths.iter().all(|(_, worth)| worth.progress.is_some());
        // A search that has once gone round in a circle is not trusted with the choice again.
        let only_surest = is_complete && has_repeated(&game);
        let sound =
            worths.into_iter().filter(|(_, worth)| worth.outcome == best.outcome && (*worth == best || !only_surest));
        let score = match best.outcome {
            AmbiguousWdl::Win | AmbiguousWdl::MaybeWin => Score::table_win_at(0),
            AmbiguousWdl::Loss | AmbiguousWdl::MaybeLoss => -Score::table_win_at(0),
            _ => Score::DRAW,
        };
        Some(Guidance {
            moves: sound.map(|(mv, worth)| (mv, worth == best || !is_complete)).collect(),
            score,
            is_complete,
        })
    }
}

/// Whether any position has come up twice since the last capture or pawn move.
fn has_repeated(game: &Game) -> bool {
    let mut seen = std::collections::HashSet::new();
    !game
        .positions()
        .iter()
        .rev()
        .take(usize::from(game.position().halfmoves()) + 1)
        .all(|position| seen.insert(position.key()))
}
