//! Reading users' files within limits, and writing files so that a crash loses nothing.

use crate::{Error, Result};
use morphevo_engine::snapshot::Snapshot;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::time::Duration;

/// The largest text file that is read, in bytes.
pub const TEXT_LIMIT: u64 = 16 << 20;
/// The largest robot file that is read, in bytes. The largest brain that a body can carry has about
/// 600,000 weights, each of which takes up to 370 bytes of JSON.
pub const ROBOT_LIMIT: u64 = 256 << 20;
/// How the name of a file begins until it is complete.
pub const PARTIAL_PREFIX: &str = ".partial-";
/// What to do about a Windows path in TOML.
pub(crate) const BACKSLASH_HINT: &str = "between double quotes a backslash starts an escape, so \
    write a path with / or between 'single quotes'";

/// Opens a file to read.
pub(crate) fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|cause| unreadable(path, cause))
}

pub(crate) fn unreadable(path: &Path, cause: io::Error) -> Error {
    let hint = match path.to_string_lossy().contains(char::is_control) {
        true => format!("; {BACKSLASH_HINT}"),
        false => String::new(),
    };
    Error::in_file(path, format!("cannot read it: {cause}{hint}"))
}

/// Reads a UTF-8 file of up to [`TEXT_LIMIT`] bytes, without its byte-order mark and with LF for
/// every line end.
pub fn read_text(path: &Path) -> Result<String> {
    read_file(path, TEXT_LIMIT)
}

/// Like [`read_text`], for a robot's file of up to [`ROBOT_LIMIT`] bytes.
pub fn read_robot(path: &Path) -> Result<String> {
    read_file(path, ROBOT_LIMIT)
}

/// A file that is known to be too long is refused before any of it is read.
fn read_file(path: &Path, limit: u64) -> Result<String> {
    let file = open(path)?;
    if file.metadata().map_err(|cause| unreadable(path, cause))?.len() > limit {
        return Err(too_long(path, limit));
    }
    read_up_to(file, path, limit)
}

fn too_long(path: &Path, limit: u64) -> Error {
    Error::in_file(path, format!("it is over the limit of {} MiB", limit >> 20))
}

/// Like [`read_text`], for all of `source`. Errors name `path`.
pub(crate) fn read_up_to(source: impl Read, path: &Path, limit: u64) -> Result<String> {
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes).map_err(|cause| unreadable(path, cause))?;
    if bytes.len() as u64 > limit {
        return Err(too_long(path, limit));
    }
    let text = std::str::from_utf8(&bytes).map_err(|error| {
        let line = line_of(&bytes, error.valid_up_to());
        Error::at_line(path, line, "this is not UTF-8 text; save the file as UTF-8")
    })?;
    Ok(text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n"))
}

/// The line, from 1, that holds a byte of `text`.
pub fn line_of(text: impl AsRef<[u8]>, offset: usize) -> usize {
    1 + text.as_ref().iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

/// Reads a snapshot and checks its envelope.
pub fn read_snapshot(path: &Path) -> Result<Snapshot> {
    Snapshot::read(open(path)?).map_err(|cause| Error::in_file(path, cause))
}

/// Replaces `path` in one step, and returns once the new file is on the disk. After a crash or a
/// full disk, `path` holds either all of its old content or all of the new.
pub fn write_atomically(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    replace(path, content.as_ref(), true).map_err(|cause| Error::writing(path, cause))
}

/// Like [`write_atomically`], without the wait for the disk: for files that can be made again.
pub fn write_unsynced(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    replace(path, content.as_ref(), false).map_err(|cause| Error::writing(path, cause))
}

fn replace(path: &Path, content: &[u8], is_durable: bool) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    // `make_in` gives the file ordinary permissions, where `tempfile_in` would make it private.
    let mut partial = tempfile::Builder::new()
        .prefix(PARTIAL_PREFIX)
        .make_in(folder, |path| File::create_new(path))?;
    partial.as_file_mut().write_all(content)?;
    if is_durable {
        sync(partial.as_file())?;
    }
    let mut partial = partial.into_temp_path();
    rename(&partial, path)?;
    partial.disable_cleanup(true);
    if is_durable { sync_folder(folder) } else { Ok(()) }
}

/// Renames a file or folder. On Windows, `fs::rename` replaces a file that a reader has open, which
/// tempfile's `persist` cannot. Some readers, such as virus scanners, forbid even that for a moment.
pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let is_in_use = |error: &io::Error| {
        cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
    };
    for _ in 0..100 {
        match fs::rename(from, to) {
            Err(error) if is_in_use(&error) => std::thread::sleep(Duration::from_millis(50)),
            result => return result,
        }
    }
    fs::rename(from, to)
        .map_err(|error| io::Error::other(format!("{error}; is it open in another program?")))
}

/// Waits until a file's content is on the disk, where the file system can promise that.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    // Some network and shared folders answer EINVAL or ENOTSUP. The write itself has not failed.
    // macOS gives ENOTSUP a number of its own, for which Rust has no kind.
    const MACOS_ENOTSUP: i32 = 45;
    file.sync_all().or_else(|error| match error.kind() {
        ErrorKind::InvalidInput | ErrorKind::Unsupported => Ok(()),
        _ if cfg!(target_os = "macos") && error.raw_os_error() == Some(MACOS_ENOTSUP) => Ok(()),
        _ => Err(error),
    })
}

/// Waits until the names in a folder are on the disk. Windows cannot open a folder to sync it.
pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { sync(&File::open(folder)?) } else { Ok(()) }
}

/// Opens a file to lock, and makes it if need be. Windows cannot lock a file that is open only for
/// appending, and NFS needs one that is open for writing.
pub(crate) fn open_lock(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}
