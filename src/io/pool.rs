//! Work spread over threads, with the results gathered on the caller's.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

use super::{Cancel, memory};
use crate::error::{Error, Result, refuse};

pub(crate) const MOST_JOBS: usize = 1024;

/// In megabytes: two colonies with the usual hash tables, and the addresses that their threads reserve.
const MEMORY_OF_A_JOB: usize = 200;

/// Refuses more jobs than cores if they would not fit in memory, since running out of that cannot be caught.
pub(crate) fn check_room(jobs: usize) -> Result<()> {
    if jobs > default_jobs()
        && let Some(free) = memory::free_megabytes().filter(|&free| jobs * MEMORY_OF_A_JOB > free)
    {
        let most = default_jobs().max(free / MEMORY_OF_A_JOB);
        refuse!("{jobs} jobs need about {MEMORY_OF_A_JOB} MB each, and {free} MB are free; use --jobs {most} or fewer");
    }
    Ok(())
}

/// One job a core.
pub(crate) fn default_jobs() -> usize {
    thread::available_parallelism().map_or(1, usize::from).min(MOST_JOBS)
}

/// Runs `work` on each item, on `jobs` threads, and hands `gather` each result as it comes.
///
/// `spawn` makes a thread's own state, such as its engines, from the flag that calls that thread off. The first
/// error, or a `Break`, calls off the rest. Results that were finished by then are still gathered, unless
/// it was `gather` that ended it.
pub(crate) fn run<Item, State, Done: Send>(
    jobs: usize,
    cancel: &Cancel,
    items: impl Iterator<Item = Item> + Send,
    spawn: impl Fn(&Cancel) -> Result<State> + Sync,
    work: impl Fn(&mut State, Item) -> Result<Done> + Sync,
    mut gather: impl FnMut(Done) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let jobs = jobs.min(items.size_hint().1.unwrap_or(usize::MAX));
    let (items, called_off) = (Mutex::new(items.fuse()), cancel.child());
    let next = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
    let run_worker = |results: mpsc::SyncSender<Result<Done>>| {
        let outcome = spawn(&called_off).and_then(|mut state| {
            while let Some(item) = next() {
                called_off.check()?;
                results.send(Ok(work(&mut state, item)?)).map_err(|_| Error::Interrupted)?;
            }
            Ok(())
        });
        if let Err(error) = outcome {
            let _ = results.send(Err(error));
        }
    };
    thread::scope(|scope| {
        let (sender, results) = mpsc::sync_channel(jobs);
        let started = (0..jobs).try_for_each(|_| {
            let sender = sender.clone();
            thread::Builder::new().name("job".to_owned()).spawn_scoped(scope, || run_worker(sender)).map(drop)
        });
        drop(sender);
        let mut failure = started.err().map(|cause| Error::Failed(format!("cannot start {jobs} jobs: {cause}")));
        for result in results {
            match result.map(&mut gather) {
                Ok(Ok(ControlFlow::Continue(()))) => {}
                Ok(ended) => {
                    called_off.raise();
                    return ended.map(drop);
                }
                Err(error) => drop(failure.get_or_insert(error)),
            }
            if failure.is_some() {
                called_off.raise();
            }
        }
        failure.map_or(Ok(()), Err)
    })
}

/// [`run`], with the results gathered in the order of the items, so that they do not depend on `jobs`.
pub(crate) fn run_in_order<Item, State, Done: Send>(
    jobs: usize,
    cancel: &Cancel,
    items: impl Iterator<Item = Item> + Send,
    spawn: impl Fn(&Cancel) -> Result<State> + Sync,
    work: impl Fn(&mut State, Item) -> Result<Done> + Sync,
    mut gather: impl FnMut(Done) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let (mut early, mut due) = (BTreeMap::new(), 0);
    let numbered_work = |state: &mut State, (index, item): (usize, Item)| Ok((index, work(state, item)?));
    run(jobs, cancel, items.enumerate(), spawn, numbered_work, |(index, done)| {
        early.insert(index, done);
        while let Some(done) = early.remove(&due) {
            due += 1;
            if gather(done)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    })
}

/// What `gather` returns to go on.
pub(crate) const MORE: Result<ControlFlow<()>> = Ok(ControlFlow::Continue(()));

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_order_however_long_each_takes() {
        let mut squares = Vec::new();
        let work = |(): &mut (), n: u64| {
            thread::sleep(std::time::Duration::from_millis(n % 3));
            Ok(n * n)
        };
        run_in_order(
            4,
            &Cancel::default(),
            0..40,
            |_| Ok(()),
            work,
            |square| {
                squares.push(square);
                MORE
            },
        )
        .unwrap();
        assert_eq!(squares, (0..40).map(|n| n * n).collect::<Vec<_>>());
    }

    #[test]
    fn the_first_error_ends_endless_work() {
        let work = |(): &mut (), n: u64| if n == 7 { Err(Error::failed("seven")) } else { Ok(n) };
        assert_eq!(run(3, &Cancel::default(), 0.., |_| Ok(()), work, |_| MORE).unwrap_err().to_string(), "seven");
    }
}
