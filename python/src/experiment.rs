//! A study with its settings, and the robots that it has assembled.

use crate::tables::{Array, Rows};
use crate::workers::Threads;
use crate::{raise, settings};
use morphevo::study::{AnyGenome, AnyRobot, Candidate};
use morphevo::{Catalog, Config, Result, RobotFile, Trial, cli};
use numpy::{IntoPyArray, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use rayon::prelude::*;
use std::path::PathBuf;

/// A robot's name and text.
pub type Named = (String, String);

pub fn file((name, text): Named) -> RobotFile {
    RobotFile::new(name, text)
}

/// The name, text and study of each robot in a file, or of a run's champion.
#[pyfunction]
pub fn read_robots(py: Python, path: PathBuf) -> PyResult<Vec<(String, String, &'static str)>> {
    Threads::ONE.work(py, || {
        let catalog = Catalog::builtin();
        let describe = |named: Result<cli::Named>| {
            morphevo::engine::interruption::point();
            let robot = named?.robot;
            let study = catalog.recognise(&robot)?;
            Ok((robot.path.display().to_string(), robot.text, study))
        };
        cli::read_robots(&catalog, &path).map(describe).collect()
    })
}

/// The robots that studies know by name.
#[pyfunction]
pub fn named_robots() -> Vec<Named> {
    let robots = Catalog::builtin().named_robots().into_iter();
    robots.map(|robot| (robot.path.display().to_string(), robot.text)).collect()
}

/// The end of a message about an unknown name.
#[pyfunction]
pub fn suggest(name: &str, known: Vec<String>) -> String {
    morphevo::settings::suggest(name, known.iter().map(String::as_str))
}

/// The study that a robot belongs to.
#[pyfunction]
pub fn recognise(robot: Named) -> PyResult<&'static str> {
    Catalog::builtin().recognise(&file(robot)).map_err(raise)
}

/// A robot, ready for the trials of the experiment that gave it.
#[pyclass(frozen, module = "morphevo._native")]
pub struct Assembled(pub AnyRobot);

/// A study with its settings.
#[pyclass(frozen, module = "morphevo._native")]
pub struct Experiment {
    pub config: Config,
    pub inner: Box<dyn morphevo::Experiment>,
    pub threads: Threads,
}

fn genomes(all: Vec<Bound<PyBytes>>) -> Vec<AnyGenome> {
    all.iter().map(|bytes| AnyGenome(bytes.as_bytes().to_vec())).collect()
}

fn bytes(genomes: Vec<AnyGenome>) -> Vec<Vec<u8>> {
    genomes.into_iter().map(|genome| genome.0).collect()
}

/// A copy of a matrix, which another Python thread could change while the GIL is released.
struct Brains {
    rows: usize,
    numbers: Vec<f64>,
}

impl Brains {
    fn rows(&self) -> impl Iterator<Item = &[f64]> {
        let width = self.numbers.len() / self.rows.max(1);
        (0..self.rows).map(move |row| &self.numbers[row * width..][..width])
    }
}

#[pymethods]
impl Experiment {
    /// `source` is a preset, file or run folder, or with `is_text` a settings file's content.
    #[new]
    fn new(
        py: Python,
        source: &str,
        is_text: bool,
        settings: Vec<(String, Bound<PyAny>)>,
        threads: Option<usize>,
    ) -> PyResult<Self> {
        let changes = settings.iter().map(|(key, value)| settings::assignment(key, value));
        let (changes, threads) = (changes.collect::<PyResult<Vec<_>>>()?, Threads::new(threads)?);
        threads.work(py, || {
            cli::choose_instruction_set()?;
            let catalog = Catalog::builtin();
            let base = match is_text {
                true => catalog.parse("the stored settings".as_ref(), source),
                false => catalog.load(&cli::settings_source(&catalog, source)),
            };
            let config = base?.with(&changes)?;
            Ok(Self { inner: config.experiment()?, config, threads })
        })
    }

    fn study(&self) -> &'static str {
        self.config.study()
    }

    fn to_toml(&self) -> String {
        self.config.to_toml()
    }

    fn settings<'py>(&self, py: Python<'py>) -> PyResult<Vec<(&str, Bound<'py, PyAny>)>> {
        let entries = self.config.entries().iter();
        entries.map(|it| Ok((it.key.as_str(), settings::to_python(py, &it.value)?))).collect()
    }

    fn warnings(&self, py: Python) -> PyResult<Vec<String>> {
        self.threads.work(py, || Ok(self.inner.warnings()))
    }

    fn score_label(&self) -> &str {
        self.inner.score_label()
    }

    fn measures(&self) -> Vec<(&str, &str, &str)> {
        self.inner.measures().iter().map(|it| (it.name, it.unit, it.help)).collect()
    }

    fn trials(&self) -> u32 {
        self.inner.trials()
    }

    fn assemble(&self, py: Python, robots: Vec<Named>) -> PyResult<Vec<(Assembled, Vec<String>)>> {
        let files: Vec<RobotFile> = robots.into_iter().map(file).collect();
        let robots = self.threads.work(py, || {
            self.inner.assemble(&files).or_else(|fault| {
                let catalog = Catalog::builtin();
                files.iter().try_for_each(|it| cli::require_study(&catalog, &self.config, it))?;
                Err(fault)
            })
        })?;
        Ok(robots.into_iter().map(|(robot, warnings)| (Assembled(robot), warnings)).collect())
    }

    fn write(&self, robot: &Assembled) -> PyResult<String> {
        self.inner.write_robot(&robot.0).map_err(raise)
    }

    fn own_measures(&self, py: Python, robot: &Assembled) -> PyResult<Vec<(&'static str, f64)>> {
        self.threads.work(py, || self.inner.own_measures(&robot.0))
    }

    fn parameters<'py>(&self, py: Python<'py>, robot: &Assembled) -> PyResult<Array<'py, f64>> {
        Ok(self.inner.parameters(&robot.0).map_err(raise)?.into_pyarray(py))
    }

    fn with_parameters(&self, robot: &Assembled, parameters: Vec<f64>) -> PyResult<Assembled> {
        self.inner.with_parameters(&robot.0, &parameters).map(Assembled).map_err(raise)
    }

    #[staticmethod]
    fn check_count(robots: usize, trials: usize) -> PyResult<()> {
        Trial::check_count(robots, trials).map_err(raise)
    }

    /// The evaluations' rows, and the trials'. Any `parameters` are a matrix for each robot.
    fn evaluate(
        &self,
        py: Python,
        robots: Vec<Py<Assembled>>,
        parameters: Option<Vec<Bound<PyAny>>>,
        trials: Vec<u32>,
        failed_score: f64,
    ) -> PyResult<(Rows, Rows)> {
        // One at a time, since NumPy's borrows of one array's rows are checked against each other.
        let copy = |matrix: &Bound<PyAny>| {
            let matrix: PyReadonlyArray2<f64> = matrix.extract()?;
            // A broadcast view can be far larger than the memory that it takes.
            let (matrix, mut numbers) = (matrix.as_array(), Vec::new());
            numbers.try_reserve_exact(matrix.len()).map_err(|_| {
                crate::InputError::new_err(format!(
                    "{} parameters do not fit in memory",
                    matrix.len()
                ))
            })?;
            numbers.extend(matrix);
            Ok(Brains { rows: matrix.nrows(), numbers })
        };
        let brains = parameters.map(|all| all.iter().map(copy).collect::<PyResult<Vec<_>>>());
        let (brains, robots) = (brains.transpose()?, robots.iter().map(|robot| &robot.get().0));
        let candidates: Vec<Candidate> = match &brains {
            None => robots.map(|robot| Candidate { robot, parameters: None }).collect(),
            Some(brains) => (robots.zip(brains))
                .flat_map(|(robot, it)| {
                    it.rows().map(move |row| Candidate { robot, parameters: Some(row) })
                })
                .collect(),
        };
        let trials: Vec<Trial> = trials.into_iter().map(Trial::fresh).collect();
        self.threads.work(py, || {
            let outcomes = self.inner.try_out(&candidates, &trials)?;
            let combined: Vec<_> = outcomes.par_iter().map(|it| self.inner.combine(it)).collect();
            Ok((
                Rows::new(&combined, failed_score),
                Rows::new(outcomes.iter().flatten(), failed_score),
            ))
        })
    }

    fn founders(&self, py: Python, count: usize, seed: u64) -> PyResult<Vec<Vec<u8>>> {
        self.threads.work(py, || self.inner.founders(count, seed).map(bytes))
    }

    fn vary(
        &self,
        py: Python,
        parents: Vec<Bound<PyBytes>>,
        mates: Option<Vec<Bound<PyBytes>>>,
        seed: u64,
    ) -> PyResult<Vec<Vec<u8>>> {
        let (parents, mates) = (genomes(parents), mates.map(genomes));
        self.threads.work(py, || self.inner.vary(&parents, mates.as_deref(), seed).map(bytes))
    }

    fn develop(&self, py: Python, all: Vec<Bound<PyBytes>>) -> PyResult<Vec<Assembled>> {
        let all = genomes(all);
        Ok(self.threads.work(py, || self.inner.develop(&all))?.into_iter().map(Assembled).collect())
    }

    fn inherit(&self, py: Python, genome: &[u8], parameters: Vec<f64>) -> PyResult<Vec<u8>> {
        self.threads
            .work(py, || Ok(self.inner.inherit(&AnyGenome(genome.to_vec()), &parameters)?.0))
    }

    fn export(&self, py: Python, robot: Named, format: &str) -> PyResult<String> {
        self.threads.work(py, || self.inner.export(&file(robot), format))
    }

    fn audit(
        &self,
        py: Python,
        robot: Named,
    ) -> PyResult<Vec<(&'static str, f64, Option<String>)>> {
        let findings = self.threads.work(py, || self.inner.audit(&file(robot)))?;
        Ok(findings.into_iter().map(|it| (it.name, it.value, it.flag)).collect())
    }
}
