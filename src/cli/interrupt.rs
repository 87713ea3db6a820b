//! Stopping cleanly on Ctrl-C, or when a scheduler or a closing terminal asks for it.

use std::time::Duration;

use super::console;
use crate::error::{Error, Result};
use crate::io::Cancel;

/// From here on a signal raises the flag, so that the command can stop cleanly. One that has not looked at
/// the flag two seconds later is ended anyway, which everything that we store is made to survive.
pub(super) fn catch() -> Result<Cancel> {
    let cancel = Cancel::default();
    let raised = cancel.clone();
    let on_interrupt = move || {
        raised.raise();
        std::thread::sleep(Duration::from_secs(2));
        console::complain(&Error::Interrupted);
        std::process::exit(130)
    };
    #[cfg(unix)]
    let under_nohup = ignore_hang_ups();
    ctrlc::set_handler(on_interrupt).map_err(Error::failed)?;
    #[cfg(unix)]
    if under_nohup {
        ignore_hang_ups();
    }
    Ok(cancel)
}

/// Says whether they were ignored already.
#[cfg(unix)]
fn ignore_hang_ups() -> bool {
    // SAFETY: ignoring a signal installs no code.
    unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN }
}
