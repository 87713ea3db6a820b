//! The frame of every report page: one file, with no script and nothing to fetch.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::plot::{Chart, Picture};

/// A longer cell is set as text, and may wrap.
const LONGEST_FIGURE: usize = 32;

pub(crate) fn document(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body { main { (body) } }
        }
    };
    page.into_string()
}

/// Each row's first cell is its heading.
pub(crate) fn table<'a>(
    headings: impl IntoIterator<Item = &'a str>,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> Markup {
    html! {
        div.card.scroll { table {
            thead { tr { @for heading in headings { th { (heading) } } } }
            tbody { @for row in rows { tr {
                @for (column, cell) in row.iter().enumerate() {
                    @if column == 0 { th scope="row" { (cell) } } @else { td.prose[cell.len() > LONGEST_FIGURE] { (cell) } }
                }
            } } }
        } }
    }
}

/// Headline figures, each a label and a value.
pub(crate) fn tiles(tiles: &[(String, String)]) -> Markup {
    html! { div.tiles { @for (label, value) in tiles { div.card { small { (label) } strong { (value) } } } } }
}

pub(crate) fn figures(figures: impl IntoIterator<Item = Picture>) -> Markup {
    html! { div.figures { @for Picture { title, svg } in figures { figure.card { figcaption { (title) } (PreEscaped(svg)) } } } }
}

/// Those that have something to show.
pub(crate) fn charts<'a>(charts: impl IntoIterator<Item = &'a Chart>) -> Markup {
    figures(charts.into_iter().filter(|chart| !chart.is_empty()).map(Chart::render))
}
