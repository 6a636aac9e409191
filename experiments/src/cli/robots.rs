//! The robots that an argument stands for: a file, a name, a run's champion, or JSON lines.

use super::terminal;
use crate::files::{self, ROBOT_LIMIT};
use crate::run::{RunFolder, is_snapshot};
use crate::study::RobotFile;
use crate::{Catalog, Config, Error, Result};
use serde::de::IgnoredAny;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

/// What stands for standard input, and its name in results.
const STANDARD_INPUT: [&str; 2] = ["-", "stdin"];
/// How many lines are searched for a whole robot, since the first may be the bad one.
const LINES_TO_TELL: usize = 20;

/// A robot, with the settings of its run if it was named by that run's folder.
pub struct Named {
    /// Its name and text.
    pub robot: RobotFile,
    /// Its run's settings.
    pub run: Option<Config>,
}

/// The robots at `path`, read as they are asked for. A fault spoils only its own robot.
pub fn read<'a>(catalog: &'a Catalog, path: &Path) -> Box<dyn Iterator<Item = Result<Named>> + 'a> {
    let robots = match path.is_dir() {
        true => return Box::new([champion(catalog, path)].into_iter()),
        false => in_file(catalog, path).unwrap_or_else(|fault| Box::new([Err(fault)].into_iter())),
    };
    Box::new(robots.map(|robot| Ok(Named { robot: robot?, run: None })))
}

/// The settings of the run in whose folder `robot` lies.
pub fn run_beside(catalog: &Catalog, robot: &RobotFile) -> Option<Config> {
    let path = RunFolder::new(robot.path.parent()?).config();
    catalog.parse(&path, &files::read_text(&path).ok()?).ok()
}

fn champion(catalog: &Catalog, path: &Path) -> Result<Named> {
    let folder = RunFolder::new(path);
    let Some(checkpoint) = folder.read_checkpoint()? else {
        // Runs are often shared without their checkpoints.
        if !folder.best_robot().is_file() {
            let advice = "name a robot file or one run's folder";
            return Err(Error::in_file(path, format!("this folder holds no run; {advice}")));
        }
        let run = catalog.parse(&folder.config(), &files::read_text(&folder.config())?)?;
        let robot = RobotFile::new(path, files::read_robot(&folder.best_robot())?);
        return Ok(Named { robot, run: Some(run) });
    };
    let champion = checkpoint.latest_champion();
    let champion = champion.ok_or_else(|| Error::in_file(path, "this run has no champion yet"))?;
    if !checkpoint.is_finished() {
        terminal::warn([format!(
            "{}: this run is not finished, so this is the champion of generation {} of {}",
            path.display(),
            checkpoint.generation(),
            checkpoint.generations
        )]);
    }
    let run = catalog.parse(&folder.checkpoint(), &checkpoint.config)?;
    Ok(Named { robot: RobotFile::new(path, champion.robot), run: Some(run) })
}

fn in_file(catalog: &Catalog, path: &Path) -> Result<Box<dyn Iterator<Item = Result<RobotFile>>>> {
    if let Some(robot) = catalog.named_robot(path)? {
        return Ok(Box::new([Ok(robot)].into_iter()));
    }
    let [dash, name] = STANDARD_INPUT.map(Path::new);
    let (path, mut source): (&Path, Box<dyn BufRead>) = if path == dash {
        (name, Box::new(std::io::stdin().lock()))
    } else if path.exists() && is_snapshot(path) {
        let advice = "name a run's folder or best.json, or get a robot with `morphevo replay ... \
                      --out robot.json`";
        return Err(Error::in_file(path, format!("it is a snapshot, not a robot file; {advice}")));
    } else {
        (path, Box::new(BufReader::new(files::open(path)?)))
    };
    let mut start = Vec::new();
    for _ in 0..LINES_TO_TELL {
        let room = ROBOT_LIMIT.saturating_sub(start.len() as u64);
        let read = source.by_ref().take(room).read_until(b'\n', &mut start);
        if read.map_err(|cause| files::unreadable(path, cause))? == 0 {
            break;
        }
    }
    let has_lines = has_json_lines(catalog, path, &String::from_utf8_lossy(&start));
    let source = Cursor::new(start).chain(source);
    Ok(match has_lines {
        true => {
            Box::new(JsonLines { source: Some(source), path: path.to_owned(), line: 0 }.flatten())
        }
        false => {
            let text = files::read_up_to(source, path, ROBOT_LIMIT)?;
            Box::new([Ok(RobotFile::new(path, text))].into_iter())
        }
    })
}

/// Whether a file that begins with `start` has a robot on each line.
fn has_json_lines(catalog: &Catalog, path: &Path, start: &str) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let lines = start.trim_start_matches('\u{feff}').split(['\n', '\r']).map(str::trim);
    let lines: Vec<&str> = lines.filter(|line| !line.is_empty()).take(LINES_TO_TELL).collect();
    let is_whole = |line: &str| {
        line.starts_with(['{', '[']) && serde_json::from_str::<IgnoredAny>(line).is_ok()
    };
    let is_robot =
        |line: &&str| is_whole(line) && catalog.recognise(&RobotFile::new(path, *line)).is_ok();
    match lines[..] {
        [] => false,
        _ if extension == "jsonl" || extension == "ndjson" => true,
        [_] => false,
        [first, ..] => is_whole(first) || lines.iter().any(is_robot),
    }
}

/// Gives the robots up to each LF, which is one unless lines end in CR. Each is named `FILE:LINE`.
struct JsonLines<R> {
    /// Gone once it has failed.
    source: Option<R>,
    path: PathBuf,
    line: usize,
}

impl<R: BufRead> Iterator for JsonLines<R> {
    type Item = Vec<Result<RobotFile>>;

    fn next(&mut self) -> Option<Self::Item> {
        let (mut source, mut bytes) = (self.source.take()?, Vec::new());
        match source.by_ref().take(ROBOT_LIMIT + 1).read_until(b'\n', &mut bytes) {
            Ok(0) => return None,
            Ok(count) => self.source = (count as u64 <= ROBOT_LIMIT).then_some(source),
            Err(cause) => return Some(vec![Err(files::unreadable(&self.path, cause))]),
        }
        let mut next_name = || {
            self.line += 1;
            PathBuf::from(format!("{}:{}", self.path.display(), self.line))
        };
        Some(match files::read_up_to(&bytes[..], &self.path, ROBOT_LIMIT) {
            Ok(text) => {
                let robots = text.lines().map(|line| RobotFile::new(next_name(), line));
                robots.filter(|robot| !robot.text.trim().is_empty()).map(Ok).collect()
            }
            Err(_) if bytes.len() as u64 > ROBOT_LIMIT => {
                let message = format!(
                    "this line is over the limit of {} MiB, so it and the rest are not read",
                    ROBOT_LIMIT >> 20
                );
                vec![Err(Error::in_file(&next_name(), message))]
            }
            Err(_) => vec![Err(Error::in_file(&next_name(), "this is not UTF-8 text"))],
        })
    }
}
