//! The line that self-play prints for each move.

use super::referee::Turn;
use crate::agents::Decision;
use crate::config::Params;
use crate::formats::notation;
use crate::search::select::{Method, Scope};
use crate::search::{Algorithm, Stats};

pub(super) fn line(&Turn { game, player, choice, .. }: &Turn<'_>, name_width: usize) -> String {
    let position = game.position();
    let score = choice.score.map(|score| score.to_string()).unwrap_or_default();
    let (number, san) = (notation::move_number(position), notation::san(position, choice.mv));
    let (number, dots) = number.split_at(number.find('.').unwrap_or(0));
    let agents = choice.decision.as_ref().map(agents_at_work).unwrap_or_default();
    format!(
        "{number:>3}{dots:<3} {san:<7} {player:<name_width$} {score:>7}  depth {:>2}{agents}",
        choice.depth.unwrap_or(0)
    )
}

/// Who proposed the move, and what the marks spared the search.
fn agents_at_work(decision: &Decision) -> String {
    let (Params { search, select, .. }, (kept, legal)) = (decision.player().params(), decision.kept());
    let Stats { searched, pruned, pruned_by_marks, reduced_by_marks, .. } = decision.stats();
    let percent = |part: u64| 100.0 * part as f64 / (searched + pruned).max(1) as f64;
    let reads_marks = search.algorithm == Algorithm::Pvs && select.scope != Scope::None;
    let cuts_the_root =
        search.algorithm == Algorithm::TopMark || reads_marks && select.prune && select.method != Method::Probability;
    let parts = [
        decision.proposer().map(|(piece, rank)| format!("{:<15} rank {rank:>2} of {legal:<2}", piece.to_string())),
        (cuts_the_root || kept < legal).then(|| format!("kept {kept:>2} of {legal}")),
        (reads_marks && select.scope == Scope::EveryPly && searched > 0).then(|| {
            format!(
                "marks pruned {:>2.0}% of the tree, reduced {:>2.0}%",
                percent(pruned_by_marks),
                percent(reduced_by_marks)
            )
        }),
        (search.algorithm == Algorithm::Pvs && !reads_marks).then(|| "marks not read".to_owned()),
        decision.is_varied().then(|| "(at random, for variety)".to_owned()),
    ];
    parts.into_iter().flatten().map(|part| format!("  {part}")).collect::<String>().trim_end().to_owned()
}
