//! A study's `report.html`.

use maud::html;

use super::Results;
use crate::render::html::{self, table};

pub(super) fn render(results: &Results) -> String {
    let body = html! {
        div.kicker { "Marchant study" }
        h1 { (results.title) }
        p { "Marchant " (results.version) " on " (results.cpu) "." }
        @for caveat in results.caveats() { p.warning { (caveat) } }
        @for answer in &results.questions {
            h2 { (answer.number) ". " (answer.title) }
            @if answer.results.len() > 1 {
                p { "Each interval is of one cell. Of twenty cells that are truly level, about one will seem not to be." }
            }
            @for figure in &answer.figures {
                (html::figures(figure.pictures.iter().cloned()))
                @if !figure.findings.is_empty() { (table(figure.headings(), figure.rows())) }
                @for note in &figure.notes { p.warning { (note.replace('`', "")) } }
            }
        }
    };
    html::document(&results.title, &body)
}
