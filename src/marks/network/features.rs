//! A position as the trainer needs it: every row and table weight that its marks are made of.

use super::messages::{News, for_each_message};
use super::rows::Rows;
use super::tables::Tables;
use crate::chess::{Bitboard, kernel};
use crate::marks::learned::scene::Scene;
use crate::marks::sink::Slots;
use crate::marks::{Direct, Loss, Query, View};

#[derive(Default)]
pub(crate) struct Features {
    /// The pieces' messages, and the last move.
    pub(crate) inputs: Vec<u16>,
    /// For each piece that can move: its row for its origin, and then one for each move's target.
    pub(crate) outputs: Vec<u16>,
    /// For each move, where among `outputs` its origin and its target are.
    pub(crate) moves: Vec<[usize; 2]>,
    pub(crate) slots: Slots,
    direct: Direct,
}

impl Features {
    /// Starts afresh for a query, as pieces that see the whole board would mark it.
    pub(crate) fn describe(&mut self, query: Query<'_>) {
        describe(self, query);
    }
}

kernel! {
    fn describe(features: &mut Features, query: Query<'_>) {
        let Features { inputs, outputs, moves, slots, direct } = features;
        let (view, rows) = (View::new(direct.surroundings(query), Bitboard::FULL), Rows::of(query.position));
        inputs.clear();
        outputs.clear();
        moves.clear();
        slots.clear();
        let news = News::of(query.position, &query.attacks.coverage, Loss::NONE);
        for_each_message(query.position, news, |_, row| inputs.push(row));
        inputs.push(rows.last_move(view.last_arrival().map(|square| (view.role_at(square), square))));
        let scene = Scene::of_tactics(&view);
        for own in query.moves.chunk_by(|one, next| one.from() == next.from()) {
            let (me, origin) = (query.piece_on(own[0].from(), Loss::NONE), outputs.len());
            outputs.push(rows.origin(me.role, me.square));
            outputs.extend(own.iter().map(|&mv| rows.target(me.role, mv)));
            moves.extend((origin + 1..outputs.len()).map(|target| [origin, target]));
            Tables::ZEROS.judge((&view, &scene), &me, own, slots, |_, _| {});
        }
    }
}
