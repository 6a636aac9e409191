//! The way to `--set`, for a setting that was typed as an option or as a bare `KEY=VALUE`.

use super::CommandLine;
use crate::Catalog;
use crate::settings::{Assignment, Origin, Setting};
use crate::sweep::Analysis;
use clap::CommandFactory;
use clap::error::{ContextKind, ContextValue, ErrorKind};

/// Adds a tip to `error` if the argument that it refuses is a setting.
pub fn point_to_set(mut error: clap::Error, catalog: &Catalog) -> clap::Error {
    if let (ErrorKind::UnknownArgument, Some(ContextValue::String(unknown))) =
        (error.kind(), error.get(ContextKind::InvalidArg))
        && let Some(tip) = tip(unknown, catalog)
    {
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

fn tip(unknown: &str, catalog: &Catalog) -> Option<String> {
    let words: Vec<String> = super::invocation::arguments()
        .iter()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let commands = CommandLine::command();
    let command = words.iter().find_map(|word| commands.find_subcommand(word))?;
    command.get_arguments().find(|option| option.get_long() == Some("set"))?;

    let name = unknown.split('=').next()?;
    let place = words.iter().position(|word| word.split('=').next() == Some(name))?;
    let next = words.get(place + 1).map(String::as_str).filter(|next| !next.starts_with("--"));
    let value = words[place].split_once('=').map(|(_, value)| value).or(next).unwrap_or("VALUE");

    let plain = |key: &str| Assignment::new(key, 0, Origin::Default).key.replace('.', "_");
    let (typed, keys) = (plain(name.trim_start_matches('-')), keys(command.get_name(), catalog));
    let key = (keys.iter().find(|key| plain(key) == typed))
        .or_else(|| keys.iter().find(|key| key.rsplit('.').next() == Some(&typed)))?;
    let value = shlex::try_quote(value).ok()?;
    Some(format!("`{key}` is a setting; give it as `--set {key}={value}`"))
}

/// The keys that a command's `--set` takes.
fn keys(command: &str, catalog: &Catalog) -> Vec<String> {
    if command == "report" {
        return Analysis::default().fields().into_iter().map(|field| field.key).collect();
    }
    let configs = catalog.names().filter_map(|study| catalog.load(study).ok());
    configs
        .flat_map(|config| Vec::from_iter(config.entries().iter().map(|it| it.key.clone())))
        .collect()
}
