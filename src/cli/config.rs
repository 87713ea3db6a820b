//! `marchant config`

use super::table::Table;
use super::{console, reference};
use crate::config::{self, Player, presets};
use crate::error::Result;
use crate::params::{Kind, Parameter};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// List the presets
    List,
    /// Print a player in full, as a file that can be edited and used
    Show {
        /// A preset or a file, with any overrides
        player: String,
    },
    /// Check a player, and warn of keys that have no effect
    Check {
        /// A preset or a file, with any overrides
        player: String,
    },
    /// Print every parameter with its default, range and meaning, as Markdown
    Reference,
    /// Print every fact that a behaviour, a signal or a trail can read, as Markdown
    Facts,
    /// Print a player's tunable parameters as OpenBench's SPSA inputs
    Spsa {
        /// A preset or a file, with any overrides
        #[arg(default_value = "default")]
        player: String,
    },
}

pub(super) fn run(command: &Command) -> Result<()> {
    match command {
        Command::List => {
            let mut table = Table::new(["<preset", "<what it is"]);
            for (heading, names) in presets::GROUPS {
                table.rule(heading);
                let presets = names.iter().filter_map(|name| presets::find(name));
                presets.for_each(|preset| table.row([preset.name.to_owned(), preset.summary().to_owned()]));
            }
            console::print(&table.render())
        }
        Command::Show { player } => console::print(&Player::load(player)?.to_toml()),
        Command::Reference => console::print(&reference::parameters()?),
        Command::Facts => console::print(&reference::facts()),
        Command::Spsa { player } => {
            console::print(&Player::load(player)?.tunables().iter().map(spsa_input).collect::<String>())
        }
        Command::Check { player: file } => {
            let (player, warnings) = config::check_player(file)?;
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

/// `name, int|float, start, min, max, c_end, r_end`, with the learning rate that OpenBench suggests.
fn spsa_input(parameter: &Parameter) -> String {
    let Parameter { declared, kind, value } = parameter;
    let ((min, max), kind) = (declared.range.unwrap_or_default(), if *kind == Kind::Integer { "int" } else { "float" });
    format!("{}, {kind}, {value}, {min}, {max}, {}, 0.002\n", declared.key, declared.step.unwrap_or(1.0))
}
