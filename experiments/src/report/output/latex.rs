//! Tables as LaTeX, for `\input` into a paper that loads booktabs and graphicx.

use crate::paper::Caption;
use crate::report::document::{Entry, Sheet};

/// A float cannot break across pages, so a longer table becomes several.
const ROW_LIMIT: usize = 40;
/// A heading with more characters is set on several lines.
const HEADING_WIDTH: usize = 14;

pub fn table(caption: &Caption, sheet: &Sheet) -> String {
    let alignment = |column: usize| if sheet.is_text(column) { 'l' } else { 'r' };
    let alignments: String = (0..sheet.columns.len()).map(alignment).collect();
    let headings =
        sheet.columns.iter().zip(alignments.chars()).map(|(name, side)| heading(name, side));
    let headings = line(headings);
    let parts = sheet.rows.chunks(ROW_LIMIT);
    let count = parts.len();
    let float = |(index, rows): (usize, &[Vec<Entry>])| {
        let Caption { name, title, text } = caption.part(index, count);
        // LaTeX numbers tables itself, so the report's number is left out.
        let numbered = title.split_once(". ").filter(|(number, _)| number.starts_with("Table "));
        let title = numbered.map_or(&*title, |(_, rest)| rest);
        let rows: String = rows.iter().map(|row| line(row.iter().map(cell))).collect();
        format!(
            "\\begin{{table*}}\n\\centering\\small\n\\caption{{{}. {}}}\n\\label{{tab:{name}}}\n\
             \\resizebox{{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}}{{!}}{{%\n\
             \\begin{{tabular}}{{{alignments}}}\n\\toprule\n{headings}\\midrule\n{rows}\\bottomrule\n\
             \\end{{tabular}}}}\n\\end{{table*}}\n",
            escape(title),
            escape(&text)
        )
    };
    format!(
        "% Needs \\usepackage{{booktabs,graphicx}}\n{}",
        parts.enumerate().map(float).collect::<String>()
    )
}

fn line(cells: impl Iterator<Item = String>) -> String {
    cells.collect::<Vec<_>>().join(" & ") + " \\\\\n"
}

fn heading(name: &str, side: char) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in name.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < HEADING_WIDTH => *line += &format!(" {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    match lines.iter().map(|line| escape(line)).collect::<Vec<_>>() {
        lines if lines.len() == 1 => lines.concat(),
        lines => format!("\\shortstack[{side}]{{{}}}", lines.join("\\\\")),
    }
}

fn cell(entry: &Entry) -> String {
    let text = escape(&entry.display());
    if entry.is_strong() { format!("\\textbf{{\\boldmath {text}}}") } else { text }
}

fn escape(text: &str) -> String {
    let spell = |letter: char| match letter {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{letter}"),
        // At the start of a row these would be read as arguments of the line break before them.
        '[' | ']' | '*' => format!("{{{letter}}}"),
        '<' | '>' | '|' => format!("${letter}$"),
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '"' => "\\texttt{\"}".to_owned(),
        '−' => "$-$".to_owned(),
        '–' => "--".to_owned(),
        '±' => "$\\pm$".to_owned(),
        '×' => "$\\times$".to_owned(),
        '≈' => "$\\approx$".to_owned(),
        'α' => "$\\alpha$".to_owned(),
        'δ' => "$\\delta$".to_owned(),
        'ε' => "$\\varepsilon$".to_owned(),
        'μ' => "$\\mu$".to_owned(),
        _ if letter.is_control() => " ".to_owned(),
        _ => letter.to_string(),
    };
    text.chars().map(spell).collect()
}
