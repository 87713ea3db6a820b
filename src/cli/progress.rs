//! A progress bar on a terminal, and a plain line now and then anywhere else.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::Context;
use super::console::{self, BARS};
use crate::io::Meter;
use crate::study::Audience;

const PLAIN_INTERVAL: Duration = Duration::from_secs(10);

pub(super) struct Progress {
    bar: Option<ProgressBar>,
    quiet: bool,
    unit: String,
    total: u64,
    /// When this began, and how much was already done then.
    start: (Instant, u64),
    last_line: Instant,
}

impl Progress {
    pub(super) fn new(context: &Context, unit: &str, done: u64, total: u64) -> Self {
        let bar = (!context.quiet && std::io::stderr().is_terminal()).then(|| {
            let style =
                ProgressStyle::with_template("{bar:24} {wide_msg}").unwrap_or_else(|_| ProgressStyle::default_bar());
            BARS.add(ProgressBar::new(total).with_style(style))
        });
        let mut progress = Self {
            bar,
            quiet: context.quiet,
            unit: unit.to_owned(),
            total,
            start: (Instant::now(), done),
            last_line: Instant::now(),
        };
        progress.show(done, "");
        progress
    }

    pub(super) fn show(&mut self, done: u64, detail: &str) {
        let pace = self.start.0.elapsed().as_secs_f64() / done.saturating_sub(self.start.1) as f64;
        let left = Duration::try_from_secs_f64(pace * self.total.saturating_sub(done) as f64)
            .map(|left| format!(", {} left", HumanDuration(left)));
        let line = format!("{done}/{} {}{}  {detail}", self.total, self.unit, left.unwrap_or_default());
        if let Some(bar) = &self.bar {
            bar.set_message(line);
            bar.set_position(done);
        } else if !self.quiet && self.last_line.elapsed() >= PLAIN_INTERVAL {
            self.last_line = Instant::now();
            console::note(line.trim_end());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

/// One progress bar after another.
pub(super) struct Bars<'a> {
    context: &'a Context,
    current: Option<Progress>,
}

impl<'a> Bars<'a> {
    pub(super) fn new(context: &'a Context) -> Self {
        Self { context, current: None }
    }
}

impl Meter for Bars<'_> {
    fn begin(&mut self, unit: &str, done: u64, total: u64) {
        self.current = None;
        if !self.context.quiet && done < total {
            console::note(format_args!(
                "{} {unit}{}",
                console::grouped(total),
                if done > 0 { format!(", of which {} are done", console::grouped(done)) } else { String::new() }
            ));
        }
        self.current = Some(Progress::new(self.context, unit, done, total));
    }

    fn show(&mut self, done: u64, detail: &str) {
        self.current.iter_mut().for_each(|progress| progress.show(done, detail));
    }
}

impl Audience for Bars<'_> {
    fn announce(&mut self, news: &str) {
        self.current = None;
        if !self.context.quiet {
            console::note(news);
        }
    }
}
