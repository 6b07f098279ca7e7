//! Workbooks and Word documents are zip archives, and a small one can unpack to any size.

use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use super::Error;

/// Refuses an archive that unpacks to more than `limit` bytes. Anything that is no archive passes.
pub fn check_unpacked_size(bytes: &[u8], limit: u64) -> Result<(), Error> {
    let Ok(mut archive) = ZipArchive::new(Cursor::new(bytes)) else { return Ok(()) };
    let mut total = 0_u64;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(Error::damaged)?;
        let declared = entry.size();
        total = total.saturating_add(declared);
        if total > limit {
            return Err(Error::TooLargeUnpacked(limit));
        }
        // The size that an entry declares is only a claim.
        if io::copy(&mut entry.take(declared + 1), &mut io::sink()).map_err(Error::damaged)? > declared {
            return Err(Error::damaged("a part of it is larger than it says"));
        }
    }
    Ok(())
}
