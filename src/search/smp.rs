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

/// What the thread with the lowest score counts for in a vote, in centipawns.
const LEAST_VOTE: i32 = 10;

/// Searches with one thread for each [`ThreadData`]. The first is the caller's: only it sends messages, reports and minds the clock.
pub(super) fn search(
    shared: &Shared<'_>,
    (main, helpers): (&mut ThreadData, &mut [ThreadData]),
    marker: &mut dyn Marker,
    watcher: &mut impl Watcher,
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
        let dismissal = Dismissal(shared);
        let mut report = Searcher::new(shared, main, marker, watcher, true).deepen(on_progress);
        drop(dismissal);
        let mut helpers: Vec<Report> = helpers.into_iter().filter_map(|helper| helper.join().ok()).collect();
        let found: Vec<&Progress> = [&report].into_iter().chain(&helpers).map(|report| &report.found).collect();
        let chosen = believed(&found, shared.setup.search.vote);
        if chosen > 0 && shared.limits.lines == 1 && shared.limits.watch.is_empty() {
            let helper = helpers.swap_remove(chosen - 1);
            (report.found, report.root) = (helper.found, helper.root);
        }
        (report.found.nodes, report.found.time) = (shared.nodes.load(Relaxed), shared.control.elapsed());
        report
    })
}

/// Which thread to believe. The main one is the first, and wins ties.
fn believed(found: &[&Progress], vote: bool) -> usize {
    let highest = (0..found.len()).rev().max_by_key(|&thread| found[thread].score());
    // A proof needs neither depth nor a majority.
    if let Some(winning) = highest.filter(|&thread| found[thread].score().is_win()) {
        winning
    } else if vote && !found.iter().any(|thread| thread.score().is_loss()) {
        by_vote(found)
    } else {
        deeper_and_better(found)
    }
}

/// The main thread, unless another is both deeper and better.
fn deeper_and_better(found: &[&Progress]) -> usize {
    let beats = |one: &Progress, other: &Progress| one.depth > other.depth && one.score() > other.score();
    (1..found.len()).fold(0, |chosen, thread| if beats(found[thread], found[chosen]) { thread } else { chosen })
}

/// The deepest of the threads whose move has the most votes. A thread has more the deeper it got and the higher its score.
fn by_vote(found: &[&Progress]) -> usize {
    let searched = || found.iter().filter(|thread| thread.depth > 0);
    let lowest = searched().map(|thread| thread.score().raw()).min().unwrap_or(0);
    let weight = |thread: &&Progress| i64::from(thread.depth) * i64::from(thread.score().raw() - lowest + LEAST_VOTE);
    let votes = |mv| searched().filter(|thread| thread.best() == mv).map(weight).sum::<i64>();
    (0..found.len()).rev().max_by_key(|&thread| (votes(found[thread].best()), found[thread].depth)).unwrap_or(0)
}

/// Sends the helpers home when it is dropped, so that not even a panic leaves the scope waiting for them.
struct Dismissal<'a>(&'a Shared<'a>);

impl Drop for Dismissal<'_> {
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

    fn winner(vote: bool, threads: &[(Square, u32, Score)]) -> usize {
        let progress = |&(to, depth, score): &(Square, u32, Score)| Progress {
            depth,
            ..Progress::unsearched(Line { score, moves: vec![Move::plain(Square::G1, to)] }, Duration::ZERO)
        };
        believed(&threads.iter().map(progress).collect::<Vec<_>>().iter().collect::<Vec<_>>(), vote)
    }

    #[test]
    fn in_a_vote_two_threads_outweigh_one_that_is_a_little_better() {
        let [level, better] = [20, 23].map(Score::estimate);
        let threads = [(Square::H3, 12, better), (Square::F3, 11, level), (Square::F3, 12, level)];
        assert_eq!([true, false].map(|vote| winner(vote, &threads)), [2, 0]);
        assert_eq!(winner(true, &[(Square::H3, 12, level), (Square::F3, 12, level)]), 0);
    }

    #[test]
    fn the_shortest_mate_is_played_whichever_thread_found_it() {
        let mut threads = [
            (Square::H3, 9, Score::mate_at(7)),
            (Square::F3, 12, Score::estimate(20)),
            (Square::F3, 12, Score::mate_at(9)),
        ];
        for finder in 0..threads.len() {
            assert_eq!([true, false].map(|vote| winner(vote, &threads)), [finder; 2]);
            threads.rotate_right(1);
        }
    }
}
