//! The page and the spreadsheets on what the agents did.

use maud::html;

use super::Report;
use super::measures::{Colony, Measures};
use super::pieces::PieceRecord;
use crate::render::html::{self, table};
use crate::render::plot::{Chart, Point, Shape};
use crate::render::sheet::{self, Sheet};

/// As many as there are colours. The spreadsheets have them all.
const MOST_PLOTTED: usize = 7;
/// A stage that fewer moves reached than this share of the busiest's says little.
const THINNEST: f64 = 0.1;

fn chart(colonies: &[Colony], title: &str, unit: &str, value: impl Fn(&Measures) -> Option<f64>) -> Chart {
    let mut chart = Chart::new(title, "move of the game", unit, Shape::Line);
    for colony in colonies.iter().take(MOST_PLOTTED) {
        let busiest = colony.stages.iter().map(|stage| stage.measures.moves).max().unwrap_or(0) as f64;
        let stages = colony.stages.iter().filter(|stage| stage.measures.moves as f64 >= THINNEST * busiest);
        let points: Vec<Point> = stages
            .filter_map(|stage| Some(Point::at(f64::from(stage.first_move + 2), 100.0 * value(&stage.measures)?)))
            .collect();
        chart.series.extend(points.iter().any(|point| point.y > 0.0).then(|| (colony.player.clone(), points)));
    }
    // With one line there is no legend to say whose it is.
    if let ([(name, _)], 2..) = (&chart.series[..], colonies.len()) {
        chart.title = format!("{title}: {name}");
    }
    chart
}

pub(super) fn render(report: &Report) -> String {
    let (colonies, per_move) = (&report.colonies, |count: u64, own: &Measures| Some(count as f64 / own.moves as f64));
    let charts = [
        chart(colonies, "How much the pieces agree", "% of full agreement", |own| own.agreement),
        chart(colonies, "God overrules the top mark", "% of moves", |own| own.overruled_share),
        chart(colonies, "Threats answered by another piece", "% of threats", |own| own.answered_by_another_share),
        chart(colonies, "Threats answered by the piece itself", "% of threats", |own| own.answered_by_itself_share),
        chart(colonies, "Traps set", "in 100 moves", |own| per_move(own.traps_set, own)),
        chart(colonies, "Traps sprung", "in 100 moves", |own| per_move(own.traps_sprung, own)),
    ];
    let of_colony = |colony: &Colony| [colony.player.clone()].into_iter().chain(colony.whole.in_words()).collect();
    let headings = PieceRecord::HEADINGS.map(|heading| heading.replace('_', " "));
    let body = html! {
        div.kicker { "Marchant colony report" }
        h1 { (report.summary) }
        h2 { "Each colony" }
        p {
            "The pieces agree when their marks point to one piece as the mover. A threat is a new attack on a piece that is undefended or \
            dearer than its attacker. A trap is a move after which the opponent's top mark loses a pawn or more."
        }
        (table(["player"].into_iter().chain(Measures::HEADINGS), colonies.iter().map(of_colony)))
        (html::charts(&charts))
        h2 { "Each piece" }
        p {
            "A piece is named for its first square. Of the moves that it proposed, these were kept by God, had the top mark, and were played. \
            A move is shown right if its player stands no more than half a pawn worse two moves later. Next come the messages that it was \
            sent on its side's turns, the games that it survived, and its mean life in plies."
        }
        @for own in report.pieces.chunk_by(|one, next| one.player == next.player) {
            h3 { (own[0].player) }
            (table(["piece"].into_iter().chain(headings.iter().map(String::as_str)), own.iter().map(|piece| [piece.piece.clone()].into_iter().chain(piece.figures()).collect())))
        }
    };
    html::document(&report.summary, &body)
}

pub(super) fn pieces_as_csv(report: &Report) -> String {
    let mut sheet = Sheet::new(&[&["player", "piece"][..], &PieceRecord::HEADINGS].concat());
    for piece in &report.pieces {
        sheet.row([sheet::text(&piece.player), piece.piece.clone()].into_iter().chain(piece.figures()));
    }
    sheet.finish()
}

pub(super) fn colonies_as_csv(report: &Report) -> String {
    let shares = ["agreement", "overruled_share", "answered_by_itself_share", "answered_by_another_share"];
    let mut sheet =
        Sheet::new(&[&["player", "first_move", "moves", "threats", "traps_set", "traps_sprung"][..], &shares].concat());
    for (colony, stage) in
        report.colonies.iter().flat_map(|colony| colony.stages.iter().map(move |stage| (colony, stage)))
    {
        let own = stage.measures;
        let counts = [stage.first_move.into(), own.moves, own.threats, own.traps_set, own.traps_sprung]
            .map(|count| count.to_string());
        let shares = [own.agreement, own.overruled_share, own.answered_by_itself_share, own.answered_by_another_share]
            .map(sheet::number);
        sheet.row([sheet::text(&colony.player)].into_iter().chain(counts).chain(shares));
    }
    sheet.finish()
}
