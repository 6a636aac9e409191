//! The envelope of every snapshot, and the only module that knows bincode.
//!
//! | Bytes | Content, little-endian |
//! |---|---|
//! | 0..8 | `MORPHEVO` |
//! | 8..10 | format version |
//! | 10..12 | [`Kind`] |
//! | 12..16 | model version of whatever wrote it |
//! | 16..24 | length of the payload |
//! | 24..28 | CRC-32 of the payload |
//! | 28..32 | CRC-32 of bytes 0..28 |
//! | 32.. | the payload, in bincode 2's standard encoding |

use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fmt;
use std::io::Read;

/// The first bytes of every snapshot.
pub const MAGIC: &[u8; 8] = b"MORPHEVO";
/// The version of the layout of the envelope and of all payloads.
pub const FORMAT_VERSION: u16 = 2;
/// The largest payload that is written or read, in bytes.
pub const SIZE_LIMIT: usize = 2 << 30;
const HEADER_LENGTH: usize = 32;

/// What a snapshot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A whole run, between two generations.
    Checkpoint = 1,
    /// One robot's trial, with its recorded motion.
    Trial = 2,
    /// An articulated world in mid-trial.
    ArticulatedWorld = 3,
    /// A planar world in mid-trial.
    PlanarWorld = 4,
    /// One generation of a run's history.
    Generation = 5,
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Checkpoint => "a checkpoint of a run",
            Self::Trial => "a recorded trial",
            Self::ArticulatedWorld => "a 3D world in mid-trial",
            Self::PlanarWorld => "a 2D world in mid-trial",
            Self::Generation => "a generation of a run's history",
        })
    }
}

/// Why a snapshot cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum SnapshotError {
    #[error("it is empty, not a snapshot")]
    Empty,
    #[error("it is not a morphevo snapshot")]
    Foreign,
    #[error("the snapshot is cut short; copy it again")]
    Truncated,
    #[error("the snapshot is damaged: {0}")]
    Damaged(String),
    #[error(
        "the snapshot has format version {0}, and this morphevo reads up to {FORMAT_VERSION}; \
         upgrade morphevo"
    )]
    Newer(u16),
    #[error("the snapshot holds {0} bytes, over the limit of {SIZE_LIMIT}")]
    TooLarge(u64),
    #[error("the snapshot is {found}, not {expected}")]
    WrongKind { found: Kind, expected: Kind },
    #[error(
        "the snapshot was made with model version {found}, and this morphevo has version \
         {expected}; go on with the release that made it"
    )]
    OtherModel { found: u32, expected: u32 },
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// A snapshot whose checksums hold, with its payload still encoded.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// What it holds.
    pub kind: Kind,
    /// The version of the physics and method that made it. Another version gives other results.
    pub model_version: u32,
    /// The version of the payload's layout, up to [`FORMAT_VERSION`].
    pub format_version: u16,
    payload: Vec<u8>,
}

impl Snapshot {
    /// Encodes `content`.
    pub fn new(
        kind: Kind,
        model_version: u32,
        content: &impl Serialize,
    ) -> Result<Self, SnapshotError> {
        Ok(Self { kind, model_version, format_version: FORMAT_VERSION, payload: encode(content)? })
    }

    /// The bytes to store.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(HEADER_LENGTH + self.payload.len());
        bytes.extend(MAGIC);
        bytes.extend(self.format_version.to_le_bytes());
        bytes.extend((self.kind as u16).to_le_bytes());
        bytes.extend(self.model_version.to_le_bytes());
        bytes.extend((self.payload.len() as u64).to_le_bytes());
        bytes.extend(crc32fast::hash(&self.payload).to_le_bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes.extend(&self.payload);
        bytes
    }

    /// Reads and checks a snapshot that fills `source`.
    pub fn read(mut source: impl Read) -> Result<Self, SnapshotError> {
        let snapshot = Self::read_next(&mut source)?;
        match source.read(&mut [0])? {
            0 => Ok(snapshot),
            _ => Err(SnapshotError::Damaged("other bytes follow its end".to_owned())),
        }
    }

    /// Reads and checks the next of a row of snapshots. The header is judged first, so a huge foreign
    /// file costs nothing.
    pub fn read_next(mut source: impl Read) -> Result<Self, SnapshotError> {
        let mut header = Vec::new();
        source.by_ref().take(HEADER_LENGTH as u64).read_to_end(&mut header)?;
        if header.is_empty() {
            return Err(SnapshotError::Empty);
        } else if !MAGIC.starts_with(&header[..header.len().min(MAGIC.len())]) {
            return Err(SnapshotError::Foreign);
        } else if header.len() < HEADER_LENGTH {
            return Err(SnapshotError::Truncated);
        }
        let number = |range: std::ops::Range<usize>| {
            header[range].iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte))
        };
        let damaged = |reason: &str| SnapshotError::Damaged(reason.to_owned());
        if number(28..32) != u64::from(crc32fast::hash(&header[..28])) {
            return Err(damaged("its header does not match its checksum"));
        } else if number(8..10) > FORMAT_VERSION.into() {
            return Err(SnapshotError::Newer(number(8..10) as u16));
        }
        use Kind::*;
        let kind = [Checkpoint, Trial, ArticulatedWorld, PlanarWorld, Generation]
            .into_iter()
            .find(|&kind| kind as u64 == number(10..12))
            .ok_or_else(|| damaged("its kind is unknown"))?;
        let length = number(16..24);
        if length > SIZE_LIMIT as u64 {
            return Err(SnapshotError::TooLarge(length));
        }

        let mut payload = Vec::new();
        source.take(length).read_to_end(&mut payload)?;
        if (payload.len() as u64) < length {
            Err(SnapshotError::Truncated)
        } else if number(24..28) != u64::from(crc32fast::hash(&payload)) {
            Err(damaged("its content does not match its checksum"))
        } else {
            let (format_version, model_version) = (number(8..10) as u16, number(12..16) as u32);
            Ok(Self { kind, model_version, format_version, payload })
        }
    }

    /// Decodes the content, which must be of the `expected` kind.
    pub fn content<T: DeserializeOwned>(&self, expected: Kind) -> Result<T, SnapshotError> {
        decode(self.payload_of(expected)?)
    }

    /// Decodes as many of the content's first fields as `T` has.
    pub fn start_of_content<T: DeserializeOwned>(
        &self,
        expected: Kind,
    ) -> Result<T, SnapshotError> {
        Ok(decode_start(self.payload_of(expected)?)?.0)
    }

    fn payload_of(&self, expected: Kind) -> Result<&[u8], SnapshotError> {
        match self.kind {
            found if found == expected => Ok(&self.payload),
            found => Err(SnapshotError::WrongKind { found, expected }),
        }
    }

    /// Refuses a snapshot from which this model would go on differently.
    pub fn require_model(&self, expected: u32) -> Result<(), SnapshotError> {
        match self.model_version {
            found if found == expected => Ok(()),
            found => Err(SnapshotError::OtherModel { found, expected }),
        }
    }
}

/// Encodes a value without an envelope, to nest it in a payload whose type does not know it.
pub fn encode(content: &impl Serialize) -> Result<Vec<u8>, SnapshotError> {
    let bytes = bincode::serde::encode_to_vec(content, bincode::config::standard())
        .map_err(|error| SnapshotError::Damaged(error.to_string()))?;
    if bytes.len() > SIZE_LIMIT {
        return Err(SnapshotError::TooLarge(bytes.len() as u64));
    }
    Ok(bytes)
}

/// The inverse of [`encode`].
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, SnapshotError> {
    match decode_start(bytes)? {
        (content, []) => Ok(content),
        _ => Err(SnapshotError::Damaged("its content ends early".to_owned())),
    }
}

/// Decodes a value from the start of `bytes`, and gives what follows it too.
pub fn decode_start<T: DeserializeOwned>(bytes: &[u8]) -> Result<(T, &[u8]), SnapshotError> {
    const MIB: usize = 1 << 20;
    // bincode allocates whatever length a string claims, up to its limit, which must be a constant.
    // The limit counts decoded sizes, and a one-byte integer can decode to eight.
    match bytes.len().div_ceil(MIB) {
        ..=1 => decode_within::<T, { 8 * MIB }>(bytes),
        2..=64 => decode_within::<T, { 8 * 64 * MIB }>(bytes),
        _ => decode_within::<T, { SIZE_LIMIT.saturating_mul(8) }>(bytes),
    }
}

fn decode_within<T: DeserializeOwned, const LIMIT: usize>(
    bytes: &[u8],
) -> Result<(T, &[u8]), SnapshotError> {
    let config = bincode::config::standard().with_limit::<LIMIT>();
    match bincode::serde::decode_from_slice(bytes, config) {
        Ok((content, used)) => Ok((content, &bytes[used..])),
        Err(error) => Err(SnapshotError::Damaged(format!("its content is malformed ({error})"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Vec<u8> {
        Snapshot::new(Kind::Trial, 7, &("text", vec![1.5f64, -2.0], 300u32)).unwrap().to_bytes()
    }

    #[test]
    fn the_layout_is_the_documented_one() {
        let bytes = Snapshot::new(Kind::Trial, 7, &("ab", 300u32, -2i32)).unwrap().to_bytes();
        assert_eq!(&bytes[..24], b"MORPHEVO\x02\0\x02\0\x07\0\0\0\x07\0\0\0\0\0\0\0");
        assert_eq!(&bytes[32..], b"\x02ab\xfb\x2c\x01\x03");
        assert_eq!(bytes[24..28], crc32fast::hash(&bytes[32..]).to_le_bytes());
        assert_eq!(bytes[28..32], crc32fast::hash(&bytes[..28]).to_le_bytes());
    }

    #[test]
    fn every_flipped_bit_and_every_cut_is_noticed() {
        let bytes = sample();
        assert!(Snapshot::read(&bytes[..]).is_ok());
        for bit in 0..8 * bytes.len() {
            let mut flipped = bytes.clone();
            flipped[bit / 8] ^= 1 << (bit % 8);
            let error = Snapshot::read(&flipped[..]).unwrap_err();
            assert!(matches!(error, SnapshotError::Damaged(_) | SnapshotError::Foreign), "{error}");
        }
        for length in 1..bytes.len() {
            assert!(matches!(Snapshot::read(&bytes[..length]), Err(SnapshotError::Truncated)));
        }
    }

    #[test]
    fn an_endless_source_is_not_read_to_its_end() {
        assert!(matches!(Snapshot::read(std::io::repeat(1)), Err(SnapshotError::Foreign)));
        let endless = std::io::Cursor::new(sample()).chain(std::io::repeat(0));
        assert!(matches!(Snapshot::read(endless), Err(SnapshotError::Damaged(_))));
    }

    #[test]
    fn the_most_compact_content_is_within_its_limit() {
        let zeros = vec![0u64; (1 << 20) - 5];
        let bytes = encode(&zeros).unwrap();
        assert_eq!(bytes.len(), 1 << 20);
        assert_eq!(decode::<Vec<u64>>(&bytes).unwrap(), zeros);
    }
}
