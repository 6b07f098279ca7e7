//! Fills a folder with a model. A file gets its real name only once every file has passed its checksum.

mod hub;
mod staging;

use std::path::Path;
use std::{env, io};

use sha2::{Digest, Sha256};
use tokio::fs::File;
use tokio::io::{AsyncReadExt, AsyncWriteExt, BufWriter};

use self::hub::Hub;
use self::staging::Staging;
use crate::variant::PinnedFile;
use crate::{Error, Variant};

const HUGGING_FACE: &str = "https://huggingface.co";
const BUFFER_BYTES: usize = 1 << 20;

/// Fetches whichever of the model's files are missing or damaged, from Hugging Face or from `HF_ENDPOINT`.
///
/// `progress` is told the bytes done and the total. Dropping the future cancels the download. Downloads to one
/// folder take turns, even across processes.
pub async fn download(variant: Variant, folder: &Path, progress: impl FnMut(u64, u64) + Send) -> Result<(), Error> {
    let mirror = env::var("HF_ENDPOINT").ok().filter(|endpoint| !endpoint.is_empty());
    download_from(mirror.as_deref().unwrap_or(HUGGING_FACE), variant, folder, progress).await
}

/// [`download`], from the mirror of Hugging Face at `endpoint`.
pub async fn download_from(
    endpoint: &str,
    variant: Variant,
    folder: &Path,
    mut progress: impl FnMut(u64, u64) + Send,
) -> Result<(), Error> {
    let (mut done, total) = (0, variant.download_bytes());
    let mut advance = |bytes| {
        done += bytes;
        progress(done, total);
    };
    advance(0);

    let release = variant.release();
    let hub = Hub::new(endpoint, release)?;
    let mut staging = Staging::claim(folder).await.map_err(not_saved(folder))?;
    for file in &release.files {
        if is_intact(file, folder).await.unwrap_or(false) {
            advance(file.bytes);
        } else {
            let output = staging.create(file.name).map_err(not_saved(folder))?;
            fetch(&hub, file, output, folder, &mut advance).await?;
        }
    }
    staging.commit().map_err(not_saved(folder))
}

async fn fetch(
    hub: &Hub,
    file: &PinnedFile,
    output: File,
    folder: &Path,
    advance: &mut impl FnMut(u64),
) -> Result<(), Error> {
    let wrong_file = || hub.failed(format!("what arrived as {} is not the expected file", file.name));
    let mut response = hub.get(file.name).await?;
    let mut output = BufWriter::with_capacity(BUFFER_BYTES, output);
    let (mut digest, mut remaining) = (Sha256::new(), file.bytes);
    while let Some(chunk) = response.chunk().await.map_err(|error| hub.lost(&error))? {
        remaining = remaining.checked_sub(chunk.len() as u64).ok_or_else(wrong_file)?;
        digest.update(&chunk);
        output.write_all(&chunk).await.map_err(not_saved(folder))?;
        advance(chunk.len() as u64);
    }
    if !matches(digest, file) {
        return Err(wrong_file());
    }
    output.flush().await.map_err(not_saved(folder))?;
    // Otherwise a power cut could keep the file's name and lose its contents.
    output.get_ref().sync_all().await.map_err(not_saved(folder))
}

async fn is_intact(file: &PinnedFile, folder: &Path) -> io::Result<bool> {
    let mut input = File::open(folder.join(file.name)).await?;
    let (mut digest, mut buffer) = (Sha256::new(), vec![0; BUFFER_BYTES]);
    loop {
        match input.read(&mut buffer).await? {
            0 => return Ok(matches(digest, file)),
            read => digest.update(&buffer[..read]),
        }
    }
}

fn matches(digest: Sha256, file: &PinnedFile) -> bool {
    hex::encode(digest.finalize()) == file.sha256
}

fn not_saved(folder: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::Save { folder: folder.to_owned(), reason: error.to_string() }
}
