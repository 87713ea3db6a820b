//! Noticing that the program was suspended, or the machine asleep, so that no player is blamed for the time.
//!
//! A thread looks at the clocks ten times a second, and a long gap between two looks is a pause. Unlike a signal, this
//! also shows a frozen container or virtual machine, and works on Windows.

use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use crate::error::{Error, Result};

const GLANCE: Duration = Duration::from_millis(100);
const SHORTEST_PAUSE: Duration = Duration::from_millis(500);
/// A machine that stalls all the time must still get through its games.
const MOST_REPEATS: u32 = 3;

#[derive(Clone, Copy)]
struct Pauses {
    count: u64,
    /// By the clock that deadlines use, which on some systems stops while the machine sleeps.
    lost: Duration,
    last_look: (Instant, SystemTime),
}

/// The pauses so far. Whoever wakes first after one counts it.
fn look() -> Pauses {
    static PAUSES: LazyLock<Mutex<Pauses>> = LazyLock::new(|| {
        let watch = || {
            loop {
                thread::sleep(GLANCE);
                look();
            }
        };
        // If no thread can be had, no engine can be started either.
        let _ = thread::Builder::new().name("pauses".to_owned()).spawn(watch);
        Mutex::new(Pauses { count: 0, lost: Duration::ZERO, last_look: (Instant::now(), SystemTime::now()) })
    });
    let mut pauses = PAUSES.lock().unwrap_or_else(PoisonError::into_inner);
    let now = (Instant::now(), SystemTime::now());
    let (steady, wall) = std::mem::replace(&mut pauses.last_look, now);
    let gap = now.0 - steady;
    if gap.max(now.1.duration_since(wall).unwrap_or_default()) > SHORTEST_PAUSE {
        (pauses.count, pauses.lost) = (pauses.count + 1, pauses.lost + gap);
    }
    *pauses
}

/// A time by which something is due. A pause puts it off.
#[derive(Clone, Copy)]
pub(crate) struct Deadline {
    due: Instant,
    lost_before: Duration,
}

impl Deadline {
    pub(crate) fn after(patience: Duration) -> Self {
        let pauses = look();
        Self { due: pauses.last_look.0 + patience, lost_before: pauses.lost }
    }

    /// `None` once it has passed.
    pub(crate) fn left(self) -> Option<Duration> {
        let pauses = look();
        (self.due + (pauses.lost - self.lost_before)).checked_duration_since(pauses.last_look.0)
    }
}

/// Plays a game. If it is against the clock and a pause fell in it, plays it again.
pub(crate) fn unbroken<T>(is_timed: bool, mut play: impl FnMut() -> Result<T>) -> Result<T> {
    for _ in (0..MOST_REPEATS).filter(|_| is_timed) {
        let before = look().count;
        let played = play();
        if look().count == before || matches!(played, Err(Error::Interrupted)) {
            return played;
        }
        tracing::warn!("the program was suspended during a timed game, which is played again");
    }
    play()
}
