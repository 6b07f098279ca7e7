use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use safetensors::Dtype;
use safetensors::tensor::Metadata;

use crate::Error;

const FLOAT_BYTES: usize = size_of::<f32>();

/// An open safetensors file. The library's own reader wants the whole file in memory.
pub(super) struct Weights {
    path: PathBuf,
    file: Mutex<File>,
    index: Metadata,
    data_start: u64,
}

/// Where a tensor starts in the file.
#[derive(Clone, Copy)]
pub(super) struct Place(u64);

impl Weights {
    pub fn open(path: &Path) -> Result<Weights, Error> {
        let mut file = File::open(path).map_err(|error| Error::unusable(path, error))?;
        let (index, data_start) =
            read_index(&mut file).ok_or_else(|| Error::unusable(path, "it is damaged or incomplete"))?;
        Ok(Weights { path: path.to_owned(), file: Mutex::new(file), index, data_start })
    }

    pub fn tensor(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
        self.read(self.find(name, shape)?, 0, shape.iter().product())
    }

    pub fn find(&self, name: &str, shape: &[usize]) -> Result<Place, Error> {
        match self.index.info(name) {
            Some(info) if info.dtype == Dtype::F32 && info.shape == shape => {
                Ok(Place(self.data_start + info.data_offsets.0 as u64))
            }
            _ => Err(self.unusable(format!("it has no {name} of {shape:?} 32-bit floats"))),
        }
    }

    pub fn read(&self, tensor: Place, skip: usize, count: usize) -> Result<Vec<f32>, Error> {
        let mut bytes = vec![0; count * FLOAT_BYTES];
        self.read_at(tensor.0 + (skip * FLOAT_BYTES) as u64, &mut bytes).map_err(|error| self.unusable(error))?;
        Ok(bytes.as_chunks().0.iter().map(|&float| f32::from_le_bytes(float)).collect())
    }

    pub fn unusable(&self, reason: impl std::fmt::Display) -> Error {
        Error::unusable(&self.path, reason)
    }

    fn read_at(&self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(bytes)
    }
}

/// The file holds the length of its index, the index as JSON, and then exactly the data that the index lists.
fn read_index(file: &mut File) -> Option<(Metadata, u64)> {
    let mut length = [0; size_of::<u64>()];
    file.read_exact(&mut length).ok()?;
    let json = io::BufReader::new(file.take(u64::from_le_bytes(length)));
    let index: Metadata = serde_json::from_reader(json).ok()?;
    let data_start = file.stream_position().ok()?;
    let data_length = file.metadata().ok()?.len().checked_sub(data_start)?;
    (data_length == index.data_len() as u64).then_some((index, data_start))
}
