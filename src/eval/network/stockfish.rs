//! Stockfish's networks, of 15.1 to 17.1, as teachers.
//!
//! The file is little-endian: a version, a hash and a text; the rows that are summed, with a bias and eight numbers of
//! material for each; and then three small layers for each of eight counts of pieces.

use bytemuck::cast_slice_mut;

use super::ValueHead;
use crate::board::{HEADS, Inputs, PIECE_ROWS, Sums, head_for};
use crate::chess::{Position, Role, role_index, turning};
use crate::cpu::{Activations, Block, Bytes, Simd};
use crate::error::{Error, Result, refuse};
use crate::formats::weights::WeightsFile;
use crate::nnue::{self, Matrix};

const VERSION: u32 = 0x7AF3_2F20;
/// The hash of the rows is this, xored with twice their width.
const INPUTS_HASH: u32 = 0x7F23_4CB8;
const WIDEST: usize = 4096;
/// One for each square of the king's half of the board.
const BUCKETS: usize = 32;
/// Both kings share a kind.
const ROWS_IN_A_BUCKET: usize = 11 * 64;
/// Stockfish's units that it calls a hundred centipawns.
const PAWN: i64 = 356;

#[derive(Debug)]
pub(crate) struct Stockfish {
    inputs: Inputs,
    /// For each count of pieces and each of the file's rows.
    material: Vec<Vec<i32>>,
    first_layers: Matrix<Bytes>,
    heads: Vec<Head>,
    pub(in crate::eval) file: WeightsFile,
}

#[derive(Debug)]
struct Head {
    first_biases: Vec<i32>,
    second_biases: Vec<i32>,
    /// Two layers of sixteen outputs.
    second: Matrix<Bytes>,
    third_bias: i32,
    third: Vec<i32>,
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| Error::input("this network of Stockfish's is cut short"))
    }

    fn word(&mut self) -> Result<u32> {
        Ok(self.numbers(1, 4)?[0] as u32)
    }

    fn numbers(&mut self, count: usize, size: usize) -> Result<Vec<i32>> {
        let mut numbers = Vec::with_capacity(count);
        self.each(count, size, |number| numbers.push(number)).map(|()| numbers)
    }

    /// Signed numbers of `size` bytes, or from version 16 on in LEB128.
    fn each(&mut self, count: usize, size: usize, mut take: impl FnMut(i32)) -> Result<()> {
        let Some(rest) = self.0.strip_prefix(b"COMPRESSED_LEB128") else {
            let number =
                |bytes: &[u8]| bytes.iter().fold(0, |high, &byte| high >> 8 & 0xff_ffff | i32::from(byte) << 24);
            self.bytes(count * size)?.chunks(size).for_each(|bytes| take(number(bytes) >> (32 - 8 * size)));
            return Ok(());
        };
        self.0 = rest;
        let (length, mut found, mut number, mut bits) = (self.word()?, 0, 0i64, 0);
        for &byte in self.bytes(length as usize)? {
            (number, bits) = (number | i64::from(byte & 127) << bits, (bits + 7).min(56));
            if byte < 128 {
                found += 1;
                if found <= count {
                    take((number << (64 - bits) >> (64 - bits)) as i32);
                }
                (number, bits) = (0, 0);
            }
        }
        if found != count {
            refuse!("this network of Stockfish's is damaged: it has {found} numbers where {count} belong");
        }
        Ok(())
    }
}

impl Stockfish {
    /// Every version's file begins alike, apart from one byte.
    pub(crate) fn made(bytes: &[u8]) -> bool {
        bytes.get(1..4) == Some(&VERSION.to_le_bytes()[1..])
    }

    pub(in crate::eval) fn parse(file: WeightsFile) -> Result<Self> {
        let mut reader = Reader(&file.bytes);
        let (version, _hash, text) = (reader.word()?, reader.word()?, reader.word()?);
        reader.bytes(text as usize)?;
        let width = (reader.word()? ^ INPUTS_HASH) as usize / 2;
        if version != VERSION || nnue::check_width(width, WIDEST).is_err() {
            refuse!(
                "this network of Stockfish's has another shape than those of 15.1 to 17.1, which are the ones that can be read"
            );
        }
        let inputs = read_inputs(&mut reader, width)?;
        let by_row = reader.numbers(BUCKETS * ROWS_IN_A_BUCKET * HEADS, 4)?;
        let material = (0..HEADS).map(|head| by_row[head..].iter().step_by(HEADS).copied().collect()).collect();
        let (mut first_layers, mut heads) = (Matrix::zeros(HEADS, 16 * width), Vec::new());
        for head in 0..HEADS {
            let (_hash, first_biases) = (reader.word()?, reader.numbers(16, 4)?);
            let layer: &mut [u8] = cast_slice_mut(first_layers.row_mut(head));
            for (index, &weight) in reader.bytes(16 * width)?.iter().enumerate() {
                layer[nnue::place_in_layer(interleaved(index % width, width), index / width)] = weight;
            }
            let (second_biases, mut second) = (reader.numbers(32, 4)?, Matrix::zeros(2, 16 * 64));
            for (index, &weight) in reader.bytes(32 * 32)?.iter().enumerate() {
                let layer: &mut [u8] = cast_slice_mut(second.row_mut(index / 32 / 16));
                layer[nnue::place_in_layer(index % 32, index / 32 % 16)] = weight;
            }
            let (third_bias, third) = (reader.word()? as i32, reader.numbers(32, 1)?);
            heads.push(Head { first_biases, second_biases, second, third_bias, third });
        }
        if !reader.0.is_empty() {
            refuse!("this network of Stockfish's has other layers than those of 15.1 to 17.1, or is damaged");
        }
        Ok(Self { inputs, material, first_layers, heads, file })
    }

    /// The material part and the positional part, in Stockfish's own units.
    #[inline(always)]
    pub(super) fn parts(
        &self,
        simd: impl Simd,
        position: &Position,
        sums: Sums<'_>,
        activations: &mut [Activations],
    ) -> [i64; 2] {
        let number = head_for(position.occupied().count());
        let (head, mut material) = (&self.heads[number], 0);
        for (color, sign) in [(position.turn(), 1), (!position.turn(), -1)] {
            let turn = turning(color, position.king(color));
            let bucket = usize::from(self.inputs.buckets[position.king(color).xor(turn).to_usize()]);
            for square in position.occupied() {
                let role = position.role_at(square).unwrap_or(Role::Pawn);
                let kind = (2 * role_index(role) + usize::from(!position.side(color).contains(square))).min(10);
                let row = bucket * ROWS_IN_A_BUCKET + 64 * kind + square.xor(turn).to_usize();
                material += sign * i64::from(self.material[number][row]);
            }
        }

        nnue::activate(simd, activations, sums);
        let (mut first, mut clipped) =
            (nnue::sparse_layer(simd, activations, self.first_layers.row(number)), Block([0; 64]));
        first.iter_mut().zip(&head.first_biases).for_each(|(sum, bias)| *sum = sum.wrapping_add(*bias));
        for (output, &sum) in first[..15].iter().enumerate() {
            clipped.0[output] = (i64::from(sum).pow(2) >> 19).min(127) as u8;
            clipped.0[15 + output] = (sum >> 6).clamp(0, 127) as u8;
        }
        let mut positional = i64::from(head.third_bias) + i64::from(first[15]) * 9600 / 8128;
        for half in 0..2 {
            let (sums, mut total) = (nnue::layer(simd, &[clipped], head.second.row(half)), 0);
            for ((sum, bias), weight) in
                sums.iter().zip(&head.second_biases[16 * half..][..16]).zip(&head.third[16 * half..][..16])
            {
                total += (sum.wrapping_add(*bias) >> 6).clamp(0, 127) * weight;
            }
            positional += i64::from(total);
        }
        [material / 2 / 16, positional / 16]
    }
}

/// Stockfish keeps two halves apart, where [`nnue::activate`] has 32 of one and then 32 of the other.
fn interleaved(index: usize, width: usize) -> usize {
    let (half, place) = (index / (width / 2), index % (width / 2));
    64 * (place / 32) + 32 * half + place % 32
}

/// The numbers are doubled, since Stockfish clips at 127 where we do at 254.
fn read_inputs(reader: &mut Reader<'_>, width: usize) -> Result<Inputs> {
    // Each number takes a byte at the least, so a false width cannot ask for much memory.
    Reader(reader.0).bytes(BUCKETS * ROWS_IN_A_BUCKET * width)?;
    let mut pieces = Matrix::zeros(BUCKETS * PIECE_ROWS + 1, width);
    let (numbers, columns): (&mut [i16], Vec<usize>) =
        (pieces.numbers_mut(), (0..width).map(|column| interleaved(column, width)).collect());
    let bias = BUCKETS * PIECE_ROWS;
    let rows = (0..bias).filter(|row| row % PIECE_ROWS < ROWS_IN_A_BUCKET);
    for rows in [vec![bias], rows.collect()] {
        let (mut row, mut column) = (0, 0);
        reader.each(rows.len() * width, 2, |number| {
            numbers[rows[row] * width + columns[column]] = (number as i16).wrapping_mul(2);
            (row, column) = if column + 1 == width { (row + 1, 0) } else { (row, column + 1) };
        })?;
    }
    for bucket in numbers.chunks_exact_mut(PIECE_ROWS * width) {
        bucket.copy_within(10 * 64 * width..11 * 64 * width, 11 * 64 * width);
    }
    let buckets = std::array::from_fn(|square| (4 * (7 - square / 8) + 3 - square % 4) as u8);
    Ok(Inputs { buckets, pieces, messages: None })
}

impl ValueHead for Stockfish {
    #[inline(always)]
    fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    /// Like Stockfish, it makes more of an advantage while there is more material: by a third at the start.
    #[inline(always)]
    fn read(&self, simd: impl Simd, position: &Position, sums: Sums<'_>, activations: &mut [Activations]) -> i32 {
        let [material, positional] = self.parts(simd, position, sums, activations);
        let percent = 100 + (2 * position.role(Role::Pawn).count() as i64 + 8 * i64::from(position.phase()) / 3) / 3;
        ((material + positional) * percent / PAWN) as i32
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::process::{Command, Stdio};

    use rand::seq::IndexedRandom;

    use super::*;
    use crate::board::Messages;
    use crate::chess::{AttackMap, Game, exchange_value};
    use crate::cpu::{Cpu, dispatch};

    fn stockfish(commands: &str) -> String {
        let path = std::env::var("PATH").unwrap() + ":/usr/games";
        let mut command = Command::new("stockfish");
        let mut engine = command.env("PATH", path).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        engine.stdin.take().unwrap().write_all(commands.as_bytes()).unwrap();
        String::from_utf8(engine.wait_with_output().unwrap().stdout).unwrap()
    }

    /// What Stockfish divides by to print pawns. From version 17 that depends on the material.
    fn printed_pawn(version: &str, position: &Position) -> f64 {
        let material: i32 =
            Role::ALL.map(|role| exchange_value(role) / 100 * position.role(role).count() as i32).iter().sum();
        let m = f64::from(material.clamp(17, 78)) / 58.0;
        if version.contains("15.1") {
            361.0
        } else {
            ((-13.500_302 * m + 40.927_809) * m - 36.827_535) * m + 386.830_041
        }
    }

    #[test]
    #[ignore = "needs Stockfish 15.1 or 17.1"]
    fn engines_own_eval_gives_the_same_two_parts() {
        let folder = tempfile::tempdir().unwrap();
        let [large, small] = ["large", "small"].map(|name| folder.path().join(name));
        let version = stockfish(&format!("export_net {} {}\n", large.display(), small.display()));
        let network = Stockfish::parse(WeightsFile::new(std::fs::read(large).unwrap())).unwrap();

        let (mut chance, mut positions) = (crate::random::generator(1, 0), Vec::new());
        while positions.len() < 200 {
            let mut game = Game::new();
            while game.ending().is_none() {
                game.push(*game.position().legal_moves().choose(&mut chance).unwrap());
                if game.moves().len().is_multiple_of(13) && !game.position().in_check() {
                    positions.push((game.fen(), game.position().clone()));
                }
            }
        }
        let said =
            stockfish(&positions.iter().map(|(fen, _)| format!("position fen {fen}\neval\n")).collect::<String>());
        let rows: Vec<&str> = said.lines().filter(|line| line.contains("this bucket is used")).collect();
        assert_eq!(rows.len(), positions.len());
        for ((fen, position), row) in positions.iter().zip(rows) {
            let printed: Vec<f64> =
                row.split('|').skip(2).take(2).map(|cell| cell.replace(' ', "").parse().unwrap()).collect();
            let [ours, theirs] = network.inputs.sum(position, &Messages::of(position, &AttackMap::of(position)));
            let mut room = crate::eval::network::room(&network.inputs);
            for parts in Cpu::on_each(|| dispatch!(|simd| network.parts(simd, position, [&ours, &theirs], &mut room))) {
                let pawns = parts.map(|part| part as f64 / printed_pawn(&version, position));
                let is_near = |(ours, printed): (&f64, &f64)| (ours - printed).abs() < 0.006 + 0.0015 * printed.abs();
                assert!(pawns.iter().zip(&printed).all(is_near), "{fen}: {pawns:?} against {row}");
            }
        }
    }

    #[test]
    fn a_file_of_another_shape_or_cut_short_is_refused() {
        let file = |words: [u32; 4]| {
            Stockfish::parse(WeightsFile::new(words.map(u32::to_le_bytes).concat())).unwrap_err().to_string()
        };
        assert!(file([VERSION, 0, 0, INPUTS_HASH ^ 6144]).contains("cut short"));
        assert!(file([VERSION, 0, 0, 0x8f23_44b8]).contains("another shape"));
        assert!(file([VERSION - 10, 0, 0, INPUTS_HASH ^ 2048]).contains("another shape"));
    }
}
