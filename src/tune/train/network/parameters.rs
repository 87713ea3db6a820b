//! The network's weights as floats, and the way to and from the integers that play.

use bytemuck::{cast_slice, cast_slice_mut};
use rand::RngExt;

use crate::board::{HEADS, MARK_ROWS, MESSAGE_ROWS, PIECE_ROWS, TABLE_WEIGHTS, Weights};
use crate::cpu::{Block, WORD_CLIP};
use crate::marks::Mark;
use crate::nnue::{FIRST, Head, Matrix, WEIGHT_SCALE, place_in_layer};
use crate::random;
use crate::tune::train::adam::{Scalars, Size, within};

/// A piece's row is trained as its bucket's own plus one that all buckets share, which comes first. The bias is one more
/// such group, with a single bucket.
pub(super) const GROUP: usize = 1 + Weights::BUCKETS;
pub(super) const HEAD_WEIGHTS: usize = size_of::<Head>() / size_of::<f32>();
pub(super) const SUM_SCALE: f32 = WORD_CLIP as f32;
pub(super) const PIECE_LIMIT: f32 = Weights::PIECE_LIMIT as f32 / SUM_SCALE;
pub(super) const MESSAGE_LIMIT: f32 = Weights::MESSAGE_LIMIT as f32 / SUM_SCALE;
pub(super) const BYTE_LIMIT: f32 = 127.0 / WEIGHT_SCALE;
pub(super) const TABLE_LIMIT: f32 = Weights::TABLE_LIMIT as f32 / Mark::UNIT as f32;
/// A message that is in fewer of the sums than this has its row rounded more coarsely in the file: twice as coarsely for
/// a quarter of the share. That spends the file's bits evenly on the error.
const FINE_SHARE: f32 = 1e-3;

pub(super) type Floats = Block<f32, 16>;

/// Weights whose rows each take their own steps.
pub(super) struct Rows {
    pub(super) weights: Matrix<Floats>,
    pub(super) means: Matrix<Floats>,
    pub(super) sizes: Vec<Size>,
}

impl Rows {
    fn zeros(rows: usize, width: usize) -> Self {
        Self {
            weights: Matrix::zeros(rows, width),
            means: Matrix::zeros(rows, width),
            sizes: vec![Size::default(); rows],
        }
    }

    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> &[f32] {
        cast_slice(self.weights.row(row))
    }

    fn row_mut(&mut self, row: usize) -> &mut [f32] {
        cast_slice_mut(self.weights.row_mut(row))
    }

    fn state(&mut self) -> [&mut [f32]; 3] {
        [self.weights.numbers_mut(), self.means.numbers_mut(), cast_slice_mut(&mut self.sizes)]
    }
}

pub(super) struct Parameters {
    pub(super) pieces: Rows,
    pub(super) messages: Rows,
    /// How many sums each message has been in.
    pub(super) uses: Vec<f32>,
    pub(super) marks: Rows,
    /// For each of God's heads: its first layer, output by output, and then its [`Head`].
    pub(super) heads: Vec<Scalars>,
    pub(super) tables: Scalars,
}

/// The nearest integer to a number under 2^22, in a way that vectorises.
#[inline(always)]
pub(super) fn round(number: f32) -> i32 {
    const SHIFTER: f32 = 12_582_912.0;
    (number + SHIFTER).to_bits() as i32 - SHIFTER.to_bits() as i32
}

#[inline(always)]
pub(super) fn round_bytes(bytes: &mut [i8], weights: &[f32], scale: f32) {
    for (byte, weight) in bytes.iter_mut().zip(weights) {
        *byte = round(weight * scale) as i8;
    }
}

#[inline(always)]
pub(super) fn round_piece_row(words: &mut [i16], shared: &[f32], own: &[f32]) {
    for ((word, shared), own) in words.iter_mut().zip(shared).zip(own) {
        *word = round(within(shared + own, PIECE_LIMIT) * SUM_SCALE) as i16;
    }
}

/// A piece's row in the network, as its group and its place there.
pub(super) fn place_of_piece_row(row: usize) -> (usize, usize) {
    if row < Weights::BUCKETS * PIECE_ROWS { (row % PIECE_ROWS, 1 + row / PIECE_ROWS) } else { (PIECE_ROWS, 1) }
}

impl Parameters {
    /// The bias is above zero, so that most sums start between their clips. God's heads all start alike.
    pub(super) fn random(width: usize, has_messages: bool, seed: u64) -> Self {
        let mut chance = random::generator(seed, 0);
        let mut draw = |reach: f32| reach * (2.0 * chance.random::<f32>() - 1.0);
        let mut pieces = Rows::zeros((PIECE_ROWS + 1) * GROUP, width);
        (0..PIECE_ROWS).for_each(|group| pieces.row_mut(group * GROUP).fill_with(|| draw(0.06)));
        pieces.row_mut(PIECE_ROWS * GROUP).fill(0.25);
        let mut head: Vec<f32> = (0..FIRST * width).map(|_| draw(2.0 / (width as f32).sqrt())).collect();
        let rest = Head {
            first_biases: std::array::from_fn(|output| if output + 1 < FIRST { 0.3 } else { 0.0 }),
            second: std::array::from_fn(|_| std::array::from_fn(|_| draw(0.3))),
            second_biases: std::array::from_fn(|_| 0.3),
            third: std::array::from_fn(|_| draw(0.3)),
            third_bias: [0.0; 16],
        };
        head.extend_from_slice(cast_slice(&[rest]));
        let messages = if has_messages { MESSAGE_ROWS } else { 0 };
        Self {
            pieces,
            messages: Rows::zeros(messages, width),
            uses: vec![0.0; messages],
            marks: Rows::zeros(MARK_ROWS, width),
            heads: vec![Scalars::new(head); HEADS],
            tables: Scalars::new(vec![0.0; TABLE_WEIGHTS]),
        }
    }

    pub(super) fn width(&self) -> usize {
        self.pieces.weights.width()
    }

    /// Takes the weights of a network that is no wider. Any further sums keep their rows and start unread, so the result
    /// plays as that network did.
    pub(super) fn adopt(&mut self, network: &Weights) {
        let (width, own_width) = (network.inputs.width(), self.width());
        (0..=PIECE_ROWS).for_each(|group| self.pieces.row_mut(group * GROUP)[..width].fill(0.0));
        for (row, numbers) in network.inputs.pieces.numbers().chunks(width).enumerate() {
            let (group, place) = place_of_piece_row(row);
            let weights = self.pieces.row_mut(group * GROUP + place);
            weights.iter_mut().zip(numbers).for_each(|(weight, &number)| *weight = f32::from(number) / SUM_SCALE);
        }
        let bytes = [
            (&mut self.messages, network.inputs.messages.as_ref(), SUM_SCALE),
            (&mut self.marks, Some(&network.marks), WEIGHT_SCALE),
        ];
        for (rows, matrix, scale) in bytes {
            let stored = matrix.into_iter().flat_map(|matrix| matrix.numbers().chunks(width));
            for (weights, numbers) in rows.weights.numbers_mut().chunks_mut(own_width).zip(stored) {
                weights.iter_mut().zip(numbers).for_each(|(weight, &number)| *weight = f32::from(number) / scale);
            }
        }
        for (number, head) in self.heads.iter_mut().enumerate() {
            let (first, rest) = head.weights.split_at_mut(FIRST * own_width);
            let stored: &[i8] = cast_slice(network.first_layers.row(number));
            for (index, weight) in first.iter_mut().enumerate() {
                let stored = stored.get(place_in_layer(index % own_width, index / own_width));
                *weight = stored.map_or(0.0, |&number| f32::from(number) / WEIGHT_SCALE);
            }
            rest.copy_from_slice(cast_slice(&network.heads[number..=number]));
        }
        self.tables.weights = network.tables.iter().map(|&weight| Mark(weight.into()).natural() as f32).collect();
    }

    /// Rounds one of God's heads into `network`.
    #[inline(always)]
    pub(super) fn round_head(head: &Scalars, first_layer: &mut [i8], rest: &mut Head) {
        let (first, others) = head.weights.split_at(first_layer.len());
        for (output, weights) in first.chunks(first.len() / FIRST).enumerate() {
            for (four, weights) in weights.as_chunks::<4>().0.iter().enumerate() {
                round_bytes(&mut first_layer[place_in_layer(4 * four, output)..][..4], weights, WEIGHT_SCALE);
            }
        }
        cast_slice_mut(std::slice::from_mut(rest)).copy_from_slice(others);
    }

    /// The network that these weights round to.
    pub(super) fn rounded(&self) -> Weights {
        let (width, mut network) = (self.width(), Weights::zeros(self.width(), !self.uses.is_empty()));
        for (row, words) in network.inputs.pieces.numbers_mut().chunks_mut(width).enumerate() {
            let (group, place) = place_of_piece_row(row);
            round_piece_row(words, self.pieces.row(group * GROUP), self.pieces.row(group * GROUP + place));
        }
        if let Some(messages) = &mut network.inputs.messages {
            round_bytes(messages.numbers_mut(), self.messages.weights.numbers(), SUM_SCALE);
        }
        round_bytes(network.marks.numbers_mut(), self.marks.weights.numbers(), WEIGHT_SCALE);
        for (number, head) in self.heads.iter().enumerate() {
            Self::round_head(head, cast_slice_mut(network.first_layers.row_mut(number)), &mut network.heads[number]);
        }
        network.tables = self.tables.weights.iter().map(|&weight| Mark::from_natural(weight.into()).0 as i16).collect();
        network
    }

    /// The same with the rare messages' rows rounded coarsely, given the number of `sums` that it has learned from.
    pub(super) fn compact(&self, sums: f32) -> Weights {
        let (width, mut network) = (self.width(), self.rounded());
        let rows = network.inputs.messages.iter_mut().flat_map(|matrix| matrix.numbers_mut().chunks_mut(width));
        for (row, bytes) in rows.enumerate() {
            let rarity = FINE_SHARE * sums / (self.uses[row] + 1.0);
            let unit = 1 << round(libm::log2f(rarity) / 2.0).clamp(0, 6);
            let most = i32::from(Weights::MESSAGE_LIMIT) / unit;
            for (byte, weight) in bytes.iter_mut().zip(self.messages.row(row)) {
                *byte = (round(weight * SUM_SCALE / unit as f32).clamp(-most, most) * unit) as i8;
            }
        }
        network
    }

    /// All that a checkpoint keeps.
    pub(super) fn state(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let rows = [&mut self.pieces, &mut self.messages, &mut self.marks].into_iter().flat_map(Rows::state);
        rows.chain(self.heads.iter_mut().chain([&mut self.tables]).flat_map(Scalars::state)).chain([&mut self.uses[..]])
    }
}
