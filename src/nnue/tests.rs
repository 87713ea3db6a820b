//! Each kernel, on every kind of CPU that this one can stand in for, against plain arithmetic.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use proptest::prelude::*;
use rand::RngExt;

use super::*;
use crate::chess::testing::seeded;
use crate::cpu::{Activations, Bytes, Cpu, Words, dispatch};
use crate::random;

const ROWS: usize = 40;

fn numbers(seed: u64, count: usize, range: std::ops::RangeInclusive<i16>) -> Vec<i16> {
    let mut chance = random::generator(seed, count as u64);
    (0..count).map(|_| chance.random_range(range.clone())).collect()
}

fn bytes(seed: u64, rows: usize, width: usize) -> Matrix<Bytes> {
    Matrix::new(
        &numbers(seed, rows * width, -128..=127).into_iter().map(|number| number as i8).collect::<Vec<_>>(),
        width,
    )
}

/// One in `sparseness` is above zero.
fn activations(seed: u64, width: usize, sparseness: i16) -> Matrix<Activations> {
    let drawn = numbers(seed, width, 128 - 128 * sparseness..=127);
    Matrix::new(&drawn.into_iter().map(|number| number.max(0) as u8).collect::<Vec<_>>(), width)
}

fn some_rows() -> impl Strategy<Value = Vec<u32>> {
    prop::collection::vec(0..ROWS as u32, 0..32)
}

fn width() -> impl Strategy<Value = usize> {
    (1..=9usize).prop_map(|steps| 64 * steps)
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_sum_gains_and_loses_the_rows_that_it_is_given(seed: u64, width in width(), added in some_rows(), removed in some_rows()) {
        let (words, bytes) = (Matrix::<Words>::new(&numbers(seed, ROWS * width, -360..=360), width), bytes(seed, ROWS, width));
        let entry = |row: &u32, column: usize| {
            let place = *row as usize * width + column;
            words.numbers()[place] + i16::from(bytes.numbers()[place])
        };
        let total = |rows: &[u32], column| rows.iter().map(|row| entry(row, column)).sum::<i16>();
        let expected: Vec<i16> =
            (0..width).map(|column| words.numbers()[column] + total(&added, column) - total(&removed, column)).collect();
        let deltas = (Delta { matrix: &words, added: &added, removed: &removed }, Delta { matrix: &bytes, added: &added, removed: &removed });
        for found in Cpu::on_each(|| {
            let mut sum = vec![Words::zeroed(); width / 32];
            dispatch!(|simd| update(simd, &mut sum, words.row(0), Some(&deltas.0), Some(&deltas.1)));
            sum
        }) {
            prop_assert_eq!(cast_slice::<_, i16>(&found), &expected);
        }
    }

    #[test]
    fn an_activation_is_the_product_of_two_clipped_sums(seed: u64, width in width(), reach in prop::sample::select(&[300, i16::MAX][..])) {
        let sums = Matrix::<Words>::new(&numbers(seed, 2 * width, -reach..=reach), width);
        let expected = (0..width).map(|index| {
            let first = index / 32 % 2 * width + index / 64 * 64 + index % 32;
            let [left, right] = [first, first + 32].map(|place| i32::from(sums.numbers()[place].clamp(0, 254)));
            (left * right / 512) as u8
        });
        let expected: Vec<u8> = expected.collect();
        for found in Cpu::on_each(|| {
            let mut activations = vec![Activations::zeroed(); width / 64];
            dispatch!(|simd| activate(simd, &mut activations, [sums.row(0), sums.row(1)]));
            activations
        }) {
            prop_assert_eq!(cast_slice::<_, u8>(&found), &expected);
        }
    }

    #[test]
    fn dots_and_layers_are_sums_of_products(seed: u64, width in width(), sparseness in 1..20i16) {
        let (inputs, rows, mut weights) = (activations(seed, width, sparseness), bytes(seed, 16, width), Matrix::<Bytes>::zeros(1, 16 * width));
        let mut expected = [0; 16];
        for (index, &weight) in rows.numbers().iter().enumerate() {
            weights.numbers_mut()[place_in_layer(index % width, index / width)] = weight;
            expected[index / width] += i32::from(weight) * i32::from(inputs.numbers()[index % width]);
        }
        let (inputs, weights) = (inputs.row(0), weights.row(0));
        for found in Cpu::on_each(|| dispatch!(|simd| (dot(simd, inputs, rows.row(5)), layer(simd, inputs, weights), sparse_layer(simd, inputs, weights)))) {
            prop_assert_eq!(found, (expected[5], expected, expected));
        }
    }

    #[test]
    fn a_head_gives_the_same_bits_on_every_cpu_and_is_close_to_exact_arithmetic(seed: u64) {
        let (inputs, mut weights, mut head) = (activations(seed, 128, 4), bytes(seed, 1, 16 * 128), Head::zeroed());
        weights.numbers_mut().iter_mut().for_each(|weight| *weight /= 8);
        let floats: &mut [f32] = cast_slice_mut(std::slice::from_mut(&mut head));
        floats.iter_mut().zip(numbers(seed, 2000, -999..=999)).for_each(|(weight, number)| *weight = f32::from(number) / 2500.0);
        let product = |input: usize, output| f64::from(inputs.numbers()[input]) * f64::from(weights.numbers()[place_in_layer(input, output)]);
        let first: Vec<f64> = (0..FIRST)
            .map(|output| f64::from(head.first_biases[output]) + (0..128).map(|input| product(input, output)).sum::<f64>() / 8001.5)
            .collect();
        let clipped: Vec<f64> = first.iter().copied().chain(first.iter().map(|x| x * x)).map(|x| x.clamp(0.0, 1.0)).collect();
        let second = |output: usize| {
            let sum: f64 = clipped.iter().zip(&head.second).map(|(input, weights)| input * f64::from(weights[output])).sum();
            (sum + f64::from(head.second_biases[output])).clamp(0.0, 1.0) * f64::from(head.third[output])
        };
        let expected = (0..SECOND).map(second).sum::<f64>() + f64::from(head.third_bias[0]) + first[FIRST - 1];
        let found = Cpu::on_each(|| dispatch!(|simd| head.apply(simd, inputs.row(0), weights.row(0)).third));
        prop_assert!(found.iter().all(|one| one.to_bits() == found[0].to_bits()), "{found:?}");
        prop_assert!((f64::from(found[0]) - expected).abs() < 1e-4, "{found:?} {expected}");
    }
}

#[test]
fn a_file_that_is_not_whole_or_not_of_its_kind_is_refused_with_the_cause() {
    let description = Description { kind: "eval".into(), width: 64, note: "a\nb".into(), recipe: String::new() };
    let file = description.seal(&[7; 2 * 129]);
    let read = |bytes: &[u8], kind, limit| {
        let sections = [Section { count: 1, limit }; 3];
        read_format_1(bytes, kind, 64, sections).map(|(width, _)| width).map_err(|cause| cause.to_string())
    };
    assert_eq!(read(&file, "eval", 2000), Ok(64));
    let mut flipped = file.clone();
    flipped[file.len() - 9] ^= 4;
    let newer = String::from_utf8_lossy(&file).replace("\"format\":2", "\"format\":3");
    for (found, cause) in [
        (read(&file[..file.len() - 1], "eval", 2000), "cut short"),
        (read(&file[..30], "eval", 2000), "cut short"),
        (read(&flipped, "eval", 2000), "checksum"),
        (read(&file, "marks", 2000), "of the kind `eval`"),
        (read(&file, "eval", 500), "within ±500"),
        (read(&description.seal(&[7; 10]), "eval", 2000), "number of weights"),
        (read(newer.as_bytes(), "eval", 2000), "newer"),
        (read(b"PK", "eval", 2000), "not one of Marchant's"),
    ] {
        assert!(found.as_ref().is_err_and(|said| said.contains(cause)), "{found:?} lacks {cause}");
    }
}
