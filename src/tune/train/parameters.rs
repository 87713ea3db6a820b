//! A network's weights as floats, and the way from and to its file.

use rand::RngExt;

use super::floats::Tile;
use crate::nnue::{Architecture, Description, NetworkFile, Section, WIDTH_STEP};
use crate::random;

#[derive(Debug, Clone)]
pub(super) struct Parameters {
    pub(super) architecture: Architecture,
    /// Of a row, in tiles.
    pub(super) length: usize,
    /// The input rows, and then the output rows.
    pub(super) rows: Vec<Tile>,
    /// Filled up with zeros to whole tiles.
    pub(super) scalars: Vec<Tile>,
}

pub(super) fn floats(tiles: &[Tile]) -> impl Iterator<Item = f32> {
    tiles.iter().flat_map(|tile| tile.0)
}

pub(super) fn floats_mut(tiles: &mut [Tile]) -> impl Iterator<Item = &mut f32> {
    tiles.iter_mut().flat_map(|tile| &mut tile.0)
}

impl Section {
    /// The largest weight that the file can hold.
    pub(super) fn largest(self) -> f32 {
        f32::from(self.limit) / self.scale
    }
}

impl Parameters {
    /// The inputs lean a little above zero, so that most units start between their clips.
    pub(super) fn random(architecture: Architecture, width: usize, seed: u64) -> Self {
        let (length, Architecture { inputs, outputs, scalars, .. }) = (width / WIDTH_STEP, architecture);
        let (mut rows, mut chance) =
            (vec![Tile::ZERO; (inputs.count + outputs.count) * length], random::generator(seed, 0));
        let reach = 0.5 / (width as f32).sqrt();
        for (index, weight) in floats_mut(&mut rows).enumerate() {
            let draw = 2.0 * chance.random::<f32>() - 1.0;
            *weight = if index < inputs.count * width { 0.01 + 0.06 * draw } else { reach * draw };
        }
        Self { architecture, length, rows, scalars: vec![Tile::ZERO; scalars.count.div_ceil(WIDTH_STEP)] }
    }

    /// Takes the weights of a network that is no wider. Any further units keep their inputs and start with no output,
    /// so the result plays as that network did.
    pub(super) fn adopt(&mut self, file: &NetworkFile) {
        let (Architecture { inputs, outputs, scalars, .. }, width) = (self.architecture, file.description.width);
        let (of_inputs, of_outputs) = self.rows.split_at_mut(inputs.count * self.length);
        of_outputs.fill(Tile::ZERO);
        let copy = |tiles: &mut [Tile], numbers: &[i16], section: Section| {
            floats_mut(tiles).zip(numbers).for_each(|(weight, &number)| *weight = f32::from(number) / section.scale);
        };
        for (rows, numbers, section) in [(of_inputs, &file.inputs, inputs), (of_outputs, &file.outputs, outputs)] {
            rows.chunks_mut(self.length)
                .zip(numbers.chunks(width))
                .for_each(|(row, numbers)| copy(row, numbers, section));
        }
        copy(&mut self.scalars, &file.scalars, scalars);
    }

    pub(super) fn width(&self) -> usize {
        self.length * WIDTH_STEP
    }

    /// An output row's number among all the rows.
    pub(super) fn output(&self, row: u16) -> u32 {
        self.architecture.inputs.count as u32 + u32::from(row)
    }

    pub(super) fn row(&self, row: u32) -> &[Tile] {
        &self.rows[row as usize * self.length..][..self.length]
    }

    pub(super) fn scalar(&self, index: usize) -> f32 {
        self.scalars[index / WIDTH_STEP].0[index % WIDTH_STEP]
    }

    pub(super) fn to_file(&self, note: String, recipe: String) -> NetworkFile {
        let Architecture { kind, inputs, outputs, scalars, .. } = self.architecture;
        let (of_inputs, of_outputs) = self.rows.split_at(inputs.count * self.length);
        let rounded = |tiles: &[Tile], Section { count, scale, limit }: Section, width: usize| {
            let round = |weight: f32| (libm::roundf(weight * scale) as i16).clamp(-limit, limit);
            floats(tiles).take(count * width).map(round).collect()
        };
        NetworkFile {
            description: Description { kind: kind.to_owned(), width: self.width(), note, recipe },
            inputs: rounded(of_inputs, inputs, self.width()),
            outputs: rounded(of_outputs, outputs, self.width()),
            scalars: rounded(&self.scalars, scalars, 1),
        }
    }
}
