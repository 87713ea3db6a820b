//! `report.html`

use maud::{Markup, html};

use super::{MatchResult, PlayerResult, Summary, figures};
use crate::render::html::{self, table};

/// A database of games can hold thousands of players. The CSV and JSON have them all.
const MOST_PLAYERS: usize = 24;
const MOST_MATCHES: usize = 100;
const MOST_PLOTTED: usize = 6;

pub(super) fn render(summary: &Summary) -> String {
    let players = summary.leaders(MOST_PLAYERS);
    let body = html! {
        div.kicker { "Marchant match report" }
        h1 { (summary.verdict) }
        @if let Some(conditions) = summary.conditions() { p { (conditions) } }
        @if let Some(sprt) = &summary.sprt { p { (sprt.in_words()) } }
        @for warning in &summary.warnings { p.warning { (warning) } }
        @if let [only] = &summary.results[..] { (headline(only)) } @else { (standings(summary, &players)) }
        (html::figures(summary.main_results(MOST_PLOTTED).into_iter().flat_map(|result| [figures::elo(Some(result)), figures::outcomes(Some(result))])))
        @if players.iter().any(|player| player.profile.depth.is_some()) { (why(summary, &players)) }
        @if !summary.differences.is_empty() { (differences(summary)) }
    };
    html::document(&summary.verdict, &body)
}

fn headline(result: &MatchResult) -> Markup {
    let estimate = &result.estimate;
    let or_unknown = |text: Option<String>| text.unwrap_or_else(|| "n/a".to_owned());
    html::tiles(&[
        (format!("Elo of {}", result.first), estimate.in_words()),
        ("Wins, draws, losses".to_owned(), format!("{} · {} · {}", result.wins, result.draws, result.losses)),
        ("Score".to_owned(), format!("{:.1}%", 100.0 * result.points() / result.games.max(1) as f64)),
        (
            "Normalised Elo".to_owned(),
            or_unknown(estimate.nelo.zip(estimate.nelo_error).map(|(nelo, error)| format!("{nelo:+.0} ± {error:.0}"))),
        ),
        ("Likelihood of superiority".to_owned(), or_unknown(estimate.los.map(|los| format!("{:.1}%", 100.0 * los)))),
    ])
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
        h2 { "Ratings and cross-table" }
        @if summary.players.len() > players.len() { p { "The " (players.len()) " of " (summary.players.len()) " players with the most games." } }
        (table(["player", "rating", "points"].into_iter().chain(numbers.iter().map(String::as_str)), cross))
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
        p { "Depth leaves out moves whose result was already proven." }
        (table(["player"].into_iter().chain(PlayerResult::WHY), searches))
        (html::figures([figures::depth(summary), figures::kept(summary)]))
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
