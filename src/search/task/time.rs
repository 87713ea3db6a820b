//! The clock: how long a move may take, and the flags by which a search is ended from outside.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::params::params;
use crate::search::{Clock, Limits};

params! {
    pub(crate) struct TimeParams {
        /// Milliseconds that each move is expected to lose between the engine and the clock.
        overhead_ms: i32 = 10, 0..=10000;
        /// Milliseconds that it tries always to have on the clock, against a stall of the machine.
        reserve_ms: i32 = 100, 0..=60000;
        /// How many moves the remaining time is spread over.
        horizon: f64 = 15.0, 2.0..=100.0, step 2.0;
        /// How many moves more at the start of a game. That halves every 15 moves.
        opening_horizon: f64 = 12.0, 0.0..=100.0, step 4.0;
        /// The share of the increment that is spent at once.
        increment_share: f64 = 0.8, 0.0..=1.0, step 0.08;
        /// How many times its usual share one move may take.
        stretch: f64 = 3.5, 1.0..=10.0, step 0.4;
        /// How much sooner it moves when the best move took nearly all of the search's effort.
        effort_weight: f64 = 1.3, 0.0..=2.0, step 0.15;
        /// How much sooner it moves for each iteration that has kept the best move, up to eight.
        steadiness_weight: f64 = 0.05, 0.0..=0.15, step 0.01;
        /// How much longer it thinks, in percent, for each centipawn that the score has fallen, up to 50.
        fall_weight: f64 = 1.0, 0.0..=4.0, step 0.2;
    }
}

impl TimeParams {
    /// What is left to think in, of a time that a GUI allows for a move. A very short one is only halved.
    pub(crate) fn less_overhead(&self, time: Duration) -> Duration {
        let least = (time / 2).min(Duration::from_millis(5));
        time.saturating_sub(Duration::from_millis(self.overhead_ms as u64)).max(least)
    }
}

/// The outside world's hold on one search.
#[derive(Debug)]
pub(crate) struct Control {
    started: Instant,
    stopped: AtomicBool,
    pondering: AtomicBool,
}

impl Control {
    /// Starts the clock.
    pub(crate) fn new(pondering: bool) -> Self {
        Self { started: Instant::now(), stopped: AtomicBool::new(false), pondering: AtomicBool::new(pondering) }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub(crate) fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    pub(crate) fn ponder_hit(&self) {
        self.pondering.store(false, Relaxed);
    }

    pub(crate) fn is_pondering(&self) -> bool {
        self.pondering.load(Relaxed)
    }
}

/// The time allowed for one move.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Budget {
    /// Under a clock, what a move should take on average.
    pub(crate) usual: Option<Duration>,
    /// The search ends here, whatever it is doing.
    pub(crate) most: Option<Duration>,
}

impl Budget {
    pub(crate) fn new(limits: &Limits, params: &TimeParams, move_number: u32) -> Self {
        let horizon = params.horizon + params.opening_horizon * libm::exp2(-f64::from(move_number) / 15.0);
        let shares = limits.clock.map(|clock| Self::shares(clock, horizon, params));
        Self {
            usual: shares.map(|(usual, _)| usual),
            most: shares.map(|(_, most)| most).into_iter().chain(limits.movetime).min(),
        }
    }

    fn shares(clock: Clock, horizon: f64, params: &TimeParams) -> (Duration, Duration) {
        let available = clock.remaining.saturating_sub(Duration::from_millis(params.overhead_ms as u64)).as_secs_f64();
        let moves = clock.moves_to_go.map_or(horizon, |moves| f64::from(moves.max(1)).min(1.5 * horizon) + 1.0);
        let increment = params.increment_share * clock.increment.as_secs_f64();
        // Below the reserve it spends less than it gains, or with no increment a sliver of what is left.
        let spare = (available - f64::from(params.reserve_ms) / 1000.0).max(available / 16.0);
        let usual = spare / moves + increment;
        // The increment arrives only after the move, so it never lifts the ceiling past the clock.
        let ceiling = if clock.moves_to_go == Some(1) {
            0.8 * spare
        } else {
            (0.4 * spare + 0.75 * increment).min(0.5 * available)
        };
        (Duration::from_secs_f64(usual.min(ceiling)), Duration::from_secs_f64((usual * params.stretch).min(ceiling)))
    }

    /// Whether the search must end now.
    pub(crate) fn is_over(&self, control: &Control) -> bool {
        control.is_stopped() || (!control.is_pondering() && self.most.is_some_and(|most| control.elapsed() >= most))
    }

    /// How long the search can expect to run, if it is timed.
    pub(crate) fn expected(&self) -> Option<Duration> {
        self.usual.into_iter().chain(self.most).min()
    }

    /// Whether to move now, or to start an iteration that will take the search to `growth` times its length.
    pub(in crate::search) fn is_spent(
        &self,
        elapsed: Duration,
        growth: f64,
        signs: Signs,
        params: &TimeParams,
    ) -> bool {
        let halfway = elapsed.as_secs_f64() * growth.sqrt();
        let need = (1.0 + params.effort_weight * (0.65 - signs.effort))
            * (1.0 + params.steadiness_weight * (5.0 - f64::from(signs.steadiness.min(8))))
            * (1.0 + params.fall_weight * f64::from(signs.fall.clamp(-10, 50)) / 100.0);
        self.usual.is_some_and(|usual| halfway >= usual.as_secs_f64() * need)
    }
}

/// What an iteration says about whether more thought would change the move.
#[derive(Debug, Clone, Copy)]
pub(in crate::search) struct Signs {
    /// The share of all nodes that went to the best move. It is high when its rivals were refuted cheaply.
    pub(in crate::search) effort: f64,
    /// How many iterations running have kept the best move.
    pub(in crate::search) steadiness: u32,
    /// The centipawns lost since the last iteration.
    pub(in crate::search) fall: i32,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn most(remaining: u64, increment: u64, moves_to_go: Option<u32>) -> Duration {
        let clock = Clock {
            remaining: Duration::from_millis(remaining),
            increment: Duration::from_millis(increment),
            moves_to_go,
        };
        Budget::new(&Limits { clock: Some(clock), ..Limits::none() }, &TimeParams::default(), 1).most.unwrap()
    }

    #[test]
    fn neither_the_increment_nor_the_overhead_is_ever_spent() {
        assert!(most(50, 3000, None) < Duration::from_millis(40));
        assert!(most(50, 3000, Some(1)) < Duration::from_millis(40));
        assert_eq!(most(5, 3000, None), Duration::ZERO);
    }

    #[test]
    fn a_short_clock_grows_back_even_if_every_move_takes_the_most_it_may() {
        assert!(most(60, 10, None) < Duration::from_millis(10));
    }

    #[test]
    fn a_longer_horizon_in_the_opening_saves_time_for_later() {
        let params =
            TimeParams { horizon: 20.0, opening_horizon: 20.0, overhead_ms: 0, reserve_ms: 0, ..TimeParams::default() };
        let clock = Clock { remaining: Duration::from_secs(60), increment: Duration::ZERO, moves_to_go: None };
        let usual = |number| Budget::new(&Limits { clock: Some(clock), ..Limits::none() }, &params, number).usual;
        assert_eq!([0, 15, 30].map(|number| usual(number).unwrap().as_millis()), [1500, 2000, 2400]);
    }

    #[test]
    fn the_last_move_before_a_control_may_take_longer() {
        assert!(most(10_000, 0, Some(1)) > 3 * most(10_000, 0, Some(30)));
    }
}
