//! What surrounds every report's own sections: the design, the runs that are not done, the
//! champions, the methods, and `runs.csv`.

use super::document::{Document, Entry, Item, Section, Sheet};
use super::record::Record;
use super::results::{Results, capitalised};
use super::{claim, exhibits, general, maps, rows, tables};
use crate::paper::Caption;
use crate::sweep::{self, Level, State};
use crate::{Catalog, Cell, Result, Table};
use std::collections::BTreeSet;

pub fn document(catalog: &Catalog, results: &Results) -> Result<Document> {
    let done = results.done_count();
    let mut sections = if done > 0 { findings(results) } else { Vec::new() };
    sections.push(Section { title: "Design and methods", items: methods(catalog, results)? });
    if !results.follows_paper {
        number(&mut sections);
    }
    sections.insert(0, Section { title: "Runs that are not done", items: absent(results) });
    sections.retain(|section| !section.items.is_empty());

    let design = &results.plan.design;
    let varied = design.factors.iter().filter(|factor| factor.levels.len() > 1);
    let sizes: String =
        varied.map(|factor| format!("{} ({}) × ", factor.key, factor.levels.len())).collect();
    let (kind, summary) = match results.records.len() {
        1 => ("run", "A single run, so there are no tests.".to_owned()),
        all => ("sweep", format!("{done} of {all} runs are done: {sizes}seed ({}).", design.runs)),
    };
    let title = format!("{} {kind}", capitalised(design.base.study()));
    let (preset, changes) = sweep::nearest_preset(catalog, design)?;
    let changes: Vec<String> =
        changes.iter().map(|entry| format!("{} = {}", entry.key, spelt(&entry.value))).collect();
    let summary = match changes.is_empty() {
        true => format!("{summary} Its settings are those of the preset “{preset}”."),
        false => format!("{summary} Unlike the preset “{preset}”, it has {}.", changes.join(", ")),
    };
    let summary = match results.departures.is_empty() {
        true => summary,
        false => format!(
            "{summary} It differs from the experiment of {} in {}, so that paper's claims are not judged.",
            results.paper.citation,
            results.departures.join(", ")
        ),
    };
    Ok(Document { title, summary, warnings: warnings(results), sections })
}

/// A setting's value. A long list or file has a short name, and a formula is given whole.
fn spelt(value: &toml::Value) -> String {
    let line = value.as_str().filter(|text| text.len() < 300 && !text.contains('\n'));
    line.map_or_else(|| Level::new(value.clone()).name, str::to_owned)
}

fn findings(results: &Results) -> Vec<Section> {
    let (mut sections, exhibited) = match results.follows_paper {
        true => {
            let items = Vec::from_iter(claim::table(results));
            (vec![Section { title: "Verdicts", items }], &results.paper.sections)
        }
        false => (general::sections(results), &results.paper.extras),
    };
    sections.extend(exhibits::sections(results, exhibited));
    sections.push(Section { title: "Maps", items: maps::figures(results) });
    sections.push(Section { title: "Champions", items: champions(results) });
    sections
}

/// Numbers the figures from 1, and the tables.
fn number(sections: &mut [Section]) {
    let (mut figures, mut tables) = (0, 0);
    for item in sections.iter_mut().flat_map(|section| &mut section.items) {
        let (kind, count, caption) = match item {
            Item::Figure(caption, _) => ("Figure", &mut figures, caption),
            Item::Table(caption, _) => ("Table", &mut tables, caption),
            Item::Paragraph(_) | Item::Command(_) => continue,
        };
        *count += 1;
        caption.title = format!("{kind} {count}. {}", caption.title);
    }
}

fn warnings(results: &Results) -> Vec<String> {
    let count =
        |test: fn(&Record) -> bool| results.records.iter().filter(|record| test(record)).count();
    let (all, done) = (results.records.len(), results.done_count());
    let counts = [
        (all - done, all, "that are not done, and so in no figure or test"),
        (count(|one| one.data.get("audit_flags") > 0.0), done, "whose champion the audit flags"),
    ];
    let counts = counts.into_iter().filter(|(count, ..)| *count > 0);
    let mut warnings: Vec<String> =
        counts.map(|(count, total, what)| format!("Runs {what}: {count} of {total}.")).collect();

    let is_from_rows = super::is_from_rows(results.plan);
    let versions = results.records.iter().map(|one| one.data.get("model_version"));
    let versions = versions.filter(|version| version.is_finite()).map(|version| version as u32);
    for version in
        BTreeSet::from_iter(versions).into_iter().filter(|&one| one != results.model_version)
    {
        warnings.push(format!(
            "Runs here are from model version {version}, and this program has version {}{}.",
            results.model_version,
            if is_from_rows { "" } else { ", which any fresh trials and audits use" }
        ));
    }
    warnings.extend(is_from_rows.then(|| {
        "This report is made from the rows of runs.csv, so it lacks all that needs the runs' folders.".to_owned()
    }));
    warnings.extend(results.is_told().then(|| {
        "A program gave this run its scores through `ask` and `tell`. Only that program can repeat it, \
         or try its champion afresh."
            .to_owned()
    }));
    if results.score_labels.len() > 1 {
        let labels = Vec::from_iter(results.score_labels.iter().cloned()).join("; ");
        warnings.push(format!(
            "The conditions have different scores, which cannot be compared: {labels}."
        ));
    }
    warnings
}

/// A run's factors and seed.
fn identity(results: &Results, record: &Record) -> Vec<(String, Entry)> {
    let cells =
        results.plan.cells(record.run).into_iter().map(|cell| Entry::Text(cell.to_string()));
    results.plan.columns().into_iter().map(str::to_owned).zip(cells).collect()
}

fn absent(results: &Results) -> Vec<Item> {
    let row = |record: &Record| {
        let state = [("State", record.state.name().to_owned()), ("Detail", record.state.detail())];
        let state = state.map(|(name, text)| (name.to_owned(), Entry::Text(text)));
        [identity(results, record), state.into()].concat()
    };
    let mut sheet =
        Sheet::from_rows(results.records.iter().filter(|one| one.state != State::Done).map(row));
    sheet.is_folded = sheet.rows.len() > 12;
    let text =
        "These runs are in no figure or test. The command that started them goes on with them.";
    let caption = Caption::new("absent-runs", "Runs that are not done", text);
    Vec::from_iter((!sheet.rows.is_empty()).then_some(Item::Table(caption, sheet)))
}

fn champions(results: &Results) -> Vec<Item> {
    let done: Vec<&Record> =
        results.records.iter().filter(|one| one.state == State::Done).collect();
    let audited: Vec<&Record> = done.iter().copied().filter(|one| !one.audit.is_empty()).collect();
    let score = results.measure("score").label();
    let evaluations = if results.is_told() { 0 } else { results.analysis().fresh_evaluations };
    let row = |record: &&Record| {
        let data = &record.data;
        let link = |(file, text): (&str, &str)| {
            Entry::Link(
                text.into(),
                format!("../{}/{file}", rows::folder(results.plan, record.run)),
            )
        };
        let fresh = Entry::Spread(data.get("fresh_score"), data.get("fresh_score_deviation"));
        let audit = if record.flags().is_empty() {
            Entry::text("pass")
        } else {
            Entry::Strong("flagged".into())
        };
        let columns = [
            Some((score.as_str(), Entry::Number(data.get("best_score")))),
            (evaluations > 0).then_some(("On fresh trials", fresh)),
            (evaluations > 0).then_some(("Diverged", Entry::Number(data.get("fresh_diverged")))),
            Some(("Complexity", Entry::Number(data.get("best_complexity")))),
            (!audited.is_empty()).then_some(("Audit", audit)),
            record.link.map(|one| ("Link", link(one))),
        ];
        let columns = columns.into_iter().flatten().map(|(name, entry)| (name.to_owned(), entry));
        identity(results, record).into_iter().chain(columns).collect()
    };
    let mut text = "The best scorer among each run's last survivors.".to_owned();
    if evaluations > 0 {
        text += &format!(
            " Being the best of many, it may owe its score to luck, so it was evaluated {evaluations} more \
             times on trials that no run has met (mean ± standard deviation)."
        );
    }
    let mut sheet = Sheet::from_rows(done.iter().map(row));
    sheet.is_folded = done.len() > 24;
    let table = Item::Table(Caption::new("champions", "Champions and their replays", text), sheet);
    [table].into_iter().chain(audits(results, &audited)).collect()
}

fn audits(results: &Results, audited: &[&Record]) -> Option<Item> {
    let names: Vec<&str> = audited.first()?.audit.iter().map(|finding| finding.name).collect();
    let row = |record: &&Record| {
        let value = |name: &&str| {
            let finding = record.audit.iter().find(|finding| finding.name == *name);
            (
                name.replace('_', " "),
                Entry::Number(finding.map_or(f64::NAN, |finding| finding.value)),
            )
        };
        let flags = ("Flags".to_owned(), Entry::Strong(record.flags().join("; ")));
        identity(results, record)
            .into_iter()
            .chain(names.iter().map(value))
            .chain([flags])
            .collect()
    };
    let mut flagged_first = audited.to_vec();
    flagged_first.sort_by_key(|record| record.flags().is_empty());
    let passed = audited.iter().filter(|record| record.flags().is_empty()).count();
    let text = format!(
        "The audit flags a score that may live off the solver's approximations. {passed} of {} champions \
         pass; any that do not come first.",
        audited.len()
    );
    let mut sheet = Sheet::from_rows(flagged_first.iter().map(row));
    sheet.is_folded = audited.len() > 8;
    Some(Item::Table(Caption::new("audit", "The champions' audit", text), sheet))
}

fn methods(catalog: &Catalog, results: &Results) -> Result<Vec<Item>> {
    let (design, analysis) = (&results.plan.design, results.analysis());
    let (preset, changes) = sweep::nearest_preset(catalog, design)?;
    let is_shown = |key: &str| {
        key != "seed"
            && (["generations", "population"].contains(&key)
                || changes.iter().any(|one| one.key == key))
    };
    let fixed = design
        .base
        .entries()
        .iter()
        .filter(|one| is_shown(&one.key) && design.factor(&one.key).is_none());
    let fixed = fixed.map(|entry| (entry.key.clone(), spelt(&entry.value)));
    let varied = design.factors.iter().map(|factor| {
        let names: Vec<&str> = factor.levels.iter().map(|level| level.name.as_str()).collect();
        (factor.key.clone(), names.join(", "))
    });
    let seeds = match (design.base.seed(), u64::from(design.runs)) {
        (first, 1) => first.to_string(),
        (first, runs) => format!("{first} to {}", first + runs - 1),
    };
    let settings = varied.chain([("seed".to_owned(), seeds)]).chain(fixed);
    let rows = settings
        .map(|(key, value)| vec![("Setting", Entry::Text(key)), ("Values", Entry::Text(value))]);
    let text = format!("All other settings are those of the preset “{preset}”.");
    let mut items =
        vec![Item::Table(Caption::new("design", "Design", text), Sheet::from_rows(rows))];

    if results.records.len() > 1 {
        items.push(Item::Paragraph(format!(
            "The run is the unit of every test, and all tests are two-sided at α = {}. A difference is decided \
             by {}, after Holm's correction. Equivalence is decided by two one-sided t tests, paired by seed and \
             corrected alike, with a margin of {}; a difference shown to lie within it counts as none. \
             Intervals are Student's t for means and for differences, and Fieller's for changes in percent; \
             the last two pair the runs by seed. On skewed data they cover less often than they state.",
            analysis.alpha,
            results.paper.deciding.name(),
            tables::margin(results),
        )));
    }
    items.push(Item::Paragraph(format!(
        "This report is by morphevo {}, with version {} of the study's model.",
        env!("CARGO_PKG_VERSION"),
        results.model_version
    )));
    if !results.is_told() {
        let text = "Each row of runs.csv has its run's version, and ends with a command that repeats the \
                    run under that version. The first is:";
        items.extend([
            Item::Paragraph(text.into()),
            Item::Command(results.records[0].command.clone()),
        ]);
    }
    Ok(items)
}

/// `runs.csv`.
pub fn runs_table(results: &Results) -> Table {
    let design = &results.plan.design;
    let settings = ["environment", "cost", "generations", "population"].into_iter();
    let settings: Vec<&str> = settings
        .filter(|key| design.factor(key).is_none() && design.base.get(key).is_some())
        .collect();
    let outcomes = results.columns();

    let columns =
        [&results.plan.columns()[..], &settings, &["state"], &outcomes, &["folder", "command"]];
    let mut table = Table::new(columns.concat());
    for record in &results.records {
        let setting = |key: &&str| results.setting(record.run.condition, key).cloned();
        let mut row = results.plan.cells(record.run);
        row.extend(
            settings.iter().filter_map(setting).map(|value| Cell::from(Level::new(value).name)),
        );
        row.push(record.state.name().into());
        row.extend(outcomes.iter().map(|column| Cell::from(record.data.get(column))));
        row.extend(
            [rows::folder(results.plan, record.run), record.command.clone()].map(Cell::from),
        );
        table.push(row);
    }
    table
}
