//! The UCI door to a colony.

mod go;
mod options;
mod session;
mod speaker;
mod strength;
mod wdl;

use std::io;
use std::sync::mpsc;

use options::Options;
use session::{Event, Session};
pub(crate) use speaker::Speaker;

#[cfg(any(test, fuzzing))]
pub(crate) use self::go::limits as limits_of;
use crate::config::Player;
use crate::error::{Error, Result};
use crate::formats::uci;

/// Speaks UCI on standard input and output until told to quit, or until either closes.
pub(crate) fn run(player: Player, declares_tunables: bool, speaker: Speaker) -> Result<()> {
    let (events, inbox) = mpsc::sync_channel(1024);
    let from_gui = events.clone();
    // A plain thread, left behind at exit: a read of standard input cannot be cancelled.
    let reader = move || {
        let mut input = io::stdin().lock();
        while let Ok(Some(line)) = uci::read_line(&mut input) {
            if from_gui.send(Event::Line(line)).is_err() {
                return;
            }
        }
        let _ = from_gui.send(Event::InputClosed);
    };
    std::thread::Builder::new().name("input".to_owned()).spawn(reader).map_err(Error::failed)?;
    Session::new(Options::new(player, declares_tunables), speaker, events).run(inbox);
    Ok(())
}
