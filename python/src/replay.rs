//! Recorded trials.

use crate::experiment::{Experiment, Named, file};
use crate::raise;
use crate::tables::Array;
use crate::workers::Threads;
use morphevo::engine::snapshot::Snapshot;
use morphevo::recording::Scene;
use morphevo::replay::{Format, Loaded, Programme, Replay, Subject};
use morphevo::run::{Pick, REPLAY_LIMIT, Source, Span, too_many_robots};
use morphevo::settings::choose;
use morphevo::viewer::{Camera, FilmOptions};
use morphevo::{Catalog, Error, Result, files};
use numpy::IntoPyArray;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use rayon::prelude::*;
use std::path::{Path, PathBuf};

/// The options of `morphevo replay` for pictures.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Pictures {
    camera: Option<String>,
    speed: Option<f64>,
    size: Option<[u32; 2]>,
    fps: Option<f64>,
    start: Option<f64>,
    stop: Option<f64>,
    stills: Option<u32>,
}

impl Pictures {
    fn options(self) -> Result<FilmOptions> {
        let Self { camera, speed, size, fps, start, stop, stills } = self;
        let place = camera.map(|name| choose(&name.into(), &["follow", "overview"])).transpose();
        let place = place.map_err(|fault| Error::input(format!("`camera`: {fault}")))?;
        let camera = place.map(|place| [Camera::Follow, Camera::Overview][place]);
        Ok(FilmOptions { size, camera, speed, rate: fps, from: start, to: stop, stills })
    }
}

/// The time between frames, the number of a team's robots if it is one, and the frames' width and
/// numbers.
type Frames<'py> = (f64, Option<u32>, usize, Array<'py, f32>);
/// Each channel's object, signal and unit; the times; and the values, row by row.
type Signals<'py> = (Vec<(String, String, &'static str)>, Array<'py, f64>, Array<'py, f32>);

/// Trials that play side by side.
#[pyclass(frozen, module = "morphevo._native")]
pub struct Replays {
    all: Vec<(String, Loaded)>,
    threads: Threads,
}

impl Replays {
    fn of(all: Vec<Loaded>, threads: Threads) -> Self {
        Self { all: all.into_iter().map(|it| (it.replay.title.clone(), it)).collect(), threads }
    }

    fn render(&self, format: Format, options: &FilmOptions) -> Result<Vec<u8>> {
        Programme::new(&self.all, &Catalog::builtin())?.render(format, options)
    }

    fn only(&self) -> PyResult<&Loaded> {
        match &self.all[..] {
            [(_, loaded)] => Ok(loaded),
            all => Err(raise(Error::input(format!(
                "there are {} trials here; choose one, as in `replay[0]`",
                all.len()
            )))),
        }
    }
}

#[pymethods]
impl Replays {
    /// From the bytes of trial snapshots.
    #[new]
    fn new(snapshots: Vec<Bound<PyBytes>>) -> PyResult<Self> {
        let path = Path::new("the replay");
        let read = |bytes: &Bound<PyBytes>| {
            let snapshot =
                Snapshot::read(bytes.as_bytes()).map_err(|it| Error::in_file(path, it))?;
            Ok(Loaded::new(path, Replay::from_snapshot(path, &snapshot)?))
        };
        let all = snapshots.iter().map(read).collect::<Result<_>>().map_err(raise)?;
        Ok(Self::of(all, Threads::new(None)?))
    }

    #[staticmethod]
    fn record(
        py: Python,
        experiment: &Experiment,
        robots: Vec<Named>,
        trial: Option<u32>,
    ) -> PyResult<Self> {
        if robots.len() > REPLAY_LIMIT {
            return Err(raise(too_many_robots()));
        }
        let (config, threads) = (experiment.config.to_toml(), experiment.threads);
        let record = |named: Named| {
            let (title, robot, config) = (named.0.clone(), &file(named), config.clone());
            let subject =
                Subject { title, config, experiment: &*experiment.inner, robot, generation: 0 };
            Ok(Loaded::new(&robot.path, subject.record(trial)?))
        };
        Ok(Self::of(threads.work(py, || robots.into_par_iter().map(record).collect())?, threads))
    }

    /// `picks` are generations, ranks and ids.
    #[staticmethod]
    fn load(
        py: Python,
        path: PathBuf,
        picks: [Vec<String>; 3],
        with_lineage: bool,
        trial: Option<u32>,
    ) -> PyResult<Self> {
        let threads = Threads::new(None)?;
        let all = threads.work(py, || {
            let span = |text: &String| text.parse::<Span>().map_err(Error::input);
            let [generations, ranks, ids] =
                picks.map(|it| it.iter().map(span).collect::<Result<_>>());
            let pick =
                Pick { generations: generations?, ranks: ranks?, ids: ids?, with_lineage, trial };
            let catalog = &Catalog::builtin();
            match Source::read(&path)? {
                Source::Run(run) => pick.of_run(catalog, &run, None),
                Source::Trial(replay) if !pick.needs_a_run() => {
                    Ok(vec![pick.of_trial(catalog, &path, *replay, None)?])
                }
                Source::Trial(_) => Err(Error::in_file(&path, "it is one trial, and not a run")),
                Source::Robot(_) => Err(Error::in_file(
                    &path,
                    "it is no run or snapshot; `Task.replay` takes robots",
                )),
            }
        })?;
        Ok(Self::of(all, threads))
    }

    fn snapshot(&self, index: usize) -> PyResult<Vec<u8>> {
        let (_, loaded) = self.all.get(index).ok_or_else(|| PyIndexError::new_err(index))?;
        loaded.replay.to_bytes().map_err(|cause| raise(Error::failure(cause)))
    }

    fn summaries(&self) -> Vec<String> {
        self.all.iter().map(|(title, it)| format!("{title}: {}", it.replay.summary())).collect()
    }

    fn robot(&self) -> PyResult<Named> {
        self.only().map(|it| (it.replay.title.clone(), it.replay.robot.clone()))
    }

    fn score(&self) -> PyResult<f64> {
        Ok(self.only()?.replay.outcome.score)
    }

    fn page(&self, py: Python) -> PyResult<Vec<u8>> {
        self.threads.work(py, || self.render(Format::Page, &FilmOptions::default()))
    }

    fn save(&self, py: Python, path: PathBuf, pictures: Pictures) -> PyResult<()> {
        self.threads.work(py, || {
            files::write_atomically(&path, self.render(Format::of(&path)?, &pictures.options()?)?)
        })
    }

    fn frames<'py>(&self, py: Python<'py>) -> PyResult<Frames<'py>> {
        let Loaded { replay, path, .. } = self.only()?;
        replay.clip(path).map_err(raise)?;
        let missing = || raise(Error::in_file(path, "its trial has no recorded motion"));
        let recording = replay.recording.as_ref().ok_or_else(missing)?;
        let team =
            if let Scene::Planar(arena) = &recording.scene { Some(arena.robots) } else { None };
        let motion = &recording.motion;
        let numbers = motion.frames().concat().into_pyarray(py);
        Ok((motion.frame_time(), team, motion.resolutions().len(), numbers))
    }

    fn signals<'py>(&self, py: Python<'py>, every: u32) -> PyResult<Signals<'py>> {
        let loaded = self.only()?;
        let samples = self.threads.work(py, || loaded.samples(&Catalog::builtin(), every))?;
        let channels = samples.channels.into_iter().map(|it| (it.object, it.signal, it.unit));
        Ok((channels.collect(), samples.times.into_pyarray(py), samples.values.into_pyarray(py)))
    }
}
