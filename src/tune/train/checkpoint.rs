//! A network in training, as it is kept between rounds: one line of JSON, and then the weights and Adam's moments as
//! little-endian floats.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::batch::Moments;
use super::parameters::{Parameters, floats, floats_mut};
use crate::error::{Error, Result, refuse};
use crate::io::{output, versioned};
use crate::tune::loss::Metrics;

const FORMAT: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) rounds: u64,
    pub(super) steps: u64,
    pub(super) samples: u64,
    pub(super) seconds: f64,
    /// The samples since the last milestone, and the sum of their metrics.
    pub(super) recent: (usize, Metrics),
    pub(super) history: Vec<Milestone>,
    /// The last round is done. Without the data, `rounds` cannot tell.
    #[serde(default)]
    pub(super) is_finished: bool,
}

/// A point on the learning curves.
#[derive(Serialize, Deserialize)]
pub(super) struct Milestone {
    pub(super) samples: u64,
    pub(super) training: Metrics,
    pub(super) held_out: Metrics,
}

pub(super) struct Checkpoint {
    pub(super) record: Record,
    pub(super) parameters: Parameters,
    pub(super) moments: Moments,
}

impl Checkpoint {
    /// What is kept at `path`, or if nothing is, a start from `parameters`.
    pub(super) fn open(path: &Path, parameters: Parameters) -> Result<Self> {
        let mut state = Self { record: Record::default(), moments: Moments::new(&parameters), parameters };
        if !path.exists() {
            return Ok(state);
        }
        let bytes = fs::read(path).map_err(Error::reading(path))?;
        let (line, numbers) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1));
        state.record = versioned::parse(&String::from_utf8_lossy(line), "a training's checkpoint", FORMAT)
            .map_err(|cause| cause.at(path.display()))?;
        let (Parameters { rows, scalars, .. }, moments) = (&mut state.parameters, &mut state.moments);
        let parts = [rows, scalars, moments.rows.as_flattened_mut(), moments.scalars.as_flattened_mut()];
        if numbers.len() != parts.iter().map(|part| size_of_val(*part)).sum::<usize>() {
            refuse!("{} is damaged; delete it, and that network will be trained again", path.display());
        }
        let stored = numbers.as_chunks().0.iter().map(|&four| f32::from_le_bytes(four));
        parts.into_iter().flat_map(floats_mut).zip(stored).for_each(|(own, stored)| *own = stored);
        Ok(state)
    }

    pub(super) fn save(&self, path: &Path) -> Result<()> {
        let (Parameters { rows, scalars, .. }, moments) = (&self.parameters, &self.moments);
        output::replace(path, |file| {
            file.write(&versioned::line(&self.record, FORMAT))?;
            let parts = [rows, scalars, moments.rows.as_flattened(), moments.scalars.as_flattened()];
            parts
                .into_iter()
                .flat_map(|part| part.chunks(1024))
                .try_for_each(|tiles| file.write_bytes(&floats(tiles).flat_map(f32::to_le_bytes).collect::<Vec<u8>>()))
        })
    }
}
