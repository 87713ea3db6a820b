//! `marchant tune`

use std::path::PathBuf;

use super::Context;
use super::args::{CacheArgs, JobsArgs};
use super::console::{self, BOLD, styled};
use super::interrupt;
use super::progress::Bars;
use super::table::Table;
use crate::error::{Error, Result, excerpt, refuse};
use crate::tune::{self, Outcome, Recipe, TuneContext, recipes};

#[derive(clap::Args)]
#[command(after_help = "With no recipe it lists the built-in ones. The same command resumes a run that was stopped.")]
pub(super) struct Args {
    /// A built-in recipe, such as `quick`, or a TOML file
    recipe: Option<String>,
    /// Print a built-in recipe, to copy and change, and do not run it
    #[arg(long, requires = "recipe")]
    show: bool,
    /// Where the tuned player and the report go [default: a folder in runs/, named for the recipe]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    cache: CacheArgs,
    #[command(flatten)]
    jobs: JobsArgs,
    /// Print one JSON document
    #[arg(long, requires = "recipe", conflicts_with = "show")]
    json: bool,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<()> {
    let Some(reference) = &args.recipe else {
        let mut table = Table::new(["<recipe", "<what it does"]);
        recipes::ALL.iter().for_each(|(name, toml)| {
            table.row([*name, toml.lines().next().unwrap_or_default().trim_start_matches("# ")].map(str::to_owned))
        });
        return console::print(&table.render());
    };
    if args.show {
        let Some(toml) = recipes::find(reference) else {
            refuse!("there is no built-in recipe \"{}\"; `marchant tune` lists them", excerpt(reference))
        };
        return console::print(toml);
    }
    let recipe = Recipe::load(reference)?;
    let folder = args.out.clone().map_or_else(|| recipe.default_folder(), Ok)?;
    let (cancel, mut bars) = (interrupt::catch()?, Bars::new(context));
    let outcome = tune::run(
        &recipe,
        &folder,
        &mut TuneContext {
            jobs: args.jobs.count(),
            data_folder: args.cache.folder.clone(),
            cancel: &cancel,
            meter: &mut bars,
        },
    );
    drop(bars);
    match outcome {
        Ok(outcome) if args.json => console::print_json(&outcome),
        Ok(outcome) => console::print(&describe(&outcome)),
        Err(error) => {
            if !matches!(error, Error::Input(_)) {
                console::note(format_args!(
                    "The work so far is kept in {}. The same command resumes it.",
                    folder.display()
                ));
            }
            Err(error)
        }
    }
}

fn describe(outcome: &Outcome) -> String {
    let mut blocks = Vec::new();
    if !outcome.sweep.is_empty() {
        let mut table = Table::new(["<point", "games", "Elo"]);
        outcome.sweep.iter().for_each(|point| table.row(point.cells()));
        blocks.push(table.render());
    }
    if !outcome.changes.is_empty() {
        let mut table = Table::new(["<parameter", "before", "after"]);
        outcome.changes.iter().for_each(|change| table.row(change.cells()));
        blocks.push(table.render());
    }
    blocks.push(format!("{}\n{}\n", styled(BOLD, &outcome.summary), outcome.evidence.join("\n")));
    blocks.push(format!(
        "The player is {}\nThe report is {}\n",
        outcome.spec,
        outcome.player.with_file_name("report.html").display()
    ));
    blocks.join("\n")
}
