//! `marchant gather`

use serde_json::json;

use super::Context;
use super::args::{CacheArgs, JobsArgs};
use super::console::{self, grouped};
use super::interrupt;
use super::progress::Bars;
use super::table::Table;
use crate::error::{Error, Result};
use crate::io::Shard;
use crate::tune::{self, Recipe, TuneContext};

#[derive(clap::Args)]
#[command(after_help = "\
The same command resumes a run that was stopped. To merge shards, put their files in one cache and run
`gather` or `tune` without --shard.")]
pub(super) struct Args {
    /// A built-in recipe or a TOML file, whose `data` tables name the teachers
    recipe: String,
    /// Play only part I of N, from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    cache: CacheArgs,
    #[command(flatten)]
    jobs: JobsArgs,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<()> {
    let (recipe, data_folder) = (Recipe::load(&args.recipe)?, args.cache.folder.clone());
    let (cancel, mut bars) = (interrupt::catch()?, Bars::new(context));
    let mut tuning = TuneContext { jobs: args.jobs.count(), data_folder, cancel: &cancel, meter: &mut bars };
    let files = tune::gather(&recipe, args.shard.unwrap_or(Shard::WHOLE), &mut tuning);
    drop(bars);
    if matches!(files, Err(Error::Interrupted)) {
        let folder = args.cache.folder.display();
        console::note(format_args!("The games so far are kept in {folder}. The same command resumes."));
    }
    if args.json {
        return console::print_json(&json!({ "data": files? }));
    }
    let mut table = Table::new(["<teacher", "positions", "games", "played now", "<file"]);
    for file in files? {
        let counts = [file.positions, file.games, file.played].map(grouped);
        table.row([file.teacher].into_iter().chain(counts).chain([file.file.display().to_string()]));
    }
    console::print(&table.render())
}
