//! Moves as people type them, in any case, and what to tell them when one cannot be played.

use shakmaty::CastlingSide;
use shakmaty::san::San;

use super::notation::{self, either};
use crate::chess::{Bitboard, Move, Position, Role, Square, attacks_of, forward, role_name};
use crate::error::{Result, excerpt, refuse};

pub(crate) fn parse(position: &Position, typed: &str) -> Result<Move> {
    let unnumbered = typed.trim().trim_start_matches(|letter: char| letter.is_ascii_digit()).strip_prefix('.');
    let text: String = unnumbered.map_or(typed, |rest| rest.trim_start_matches('.')).split_whitespace().collect();
    // As typed first, so that `bxc3` is the pawn's capture when the bishop could take too.
    let lower = text.to_ascii_lowercase();
    let capitalised: String = lower.chars().take(1).flat_map(char::to_uppercase).chain(lower.chars().skip(1)).collect();
    let spellings = [text, lower, capitalised];
    let found = |suffix: &str| {
        let of = |spelling: &String| notation::candidates(position, &(notation::bare(spelling) + suffix));
        spellings.iter().filter_map(of).find(|moves| !moves.is_empty()).unwrap_or_default()
    };
    match (&found("")[..], &found("q")[..]) {
        ([mv], _) => Ok(*mv),
        ([], [promotion, ..]) => {
            refuse!("Type it again with what the pawn becomes, as in {}.", notation::san(position, *promotion))
        }
        ([], []) => match spellings.iter().find_map(|spelling| notation::read_san(&notation::bare(spelling))) {
            Some(san) => refuse!("{}", why_not(position, san)),
            None => refuse!(
                "\"{}\" is not a move or a command. Type a move as Nf3 or g1f3, or `help`.",
                excerpt(typed.trim())
            ),
        },
        (several, _) => refuse!("That could be {}. Type the one that you mean.", either(position, several)),
    }
}

fn why_not(position: &Position, san: San) -> String {
    let us = position.turn();
    let (role, file, rank, to) = match san {
        San::Normal { role, file, rank, to, .. } => (role, file, rank, to),
        San::Castle(_) if !position.variant().is_standard() => return "There is no castling in this game.".to_owned(),
        San::Castle(side) => return why_not_castle(position, side),
        San::Put { .. } | San::Null => return "That is not a move in chess.".to_owned(),
    };
    let origin = file.zip(rank).map(|(file, rank)| Square::from_coords(file, rank));
    let (role, pieces) = match origin.map(|square| (square, position.piece_at(square))) {
        Some((square, Some(piece))) if piece.color == us => (piece.role, Bitboard::from_square(square)),
        Some((square, _)) => return format!("You have no piece on {square}."),
        None => {
            let on_file = file.or((role == Role::Pawn).then(|| to.file())).map_or(Bitboard::FULL, Bitboard::from_file);
            (role, position.pieces(us, role) & on_file & rank.map_or(Bitboard::FULL, Bitboard::from_rank))
        }
    };
    let (name, empty) = (role_name(role), !position.occupied());
    let reach = |from: Square| {
        let attacks = attacks_of(role.of(us), from, position.occupied());
        let step = forward(us, from.into()) & empty;
        let double = forward(us, step) & empty & Bitboard::from_rank(us.relative_rank(shakmaty::Rank::Fourth));
        let pushes = if position.variant().is_standard() { step | double } else { step };
        position.variant().board() & if role == Role::Pawn { attacks & position.side(!us) | pushes } else { attacks }
    };
    let cause = if pieces.is_empty() {
        return format!("You have no {name} that could go to {to}.");
    } else if position.side(us).contains(to) {
        format!("Your own {} is on {to}.", position.role_at(to).map_or("piece", role_name))
    } else if !pieces.into_iter().any(|from| reach(from).contains(to)) {
        format!("Your {name} cannot reach {to}.")
    } else if role == Role::King {
        format!("Your king would be in check on {to}.")
    } else if position.in_check() {
        return format!(
            "You are in check, and that does not stop it. You can play {}.",
            either(position, &position.legal_moves())
        );
    } else if (pieces & position.pinned()).any() {
        format!("Your {name} is pinned: that would leave your king in check.")
    } else {
        "That is not legal here.".to_owned()
    };
    let others: Vec<Move> = position.legal_moves().into_iter().filter(|mv| pieces.contains(mv.from())).collect();
    if others.is_empty() {
        format!("{cause} It has no legal move.")
    } else {
        format!("{cause} You can play {}.", either(position, &others))
    }
}

fn why_not_castle(position: &Position, side: CastlingSide) -> String {
    let king = position.king(position.turn());
    let rooks = position.castling_rooks() & position.side(position.turn());
    let cause = match rooks.into_iter().find(|&rook| (rook > king) == side.is_king_side()) {
        None => "the king or that rook has moved",
        Some(_) if position.in_check() => "you are in check",
        Some(rook) if (shakmaty::attacks::between(king, rook) & position.occupied()).any() => "a piece is in the way",
        Some(_) => "the king would cross or land on a square that is attacked or taken",
    };
    format!("You cannot castle on that side: {cause}.")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{KIWIPETE, position};

    fn answer(fen: &str, typed: &str) -> String {
        parse(&position(fen), typed).map_or_else(|cause| cause.to_string(), |mv| mv.uci(false))
    }

    #[test]
    fn case_spaces_and_numbers_do_not_matter() {
        let spellings = [
            ("nb5", "c3b5"),
            ("NB5", "c3b5"),
            ("C3 B5", "c3b5"),
            ("12. Nb5", "c3b5"),
            ("0-0", "e1g1"),
            ("o-o-o", "e1c1"),
            ("bxa6", "e2a6"),
            ("b3", "b2b3"),
            ("A4", "a2a4"),
        ];
        for (typed, uci) in spellings {
            assert_eq!(answer(KIWIPETE, typed), uci, "{typed}");
        }
        let both_can_take = "4k3/8/8/8/8/2n5/1P1B4/4K3 w - -";
        assert_eq!([answer(both_can_take, "bxc3"), answer(both_can_take, "Bxc3")], ["b2c3", "d2c3"]);
    }

    #[test]
    fn a_move_that_cannot_be_played_gets_its_reason() {
        for (fen, typed, reason) in [
            (KIWIPETE, "Nh8", "cannot reach h8"),
            (KIWIPETE, "Qg2", "own pawn is on g2"),
            (KIWIPETE, "a5a6", "no piece on a5"),
            (KIWIPETE, "hello", "not a move or a command"),
            ("4k3/8/8/8/8/8/4K3/R6R w - -", "rd1", "Rad1 or Rhd1"),
            ("4k3/8/8/8/8/8/4K3/R6R w - -", "0-0", "has moved"),
            ("4k3/4r3/8/8/8/8/4N3/4K3 w - -", "Nc3", "pinned"),
            ("4k3/4r3/8/8/8/8/P7/4K3 w - -", "a3", "You are in check"),
            ("4k3/5r2/8/8/8/8/8/4K2R w K -", "O-O", "attacked"),
            ("8/P6k/8/8/8/8/8/K7 w - -", "a7a8", "as in a8=Q"),
        ] {
            assert!(answer(fen, typed).contains(reason), "{typed}: {}", answer(fen, typed));
        }
    }
}
