//! A study's `report.html`.

use maud::{Markup, html};

use super::Results;
use crate::render::html::{self, table};

/// `pictures` has those of each part of each question.
pub(super) fn render(results: &Results, pictures: &[Vec<Vec<Markup>>]) -> String {
    let body = html! {
        div.kicker { "Marchant study" }
        h1 { (results.title) }
        p { "Marchant " (results.version) " on " (results.cpu) "." }
        @for caveat in results.caveats() { p.warning { (caveat) } }
        @for (answer, pictures) in results.questions.iter().zip(pictures) {
            h2 { (answer.number) ". " (answer.title) }
            @if answer.results.len() > 1 {
                p { "Each interval is of one cell. Of twenty cells that are truly level, about one will seem not to be." }
            }
            @for (figure, pictures) in answer.figures.iter().zip(pictures) {
                (html::figures(pictures.iter().cloned()))
                @if !figure.findings.is_empty() { (table(figure.headings(), figure.rows())) }
                @for note in &figure.notes { p.warning { (note.replace('`', "")) } }
            }
        }
    };
    html::document(&results.title, &body)
}
