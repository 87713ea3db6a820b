//! A board for the terminal.

use std::io::IsTerminal;

use anstyle::Ansi256Color;

use super::console::styled;
use crate::chess::{Color, Game, Piece, Square, role_index};

/// Middle tones, against which both white and black pieces show.
const LIGHT: u8 = 180;
const DARK: u8 = 137;
const LAST_MOVE: u8 = 74;

#[derive(Clone, Copy)]
pub(super) struct Diagram {
    /// The side that is drawn at the bottom.
    pub(super) near: Color,
    figurines: bool,
    shaded: bool,
}

impl Diagram {
    /// Figurines need shaded squares to be told apart, and a terminal that can show them.
    pub(super) fn new(near: Color, ascii: bool) -> Self {
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"]
            .iter()
            .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()));
        let is_unicode = locale.is_some_and(|locale| locale.to_ascii_uppercase().replace('-', "").contains("UTF8"));
        let shaded = !ascii && anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
        Self { near, shaded, figurines: shaded && is_unicode && std::io::stdout().is_terminal() }
    }

    pub(super) fn draw(self, game: &Game) -> String {
        let size = game.variant().size();
        let order: Vec<u32> = (0..size).map(|index| self.near.fold_wb(index, size - 1 - index)).collect();
        let mut text = String::from("\n");
        for rank in order.iter().rev() {
            let squares: String = order.iter().map(|file| self.cell(game, Square::new(8 * rank + file))).collect();
            text += &format!(" {} {}\n", rank + 1, squares.trim_end());
        }
        let files: String = order.iter().map(|&file| format!(" {} ", char::from(b'a' + file as u8))).collect();
        format!("{text}   {}\n", files.trim_end())
    }

    fn cell(self, game: &Game, square: Square) -> String {
        let (piece, last) = (game.position().piece_at(square), game.moves().last());
        if !self.shaded {
            let letter = piece.map_or('.', Piece::char);
            return if last.is_some_and(|mv| mv.landing() == square) {
                format!("[{letter}]")
            } else {
                format!(" {letter} ")
            };
        }
        let figure = |piece: Piece| {
            if self.figurines {
                ['♟', '♞', '♝', '♜', '♛', '♚'][role_index(piece.role)]
            } else {
                piece.char()
            }
        };
        let ground = match () {
            () if last.is_some_and(|mv| [mv.from(), mv.landing()].contains(&square)) => LAST_MOVE,
            () if square.is_light() => LIGHT,
            () => DARK,
        };
        let ink = piece.map_or(16, |piece| piece.color.fold_wb(231, 16));
        styled(Ansi256Color(ink).on(Ansi256Color(ground)).bold(), format!(" {} ", piece.map_or(' ', figure)))
    }
}
