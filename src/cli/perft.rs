//! `marchant perft`

use serde_json::json;

use super::args::{PositionArgs, VariantArgs};
use super::console;
use crate::chess::perft;
use crate::error::Result;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The length of the sequences, in plies
    #[arg(value_parser = clap::value_parser!(u32).range(0..=12))]
    depth: u32,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    rules: VariantArgs,
    /// Also give the count after each first move
    #[arg(long)]
    divide: bool,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let game = args.position.game(args.rules.variant)?;
    let first_moves = game.position().legal_moves().into_iter().filter(|_| args.depth > 0);
    let counts: Vec<(String, u64)> =
        first_moves.map(|mv| (game.uci(mv), perft(&game.position().after(mv), args.depth - 1))).collect();
    let total = if args.depth == 0 { 1 } else { counts.iter().map(|(_, count)| count).sum() };
    if args.json {
        let moves: serde_json::Map<_, _> = counts.into_iter().map(|(mv, count)| (mv, count.into())).collect();
        return console::print_json(&json!({ "depth": args.depth, "nodes": total, "moves": moves }));
    }
    counts
        .iter()
        .filter(|_| args.divide)
        .try_for_each(|(mv, count)| console::print_line(format_args!("{mv}: {count}")))?;
    console::print_line(total)
}
