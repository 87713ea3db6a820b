//! `marchant compare`

use std::path::{Path, PathBuf};

use clap::value_parser;

use super::args::{JobsArgs, LimitArgs, VariantArgs};
use super::progress::Progress;
use super::{Context, console, interrupt, report};
use crate::arena::referee::{Adjudication, Rules};
use crate::arena::{Fingerprint, Limit, LoggedMessages};
use crate::config::Entrant;
use crate::error::{Error, Result, refuse};
use crate::io::Shard;
use crate::lab::compare::{Contestant, MANIFEST, Manifest, Match, OpeningSource, Setup, Standing};
use crate::lab::stats::{Sample, Sprt};

const DEFAULT_LIMIT: &str = "tc=1+0.01";
const DEFAULT_PAIRS: u64 = 50;
const DEFAULT_SPRT_PAIRS: u64 = 20_000;

const NOTES: &str = "\
With no limit, games are at --tc 1+0.01. For odds, give one player a limit of its own, as an override:
  marchant compare default,tc=1+0.01 full-width --tc 4+0.04

The same command resumes a run that was stopped.";

#[derive(clap::Args)]
#[command(after_help = NOTES)]
pub(super) struct Args {
    /// Two players, or more for a round robin
    #[arg(value_name = "PLAYER", required_unless_present = "from", num_args = 1..)]
    players: Vec<String>,
    /// Pairs of games in each match: an opening, with both colours [default: 50, or at most 20000 with --sprt]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=Manifest::MOST_PAIRS))]
    pairs: Option<u64>,
    /// The first player meets each of the others, and they do not meet
    #[arg(long)]
    gauntlet: bool,
    #[command(flatten)]
    rules: VariantArgs,
    /// An EPD, FEN or PGN file [default: generated from the seed]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Decides the openings, and whatever is random in the players [default: 1, or that of --from]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    jobs: JobsArgs,
    /// Stop as soon as the first player's normalised Elo is shown to be nearer LO or HI
    #[arg(long, value_name = "LO,HI", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Play only part I of N, from 1; `report` merges the folders
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Repeat the run of this manifest.json in a new folder, or with --seed play its players afresh
    #[arg(long, value_name = "MANIFEST", conflicts_with_all = ["players", "gauntlet", "variant", "sprt", "LimitArgs", "resign", "draw", "no_adjudication", "timeout"])]
    from: Option<PathBuf>,
    /// The run folder [default: one in runs/, named for this command]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write a log of every move and its marks, as JSON lines, for `audit`
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Write the messages between actors to that log too: `all` of them, or those at the `root`
    #[arg(long, value_name = "WHICH", requires = "log", num_args = 0..=1, require_equals = true, default_missing_value = "all")]
    pub(super) messages: Option<LoggedMessages>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limit: LimitArgs,
    /// A win once both players have scored it at CP or more for MOVES moves; or `off` [default: 4,700]
    #[arg(long, value_name = "MOVES,CP", help_heading = "Ending games")]
    resign: Option<String>,
    /// A draw once both have scored it within CP for MOVES moves, from move FROM on; or `off` [default: 8,10,40]
    #[arg(long, value_name = "MOVES,CP,FROM", help_heading = "Ending games")]
    draw: Option<String>,
    /// Play every game out
    #[arg(long, conflicts_with_all = ["resign", "draw"], help_heading = "Ending games")]
    no_adjudication: bool,
    /// Under --nodes or --depth, another engine that takes longer over a move has hung
    #[arg(long, value_name = "SECONDS", default_value_t = Rules::TIMEOUT.as_secs(), value_parser = value_parser!(u64).range(1..=1_000_000), help_heading = "Ending games")]
    timeout: u64,
}

pub(super) fn run(args: &Args, context: &Context) -> Result<()> {
    let (manifest, entrants) = args.from.as_deref().map_or_else(|| args.plan(), |from| args.repeat(from))?;
    let mut folder = args.out.clone().unwrap_or_else(|| manifest.default_folder());
    if args.from.is_some() && args.out.is_none() {
        folder.as_mut_os_string().push("-again");
    }
    let cancel = interrupt::catch()?;
    let mut run =
        Match::open(manifest, entrants, &folder, args.log.as_deref().map(|path| (path, &context.log)), &cancel)?;
    let Standing { done, total, .. } = run.standing;
    match done {
        _ if context.quiet => {}
        _ if run.standing.is_finished() && total > 0 => console::note(format_args!(
            "{} is already finished. Another --seed or --out plays a new run.",
            folder.display()
        )),
        0 => console::note(format_args!(
            "Playing {}{total} pairs into {}",
            if run.standing.sprt.is_some() { "at most " } else { "" },
            folder.display()
        )),
        _ => console::note(format_args!("Resuming {}, which has {done} of {total} pairs", folder.display())),
    }
    let first = run.folder.manifest.setup.players[0].entrant.name().to_owned();
    let mut progress = Progress::new(context, "pairs", done, total);
    let played = run.play(args.jobs.count(), &cancel, |standing| {
        let llr = standing
            .sprt
            .map(|sprt| format!(", LLR {:.2} of ±{:.2}", sprt.llr(&standing.pentanomial), Sprt::THRESHOLD));
        progress.show(
            standing.done,
            &format!(
                "{} Elo for {first}{}",
                Sample::of(&standing.pentanomial).estimate().in_words(),
                llr.unwrap_or_default()
            ),
        );
    });
    drop(progress);
    context.log.close();
    if let Err(error) = played.and_then(|()| run.search_positions(args.jobs.count(), &cancel)) {
        let after = if matches!(error, Error::Interrupted) { "" } else { ", once that is put right," };
        console::note(format_args!(
            "{} of {total} pairs are kept in {}. The same command{after} resumes the run.",
            run.standing.done,
            folder.display()
        ));
        return Err(error);
    }
    report::print(&run.conclude()?, &folder, args.json)
}

impl Args {
    fn plan(&self) -> Result<(Manifest, Vec<Entrant>)> {
        if self.players.len() < 2 {
            refuse!("a comparison needs two players, as in `marchant compare {} full-width`", self.players.join(" "));
        }
        let pairs = self.pairs.unwrap_or(if self.sprt.is_some() { DEFAULT_SPRT_PAIRS } else { DEFAULT_PAIRS });
        // Before the players are loaded, which takes a while for many.
        Manifest::check_size(self.players.len(), pairs)?;
        let usual = self.limit.given().map_or_else(|| DEFAULT_LIMIT.parse(), Ok)?;
        let (mut entrants, limits): (Vec<Entrant>, Vec<Limit>) =
            self.players.iter().map(|spec| usual.unless_own(spec, Path::new(""))).collect::<Result<_>>()?;
        Entrant::tell_apart(&mut entrants);
        let (seed, players) = (self.seed.unwrap_or(1), entrants.iter().cloned().zip(limits).collect::<Vec<_>>());
        let setup = Setup {
            variant: self.rules.variant,
            gauntlet: self.gauntlet,
            adjudication: self.adjudication()?,
            timeout_ms: self.timeout * 1000,
            sprt: self.sprt,
            ..Setup::usual(&players, OpeningSource::new(self.openings.as_deref(), seed)?, seed)?
        };
        Ok((Manifest::new(setup, pairs, self.shard)?, entrants))
    }

    /// `--openings` may say where the same file now lies.
    fn repeat(&self, from: &Path) -> Result<(Manifest, Vec<Entrant>)> {
        let path = if from.is_dir() { from.join(MANIFEST) } else { from.to_owned() };
        let Manifest { mut setup, pairs, quotas, shard, .. } = Manifest::load(&path)?;
        let openings = OpeningSource::new(self.openings.as_deref().or(setup.openings.file.as_deref()), setup.seed)?;
        if openings.sha256 != setup.openings.sha256 {
            refuse!(
                "the openings are not the ones that {} was played with; --openings can say where that file is now",
                path.display()
            );
        }
        setup.seed = self.seed.unwrap_or(setup.seed);
        setup.openings = OpeningSource::new(openings.file.as_deref(), setup.seed)?;
        let restore = |player: &Contestant| {
            player.entrant.restore(path.parent().unwrap_or(&path)).map_err(|cause| cause.at(path.display()))
        };
        let entrants: Vec<Entrant> = setup.players.iter().map(restore).collect::<Result<_>>()?;
        for (player, entrant) in setup.players.iter_mut().zip(&entrants) {
            let then = std::mem::replace(&mut player.fingerprint, Fingerprint::of(entrant)?);
            if let Some(change) = then.change_in(&player.fingerprint) {
                tracing::warn!("{} has {change} than in that run", entrant.name());
            }
        }
        let mut manifest = Manifest::new(setup, self.pairs.unwrap_or(pairs), self.shard.or(shard))?;
        manifest.quotas = if self.pairs.is_some() { Vec::new() } else { quotas };
        Ok((manifest, entrants))
    }

    fn adjudication(&self) -> Result<Adjudication> {
        let mut rule = if self.no_adjudication { Adjudication::NONE } else { Adjudication::USUAL };
        if let Some(text) = &self.resign {
            let [moves, cp] = numbers(text, "--resign", "MOVES,CP, as 4,700")?;
            rule.resign_moves = moves.into();
            if moves > 0 {
                rule.resign_cp = i32::from(cp).max(1);
            }
        }
        if let Some(text) = &self.draw {
            let [moves, cp, from] = numbers(text, "--draw", "MOVES,CP,FROM, as 8,10,40")?;
            rule.draw_moves = moves.into();
            if moves > 0 {
                (rule.draw_cp, rule.draw_from) = (cp.into(), from.into());
            }
        }
        Ok(rule)
    }
}

/// `off` gives zeros, which switch a rule off.
fn numbers<const N: usize>(text: &str, flag: &str, form: &str) -> Result<[u16; N]> {
    let parsed =
        || text.split(',').map(|number| number.trim().parse::<u16>().ok()).collect::<Option<Vec<_>>>()?.try_into().ok();
    (text == "off")
        .then_some([0; N])
        .or_else(parsed)
        .ok_or_else(|| Error::Input(format!("{flag} takes {form}, or `off`")))
}
