//! The manual matches the product: its settings reference is generated, and its links lead somewhere.

use crate::support::repository;
use morphevo::settings::{Entry, Setting};
use morphevo::{Catalog, Config, EvolutionSettings};
use std::fmt::Write;

/// The reference is all of the page from this line on.
const MARK: &str =
    "<!-- Generated from the settings types: MORPHEVO_BLESS=1 cargo test --test runs manual -->\n";

fn table(heading: &str, rows: Vec<(Entry, String)>) -> String {
    let mut text =
        format!("\n## {heading}\n\n| Setting | Default | Range | Meaning |\n|---|---|---|---|\n");
    for (Entry { key, doc, range, .. }, default) in rows {
        let range = range.map(|(low, high)| format!("{low} to {high}")).unwrap_or_default();
        writeln!(text, "| `{key}` | {default} | {range} | {} |", doc.replace('|', "\\|")).unwrap();
    }
    text
}

/// Some settings, with the default of each study that departs from them.
fn with_defaults(entries: &[Entry], studies: &[&Config]) -> Vec<(Entry, String)> {
    let row = |entry: &Entry| {
        let others = studies.iter().filter(|study| study.get(&entry.key) != Some(&entry.value));
        let others =
            others.map(|it| format!("; {}: `{}`", it.study(), it.get(&entry.key).unwrap()));
        (entry.clone(), format!("`{}`{}", entry.value, others.collect::<String>()))
    };
    entries.iter().map(row).collect()
}

/// The settings that all studies share, those that both kits of walkers do, and each study's own.
fn reference(studies: &[Config]) -> String {
    let shared = Vec::from_iter(EvolutionSettings::default().fields().iter().map(Entry::from));
    let is_own = |entry: &&Entry| shared.iter().all(|other| other.key != entry.key);
    let [robogen, revolve2] = ["locomotion", "revolve2"]
        .map(|name| studies.iter().find(|it| it.study() == name).unwrap());
    let kit_tables = ["body.", "brain.", "cppn.", "direct.", "complexity.", "motors."];
    let is_of_a_kit = |entry: &&Entry| kit_tables.iter().any(|table| entry.key.starts_with(table));
    let walkers = robogen.entries().iter().filter(is_own).filter(|entry| !is_of_a_kit(entry));
    let walkers = Vec::from_iter(walkers.cloned());

    let own = |study: &Config| {
        let walks = [robogen.study(), revolve2.study()].contains(&study.study());
        let own =
            study.entries().iter().filter(is_own).filter(|entry| !walks || is_of_a_kit(entry));
        table(&format!("`{}`", study.study()), with_defaults(&Vec::from_iter(own.cloned()), &[]))
    };
    table("Every study", with_defaults(&shared, &Vec::from_iter(studies)))
        + &table("All walkers", with_defaults(&walkers, &[revolve2]))
        + &studies.iter().map(own).collect::<String>()
}

#[test]
fn the_settings_reference_is_up_to_date() {
    let (catalog, path) = (Catalog::builtin(), repository("docs/settings.md"));
    let page = std::fs::read_to_string(&path).unwrap();
    let references =
        reference(&Vec::from_iter(catalog.names().map(|it| catalog.load(it).unwrap())));
    let expected = format!("{}{MARK}{references}", page.split(MARK).next().unwrap());
    if std::env::var_os("MORPHEVO_BLESS").is_some() {
        return std::fs::write(path, expected).unwrap();
    }
    assert!(page == expected, "docs/settings.md is stale; its comment says how to make it again");
}

#[test]
fn every_link_in_the_manual_leads_to_a_file_and_heading() {
    let docs = std::fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    for page in pages.chain([repository("README.md")]) {
        let text = std::fs::read_to_string(&page).unwrap();
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|link| !link.contains("://"))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", page.display());
            let is_anchor = |line: &str| line.starts_with('#') && slug(line) == anchor;
            assert!(
                anchor.is_empty()
                    || std::fs::read_to_string(target).unwrap().lines().any(is_anchor),
                "{}: {link}",
                page.display()
            );
        }
    }
}

fn slug(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
}
