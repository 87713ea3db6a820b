//! `marchant serve`

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use super::{args, console, interrupt};
use crate::error::Result;
use crate::web;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The port to listen on; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 8064)]
    port: u16,
    /// The address to listen on. Anyone who can reach it can use your CPU
    #[arg(long, value_name = "IP", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// Offer this player too, beside the presets; give it again for each
    #[arg(long = "player", value_name = "PLAYER")]
    players: Vec<String>,
    /// List the matches, tunings and studies in this folder, with their reports and games
    #[arg(long, value_name = "DIR")]
    runs: Option<PathBuf>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let guests = args.players.iter().map(|spec| args::entrant(spec)).collect::<Result<_>>()?;
    let runs = args.runs.as_deref().map(web::RunsFolder::new).transpose()?;
    if !args.host.is_loopback() {
        tracing::warn!("the page has no password, and anyone who can reach {} can run searches here", args.host);
    }
    web::serve(SocketAddr::new(args.host, args.port), guests, runs, &interrupt::catch()?, |address| {
        console::print_line(format_args!("Marchant is at http://{address}/ (Ctrl-C stops it)"))
    })
}
