//! Options that several commands share.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, TypedValueParser};
use clap::value_parser;

use crate::arena::{Limit, TimeControl};
use crate::chess::{Game, Variant};
use crate::config::Entrant;
use crate::error::{Result, refuse};
use crate::formats::fen;
use crate::io::output::{self, Output};
use crate::io::pool;
use crate::lab::line;

#[derive(clap::Args)]
#[group(multiple = false)]
#[command(next_help_heading = "Limit (one of)")]
pub(super) struct LimitArgs {
    /// A clock in seconds: 10+0.1, 40/60 for moves in a period, or 40/60:20+0.1 for two periods
    #[arg(long)]
    tc: Option<TimeControl>,
    /// Milliseconds a move
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(1..=Limit::MOST_MOVETIME))]
    movetime: Option<u64>,
    /// Nodes a move; the same on every machine
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=i64::MAX as u64))]
    nodes: Option<u64>,
    /// Plies deep; the same on every machine
    #[arg(long, value_name = "D", value_parser = value_parser!(u32).range(1..=i64::from(Limit::MOST_DEPTH)))]
    depth: Option<u32>,
}

impl LimitArgs {
    pub(super) fn given(&self) -> Option<Limit> {
        self.tc
            .map(Limit::Clock)
            .or(self.movetime.map(Limit::MoveTime))
            .or(self.nodes.map(Limit::Nodes))
            .or(self.depth.map(Limit::Depth))
    }
}

impl clap::ValueEnum for Variant {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Standard, Self::LosAlamos]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.word()).aliases((!self.is_standard()).then_some(Self::LOS_ALAMOS)))
    }
}

#[derive(clap::Args)]
pub(super) struct VariantArgs {
    /// The game. Los Alamos chess has a 6×6 board, and its default player is maniac
    #[arg(long, value_name = "NAME", default_value = "standard")]
    pub(super) variant: Variant,
}

impl VariantArgs {
    /// The player that was named, or else `usual` if that can play the game.
    pub(super) fn player<'a>(&self, named: &'a Option<String>, usual: &'a str) -> &'a str {
        named.as_deref().unwrap_or(if self.variant.is_standard() { usual } else { "maniac" })
    }
}

#[derive(clap::Args)]
pub(super) struct PositionArgs {
    /// The position, in quotes [default: the starting position]
    #[arg(long)]
    pub(super) fen: Option<String>,
    /// Moves to play from there first, as in --moves "e4 e5 Nf3"
    #[arg(long, value_name = "MOVES")]
    moves: Option<String>,
}

impl PositionArgs {
    pub(super) fn game(&self, variant: Variant) -> Result<Game> {
        let fen = self.fen.as_deref().filter(|fen| *fen != "startpos");
        let mut game = fen.map_or_else(|| Ok(Game::new_in(variant)), |fen| Game::from_fen_in(variant, fen))?;
        if game.is_chess960() {
            tracing::warn!("--fen: {}", fen::READ_AS_CHESS960);
        }
        if let Some(text) = &self.moves {
            line::parse(&game, text, "--moves")?.into_iter().for_each(|mv| game.push(mv));
        }
        Ok(game)
    }
}

#[derive(clap::Args)]
pub(super) struct JobsArgs {
    /// How much to run at once [default: one job a core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=pool::MOST_JOBS as u64).try_map(|jobs| pool::check_room(jobs as usize).map(|()| jobs)))]
    jobs: Option<u64>,
}

impl JobsArgs {
    pub(super) fn count(&self) -> usize {
        self.jobs.map_or_else(pool::default_jobs, |jobs| jobs as usize)
    }
}

#[derive(clap::Args)]
pub(super) struct CacheArgs {
    /// Where generated training data is kept for reuse
    #[arg(long = "cache", value_name = "DIR", default_value = "runs/data")]
    pub(super) folder: PathBuf,
}

pub(super) fn entrant(spec: &str) -> Result<Entrant> {
    Entrant::parse(spec, Path::new(""))
}

/// Opens the files that are named, having first made sure that none of them holds anything.
pub(super) fn create_outputs<const N: usize>(
    paths: [&Option<PathBuf>; N],
    overwrite: bool,
) -> Result<[Option<Output>; N]> {
    let named: Vec<PathBuf> =
        paths.into_iter().flatten().map(|path| std::path::absolute(path).unwrap_or_else(|_| path.clone())).collect();
    let is_device = |path: &Path| path.metadata().is_ok_and(|found| !found.is_file());
    if let Some(twice) =
        named.iter().enumerate().find(|(index, path)| named[..*index].contains(path) && !is_device(path))
    {
        refuse!("{} is named for two different outputs", twice.1.display());
    }
    paths
        .into_iter()
        .flatten()
        .filter(|_| !overwrite)
        .try_for_each(|path| output::check_unused(path, Some("--overwrite")))?;
    let mut outputs = [const { None }; N];
    for (output, path) in outputs.iter_mut().zip(paths) {
        *output = path.as_deref().map(Output::claim).transpose()?;
    }
    outputs.iter_mut().flatten().try_for_each(|output| output.cut(0))?;
    Ok(outputs)
}
