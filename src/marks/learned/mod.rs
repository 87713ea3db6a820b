//! Step 3 with fitted weights and a richer local view.
//!
//! A term looks at one thing that the piece can see, and says which of its cases this is. The case's
//! weight, for the piece's role and the phase of the game, is the term's value. A mark is the sum, and
//! is a log-probability up to a constant. [`terms`] declares them all.

pub(super) mod context;
pub(super) mod of_move;
pub(super) mod of_piece;
pub(super) mod scene;
pub(super) mod table;
mod terms;
mod weights;

use context::{MoveContext, PieceContext};
use scene::Scene;
pub(crate) use terms::{TERMS, TermScales};
pub(crate) use weights::{Learned, LearnedWeights};

use super::{Me, Sink, View};
use crate::chess::{Move, Role};
use crate::cpu::dispatch;

impl Learned {
    /// For the search each role gets its own copy of the rule, rid of the cases that it cannot meet. That is faster, and
    /// too slow to compile for every sink.
    pub(super) fn mark<S: Sink>(&self, view: &View<'_>, moves: &[Move], sink: &mut S) {
        if !S::ONLY_SUMS {
            let scene = Scene::new(view);
            return view.by_piece(moves).for_each(|(me, own)| self.judge(view, &scene, &me, own, sink));
        }
        dispatch!(|| {
            let scene = Scene::new(view);
            for (me, own) in view.by_piece(moves) {
                match me.role {
                    Role::Pawn => self.judge(view, &scene, &Me { role: Role::Pawn, ..me }, own, sink),
                    Role::Knight => self.judge(view, &scene, &Me { role: Role::Knight, ..me }, own, sink),
                    Role::Bishop => self.judge(view, &scene, &Me { role: Role::Bishop, ..me }, own, sink),
                    Role::Rook => self.judge(view, &scene, &Me { role: Role::Rook, ..me }, own, sink),
                    Role::Queen => self.judge(view, &scene, &Me { role: Role::Queen, ..me }, own, sink),
                    Role::King => self.judge(view, &scene, &Me { role: Role::King, ..me }, own, sink),
                }
            }
        });
    }

    #[inline(always)]
    fn judge(&self, view: &View<'_>, scene: &Scene, me: &Me, moves: &[Move], sink: &mut impl Sink) {
        let page = self.page(scene.stage, me.role);
        let piece = PieceContext { view, scene, me };
        sink.open_piece();
        terms::weigh_piece(&piece, page, sink);
        sink.share();
        for &mv in moves {
            terms::weigh_move(&MoveContext::new(piece, mv), page, sink);
            sink.close();
        }
    }
}
