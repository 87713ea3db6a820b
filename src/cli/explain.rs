//! `marchant explain`

use std::path::PathBuf;

use anstyle::{Ansi256Color, Style};

use super::args::{PositionArgs, create_outputs};
use super::console::{self, BOLD, DIM, styled};
use super::table::Table;
use crate::agents::SentMail;
use crate::agents::{Engine, Evaluation, Explanation, Influence, MarkedMove};
use crate::chess::{Game, Square, Variant};
use crate::config::Player;
use crate::error::Result;
use crate::error::long_excerpt;
use crate::render::picture::{self, Look};
use crate::search::{Algorithm, Treatment};

/// More terms than this do not fit across a terminal as columns.
const MOST_COLUMNS: usize = 8;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Whose marks to show
    #[arg(long, default_value = "default")]
    player: String,
    #[command(flatten)]
    position: PositionArgs,
    /// Decides which messages `agents.message_loss` drops
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Draw the position, its strengths and its threats in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "svg")]
    overwrite: bool,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let (player, game) = (Player::load(&args.player)?, args.position.game(Variant::Standard)?);
    let name = player.name().to_owned();
    let has_remarks = matches!(player.params().search.algorithm, Algorithm::ShannonB | Algorithm::Torres);
    let behaviours = player.rulebook().terms_of_behaviours().to_vec();
    let mut engine = Engine::new(player)?;
    engine.new_game(args.seed)?;
    let explanation = engine.explain(&game)?;
    if let [Some(mut file)] = create_outputs([&args.svg], args.overwrite)? {
        file.write(&(picture::draw(&game, &explanation, &Look::default()) + "\n"))?;
        args.svg.iter().for_each(|path| tracing::info!("The picture is in {}, as SVG.", path.display()));
    }
    if args.json {
        #[derive(serde::Serialize)]
        struct Document {
            player: String,
            fen: String,
            #[serde(flatten)]
            explanation: Explanation,
        }
        return console::print_json(&Document { player: name, fen: game.fen(), explanation });
    }
    console::print_line(format_args!("{name}, with {} to move in {}\n", game.position().turn(), game.fen()))?;
    console::print_line(boards(&game, &explanation))?;
    console::print(&signals_and_trails(&game, &explanation))?;
    if let Some(terms) = &explanation.position_terms {
        let values = || terms.iter();
        let parts: Vec<String> = values().map(|(name, value)| format!("{name} {}", short(value, 2))).collect();
        let total = short(values().map(|(_, value)| value).sum(), 2);
        console::print_line(format_args!("The position is worth {total} as it stands: {}.\n", parts.join(", ")))?;
    }
    if let Some(Evaluation { score, influences }) = &explanation.evaluation {
        let most = Influence::in_words(&influences[..influences.len().min(5)]);
        let most = if most.is_empty() { most } else { format!(" The messages that moved that most: {most}.") };
        console::print_line(format_args!("God reads {score} for {} from the Board.{most}\n", game.position().turn()))?;
    }
    match game.ending().filter(|_| explanation.moves.is_empty()) {
        Some(ending) => console::print_line(format_args!("There is no move to mark: it is {ending}.")),
        None => console::print(&moves(&explanation.moves, &behaviours, has_remarks)),
    }
}

/// Shades of blue for White and of orange for Black, which colour-blind readers can tell apart.
const SHADES: [[u8; 4]; 2] = [[195, 153, 117, 75], [230, 223, 215, 208]];

fn shade(side: usize, strength: f64) -> Style {
    let step = [1.0, 2.0, 4.0].iter().filter(|&&bound| strength > bound).count();
    if strength > 0.0 { Ansi256Color(16).on(Ansi256Color(SHADES[side][step])) } else { Style::new() }
}

/// The board, shaded by who is stronger on each square, and then each side's strengths.
fn boards(game: &Game, explanation: &Explanation) -> String {
    let maps = [&explanation.white_strength, &explanation.black_strength];
    let number =
        |strength: f64| if strength == 0.0 { ".".to_owned() } else { short(strength, usize::from(strength < 10.0)) };
    let width = 1 + maps.iter().flat_map(|map| map.iter()).map(|&strength| number(strength).len()).fold(2, usize::max);
    let mut text =
        styled(BOLD, format!("  {:<27}{:<wide$}Black's strength", " Board", " White's strength", wide = 8 * width + 4))
            + "\n";
    for (rank, squares) in Square::ALL.chunks(8).enumerate().rev() {
        text += &format!("{} ", rank + 1);
        for &square in squares {
            let lead = maps[0][square.to_usize()] - maps[1][square.to_usize()];
            let letter = game.position().piece_at(square).map_or('.', |piece| piece.char());
            text += &styled(shade(usize::from(lead < 0.0), lead.abs()), format!(" {letter} "));
        }
        for (side, map) in maps.iter().enumerate() {
            text += "   ";
            text.extend(
                squares
                    .iter()
                    .map(|square| map[square.to_usize()])
                    .map(|strength| styled(shade(side, strength), format!("{:>1$} ", number(strength), width - 1))),
            );
        }
        text += "\n";
    }
    let files = |width: usize| ('a'..='h').map(|file| format!("{file:>0$} ", width - 1)).collect::<String>();
    text + &format!("  {}   {1}   {1}\n", files(3), files(width))
}

/// A line for each signal and each piece of mail that was sent, and for each colour's share of each trail.
fn signals_and_trails(game: &Game, explanation: &Explanation) -> String {
    let piece = |square: &String| {
        let letter = square.parse().ok().and_then(|square| game.position().piece_at(square)).map(|piece| piece.char());
        format!("{}{square}", letter.unwrap_or('?'))
    };
    let listed = |items: Vec<String>, none: &str| if items.is_empty() { none.to_owned() } else { items.join(", ") };
    let mut lines = Vec::new();
    for signal in &explanation.signals {
        let listeners = listed(signal.to.iter().map(piece).collect(), "nobody");
        lines.push(format!("Signal {}, from {} to {listeners}.\n", signal.name, piece(&signal.from)));
    }
    for SentMail { step, to, letter, lost } in &explanation.mail {
        let (content, fate) = (long_excerpt(&letter.content.to_string()), if *lost { " (lost)" } else { "" });
        lines.push(format!("Step {step}, {} to {to}: {} {content}{fate}\n", letter.from, letter.performative));
    }
    for trail in &explanation.trails {
        for (side, amounts) in [("White", &trail.white), ("Black", &trail.black)] {
            let laid = Square::ALL.into_iter().zip(amounts).filter(|(_, amount)| amount.abs() >= 0.005);
            let squares = laid.map(|(square, &amount)| format!("{square} {}", short(amount, 2))).collect();
            lines.push(format!("Trail {}, {side}'s: {}.\n", trail.name, listed(squares, "none")));
        }
    }
    if lines.is_empty() { String::new() } else { lines.concat() + "\n" }
}

/// A number with at most this many decimals, and no trailing zeros.
pub(super) fn short(number: f64, decimals: usize) -> String {
    let scale = 10f64.powi(decimals as i32);
    // Adding zero turns a negative zero into a plain one.
    ((number * scale).round() / scale + 0.0).to_string()
}

/// `has_remarks` if each move's reason is worth a column. If the terms are too many for columns, the `behaviours` still get theirs.
fn moves(moves: &[MarkedMove], behaviours: &[String], has_remarks: bool) -> String {
    let mut columns: Vec<&str> = Vec::new();
    for (name, _) in moves.iter().flat_map(MarkedMove::terms) {
        columns.extend((!columns.contains(&name)).then_some(name));
    }
    let shows_all = columns.len() <= MOST_COLUMNS;
    columns.retain(|&name| shows_all || behaviours.iter().any(|behaviour| behaviour == name));
    let has_influences = moves.iter().any(|marked| !marked.influences.is_empty());
    let mut headings = [&["rank", "<move", "mark"], &columns[..], &["<verdict"]].concat();
    if !shows_all {
        headings.push("<largest terms (--json has them all)");
        headings.extend(has_influences.then_some("<messages that moved it most"));
    }
    let mut table = Table::new(headings);
    let cut = moves.iter().position(|marked| marked.verdict != Treatment::Searched).filter(|&above| above > 0);
    for (index, marked) in moves.iter().enumerate() {
        if cut == Some(index) {
            let alike = moves[index..].iter().filter(|below| below.verdict == marked.verdict).count();
            let those = if index + alike == moves.len() { "these".to_owned() } else { format!("{alike} of these") };
            let (all, MarkedMove { verdict, reason, .. }) = (moves.len(), marked);
            table.rule(&format!("the cut: {index} of {all} moves are above it, and {those} are {verdict} ({reason})"));
        }
        let mut cells = vec![marked.rank.to_string(), marked.san.clone(), short(marked.mark, 2)];
        let term = |column: &&str| marked.terms().find(|(name, _)| name == column).map(|(_, value)| short(value, 2));
        cells.extend(columns.iter().map(|column| term(column).unwrap_or_default()));
        cells.push(if has_remarks {
            format!("{}: {}", marked.verdict, marked.reason)
        } else {
            marked.verdict.to_string()
        });
        if !shows_all {
            cells.push(marked.largest_terms(if has_influences { 3 } else { 5 }));
            cells.extend(has_influences.then(|| marked.influences_in_words()));
        }
        table.styled_row(if marked.verdict == Treatment::Pruned { DIM } else { Style::new() }, cells);
    }
    table.render()
}
