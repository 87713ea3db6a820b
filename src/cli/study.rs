//! `marchant study`

use std::path::PathBuf;

use super::Context;
use super::args::JobsArgs;
use super::console;
use super::interrupt;
use super::progress::Bars;
use crate::error::{Error, Result};
use crate::study::{QUESTIONS, Study};

#[derive(clap::Args)]
#[command(
    after_help = "In full it takes under three hours on two cores, and needs them to itself. The same command resumes it."
)]
pub(super) struct Args {
    /// Play a few short games for each figure, to see in a few minutes that it all works
    #[arg(long)]
    quick: bool,
    /// People's games, for the last question: a PGN file, or a folder whose four largest are used
    #[arg(long, value_name = "PATH")]
    human_games: Option<PathBuf>,
    /// Answer and report only these questions, as in 1,3. The answers to others are kept for a later run
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = clap::value_parser!(u8).range(1..=QUESTIONS as i64))]
    questions: Vec<u8>,
    /// Where the results go [default: runs/study, or runs/study-quick]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    jobs: JobsArgs,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<()> {
    let study = Study {
        folder: args.out.clone().unwrap_or_else(|| if args.quick { "runs/study-quick" } else { "runs/study" }.into()),
        is_quick: args.quick,
        games: args.human_games.clone(),
        questions: (1..=QUESTIONS)
            .filter(|&number| args.questions.is_empty() || args.questions.contains(&(number as u8)))
            .collect(),
        jobs: args.jobs.count(),
    };
    let results = study.run(&interrupt::catch()?, &mut Bars::new(context));
    let results = results.inspect_err(|error| {
        if matches!(error, Error::Interrupted) {
            console::note(format_args!(
                "The work so far is kept in {}. The same `marchant study` resumes it.",
                study.folder.display()
            ));
        }
    })?;
    console::print_line(format_args!("The results are in {}", results.display()))
}
