//! Text in a plot. It is wrapped, and never cut.

use maud::{Markup, html};

use super::{LETTER, LINE};

pub(super) struct Label(Vec<String>);

impl Label {
    /// In lines no wider than `room`, broken after a space or a comma where there is one.
    pub(super) fn new(text: &str, room: f64) -> Self {
        let (most, mut lines) = ((room / LETTER).max(1.0) as usize, vec![String::new()]);
        for word in text.replace(char::is_control, " ").split_inclusive([' ', ',']) {
            for part in word.chars().collect::<Vec<_>>().chunks(most) {
                match lines.last_mut().filter(|line| line.chars().count() + part.len() <= most) {
                    Some(line) => line.extend(part),
                    None => lines.push(part.iter().collect()),
                }
            }
        }
        Self(lines)
    }

    pub(super) fn width(&self) -> f64 {
        LETTER * self.0.iter().map(|line| line.chars().count()).max().unwrap_or(0) as f64
    }

    pub(super) fn height(&self) -> f64 {
        LINE * self.0.len() as f64
    }

    /// With its first line's top at `top`. `anchor` is SVG's `text-anchor`.
    pub(super) fn at(&self, x: f64, top: f64, anchor: &str) -> Markup {
        html! { text text-anchor=(anchor) {
            @for (index, line) in self.0.iter().enumerate() { tspan x=(x) y=(top + 11.0 + LINE * index as f64) { (line) } }
        } }
    }

    /// Reading upwards along the left edge, about `middle`.
    pub(super) fn upright(&self, middle: f64) -> Markup {
        html! { g transform=(format!("translate(2 {middle}) rotate(-90)")) { (self.at(0.0, 0.0, "middle")) } }
    }
}

pub(super) fn greatest<'a>(labels: impl IntoIterator<Item = &'a Label>, size: fn(&Label) -> f64) -> f64 {
    labels.into_iter().map(size).fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_label_keeps_every_letter_within_its_room() {
        let text = "mab-cmgs,select.keep=5 against a_name_that_has_no_place_to_break";
        let label = Label::new(text, 100.0);
        assert!(label.0.concat() == text && label.width() <= 100.0 && label.0[0] == "mab-cmgs,");
    }
}
