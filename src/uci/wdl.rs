//! The chances of a win, a draw and a loss that go with a score.

use crate::chess::Score;

/// The score at which half of the games are won, and how quickly that share changes, in centipawns.
/// `docs/uci.md` says how they were fitted.
const EVEN_ODDS: f64 = 175.0;
const SPREAD: f64 = 85.0;

/// In thousandths. `is_certain` is for a game that is over, or is known to be drawn.
pub(super) fn chances(score: Score, is_certain: bool) -> [u32; 3] {
    let of_winning = |score: Score| {
        if score.is_proven() || is_certain {
            1000 * u32::from(score.is_win())
        } else {
            (1000.0 / (1.0 + libm::exp((EVEN_ODDS - f64::from(score.raw())) / SPREAD))).round() as u32
        }
    };
    let (win, loss) = (of_winning(score), of_winning(-score));
    [win, 1000 - win - loss, loss]
}
