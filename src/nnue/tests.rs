use proptest::prelude::*;
use rand::RngExt;

use super::*;
use crate::chess::testing::seeded;
use crate::random;

const ROWS: usize = 40;

fn numbers(seed: u64, count: usize, limit: i16) -> Vec<i16> {
    let mut chance = random::generator(seed, limit as u64);
    (0..count).map(|_| chance.random_range(-limit..=limit)).collect()
}

fn flat(blocks: &[Words]) -> Vec<i64> {
    blocks.iter().flat_map(|block| block.0).map(i64::from).collect()
}

fn sum_of(numbers: &[i16], width: usize, rows: &[u16]) -> Vec<i64> {
    (0..width)
        .map(|column| rows.iter().map(|&row| i64::from(numbers[usize::from(row) * width + column])).sum())
        .collect()
}

fn some_rows() -> impl Strategy<Value = Vec<u16>> {
    prop::collection::vec(0..ROWS as u16, 0..32)
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn every_kernel_does_a_layer_of_words_as_plain_arithmetic_does(seed: u64, steps in 1..=16usize, added in some_rows(), removed in some_rows()) {
        let width = steps * WIDTH_STEP;
        let (inputs, outputs) = (numbers(seed, ROWS * width, 200), numbers(seed, 2 * width, 127));
        let (matrix, weights) = (Matrix::<Words>::new(&inputs, width), Matrix::<Words>::new(&outputs, width));
        let (gain, loss) = (sum_of(&inputs, width, &[&added[..], &[0]].concat()), sum_of(&inputs, width, &removed));
        let expected: Vec<i64> = gain.iter().zip(loss).map(|(gain, loss)| gain - loss).collect();
        let both = expected.iter().copied().chain(flat(matrix.row(1)));
        let dot: i64 = both.zip(&outputs).map(|(input, &weight)| input.clamp(0, 255).pow(2) * i64::from(weight)).sum();
        for kernel in Kernel::available() {
            let mut sum = vec![Words::default(); matrix.row_length()];
            kernel.update(&mut sum, matrix.row(0), &matrix, &added, &removed);
            prop_assert_eq!(&flat(&sum), &expected, "{:?}", kernel);
            prop_assert_eq!(kernel.squares_dot([&sum, matrix.row(1)], [weights.row(0), weights.row(1)]), dot, "{:?}", kernel);
        }
    }

    #[test]
    fn every_kernel_does_a_layer_of_bytes_as_plain_arithmetic_does(seed: u64, steps in 1..=8usize, added in some_rows(), asked in some_rows()) {
        let width = steps * WIDTH_STEP;
        let bytes = numbers(seed, ROWS * width, 127);
        let matrix = Matrix::<Bytes>::new(&bytes, width);
        let squares: Vec<i64> = sum_of(&bytes, width, &[&added[..], &[0]].concat()).iter().map(|sum| (sum.clamp(&0, &127).pow(2) + 64) / 128).collect();
        let expected: Vec<i32> = asked.iter().map(|&row| sum_of(&bytes, width, &[row]).iter().zip(&squares).map(|(a, b)| (a * b) as i32).sum()).collect();
        for kernel in Kernel::available() {
            let (mut sum, mut activations) = (vec![Words::default(); 2 * steps], vec![Activations::default(); steps]);
            let mut products = vec![0; asked.len()];
            kernel.add_rows(&mut sum, &matrix, &added);
            kernel.activate(&mut activations, &sum, matrix.row(0));
            kernel.dots(&mut products, &activations, &matrix, &asked);
            prop_assert_eq!(&products, &expected, "{:?}", kernel);
        }
    }
}

#[test]
fn the_largest_numbers_overflow_no_kernel() {
    for (kernel, weight) in Kernel::available().flat_map(|kernel| [(kernel, 127), (kernel, -127)]) {
        let (full, words) =
            (Matrix::<Words>::new(&[i16::MAX; 1024], 1024), Matrix::<Words>::new(&[weight; 1024], 1024));
        assert_eq!(kernel.squares_dot([full.row(0); 2], [words.row(0); 2]), 2048 * 255 * 255 * i64::from(weight));
        let (mut activations, mut product) = ([Activations::default(); 16], [0]);
        kernel.activate(&mut activations, words.row(0), Matrix::<Bytes>::new(&[127; 1024], 1024).row(0));
        kernel.dots(&mut product, &activations, &Matrix::new(&[-127; 1024], 1024), &[0]);
        assert_eq!(product, [if weight > 0 { 1024 * 126 * -127 } else { 0 }]);
    }
}

#[test]
fn a_file_reads_back_and_a_wrong_one_is_refused_with_its_cause() {
    let section = |count| Section { count, scale: 1.0, limit: 100 };
    let architecture =
        Architecture { kind: "eval", widest: 128, inputs: section(3), outputs: section(2), scalars: section(5) };
    let mut values = numbers(1, 1000, 100).into_iter();
    let file = NetworkFile::filled(&architecture, 64, |_| values.next().unwrap());
    let bytes = file.to_bytes();
    assert_eq!(NetworkFile::parse(&bytes, &architecture).unwrap(), file);

    let changed = |change: fn(&mut NetworkFile)| {
        let mut file = file.clone();
        change(&mut file);
        file.to_bytes()
    };
    let mut flipped = bytes.clone();
    flipped[300] ^= 1;
    for (wrong, cause) in [
        (bytes[..bytes.len() - 1].to_vec(), "cut short"),
        (bytes[..30].to_vec(), "cut short"),
        (flipped, "damaged"),
        ([&bytes[..], b"more"].concat(), "damaged"),
        (b"\x20\x2f\xf3\x7a and so on".to_vec(), "not one of Marchant's"),
        (b"MARCHANT-NETWORK\n{\"format\":2}\n".to_vec(), "format 2 is newer"),
        (changed(|file| file.description.kind = "marks".to_owned()), "for `marks`, not for `eval`"),
        (changed(|file| file.description.width = usize::MAX - 63), "a multiple of 64 up to 128"),
        (changed(|file| file.outputs[7] = i16::MIN), "within ±100"),
    ] {
        let error = NetworkFile::parse(&wrong, &architecture).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
