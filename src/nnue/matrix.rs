//! Rows of integers, in blocks of one cache line.

/// A width is a multiple of this, so that a row is whole blocks of either kind.
pub(crate) const WIDTH_STEP: usize = 64;
/// What stands for 1 in a sum of [`Words`] rows. Times a weight within ±127 it still fits sixteen bits.
pub(crate) const WORD_CLIP: i16 = 255;
/// The same for a sum of [`Bytes`] rows. Two activations times two weights then fit sixteen bits.
pub(crate) const BYTE_CLIP: i16 = 127;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(C, align(64))]
pub(crate) struct Block<T, const N: usize>(pub(crate) [T; N]);

pub(crate) type Words = Block<i16, 32>;
pub(crate) type Bytes = Block<i8, 64>;
pub(crate) type Activations = Block<u8, 64>;

impl<T: Copy + Default, const N: usize> Default for Block<T, N> {
    fn default() -> Self {
        Self([T::default(); N])
    }
}

pub(crate) struct Matrix<B> {
    blocks: Vec<B>,
    row_length: usize,
}

impl<T: Copy + Default + TryFrom<i16>, const N: usize> Matrix<Block<T, N>> {
    /// From rows of `width` numbers, end to end, each of which a `T` can hold.
    pub(crate) fn new(numbers: &[i16], width: usize) -> Self {
        let block = |numbers: &[i16; N]| Block(numbers.map(|number| T::try_from(number).unwrap_or_default()));
        Self { blocks: numbers.as_chunks().0.iter().map(block).collect(), row_length: width / N }
    }
}

impl<B> Matrix<B> {
    /// In blocks.
    #[inline]
    pub(crate) fn row_length(&self) -> usize {
        self.row_length
    }

    #[inline]
    pub(crate) fn row(&self, row: u16) -> &[B] {
        self.part(row, 0, self.row_length)
    }

    /// `length` blocks of a row, from the `first`.
    #[inline]
    pub(super) fn part(&self, row: u16, first: usize, length: usize) -> &[B] {
        &self.blocks[usize::from(row) * self.row_length + first..][..length]
    }
}

impl<B> std::fmt::Debug for Matrix<B> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Matrix({} blocks)", self.blocks.len())
    }
}
