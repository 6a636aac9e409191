//! `morphevo completions`.

use super::{CommandLine, invocation::program, terminal};
use crate::Result;
use clap::CommandFactory;
use clap_complete::Shell;

#[derive(clap::Args)]
#[command(after_help = "For bash, add to ~/.bashrc: source <(morphevo completions bash)")]
pub struct Arguments {
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn execute(arguments: Arguments) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut CommandLine::command(), program(), &mut script);
    terminal::print(String::from_utf8_lossy(&script))
}
