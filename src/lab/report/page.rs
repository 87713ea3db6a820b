//! `report.html`

use maud::{Markup, html};

use super::{MatchResult, PlayerResult, Summary, Tuning, figures};
use crate::arena::profile::Quantity;
use crate::render::html::{self, table};
use crate::render::plot::{self, Chart};

/// A database of games can hold thousands of players. The CSV and JSON have them all.
const MOST_PLAYERS: usize = 24;
const MOST_MATCHES: usize = 100;
const MOST_PLOTTED: usize = 6;

pub(super) fn render(summary: &Summary) -> String {
    let players = summary.leaders(MOST_PLAYERS);
    let of_match = |result| [figures::elo(Some(result)), figures::outcomes(Some(result))];
    let charts: Vec<Chart> = summary.main_results(MOST_PLOTTED).into_iter().flat_map(of_match).collect();
    let body = html! {
        div.kicker { "Marchant match report" }
        h1 { (summary.verdict) }
        @if let Some(conditions) = summary.conditions() { p { (conditions) } }
        @if let Some(sprt) = &summary.sprt { p { (sprt.in_words()) } }
        @for warning in &summary.warnings { p.warning { (warning) } }
        @if let [only] = &summary.results[..] { (headline(only)) }
        @for remark in summary.remarks() { p { (remark) } }
        (html::charts(&[Quantity::Nodes, Quantity::Time].map(|quantity| figures::to_depth(summary, quantity))))
        @if !summary.runs.is_empty() { (side_by_side(summary)) }
        @for tuning in &summary.tunings { (tuned(tuning)) }
        @if summary.results.len() > 1 { (standings(summary, &players)) }
        (html::charts(&charts))
        @if players.iter().any(|player| player.profile.depth.is_some()) { (why(summary, &players)) }
        @if !summary.differences.is_empty() { (differences(summary)) }
    };
    html::document(&summary.verdict, &body)
}

fn headline(result: &MatchResult) -> Markup {
    let estimate = &result.estimate;
    let nelo = estimate.nelo.zip(estimate.nelo_error).map(|(nelo, error)| format!("{nelo:+.0} ± {error:.0}"));
    let tiles = [
        (format!("Elo of {}", result.first), Some(estimate.in_words())),
        ("Wins, draws, losses".to_owned(), Some(format!("{} · {} · {}", result.wins, result.draws, result.losses))),
        ("Score".to_owned(), Some(format!("{:.1}%", 100.0 * result.points() / result.games.max(1) as f64))),
        ("Normalised Elo".to_owned(), nelo),
        ("Likelihood of superiority".to_owned(), estimate.los_in_words()),
    ];
    html::tiles(&tiles.into_iter().filter_map(|(label, value)| Some((label, value?))).collect::<Vec<_>>())
}

fn side_by_side(summary: &Summary) -> Markup {
    let matches =
        || summary.runs.iter().flat_map(|run| run.results.iter().map(move |result| (run, result))).take(MOST_MATCHES);
    let findings: Vec<_> = (1..)
        .zip(matches())
        .map(|(number, (_, result))| result.finding(format!("{number}. {} against {}", result.first, result.second)))
        .collect();
    let rows = matches().zip(&findings).map(|((run, result), finding)| {
        vec![
            finding.label.clone(),
            finding.detail.clone(),
            result.estimate.in_words(),
            run.folder.clone(),
            run.conditions.clone(),
        ]
    });
    html! {
        h2 { "Side by side" }
        (html::figures([plot::forest("Each run by itself", "Elo of the first, with its 95% interval", &findings)]))
        (table(["match", "wins, draws, losses", "Elo of the first", "folder", "conditions"], rows))
    }
}

fn tuned(tuning: &Tuning) -> Markup {
    html! {
        h2 { "The tuning in " (tuning.folder) }
        @for sentence in [&tuning.summary].into_iter().chain(&tuning.evidence) { p { (sentence) } }
        @if tuning.changes().next().is_some() { (table(["parameter", "before", "after"], tuning.changes())) }
    }
}

fn standings(summary: &Summary, players: &[&PlayerResult]) -> Markup {
    let numbers: Vec<String> = (1..=players.len()).map(|number| number.to_string()).collect();
    let cross = players.iter().zip(&numbers).map(|(player, number)| {
        let own = [
            format!("{number}. {}", player.name),
            format!("{:+.0} ± {:.0}", player.rating, player.rating_error),
            format!("{}/{}", player.points, player.games),
        ];
        own.into_iter().chain(players.iter().map(|opponent| summary.cross_cell(&player.name, &opponent.name))).collect()
    });
    let matches = summary.main_results(MOST_MATCHES).into_iter().map(|result| {
        let counts = [result.games, result.wins, result.draws, result.losses].map(|count| count.to_string());
        [format!("{} against {}", result.first, result.second)]
            .into_iter()
            .chain(counts)
            .chain([result.estimate.in_words()])
            .collect()
    });
    html! {
        @if summary.is_linked || summary.runs.is_empty() {
            h2 { "Ratings and cross-table" }
            @if summary.players.len() > players.len() { p { "The " (players.len()) " of " (summary.players.len()) " players with the most games." } }
            (table(["player", "rating", "points"].into_iter().chain(numbers.iter().map(String::as_str)), cross))
        }
        h2 { "Matches" }
        (table(["match", "games", "wins", "draws", "losses", "Elo of the first"], matches))
    }
}

fn why(summary: &Summary, players: &[&PlayerResult]) -> Markup {
    let searches = players.iter().map(|player| [player.name.clone()].into_iter().chain(player.why()).collect());
    let roles = |player: &PlayerResult| {
        let rows = player.profile.roles.iter().map(|(role, counts)| {
            let with_share =
                |part: u64, whole: u64| format!("{part} ({:.0}%)", 100.0 * part as f64 / whole.max(1) as f64);
            vec![
                (*role).to_owned(),
                counts.proposed.to_string(),
                with_share(counts.kept, counts.proposed),
                counts.played.to_string(),
                with_share(counts.onto_attacked, counts.played),
            ]
        });
        html! { section { h3 { (player.name) } (table(["role", "proposed", "kept", "played", "onto attacked"], rows)) } }
    };
    let colonies: Vec<_> = players.iter().filter(|player| !player.profile.roles.is_empty()).collect();
    html! {
        h2 { "Why: how each player searched" }
        p { "Nodes and messages are for each move. Depth leaves out moves whose result was already proven." }
        (table(["player"].into_iter().chain(PlayerResult::WHY), searches))
        (html::charts(&[figures::depth(summary), figures::kept(summary)]))
        @if !colonies.is_empty() {
            h2 { "What each role did" }
            p { "Moves at the root: those that the pieces proposed, that God kept, that were played, and that were played onto an attacked square." }
            div.figures { @for player in colonies { (roles(player)) } }
        }
    }
}

fn differences(summary: &Summary) -> Markup {
    let rows = summary.differences.iter().map(|(key, values)| {
        [key.clone()]
            .into_iter()
            .chain(values.iter().map(|value| value.clone().unwrap_or_else(|| "-".to_owned())))
            .collect()
    });
    html! {
        h2 { "Where the players differ" }
        (table(["setting"].into_iter().chain(summary.players.iter().map(|player| player.name.as_str())), rows))
    }
}
