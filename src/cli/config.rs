//! `marchant config`

use super::console;
use super::table::Table;
use crate::config::{self, Player, presets};
use crate::error::Result;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// List the presets
    List,
    /// Print a player in full, as a file that can be edited and used
    Show {
        /// A preset or a file, with any overrides
        player: String,
    },
    /// Check a player file, and warn of keys that have no effect
    Check {
        /// The TOML file
        file: String,
    },
}

pub(super) fn run(command: &Command) -> Result<()> {
    match command {
        Command::List => {
            let mut table = Table::new(["<preset", "<what it is"]);
            presets::ALL.iter().for_each(|preset| table.row([preset.name.to_owned(), preset.summary().to_owned()]));
            console::print(&table.render())
        }
        Command::Show { player } => console::print(&Player::load(player)?.to_toml()),
        Command::Check { file } => {
            let (player, warnings) = config::check_file(file)?;
            warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
            let caveat = if warnings.is_empty() {
                String::new()
            } else {
                format!(", with {} key(s) that have no effect", warnings.len())
            };
            console::print_line(format_args!("{file} is a valid player, named {}{caveat}.", player.name()))
        }
    }
}
