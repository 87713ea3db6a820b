//! Rows of numbers, in blocks of one cache line.

use bytemuck::Pod;

use crate::cpu::{self, Block};

/// A width is a multiple of this, so that a row is whole blocks of any kind.
pub(crate) const WIDTH_STEP: usize = 64;

pub(crate) struct Matrix<B> {
    blocks: Vec<B>,
    /// Where the rows begin. A large matrix starts on a huge page, so that all of it gets them.
    first: usize,
    row_length: usize,
}

impl<T: Pod, const N: usize> Matrix<Block<T, N>>
where
    Block<T, N>: Pod,
{
    pub(crate) fn zeros(rows: usize, width: usize) -> Self {
        const HUGE_PAGE: usize = (2 << 20) / 64;
        let (row_length, length) = (width / N, rows * width / N);
        let is_large = length > HUGE_PAGE / 2;
        let mut blocks: Vec<Block<T, N>> = Vec::with_capacity(length + usize::from(is_large) * 2 * HUGE_PAGE);
        cpu::advise_huge_pages(&mut blocks);
        let first = if is_large { blocks.as_ptr().align_offset(64 * HUGE_PAGE) % HUGE_PAGE } else { 0 };
        blocks.resize(first + length, bytemuck::Zeroable::zeroed());
        Self { blocks, first, row_length }
    }

    /// From rows of `width` numbers, end to end.
    pub(crate) fn new(numbers: &[T], width: usize) -> Self {
        let mut matrix = Self::zeros(numbers.len() / width, width);
        matrix.numbers_mut().copy_from_slice(numbers);
        matrix
    }

    pub(crate) fn width(&self) -> usize {
        N * self.row_length
    }

    /// The rows end to end.
    #[inline(always)]
    pub(crate) fn numbers(&self) -> &[T] {
        bytemuck::cast_slice(self.blocks())
    }

    #[inline(always)]
    pub(crate) fn numbers_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(self.blocks_mut())
    }
}

impl<B> Matrix<B> {
    /// In blocks.
    #[inline(always)]
    pub(crate) fn row_length(&self) -> usize {
        self.row_length
    }

    #[inline(always)]
    pub(crate) fn blocks(&self) -> &[B] {
        &self.blocks[self.first..]
    }

    #[inline(always)]
    pub(crate) fn blocks_mut(&mut self) -> &mut [B] {
        &mut self.blocks[self.first..]
    }

    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> &[B] {
        &self.blocks[self.first + row * self.row_length..][..self.row_length]
    }

    #[inline(always)]
    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [B] {
        &mut self.blocks[self.first + row * self.row_length..][..self.row_length]
    }

    /// `length` blocks of every row, from the `first`.
    #[inline(always)]
    pub(super) fn columns(&self, first: usize, length: usize) -> Columns<'_, B> {
        Columns { blocks: &self.blocks()[first..], row_length: self.row_length as u32, length }
    }

    /// Starts fetching a row's first four blocks. The CPU follows a longer row by itself.
    #[inline(always)]
    pub(crate) fn prefetch(&self, row: usize) {
        let start = self.blocks.as_ptr().wrapping_add(self.first + row * self.row_length);
        for block in 0..4 {
            cpu::prefetch(start.wrapping_add(block));
        }
    }
}

pub(super) struct Columns<'a, B> {
    blocks: &'a [B],
    row_length: u32,
    length: usize,
}

impl<'a, B> Columns<'a, B> {
    /// In 32 bits the end cannot overflow, which leaves one bound to check.
    #[inline(always)]
    pub(super) fn of(&self, row: u32) -> &'a [B] {
        let start = row.wrapping_mul(self.row_length) as usize;
        &self.blocks[start..start + self.length]
    }
}

impl<B> std::fmt::Debug for Matrix<B> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Matrix({} blocks)", self.blocks().len())
    }
}
