//! El Ajedrecista (Torres Quevedo, shown in 1914): king and rook against king, by six rules and with no search.
//!
//! The rook cuts the lone king off along a rank, from the far edge of the board. The king walks up to face it, and then
//! the rook's check drives it back a rank.

use shakmaty::File;

use super::Opinion;
use crate::chess::{Move, Position, Role, Square};
use crate::error::{Result, refuse};

/// Each rule's name and what it says. The first that applies is played.
const RULES: [(&str, &str); 6] = [
    ("rook_flees", "rule 1: the lone king is in the rook's zone"),
    ("rook_nears", "rule 2: the rook is more than a rank away"),
    ("king_nears", "rule 3: the kings are more than two ranks apart"),
    ("rook_checks", "rule 4: the kings face each other"),
    ("rook_waits", "rule 5: the kings are an odd number of files apart"),
    ("king_follows", "rule 6: the kings are an even number of files apart"),
];

/// Files a to c and f to h are the two zones. The two between are in neither.
fn zone(square: Square) -> i32 {
    i32::from(square.file() >= File::F) - i32::from(square.file() <= File::C)
}

/// The index of the rule that applies, and its move. `None` for the lone king, which a person moved.
pub(super) fn choose(position: &Position) -> Result<Option<(usize, Move)>> {
    let us = position.turn();
    let Some(rook) = position.role(Role::Rook).single_square().filter(|_| position.occupied().count() == 3) else {
        refuse!(
            "torres cannot play this position: it plays only king and rook against king, as in 'K7/1R6/8/8/4k3/8/8/8 w - - 0 1'"
        )
    };
    if !position.side(us).contains(rook) {
        return Ok(None);
    }
    let (king, lone) = (position.king(us), position.king(!us));
    // The machine had one way down. Here it is whichever way the lone king lies.
    let down = 8 * (lone.rank() - rook.rank()).signum();
    if down == 0 || down != 8 * (rook.rank() - king.rank()).signum() {
        refuse!("torres cannot play this position: its rook must stand on a rank between the two kings");
    }
    let files = lone.file() - king.file();
    let along_the_rank = |file: File| (rook, Some(Square::from_coords(file, rook.rank())));
    let (rule, (from, to)) = if zone(rook) == zone(lone) || zone(rook) == 0 {
        (0, along_the_rank(if lone.file() <= File::D { File::H } else { File::A }))
    } else if rook.rank().distance(lone.rank()) > 1 {
        (1, (rook, rook.offset(down)))
    } else if king.rank().distance(lone.rank()) > 2 {
        (2, (king, king.offset(down)))
    } else if files == 0 {
        (3, (rook, rook.offset(down)))
    } else if files % 2 != 0 {
        let other = match rook.file() {
            File::B => File::A,
            File::G => File::H,
            _ if zone(rook) < 0 => File::B,
            _ => File::G,
        };
        (4, along_the_rank(other))
    } else {
        (5, (king, king.offset(files.signum())))
    };
    match to.map(|to| Move::plain(from, to)).filter(|&mv| position.is_legal(mv)) {
        Some(mv) => Ok(Some((rule, mv))),
        None => refuse!("torres cannot play this position: {} asks for a move that is not legal", RULES[rule].1),
    }
}

pub(super) fn opinions((rule, chosen): (usize, Move), moves: &[Move]) -> Vec<Opinion> {
    let opinion = |&mv: &Move| Opinion {
        terms: (0..)
            .zip(RULES)
            .map(|(index, (name, _))| (name, f64::from(u8::from(mv == chosen && index == rule))))
            .collect(),
        is_dropped: mv != chosen,
        remark: Some(if mv == chosen { RULES[rule].1 } else { "no rule asks for it" }),
    };
    moves.iter().map(opinion).collect()
}
