use std::collections::HashMap;
use std::sync::LazyLock;

use bytemuck::cast_slice;
use proptest::prelude::*;
use rand::RngExt;

use super::*;
use crate::chess::testing::*;
use crate::chess::{AttackMap, Bitboard, Color, LazyAttacks, MAX_PLY, Piece, Position, Role, Square, attacks_of};
use crate::cpu::{Cpu, Portable};
use crate::random;

/// Its messages' rows are rounded as coarsely as a trained network's, and some are empty.
static NOISE: LazyLock<Weights> = LazyLock::new(|| {
    let (mut weights, mut chance) = (Weights::zeros(64, true), random::generator(1, 0));
    weights.inputs.pieces.numbers_mut().fill_with(|| chance.random_range(-360..=360));
    for row in weights.inputs.messages.as_mut().unwrap().numbers_mut().chunks_mut(64) {
        let unit = 1 << chance.random_range(0..8);
        row.fill_with(|| (chance.random_range(-100..=100) / unit * unit) as i8);
    }
    weights.marks.numbers_mut().fill_with(|| chance.random());
    weights.first_layers.numbers_mut().fill_with(|| chance.random());
    weights.tables.fill_with(|| chance.random_range(-9000..9000));
    weights.heads[3].third.fill_with(|| chance.random());
    weights
});

fn messages_of(position: &Position) -> Messages {
    Messages::of(position, &AttackMap::of(position))
}

/// The rows of the messages, as White sees them with a king on e1.
fn message_rows(messages: &Messages) -> Vec<u32> {
    let (view, mut changes) = (Perspective::new(&[0; 64], Color::White, Square::E1), Default::default());
    Changes::list(Portable, &NOISE.inputs, [&Messages::default(), messages], [view], &mut changes);
    changes[0].messages[0].rows().to_vec()
}

#[test]
fn two_pieces_that_meet_have_exactly_one_row_which_no_other_two_have() {
    let pieces = || Color::ALL.into_iter().flat_map(|color| Role::ALL[..5].iter().map(move |role| role.of(color)));
    let can_stand = |piece: Piece, square: Square| piece.role != Role::Pawn || !Bitboard::BACKRANKS.contains(square);
    let placed = || {
        pieces()
            .flat_map(|piece| Square::ALL.map(|square| (piece, square)))
            .filter(|&(piece, square)| can_stand(piece, square))
    };
    let attacks = |(piece, from): (Piece, Square), to: Square| attacks_of(piece, from, Bitboard::EMPTY).contains(to);
    let mut owners = HashMap::new();
    for (one, other) in placed().flat_map(|one| placed().map(move |other| (one, other))) {
        if one.1 < other.1 && (attacks(one, other.1) || attacks(other, one.1)) {
            let mut messages = Messages::default();
            for (receiver, sender) in [(one, other), (other, one)] {
                let senders = if attacks(sender, receiver.1) { sender.1.into() } else { Bitboard::EMPTY };
                messages.report(receiver.1, receiver.0, senders);
            }
            let rows = message_rows(&messages);
            assert!(rows.len() == 1 && (rows[0] as usize) < MESSAGE_ROWS, "{one:?} {other:?} {rows:?}");
            assert_eq!(owners.insert(rows[0], (one, other)), None, "{one:?} {other:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Down a game and back up, with a detour through a pass at each ply. Only some of the plies are looked at.
    #[test]
    fn a_kept_sum_equals_a_fresh_one_on_every_cpu(game in random_game(MAX_PLY - 3), every in 1..6usize) {
        let mut visits = Vec::new();
        for (ply, position) in game.positions().iter().enumerate() {
            visits.push((ply, position.clone()));
            let passed = (!position.in_check()).then(|| position.after_null_move());
            visits.extend(passed.and_then(|passed| Some((ply + 2, passed.after(*passed.legal_moves().last()?)))));
        }
        visits.extend(game.positions().iter().cloned().enumerate().rev());
        let visits: Vec<_> = visits.into_iter().step_by(every).collect();
        let fresh: Vec<_> = visits.iter().map(|(_, position)| NOISE.inputs.sum(position, &messages_of(position))).collect();
        for kept in Cpu::on_each(|| {
            let (mut board, mut attacks) = (Board::new(&NOISE.inputs), LazyAttacks::default());
            let sums = |(ply, position): &(usize, Position)| board.sums(&NOISE.inputs, *ply, position, &mut attacks).map(<[_]>::to_vec);
            visits.iter().map(sums).collect::<Vec<_>>()
        }) {
            prop_assert!(kept == fresh);
        }
    }

    #[test]
    fn the_sums_are_the_same_for_either_colour(position in random_position()) {
        let [one, other] = [flipped(&position), position].map(|position| NOISE.inputs.sum(&position, &messages_of(&position)));
        prop_assert!(one == other);
    }

    #[test]
    fn the_pieces_reports_in_any_order_give_the_messages_of_the_position(position in random_position(), is_reversed: bool) {
        let (mut messages, mut squares) = (Messages::default(), position.occupied().into_iter().collect::<Vec<_>>());
        if is_reversed {
            squares.reverse();
        }
        for square in squares {
            messages.report(square, position.piece_at(square).unwrap(), position.attackers(square, position.occupied()));
        }
        prop_assert_eq!(messages, messages_of(&position));
    }
}

#[test]
fn no_legal_position_overflows_the_largest_network() {
    // A queen or a knight sends at most eight messages, and a rook or a bishop four. Promotions only add to that.
    let most_messages = 2 * (9 * 8 + 2 * 8 + 4 * 4);
    let most = 33 * i32::from(Weights::PIECE_LIMIT) + most_messages * i32::from(Weights::MESSAGE_LIMIT);
    assert!(most <= i16::MAX.into());

    let mut largest = Weights::zeros(64, true);
    largest.inputs.pieces.numbers_mut().fill(Weights::PIECE_LIMIT);
    largest.inputs.messages.as_mut().unwrap().numbers_mut().fill(Weights::MESSAGE_LIMIT);
    let crowd = position("kbb5/rr6/1nqqqqq1/1nqqqq2/2QQQQN1/1QQQQQN1/6RR/5BBK w - - 0 1");
    let (rows, sums) =
        (message_rows(&messages_of(&crowd)).len() as i32, largest.inputs.sum(&crowd, &messages_of(&crowd)));
    assert!((80..=most_messages).contains(&rows), "{rows}");
    assert!(cast_slice::<_, i16>(&sums[0]).iter().all(|&sum| i32::from(sum) == 33 * 360 + rows * 100));
}

#[test]
fn a_file_gives_back_every_weight_and_one_past_a_limit_is_refused() {
    let (description, read) = file::read(&NOISE.to_file("note".into(), "recipe".into()).unwrap()).unwrap();
    let all = |weights: &Weights| {
        let Weights { inputs, first_layers, heads, marks, tables } = weights;
        let bytes = [inputs.messages.as_ref().unwrap(), first_layers, marks].map(|matrix| matrix.numbers().to_vec());
        (inputs.pieces.numbers().to_vec(), bytes, heads.clone(), tables.clone())
    };
    assert!(all(&read) == all(&NOISE) && description.note == "note");

    let faults: [fn(&mut Weights); 3] = [
        |weights| weights.inputs.pieces.numbers_mut()[9] = -361,
        |weights| weights.inputs.messages.as_mut().unwrap().numbers_mut()[9] = 101,
        |weights| weights.heads[0].third[0] = f32::NAN,
    ];
    for fault in faults {
        let mut weights = Weights::zeros(64, true);
        fault(&mut weights);
        let refusal = file::read(&weights.to_file(String::new(), String::new()).unwrap()).unwrap_err();
        assert!(refusal.to_string().contains("overflow"), "{refusal}");
    }
}
