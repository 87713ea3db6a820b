//! Several searchers on one position. They share only the hash table, and soon drift apart, so each
//! keeps finding there what another has already worked out ("lazy SMP").

use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::searcher::Searcher;
use super::state::Shared;
use super::task::watch::{Unwatched, Watcher};
use super::thread_data::ThreadData;
use super::{ByCall, Marker, Progress, Report};

/// Room for the longest line of the search, even unoptimised. Pages that are never touched cost nothing.
pub(crate) const STACK_SIZE: usize = 16 << 20;

/// Searches with one thread for each [`ThreadData`]. The first is the caller's: only it sends messages, reports and minds the clock.
pub(super) fn search<W: Watcher>(
    shared: &Shared<'_>,
    (main, helpers): (&mut ThreadData, &mut [ThreadData]),
    marker: &mut dyn Marker,
    watcher: &mut W,
    on_progress: &mut dyn FnMut(&Progress),
) -> Report {
    thread::scope(|scope| {
        let help = |data: &mut ThreadData| {
            Searcher::new(shared, data, &mut ByCall::new(shared.setup.rulebook), &mut Unwatched, false)
                .deepen(&mut |_| {})
        };
        // A helper that the system will not start is done without.
        let start = |data| {
            thread::Builder::new()
                .name("helper".to_owned())
                .stack_size(STACK_SIZE)
                .spawn_scoped(scope, move || help(data))
                .ok()
        };
        let helpers: Vec<_> = helpers.iter_mut().filter_map(start).collect();
        let stop_helpers = StopHelpers(shared);
        let mut report = Searcher::new(shared, main, marker, watcher, true).deepen(on_progress);
        drop(stop_helpers);
        let mut helpers: Vec<Report> = helpers.into_iter().filter_map(|helper| helper.join().ok()).collect();
        let found: Vec<&Progress> = [&report].into_iter().chain(&helpers).map(|report| &report.found).collect();
        let chosen = believed(&found);
        if chosen > 0 && shared.limits.lines == 1 && !W::IS_WATCHING {
            let helper = helpers.swap_remove(chosen - 1);
            (report.found, report.root) = (helper.found, helper.root);
        }
        (report.found.nodes, report.found.time) = (shared.nodes.load(Relaxed), shared.control.elapsed());
        report
    })
}

/// Which thread to believe: one that has proved a win, or else the main one, unless another is both deeper and better.
fn believed(found: &[&Progress]) -> usize {
    let beats = |one: &Progress, other: &Progress| {
        one.score() > other.score() && (one.depth > other.depth || one.score().is_win())
    };
    (1..found.len()).fold(0, |chosen, thread| if beats(found[thread], found[chosen]) { thread } else { chosen })
}

/// Sends the helpers home when it is dropped, so that not even a panic leaves the scope waiting for them.
struct StopHelpers<'a>(&'a Shared<'a>);

impl Drop for StopHelpers<'_> {
    fn drop(&mut self) {
        self.0.is_over.store(true, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::chess::{Move, Score, Square};
    use crate::search::Line;

    fn winner(threads: &[(Square, u32, Score)]) -> usize {
        let progress = |&(to, depth, score): &(Square, u32, Score)| Progress {
            depth,
            ..Progress::unsearched(Line { score, moves: vec![Move::plain(Square::G1, to)] }, Duration::ZERO)
        };
        believed(&threads.iter().map(progress).collect::<Vec<_>>().iter().collect::<Vec<_>>())
    }

    #[test]
    fn a_helper_is_believed_only_if_it_is_deeper_and_better() {
        let [level, better] = [20, 23].map(Score::estimate);
        let against_main = |depth, score| winner(&[(Square::H3, 12, level), (Square::F3, depth, score)]);
        assert_eq!([against_main(13, better), against_main(12, better), against_main(13, level)], [1, 0, 0]);
    }

    #[test]
    fn the_shortest_mate_is_played_whichever_thread_found_it() {
        let mut threads = [
            (Square::H3, 9, Score::mate_at(7)),
            (Square::F3, 12, Score::estimate(20)),
            (Square::F3, 12, Score::mate_at(9)),
        ];
        for finder in 0..threads.len() {
            assert_eq!(winner(&threads), finder);
            threads.rotate_right(1);
        }
    }
}
