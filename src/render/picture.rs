//! A position as SVG, with the strength maps as a heat map and the threat messages as arrows. The web page and
//! `explain --svg` both show this.
//!
//! White is blue and Black is orange, which colour-blind readers can tell apart, and each square has its number too.

use maud::{Markup, PreEscaped, html};
use serde::Deserialize;
use shakmaty::attacks::between;

use crate::agents::Explanation;
use crate::chess::{Color, Game, Square, role_name};

const SIDE: f64 = 100.0;
const LIGHT: &str = "#f2f0eb";
const DARK: &str = "#b9bbbe";

/// Which strengths colour the squares.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Heat {
    /// The stronger side's lead.
    #[default]
    Balance,
    White,
    Black,
    None,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Look {
    pub(crate) flipped: bool,
    pub(crate) heat: Heat,
    /// The name of a trail, which colours the squares in place of the strengths.
    trail: Option<String>,
    pub(crate) threats: bool,
    /// A move to draw as God's choice, and one to draw as lost to pruning, in UCI notation.
    pub(crate) chosen: Option<String>,
    pub(crate) lost: Option<String>,
}

impl Default for Look {
    fn default() -> Self {
        Self { flipped: false, heat: Heat::Balance, trail: None, threats: true, chosen: None, lost: None }
    }
}

/// A whole SVG document.
pub(crate) fn draw(game: &Game, explanation: &Explanation, look: &Look) -> String {
    let position = game.position();
    let picture = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 800" width="640" height="640" role="img"
            aria-label={ "The position " (game.fen()) } font-family="system-ui, Helvetica, Arial, sans-serif" {
            defs { (PreEscaped(include_str!("pieces.svg"))) }
            @for square in Square::ALL { (look.ground(game, explanation, square)) }
            @for (square, piece) in Square::ALL.into_iter().filter_map(|square| Some((square, position.piece_at(square)?))) {
                @let (x, y) = look.corner(square);
                use href={ "#" (role_name(piece.role)) } x=(x + 5.0) y=(y + 9.0) width="90" height="90" data-square=(square)
                    fill=(piece.color.fold_wb("#fff", "#2b2d33")) color=(piece.color.fold_wb("#1b1c20", "#d9dbe1"))
                    stroke="#1b1c20" stroke-width="3" stroke-linejoin="round" stroke-linecap="round" {}
            }
            @for threat in explanation.threats.iter().filter(|_| look.threats) {
                @let sender = position.piece_at(threat.from).map_or(Color::White, |piece| piece.color);
                (look.arrow("threat", (threat.from, threat.to), sender.fold_wb("#005a9c", "#c44e00"), 6.0))
            }
            @for (class, text, colour) in [("lost", &look.lost, "#b0358b"), ("chosen", &look.chosen, "#007a5a")] {
                @if let Some(mv) = text.as_ref().and_then(|text| crate::formats::notation::parse_uci(position, text)) {
                    (look.arrow(class, (mv.from(), mv.landing()), colour, 15.0))
                }
            }
        }
    };
    picture.into_string()
}

impl Look {
    fn corner(&self, square: Square) -> (f64, f64) {
        let seen = if self.flipped { square.rotate_180() } else { square };
        (SIDE * f64::from(seen.file().to_u32()), SIDE * f64::from(7 - seen.rank().to_u32()))
    }

    /// White's strength counts as positive.
    fn strength(&self, explanation: &Explanation, square: Square) -> f64 {
        let trail = explanation.trails.iter().find(|trail| Some(&trail.name) == self.trail.as_ref());
        let maps = trail
            .map_or([&explanation.white_strength, &explanation.black_strength], |trail| [&trail.white, &trail.black]);
        let [white, black] = maps.map(|map| map[square.to_usize()]);
        match self.heat {
            Heat::Balance => white - black,
            Heat::White => white,
            Heat::Black => -black,
            Heat::None => 0.0,
        }
    }

    /// One square, with all that lies under its piece.
    fn ground(&self, game: &Game, explanation: &Explanation, square: Square) -> Markup {
        let ((x, y), strength, position) = (self.corner(square), self.strength(explanation, square), game.position());
        let was_touched = game.moves().last().is_some_and(|mv| [mv.from(), mv.landing()].contains(&square));
        let (tint, ink) = if strength > 0.0 { ("#2f9be0", "#063a5c") } else { ("#f59416", "#5c2c00") };
        let king = position.king(position.turn());
        let mut checkers = position.checkers().into_iter();
        // A king in check calls for help with a strength of 1000, which says less than a word does.
        let is_a_call = self.trail.is_none()
            && strength.abs() >= 100.0
            && checkers.any(|checker| between(king, checker).contains(square));
        // Trails are often well under 1.
        let (boost, scale) = if self.trail.is_some() { (4.0, 100.0) } else { (1.0, 10.0) };
        let opacity = (0.02 + 0.21 * (1.0 + boost * strength.abs()).log2()).min(0.75);
        let digits =
            if strength.abs() < 10.0 { (strength.abs() * scale).round() / scale } else { strength.abs().round() };
        html! {
            rect x=(x) y=(y) width=(SIDE) height=(SIDE) fill=(if square.is_light() { LIGHT } else { DARK }) {}
            @if digits != 0.0 {
                rect.heat x=(x) y=(y) width=(SIDE) height=(SIDE) fill=(tint) opacity=(format!("{opacity:.2}")) {}
                text x=(x + 95.0) y=(y + 18.0) font-size="15" font-weight="600" text-anchor="end" fill=(ink) {
                    @if is_a_call { "help!" } @else { (if strength > 0.0 { "+" } else { "−" }) (digits) }
                }
            }
            @if was_touched { rect x=(x + 2.0) y=(y + 2.0) width="96" height="96" fill="none" stroke="#1b1c20" stroke-opacity="0.5" stroke-width="4" {} }
            @if position.in_check() && square == position.king(position.turn()) {
                circle cx=(x + 50.0) cy=(y + 50.0) r="45" fill="#d92d20" fill-opacity="0.45" stroke="#d92d20" stroke-width="4" {}
            }
            @if self.threats && explanation.signals.iter().any(|signal| signal.from == square.to_string()) {
                circle.signal cx=(x + 50.0) cy=(y + 52.0) r="46" fill="none" stroke="#a02c7d" stroke-width="4" stroke-dasharray="9 7" {}
            }
            @if x == 0.0 { text x="5" y=(y + 18.0) font-size="15" fill="#4a4840" { (square.rank()) } }
            @if y == 7.0 * SIDE { text x=(x + 95.0) y="794" font-size="15" text-anchor="end" fill="#4a4840" { (square.file()) } }
        }
    }

    /// It is set a little to its own right, so that two pieces which threaten each other both show.
    fn arrow(&self, class: &str, (from, to): (Square, Square), colour: &str, width: f64) -> Markup {
        let ((x, y), (to_x, to_y)) = (self.corner(from), self.corner(to));
        let (length, angle) = ((to_x - x).hypot(to_y - y), (to_y - y).atan2(to_x - x).to_degrees());
        let (aside, inset) = if class == "threat" { (8.0, 24.0) } else { (0.0, 12.0) };
        let (tip, half, wing) = (length - inset, width / 2.0, 6.0 + width);
        let neck = tip - 1.8 * wing;
        let outline = format!("M{inset} {}H{neck:.1}V{}L{tip:.1} 0L{neck:.1} {wing}V{half}H{inset}z", -half, -wing);
        html! {
            path class=(class) d=(outline) fill=(colour) fill-opacity="0.88" stroke="#fff" stroke-width="1.6" stroke-linejoin="round"
                transform=(format!("translate({} {}) rotate({angle:.2}) translate(0 {aside})", x + 50.0, y + 50.0)) {}
        }
    }
}
