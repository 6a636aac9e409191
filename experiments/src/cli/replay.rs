//! `morphevo replay`.

use super::options::{Conditions, Threads};
use super::terminal;
use crate::replay::{Format, Loaded, Programme, Subject, Verdict, signals_csv};
use crate::run::{Change, Pick, REPLAY_LIMIT, Source, Span, too_many_robots};
use crate::study::RobotFile;
use crate::viewer::{Camera, FilmOptions};
use crate::{Catalog, Error, Result, chart, files};
use clap::value_parser;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("files").args(["out", "signals"]).multiple(true))]
pub struct Arguments {
    /// Trial snapshots, checkpoints, run folders or robot files; several play side by side
    #[arg(value_name = "SNAPSHOT|RUN_DIR|ROBOT", required = true)]
    sources: Vec<PathBuf>,
    /// A .html player, .gif, .mp4, .png strip, .csv of the motion, .snap of the trial or .json of
    /// the robot; can be repeated [default: NAME.html, unless verifying]
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
    /// A CSV of joints, contacts, sensors and neurons after each step; --from, --to and --fps thin it
    #[arg(long, value_name = "FILE")]
    signals: Option<PathBuf>,
    /// Replace a file that --out or --signals names
    #[arg(long, requires = "files")]
    force: bool,
    /// Simulate again, and report the match or the first step that differs
    #[arg(long)]
    verify: bool,
    /// Of a run, the champions of these generations, such as 1,10-12 [default: the latest]
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    generation: Vec<Span>,
    /// Of a run, the latest survivors with these ranks in population.csv, such as 1-5, or `all`
    #[arg(long, value_name = "RANK,...", value_delimiter = ',', conflicts_with = "generation")]
    member: Vec<Span>,
    /// Of a run, anyone ever born, by id in individuals.csv
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    id: Vec<Span>,
    /// Of a run, each robot's ancestors too, from its founder on
    #[arg(long)]
    lineage: bool,
    /// Which of an evaluation's trials; a higher number meets new conditions [default: the
    /// deciding or most typical one]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    trial: Option<u32>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten, next_help_heading = "Other conditions")]
    conditions: Conditions,
    #[command(flatten, next_help_heading = "Pictures")]
    pictures: Pictures,
}

#[derive(clap::Args)]
struct Pictures {
    /// [default: follow a robot, and show an arena whole]
    #[arg(long)]
    camera: Option<Camera>,
    /// Simulated seconds per second [default: 1, or enough to end within about 40 s]
    #[arg(long, value_name = "FACTOR", value_parser = number_within(FilmOptions::SPEEDS))]
    speed: Option<f64>,
    /// Of each robot's view in a GIF, MP4 or PNG, in pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Frames per second [default: 20 in a GIF, 30 in an MP4]
    #[arg(long, value_name = "N", value_parser = number_within(FilmOptions::RATES))]
    fps: Option<f64>,
    /// The first simulated time in a GIF, MP4 or PNG
    #[arg(long, value_name = "SECONDS", value_parser = number_within(FilmOptions::TIMES))]
    from: Option<f64>,
    /// The last
    #[arg(long, value_name = "SECONDS", value_parser = number_within(FilmOptions::TIMES))]
    to: Option<f64>,
    /// The number of stills in a PNG [default: 5]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=FilmOptions::STILLS[1].into()))]
    stills: Option<u32>,
}

fn number_within([low, high]: [f64; 2]) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| (low..=high).contains(number));
        number.ok_or_else(|| format!("expected a number from {low} to {high}"))
    }
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let [low, high] = FilmOptions::SIDES;
    let side = |text: &str| text.trim().parse().ok().filter(|side| (low..=high).contains(side));
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| format!("expected a size such as 800x450, with sides from {low} to {high}"))
}

impl Pictures {
    fn options(&self) -> FilmOptions {
        let &Self { camera, speed, size, fps, from, to, stills } = self;
        FilmOptions { size, camera, speed, rate: fps, from, to, stills }
    }

    /// A warning for each option that none of the files to be written uses.
    fn ignored_by(&self, formats: &[Format], has_signals: bool) -> impl Iterator<Item = String> {
        let has = |format| formats.contains(&format);
        let (page, strip) = (has(Format::Page), has(Format::Strip));
        let film = has(Format::Gif) || has(Format::Video);
        let stretch = (film || strip || has_signals, "a GIF, MP4 or PNG, and --signals");
        let options = [
            ("camera", self.camera.is_some(), (page || film || strip, "a page, GIF, MP4 or PNG")),
            ("speed", self.speed.is_some(), (page || film, "a page, GIF or MP4")),
            ("size", self.size.is_some(), (film || strip, "a GIF, MP4 or PNG")),
            ("from", self.from.is_some(), stretch),
            ("to", self.to.is_some(), stretch),
            ("fps", self.fps.is_some(), (film || has_signals, "a GIF or MP4, and --signals")),
            ("stills", self.stills.is_some(), (strip, "a PNG")),
        ];
        let ignored =
            options.into_iter().filter(|&(_, is_given, (is_used, _))| is_given && !is_used);
        ignored.map(|(name, _, (_, users))| format!("`--{name}` has no effect; it is for {users}"))
    }
}

/// All that the sources gave.
#[derive(Default)]
struct Harvest {
    replays: Vec<(String, Loaded)>,
    progress_curves: Vec<(String, String)>,
}

pub fn execute(arguments: Arguments, catalog: &Catalog) -> Result<()> {
    let formats = arguments.out.iter().map(|path| Format::of(path)).collect::<Result<Vec<_>>>()?;
    let signals = arguments.signals.as_ref();
    if let Some(path) = signals.filter(|path| arguments.out.contains(path)) {
        return Err(Error::in_file(path, "both --out and --signals name it; choose two names"));
    }
    let mut files = arguments.out.iter().chain(signals);
    if let Some(path) = files.find(|path| !arguments.force && is_taken(path)) {
        return Err(Error::in_file(path, "it already exists; choose another name, or add --force"));
    }
    let has_default_page = formats.is_empty() && signals.is_none() && !arguments.verify;
    let all_formats = if has_default_page { &[Format::Page][..] } else { &formats };
    terminal::warn(arguments.pictures.ignored_by(all_formats, signals.is_some()));
    arguments.threads.install(|| {
        let Harvest { replays, progress_curves } = arguments.load(catalog)?;
        let mut programme = Programme::new(&replays, catalog)?;
        programme.figures = progress_curves;
        let mut differing = 0;
        for (title, loaded) in &replays {
            terminal::print(format_args!("{title}: {}\n", loaded.replay.summary()))?;
            differing += usize::from(!arguments.check(catalog, loaded)?);
        }

        let options = arguments.pictures.options();
        for (path, &format) in arguments.out.iter().zip(&formats) {
            write(path, &programme.render(format, &options)?)?;
        }
        if let Some(path) = signals {
            write(path, signals_csv(catalog, &replays, &options)?.as_bytes())?;
        }
        if has_default_page {
            let page = programme.render(Format::Page, &options)?;
            write(&default_page(&arguments.sources, &page), &page)?;
        }
        match differing {
            0 => Ok(()),
            _ => Err(Error::failure(format!(
                "{differing} of {} trials went differently",
                replays.len()
            ))),
        }
    })
}

impl Arguments {
    fn load(&self, catalog: &Catalog) -> Result<Harvest> {
        let pick = Pick {
            generations: self.generation.clone(),
            ranks: self.member.clone(),
            ids: self.id.clone(),
            with_lineage: self.lineage,
            trial: self.trial.map(|number| number - 1),
        };
        if self.sources.len() > REPLAY_LIMIT {
            return Err(too_many_robots());
        }
        let change: Change = &|stored| self.conditions.over(catalog, stored);
        let change = self.conditions.are_given().then_some(change);

        let (mut harvest, mut has_run) = (Harvest::default(), false);
        for (path, name) in self.sources.iter().zip(short_names(&self.sources)) {
            let qualified = |title: &str| match self.sources.len() {
                1 => title.to_owned(),
                _ => format!("{name}: {title}"),
            };
            let titled = |loaded: Loaded| (qualified(&loaded.replay.title), loaded);
            let named = catalog.named_robot(path)?.map(Source::Robot);
            match named.map_or_else(|| Source::read(path), Ok)? {
                Source::Robot(robot) => {
                    harvest.replays.push((name, self.try_robot(catalog, &robot, pick.trial)?))
                }
                Source::Trial(replay) => {
                    harvest.replays.push(titled(pick.of_trial(catalog, path, *replay, change)?));
                }
                Source::Run(run) => {
                    let (checkpoint, loaded) =
                        (&run.checkpoint, pick.of_run(catalog, &run, change)?);
                    has_run = true;
                    let series = |name: &str| checkpoint.history.series(name);
                    let curve = chart::progress(series, &loaded[0].replay.score_label);
                    let heading = loaded[0].replay.progress_heading(&checkpoint.config);
                    let figure = checkpoint.has_history().then(|| (qualified(&heading), curve));
                    harvest.progress_curves.extend(figure);
                    harvest.replays.extend(loaded.into_iter().map(titled));
                }
            }
            if harvest.replays.len() > REPLAY_LIMIT {
                return Err(too_many_robots());
            }
        }
        if pick.needs_a_run() && !has_run {
            return Err(Error::input(
                "--generation, --member, --id and --lineage need a run folder or a checkpoint",
            ));
        }
        Ok(harvest)
    }

    fn try_robot(
        &self,
        catalog: &Catalog,
        robot: &RobotFile,
        trial: Option<u32>,
    ) -> Result<Loaded> {
        let config = self.conditions.config(catalog, robot)?;
        let experiment = &*config.experiment()?;
        terminal::warn(experiment.check(robot)?);
        let title = robot.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let subject = Subject { title, config: config.to_toml(), experiment, robot, generation: 0 };
        Ok(Loaded::new(&robot.path, subject.record(trial)?))
    }

    /// Verifies a replay if asked to, and says whether it passed.
    fn check(&self, catalog: &Catalog, loaded: &Loaded) -> Result<bool> {
        if !self.verify {
            terminal::warn(loaded.departs_from().map(|stored| {
                format!(
                    "it scored {:.3} under model version {}, and goes differently under this one, {}",
                    stored.score, loaded.model_version, loaded.replay.model_version
                )
            }));
            return Ok(true);
        }
        let verdict = loaded.verify(catalog)?;
        terminal::print(match &verdict {
            Verdict::Match(0) => "  verified: the outcome matches\n".to_owned(),
            Verdict::Match(steps) => {
                format!("  verified: all {steps} steps and the outcome match\n")
            }
            Verdict::Differs(how) => format!("  differs {how}\n"),
        })?;
        Ok(matches!(verdict, Verdict::Match(_)))
    }
}

/// The paths without the folders that they all start with.
fn short_names(paths: &[PathBuf]) -> Vec<String> {
    let holds_all =
        |folder: &&Path| paths.iter().all(|path| path.starts_with(folder) && path != folder);
    let shared = paths[0].ancestors().find(holds_all).unwrap_or(Path::new(""));
    paths
        .iter()
        .map(|path| path.strip_prefix(shared).unwrap_or(path).display().to_string())
        .collect()
}

fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// `NAME.html` in the working folder, or `NAME-2.html` and so on if another file has that name.
fn default_page(sources: &[PathBuf], page: &[u8]) -> PathBuf {
    let name = match sources {
        [folder] if folder.is_dir() => folder.file_name(),
        [file] => file.file_stem(),
        _ => None,
    };
    let name = name.map_or("replay".into(), |name| name.to_string_lossy());
    let numbered = (2..).map(|number| format!("{name}-{number}.html"));
    let is_this_page =
        |path: &Path| files::read_text(path).is_ok_and(|text| text.as_bytes() == page);
    let mut paths = std::iter::once(format!("{name}.html")).chain(numbered).map(PathBuf::from);
    paths.find(|path| !is_taken(path) || is_this_page(path)).expect("the names never end")
}

fn write(path: &Path, content: &[u8]) -> Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))
        .map_err(|cause| Error::writing(path, cause))?;
    files::write_atomically(path, content)?;
    terminal::print(format_args!("Wrote {}\n", path.display()))
}
