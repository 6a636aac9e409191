//! The files that replays can be written as.

use super::{Loaded, Replay};
use crate::viewer::{Caption, Clip, Film, FilmOptions, Page, Panel, motion_csv};
use crate::{Catalog, Error, Result};
use std::collections::BTreeMap;
use std::path::Path;

/// A kind of file, named by its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `.html`: a player.
    Page,
    /// `.gif`: an animation.
    Gif,
    /// `.mp4`: a video.
    Video,
    /// `.png`: a strip of stills.
    Strip,
    /// `.csv`: the motion.
    Motion,
    /// `.snap`: a trial snapshot.
    Snapshot,
    /// `.json`: the robot.
    Robot,
}

impl Format {
    /// The format that a file's name asks for.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "html" | "htm" => Ok(Self::Page),
            "gif" => Ok(Self::Gif),
            "mp4" => Ok(Self::Video),
            "png" => Ok(Self::Strip),
            "csv" => Ok(Self::Motion),
            "snap" => Ok(Self::Snapshot),
            "json" => Ok(Self::Robot),
            _ => Err(Error::in_file(
                path,
                "end the name with .html, .gif, .mp4, .png, .csv, .snap or .json to choose a format",
            )),
        }
    }
}

/// Replays that are shown together.
pub struct Programme<'a> {
    items: Vec<(&'a Loaded, Caption, Option<Clip<'a>>)>,
    /// [`Page::figures`].
    pub figures: Vec<(String, String)>,
}

impl<'a> Programme<'a> {
    /// Checks the recordings of some titled replays.
    pub fn new(replays: &'a [(String, Loaded)], catalog: &Catalog) -> Result<Self> {
        let mut measures = BTreeMap::new();
        let item = |(title, loaded): &'a (String, Loaded)| {
            let Loaded { replay, path, .. } = loaded;
            // A trial of a study that this program does not know still plays, without units.
            let known = measures.entry(&replay.config).or_insert_with(|| {
                let experiment =
                    catalog.parse(path, &replay.config).and_then(|config| config.experiment());
                experiment.map(|experiment| experiment.measures().to_vec()).unwrap_or_default()
            });
            Ok((loaded, replay.caption(title.clone(), known), replay.clip(path)?))
        };
        Ok(Self { items: replays.iter().map(item).collect::<Result<_>>()?, figures: Vec::new() })
    }

    /// The content of a file.
    pub fn render(&self, format: Format, options: &FilmOptions) -> Result<Vec<u8>> {
        options.check()?;
        match format {
            Format::Page => Ok(self.page(options).into_bytes()),
            Format::Gif => Film::new(&self.clips()?, options)?.gif(),
            Format::Video => Film::new(&self.clips()?, options)?.mp4(),
            Format::Strip => Film::new(&self.clips()?, options)?.strip(),
            Format::Motion => motion_csv(&self.clips()?).map(String::into_bytes),
            Format::Snapshot => self.only(".snap")?.to_bytes().map_err(Error::failure),
            Format::Robot => Ok(self.only(".json")?.robot.clone().into_bytes()),
        }
    }

    fn page(&self, options: &FilmOptions) -> String {
        let mut headlines: Vec<String> =
            self.items.iter().map(|(loaded, ..)| loaded.replay.headline()).collect();
        headlines.dedup();
        let title = match &headlines[..] {
            [shared] => shared.clone(),
            _ => format!("{} trials side by side", self.items.len()),
        };
        let panels =
            self.items.iter().map(|(_, caption, clip)| Panel { caption, clip: clip.as_ref() });
        let (camera, speed) = (options.camera, options.speed);
        Page { title, panels: panels.collect(), figures: self.figures.clone(), camera, speed }
            .to_html()
    }

    fn clips(&self) -> Result<Vec<(&Caption, &Clip<'a>)>> {
        let missing =
            |loaded: &Loaded| Error::in_file(&loaded.path, "its trial has no recorded motion");
        (self.items.iter())
            .map(|(loaded, caption, clip)| {
                Ok((caption, clip.as_ref().ok_or_else(|| missing(loaded))?))
            })
            .collect()
    }

    fn only(&self, extension: &str) -> Result<&Replay> {
        match &self.items[..] {
            [(loaded, ..)] => Ok(&loaded.replay),
            items => Err(Error::input(format!(
                "a {extension} file holds one robot, and there are {}; replay one at a time",
                items.len()
            ))),
        }
    }
}
