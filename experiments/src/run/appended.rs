//! Files that only grow, and the mark by which a checkpoint knows how much of one is its own.

use crate::{Error, Result, files};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// The length of the start of a file, and its CRC-32.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Extent {
    pub length: u64,
    checksum: u32,
}

impl Extent {
    pub fn extend(&mut self, bytes: &[u8]) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.checksum);
        hasher.update(bytes);
        *self = Self { length: self.length + bytes.len() as u64, checksum: hasher.finalize() };
    }

    /// Whether there is a file at `path` that starts so.
    pub fn is_start_of(self, path: &Path) -> Result<bool> {
        if self.length == 0 || !path.exists() {
            return Ok(self == Self::default());
        }
        let mut file = BufReader::with_capacity(1 << 16, files::open(path)?.take(self.length));
        let mut found = Self::default();
        loop {
            let bytes = file.fill_buf().map_err(|cause| files::unreadable(path, cause))?;
            let count = bytes.len();
            found.extend(bytes);
            file.consume(count);
            if count == 0 {
                return Ok(found == self);
            }
        }
    }
}

/// A file that is open at its end.
pub(super) struct Appended {
    path: PathBuf,
    file: File,
}

impl Appended {
    /// Opens or makes a file, and cuts off what a killed run wrote after its first `length` bytes.
    pub fn open(path: PathBuf, length: u64) -> Result<Self> {
        let open = || {
            // Windows cannot cut a file that is open only for appending.
            let mut file = File::options().write(true).create(true).truncate(false).open(&path)?;
            file.set_len(length)?;
            file.seek(SeekFrom::End(0)).map(|_| file)
        };
        let file = open().map_err(|cause| Error::writing(&path, cause))?;
        Ok(Self { path, file })
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|cause| Error::writing(&self.path, cause))
    }

    /// Returns once all of it is on the disk.
    pub fn sync(&self) -> Result<()> {
        files::sync(&self.file).map_err(|cause| Error::writing(&self.path, cause))
    }
}
