//! A file that is not a sound snapshot gets a quick, clear error, in little memory.

use crate::support::fail;
use crate::workbench::{BOTH, Workbench, assert_says, run};
use morphevo::engine::Random;
use morphevo::engine::snapshot::{FORMAT_VERSION, Kind, SIZE_LIMIT, Snapshot};

/// 64 MB of memory and 2 s of processor time.
const LIMITS: &str = "ulimit -d 65536 && ulimit -t 2";
const HEADER_LENGTH: usize = 32;

#[track_caller]
fn assert_refused(bench: &Workbench, name: &str, phrase: &str) {
    let errors = fail(&mut bench.limited(LIMITS, &format!("replay {name} --threads 1")));
    assert_says(&errors, &[&format!("error: {name}"), phrase]);
}

/// `bytes` with a field of the header changed, and the header's checksum to match.
fn with_field(bytes: &[u8], offset: usize, field: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[offset..][..field.len()].copy_from_slice(field);
    let checksum = crc32fast::hash(&bytes[..28]);
    bytes[28..HEADER_LENGTH].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

#[test]
fn damaged_snapshots_of_both_studies_are_refused() {
    let mut random = Random::stream(2, "damage", 0, 0);
    for study in BOTH {
        let bench = Workbench::new();
        bench.succeed(&run(study, 1, "run"));
        for sound in ["run/checkpoint.snap", "run/best.snap"].map(|name| bench.read(name)) {
            let mut flipped = |from: usize, to: usize| {
                let mut bytes = sound.clone();
                bytes[from + random.index(to - from)] ^= 1 << random.index(8);
                bytes
            };
            let cases = [
                (Vec::new(), "it is empty"),
                (sound[..20].to_vec(), "cut short"),
                (sound[..sound.len() - 1].to_vec(), "cut short"),
                (flipped(0, 8), "not a morphevo snapshot"),
                (flipped(8, HEADER_LENGTH), "header does not match its checksum"),
                (flipped(HEADER_LENGTH, sound.len()), "content does not match its checksum"),
                ([&sound[..], b"\n"].concat(), "other bytes follow its end"),
                (b"\x89PNG\r\n\x1a\n".repeat(9), "not a morphevo snapshot"),
                (with_field(&sound, 8, &(FORMAT_VERSION + 1).to_le_bytes()), "upgrade morphevo"),
                (with_field(&sound, 16, &u64::MAX.to_le_bytes()), "over the limit"),
                (with_field(&sound, 16, &(SIZE_LIMIT as u64).to_le_bytes()), "cut short"),
            ];
            for (bytes, phrase) in cases {
                bench.write("bad/checkpoint.snap", &bytes);
                assert_refused(&bench, "bad/checkpoint.snap", phrase);
                let resuming = run(study, 2, "bad") + " --threads 1";
                assert_says(&fail(&mut bench.limited(LIMITS, &resuming)), &[phrase]);
                assert_eq!(bench.read("bad/checkpoint.snap"), bytes);
            }
        }
    }
}

#[test]
fn a_huge_file_is_refused_without_being_read() {
    let bench = Workbench::new();
    let small = Snapshot::new(Kind::Trial, 1, &0u8).unwrap().to_bytes();
    let longest = with_field(&small, 16, &(SIZE_LIMIT as u64).to_le_bytes());
    let cases: [(&str, &[u8], &str); 4] = [
        ("zeros.snap", b"", "not a morphevo snapshot"),
        ("padded.snap", &small, "other bytes follow its end"),
        ("longest.snap", &longest, "memory"),
        ("zeros.json", b"", "over the limit of 256 MiB"),
    ];
    for (name, start, phrase) in cases {
        bench.write(name, start);
        // The file is sparse, so it takes no room.
        std::fs::File::options()
            .write(true)
            .open(bench.path(name))
            .unwrap()
            .set_len(8 << 30)
            .unwrap();
        assert_refused(&bench, name, phrase);
    }
}

#[test]
fn sound_checksums_do_not_make_nonsense_trusted() {
    let bench = Workbench::new();
    for kind in [Kind::Trial, Kind::Checkpoint] {
        // Both start with a string, and this is read as its length.
        for length in [0, 1 << 30, u64::MAX] {
            bench.write("odd.snap", Snapshot::new(kind, 1, &length).unwrap().to_bytes());
            assert_refused(&bench, "odd.snap", "its content is malformed");
        }
    }
}

#[test]
fn a_world_in_mid_trial_is_said_to_be_one() {
    let bench = Workbench::new();
    for (kind, phrase) in
        [(Kind::ArticulatedWorld, "3D world in mid-trial"), (Kind::PlanarWorld, "2D world")]
    {
        bench.write("world", Snapshot::new(kind, 1, &()).unwrap().to_bytes());
        assert_refused(&bench, "world", phrase);
    }
}
