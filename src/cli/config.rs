//! `marchant config`

use super::console;
use super::table::Table;
use crate::config::{self, Params, Player, presets};
use crate::error::Result;
use crate::params::{Field, Kind, Parameter};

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
    /// Print every parameter with its default, range and meaning, as Markdown
    Reference,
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
            presets::ALL.iter().for_each(|preset| table.row([preset.name.to_owned(), preset.summary().to_owned()]));
            console::print(&table.render())
        }
        Command::Show { player } => console::print(&Player::load(player)?.to_toml()),
        Command::Reference => console::print(&reference()),
        Command::Spsa { player } => {
            console::print(&Player::load(player)?.tunables().iter().map(spsa_input).collect::<String>())
        }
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

/// `name, int|float, start, min, max, c_end, r_end`, with the learning rate that OpenBench suggests.
fn spsa_input(parameter: &Parameter) -> String {
    let Parameter { declared, kind, value } = parameter;
    let ((min, max), kind) = (declared.range.unwrap_or_default(), if *kind == Kind::Integer { "int" } else { "float" });
    format!("{}, {kind}, {value}, {min}, {max}, {}, 0.002\n", declared.key, declared.step.unwrap_or(1.0))
}

fn reference() -> String {
    let mut tables: Vec<(String, String)> = Vec::new();
    for parameter in Params::default().parameters() {
        let Parameter { declared, kind, value } = &parameter;
        let (table, name) = declared.key.rsplit_once('.').unwrap_or_default();
        let values = match (kind, declared.range) {
            (Kind::Choice(words), _) => words.iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", "),
            (_, Some((min, max))) => format!("{min} to {max}"),
            _ => parameter.domain(),
        };
        let step = declared.step.map(|step| step.to_string()).unwrap_or_default();
        let row = format!("| `{name}` | `{}` | {values} | {step} | {} |\n", value.to_toml(), declared.doc);
        match tables.iter_mut().find(|(listed, _)| listed == table) {
            Some((_, rows)) => *rows += &row,
            None => tables.push((table.to_owned(), row)),
        }
    }
    let mut page = "# Parameters\n\n`marchant config reference` prints this page. A default never changes, and is what a stored player gets for a key that it\nlacks; `marchant config show PLAYER` prints a preset's own values. A parameter with a step can be tuned, and the step is a\nchange large enough to show in play.\n".to_owned();
    // Tables that are alike, as the six roles' are, share one section.
    for alike in tables.chunk_by(|one, next| one.1 == next.1) {
        let names: Vec<String> = alike.iter().map(|(table, _)| format!("`[{table}]`")).collect();
        page += &format!(
            "\n## {}\n\n| Key | Default | Values | Step | Meaning |\n| --- | --- | --- | --- | --- |\n{}",
            names.join(", "),
            alike[0].1
        );
    }
    page
}
