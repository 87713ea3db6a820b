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
        for helper in helpers.into_iter().filter_map(|helper| helper.join().ok()) {
            let (theirs, ours) = (&helper.found, &report.found);
            if shared.limits.lines == 1
                && shared.limits.watch.is_empty()
                && theirs.depth > ours.depth
                && theirs.score() > ours.score()
            {
                (report.found, report.root) = (helper.found, helper.root);
            }
        }
        (report.found.nodes, report.found.time) = (shared.nodes.load(Relaxed), shared.control.elapsed());
        report
    })
}

/// Sends the helpers home when it is dropped, so that not even a panic leaves the scope waiting for them.
struct Dismissal<'a>(&'a Shared<'a>);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.is_over.store(true, Relaxed);
    }
}
