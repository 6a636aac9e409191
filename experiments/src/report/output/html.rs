//! The report as one page, which needs no network, script or other file.

use crate::markup::escape;
use crate::paper::Caption;
use crate::report::document::{Document, Entry, Item, Sheet};
use base64::prelude::*;
use std::collections::BTreeMap;

/// Text with more characters may wrap.
const PROSE: usize = 30;

/// `files` has each figure's SVG, by its path.
pub fn page(document: &Document, files: &BTreeMap<String, String>) -> String {
    let anchor = |title: &str| title.to_lowercase().replace(' ', "-");
    let (mut links, mut sections) = (String::new(), String::new());
    for section in &document.sections {
        let (id, title) = (anchor(section.title), section.title);
        let items: String = section.items.iter().map(|one| item(one, files)).collect();
        links += &format!("<a href=\"#{id}\">{title}</a>\n");
        sections += &format!("<section id=\"{id}\">\n<h2>{title}</h2>\n{items}</section>\n");
    }
    let warning = |text: &String| format!("<p class=\"warning\">{}</p>\n", escape(text));
    format!(
        include_str!("page.html.template"),
        title = escape(&document.title),
        style = include_str!("page.css"),
        summary = escape(&document.summary),
        warnings = document.warnings.iter().map(warning).collect::<String>(),
        links = links,
        sections = sections,
    )
}

fn item(item: &Item, files: &BTreeMap<String, String>) -> String {
    match item {
        Item::Paragraph(text) => format!("<p>{}</p>\n", escape(text)),
        Item::Command(text) => format!("<pre>{}</pre>\n", escape(text)),
        Item::Figure(caption, _) => {
            let (name, title) = (escape(&caption.name), escape(&caption.title));
            let svg = &files[&format!("figures/{}.svg", caption.name)];
            // On a page that is opened from a disk, browsers download only what the link itself holds.
            let links = format!(
                "<a href=\"data:image/svg+xml;base64,{}\" download=\"{name}.svg\">SVG</a> \
                 <a href=\"figures/{name}.svg\">Open</a>",
                BASE64_STANDARD.encode(svg)
            );
            format!(
                "<figure>\n<div class=\"picture\" tabindex=\"0\" role=\"img\" aria-label=\"{title}\">\n{svg}</div>\n{}</figure>\n",
                figure_caption(caption, &links)
            )
        }
        Item::Table(caption, sheet) => {
            let link = |(extension, text): (&str, &str)| {
                format!("<a href=\"tables/{}.{extension}\">{text}</a>", escape(&caption.name))
            };
            let caption =
                figure_caption(caption, &[("csv", "CSV"), ("tex", "LaTeX")].map(link).join(" "));
            let body = match sheet.is_folded {
                true => format!(
                    "<details><summary>Show {} rows</summary>\n{}</details>",
                    sheet.rows.len(),
                    table(sheet)
                ),
                false => table(sheet),
            };
            format!("<figure>\n{caption}{body}\n</figure>\n")
        }
    }
}

fn figure_caption(caption: &Caption, links: &str) -> String {
    format!(
        "<figcaption><b>{}.</b> {} {links}</figcaption>\n",
        escape(&caption.title),
        escape(&caption.text)
    )
}

fn table(sheet: &Sheet) -> String {
    let class = |column: usize| match sheet.is_text(column) {
        true if sheet.rows.iter().any(|row| row[column].display().chars().count() > PROSE) => {
            " class=\"prose\""
        }
        true => " class=\"text\"",
        false => "",
    };
    let classes: Vec<&str> = (0..sheet.columns.len()).map(class).collect();
    let heading = |(name, class): (&String, &&str)| format!("<th{class}>{}</th>", escape(name));
    let cell = |(entry, class): (&Entry, &&str)| {
        let text = escape(&entry.display());
        match entry {
            Entry::Link(_, path) => {
                format!("<td{class}><a href=\"{}\">{text}</a></td>", escape(path))
            }
            _ if entry.is_strong() => format!("<td{class}><b>{text}</b></td>"),
            _ => format!("<td{class}>{text}</td>"),
        }
    };
    let row = |row: &Vec<Entry>| {
        format!("<tr>{}</tr>\n", row.iter().zip(&classes).map(cell).collect::<String>())
    };
    format!(
        "<div class=\"scroll\" tabindex=\"0\"><table>\n<thead><tr>{}</tr></thead>\n<tbody>\n{}</tbody></table></div>",
        sheet.columns.iter().zip(&classes).map(heading).collect::<String>(),
        sheet.rows.iter().map(row).collect::<String>()
    )
}
