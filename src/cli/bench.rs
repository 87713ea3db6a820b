//! `marchant bench`

use std::time::Duration;

use serde_json::json;

use super::args;
use super::console::{self, grouped};
use super::interrupt;
use super::table::Table;
use crate::config::{Entrant, Player};
use crate::error::Result;
use crate::lab::bench::{self, Speed};
use crate::search::Limits;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Whom to measure
    #[arg(long, default_value = "default")]
    player: String,
    /// The depth of each search [default: 13, or as far as a million nodes go]
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(u32).range(1..=100), group = "what")]
    depth: Option<u32>,
    /// Compare the cost of the marks with shakmaty's time to make a move and list the legal ones
    #[arg(long, group = "what")]
    marks: bool,
    /// Compare the speed of the three dispatch modes, in searches of 100 ms
    #[arg(long, group = "what")]
    dispatch: bool,
    /// Compare nodes a second with another player, such as uci:stockfish, in searches of 500 ms
    #[arg(long, value_name = "PLAYER", group = "what")]
    against: Option<String>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let (player, cancel) = (Player::load(&args.player)?, interrupt::catch()?);
    if args.marks {
        let cost = bench::cost_of_marks(&player)?;
        return if args.json {
            console::print_json(&cost)
        } else {
            console::print_line(format_args!(
                "Over {} positions:\nshakmaty, make a move and list the legal ones  {:>5.0} ns\nmarks for all moves                            {:>5.0} ns\nratio                                          {:>5.2}",
                cost.positions, cost.shakmaty_ns, cost.marks_ns, cost.ratio
            ))
        };
    }
    let speeds = if args.dispatch {
        bench::cost_of_dispatch(&player, &cancel)?
    } else if let Some(rival) = &args.against {
        bench::race(
            &[args::entrant(rival)?, Entrant::Own(player)],
            &Limits::movetime(Duration::from_millis(500)),
            1,
            &cancel,
        )?
    } else {
        bench::race(
            &[Entrant::Own(player)],
            &args.depth.map_or_else(bench::signature_limits, Limits::depth),
            1,
            &cancel,
        )?
    };
    match &speeds[..] {
        _ if args.json => console::print_json(&json!({ "results": speeds })),
        // OpenBench reads this line.
        [only] => console::print_line(format_args!("{} nodes {} nps", only.nodes, only.nps)),
        _ => console::print(&comparison(&speeds)),
    }
}

fn comparison(speeds: &[Speed]) -> String {
    let mut table = Table::new([
        "<player",
        "nodes a second",
        "ratio",
        "rounds a search",
        "fewest",
        "marked by message",
        "time in actors",
    ]);
    for speed in speeds {
        let of_colony = |text: String| if speed.marked_nodes > 0 { text } else { "-".to_owned() };
        table.row([
            speed.player.clone(),
            grouped(speed.nps),
            format!("{:.3}", speed.nps as f64 / speeds[0].nps.max(1) as f64),
            of_colony(format!("{:.1}", speed.consultations as f64 / speed.searches as f64)),
            of_colony(speed.fewest_consultations.unwrap_or(0).to_string()),
            of_colony(format!("{:.2}%", 100.0 * speed.consultations as f64 / speed.marked_nodes as f64)),
            of_colony(format!("{:.1}%", 100.0 * speed.actors_ms / speed.time_ms)),
        ]);
    }
    table.render()
}
