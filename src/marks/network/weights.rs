//! The marks network's weights.

use super::rows::{INPUTS, OUTPUTS};
use super::tables::Tables;
use crate::formats::weights::WeightsFile;
use crate::marks::Mark;
use crate::nnue::{Architecture, BYTE_CLIP, Bytes, Kernel, Matrix, Network, NetworkFile, Section};

pub(super) const WIDEST: usize = 512;
/// An activation of 1 is 126 and an output weight of 1 is 63.5, so a product of 1 is 8,001: eight to a thousandth.
pub(super) const PRODUCTS_IN_A_THOUSANDTH: i32 = 8;

#[derive(Debug)]
pub(crate) struct MarksNetwork {
    pub(super) kernel: Kernel,
    pub(super) inputs: Matrix<Bytes>,
    pub(super) outputs: Matrix<Bytes>,
    pub(super) tables: Vec<i16>,
    file: WeightsFile,
}

impl Network for MarksNetwork {
    const ARCHITECTURE: Architecture = Architecture {
        kind: "marks",
        widest: WIDEST,
        inputs: Section { count: INPUTS, scale: BYTE_CLIP as f32, limit: 127 },
        outputs: Section { count: OUTPUTS, scale: 63.5, limit: 127 },
        scalars: Section { count: Tables::WEIGHTS, scale: Mark::UNIT as f32, limit: 30_000 },
    };

    fn built_in() -> &'static [u8] {
        static FILE: &[u8] = include_bytes!("../../../config/weights/marks.network");
        FILE
    }

    fn new(NetworkFile { description, inputs, outputs, scalars }: NetworkFile, file: WeightsFile) -> Self {
        let [inputs, outputs] = [inputs, outputs].map(|numbers| Matrix::new(&numbers, description.width));
        Self { kernel: Kernel::fastest(), inputs, outputs, tables: scalars, file }
    }

    fn file(&self) -> &WeightsFile {
        &self.file
    }
}
