//! `marchant study`

use std::path::PathBuf;

use super::args::JobsArgs;
use super::console::{self, BOLD, styled};
use super::progress::Bars;
use super::table::Table;
use super::{Context, interrupt};
use crate::error::{Error, Result};
use crate::io::Shard;
use crate::lab::report::PAGE;
use crate::study::{Folder, Results, Study, StudyFile, our_own};

const NOTES: &str = "\
A file can be as short as this:

  limit = \"nodes=5000\"
  pairs = 100
  [[questions]]
  title = \"Does sight matter more when the cut is narrow?\"
  base = \"mab-cmgs\"
  against = \"plain\"
  vary = { \"select.keep\" = [5, 10, 20], \"marks.*.radius\" = [1, 3, 7] }

The same command resumes a study, and plays only what an edit of the file has added.";

#[derive(clap::Args)]
#[command(after_help = NOTES)]
pub(super) struct Args {
    /// A TOML file of questions [default: Marchant's own study, which takes hours]
    file: Option<PathBuf>,
    /// Print Marchant's own study, to copy and change, and do not run it
    #[arg(long, exclusive = true)]
    show: bool,
    /// Say how long it would take and what it could detect, and play no match
    #[arg(long, conflicts_with = "json")]
    dry_run: bool,
    /// Play two pairs for each cell, at any `quick_limit`, to see that it all works
    #[arg(long)]
    quick: bool,
    /// People's games, for the measure `human-moves`: a PGN file, or a folder whose four largest are used
    #[arg(long, value_name = "PATH")]
    human_games: Option<PathBuf>,
    /// Answer and report only these questions, as in 1,3. The games of others are kept for a later run
    #[arg(long, value_name = "N", value_delimiter = ',')]
    questions: Vec<usize>,
    /// Play only part I of N, from 1. The same command without it merges the parts, and so does `report`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Where the results go [default: a folder in runs/, named for the file]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Add every move that is played now, and its marks, to this log of JSON lines
    #[arg(long, value_name = "FILE", conflicts_with = "dry_run")]
    log: Option<PathBuf>,
    #[command(flatten)]
    jobs: JobsArgs,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

impl Args {
    /// Files of one name in different places get different folders.
    fn default_folder(&self, file: &StudyFile) -> PathBuf {
        let stem = self.file.as_ref().and_then(|path| path.file_stem()).map(|stem| format!("-{}", stem.display()));
        let usual = format!("runs/study{}{}", stem.unwrap_or_default(), if self.quick { "-quick" } else { "" });
        let own = PathBuf::from(format!("{usual}-{}", file.tag()));
        if own.exists() || Folder::is_of_another_file(usual.as_ref(), file) { own } else { usual.into() }
    }
}

pub(super) fn run(args: &Args, context: &Context) -> Result<()> {
    if args.show {
        return console::print(our_own());
    }
    let file = StudyFile::load(args.file.as_deref())?;
    let study = Study {
        folder: args.out.clone().unwrap_or_else(|| args.default_folder(&file)),
        file,
        is_quick: args.quick,
        games: args.human_games.clone(),
        questions: args.questions.clone(),
        shard: args.shard,
        jobs: args.jobs.count(),
        log: args.log.clone().map(|path| (path, context.log.clone())),
    };
    let cancel = interrupt::catch()?;
    if args.dry_run {
        let forecast = study.forecast(&cancel, &mut Bars::new(context))?;
        return console::print_line(forecast);
    }
    let results = study.run(&cancel, &mut Bars::new(context)).inspect_err(|error| {
        if matches!(error, Error::Interrupted) {
            console::note(format_args!(
                "The work so far is kept in {}. The same command resumes it.",
                study.folder.display()
            ));
        }
    })?;
    print(&results, args.json)
}

pub(super) fn print(results: &Results, json: bool) -> Result<()> {
    if json {
        return console::print_json(results);
    }
    let plain = |text: &str| text.replace(char::is_control, " ");
    let mut blocks = Vec::new();
    for answer in &results.questions {
        blocks.push(styled(BOLD, format!("{}. {}", answer.number, plain(&answer.title))) + "\n");
        for figure in answer.figures.iter().filter(|figure| figure.rows().next().is_some() || !figure.notes.is_empty())
        {
            let (title, [_, quantity, interval, source]) = (format!("<{}", plain(&figure.title)), figure.headings());
            let mut table = Table::new([&title, quantity, interval, source]);
            figure.rows().for_each(|row| table.row(row));
            let notes = figure.notes.iter().map(|note| format!("note: {}\n", plain(note)));
            blocks.push(figure.rows().next().map(|_| table.render()).into_iter().chain(notes).collect());
        }
    }
    let caveat = if results.complete { "" } else { "The study is not complete: these are the games so far.\n" };
    blocks.push(format!("{caveat}The report is {}\n", results.folder.join(PAGE).display()));
    console::print(&blocks.join("\n"))
}
