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

use super::{Me, Rule, Sink, View};
use crate::chess::Move;

impl Rule for Learned {
    type Scene = Scene;

    #[inline(always)]
    fn scene(&self, view: &View<'_>) -> Scene {
        Scene::new(view)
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
