//! Standard output, standard error and signals.

use crate::{Error, Result};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};
use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Writes a result to standard output. A reader that has had enough, such as `head`, is no error.
pub fn print(text: impl Display) -> Result<()> {
    let mut output = std::io::stdout().lock();
    match write!(output, "{text}").and_then(|()| output.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::failure(format!("cannot write the output: {cause}")))
        }
        _ => Ok(()),
    }
}

static IS_QUIET: AtomicBool = AtomicBool::new(false);

/// From now on, shows no progress and no notes. Results, warnings and errors stay.
pub fn be_quiet() {
    IS_QUIET.store(true, Relaxed);
}

/// Writes a line to standard error. If that is closed, the work goes on without it.
fn say(text: impl Display) {
    let _ = writeln!(std::io::stderr(), "{text}");
}

/// Says what is going on, unless `--quiet` was given.
pub fn note(text: impl Display) {
    if !IS_QUIET.load(Relaxed) {
        say(text);
    }
}

pub fn warn(warnings: impl IntoIterator<Item = String>) {
    warnings.into_iter().for_each(|warning| say(format_args!("warning: {warning}")));
}

pub fn report_error(error: &Error) {
    say(format_args!("error: {error}"));
}

/// A flag that SIGINT and SIGTERM set. A second signal ends the process at once.
pub fn stop_flag() -> Result<Arc<AtomicBool>> {
    let flag = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(signal, 1, Arc::clone(&flag))
            .and_then(|_| signal_hook::flag::register(signal, Arc::clone(&flag)))
            .map_err(|cause| Error::failure(format!("cannot handle signals: {cause}")))?;
    }
    Ok(flag)
}

/// A bar with the time left on a terminal, and plain lines elsewhere.
pub struct Progress {
    bar: ProgressBar,
    unit: &'static str,
}

impl Progress {
    /// Progress towards `total` of `unit`, of which `done` were done before.
    pub fn new(unit: &'static str, done: u64, total: u64) -> Self {
        let template = format!("{unit} {{pos}}/{{len}} {{bar:24}} {{eta}} left  {{wide_msg}}");
        let style = ProgressStyle::with_template(&template).expect("the template is well formed");
        let target = match IS_QUIET.load(Relaxed) {
            true => ProgressDrawTarget::hidden(),
            false => ProgressDrawTarget::stderr(),
        };
        let bar = ProgressBar::with_draw_target(Some(total), target)
            .with_style(style)
            .with_position(done);
        bar.reset_eta();
        Self { bar, unit }
    }

    pub fn update(&self, done: u64, message: String) {
        if self.bar.is_hidden() {
            note(format_args!(
                "{} {done}/{}: {message}",
                self.unit,
                self.bar.length().unwrap_or(0)
            ));
        }
        self.bar.set_message(message);
        self.bar.set_position(done);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
