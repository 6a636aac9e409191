//! One self-contained web page that plays clips side by side.

mod body;
mod brain;
mod reel;

use super::clip::{Key, Symbol, distinct, natural_speed};
use super::shape::{SHAPES, Shape};
use super::theme::{THEME, Theme, hex};
use super::{Camera, Caption, Clip};
use crate::markup::escape;
use crate::recording::Scene;
use reel::Reel;
use serde::Serialize;
use std::collections::BTreeMap;

const STYLE: &str = include_str!("player/style.css");
const CONTROLS: &str = include_str!("player/controls.html");
/// Each module comes after those that it imports.
const MODULES: [&str; 9] = [
    include_str!("player/vectors.js"),
    include_str!("player/motion.js"),
    include_str!("player/raster.js"),
    include_str!("player/relief.js"),
    include_str!("player/spatial.js"),
    include_str!("player/planar.js"),
    include_str!("player/gestures.js"),
    include_str!("player/inspect.js"),
    include_str!("player/player.js"),
];

/// A page. The same content gives the same bytes on every machine.
#[derive(Default)]
pub struct Page<'a> {
    /// Its heading, which may be a user's own text.
    pub title: String,
    /// The trials.
    pub panels: Vec<Panel<'a>>,
    /// Figures to put below them: each a heading, and SVG elements that are trusted.
    pub figures: Vec<(String, String)>,
    /// The camera to start with. By default a robot is followed, and an arena is shown whole.
    pub camera: Option<Camera>,
    /// The speed to start with, in simulated seconds per second.
    pub speed: Option<f64>,
}

/// One trial of a page.
pub struct Panel<'a> {
    /// Its words.
    pub caption: &'a Caption,
    /// Its motion, if its study records any.
    pub clip: Option<&'a Clip<'a>>,
}

/// What the script reads; `player/types.d.ts` describes the same.
#[derive(Serialize)]
struct Show<'a> {
    theme: &'a Theme,
    shapes: &'a [Shape],
    camera: Option<Camera>,
    speed: f64,
    duration: f64,
    reels: Vec<Reel<'a>>,
}

impl Page<'_> {
    /// The whole file.
    pub fn to_html(&self) -> String {
        let title = escape(&self.title);
        let details: String = self.panels.iter().map(|panel| self.details(panel)).collect();
        let figures = (self.figures.iter())
            .map(|(heading, svg)| card("wide", heading, &format!("<div>{svg}</div>")));
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; \
             script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:\">\n\
             <link rel=\"icon\" href=\"data:,\">\n<title>{title}</title>\n<style>\n{STYLE}</style>\n\
             </head>\n<body>\n<h1>{title}</h1>\n{}{details}{}</body>\n</html>\n",
            self.player(),
            figures.collect::<String>(),
        )
    }

    fn player(&self) -> String {
        let clips: Vec<(&Caption, &Clip)> =
            self.panels.iter().filter_map(|panel| Some((panel.caption, panel.clip?))).collect();
        let Some(duration) = clips.iter().map(|(_, clip)| clip.duration()).reduce(f64::max) else {
            return String::new();
        };
        let show = Show {
            theme: &THEME,
            shapes: &*SHAPES,
            camera: self.camera,
            speed: self.speed.unwrap_or_else(|| natural_speed(duration)),
            duration,
            reels: clips.iter().map(|(_, clip)| Reel::new(clip)).collect(),
        };
        // With no `<` in it, no text can end the element that holds the data.
        let data =
            serde_json::to_string(&show).expect("the show is plain data").replace('<', "\\u003c");
        let rows = if clips.len() <= 3 { 1 } else { clips.len().isqrt() };
        let columns = clips.len().div_ceil(rows).min(4);
        let narrow_columns = clips.len().min(2);
        let views: String = clips.iter().map(|(caption, _)| view(caption)).collect();
        let legend = legend(&distinct(clips.iter().flat_map(|(_, clip)| clip.legend.clone())));
        format!(
            "<main id=\"player\" class=\"card\" \
             style=\"--columns:{columns};--rows:{rows};--narrow-columns:{narrow_columns}\">\n\
             <div id=\"views\">\n{views}</div>\n{legend}{CONTROLS}</main>\n\
             <script type=\"application/json\" id=\"show\">{data}</script>\n\
             <script type=\"module\">\n{}</script>\n",
            script()
        )
    }

    fn details(&self, Panel { caption, clip }: &Panel) -> String {
        let fact = |(name, value): &(String, String)| {
            format!("<dt>{}</dt><dd>{}</dd>\n", escape(name), escape(value))
        };
        let facts = format!("<dl>\n{}</dl>", caption.facts.iter().map(fact).collect::<String>());
        let mut cards = card("facts", "Result", &facts);
        if let Some(Clip { recording, .. }) = clip {
            cards += &match &recording.scene {
                Scene::Spatial(scene) => drawing("Body, from above", "a part", body::parts(scene)),
                Scene::Planar(scene) => {
                    drawing("Body and sensors", "a sensor", body::sensors(scene))
                }
            };
            cards += &drawing("Brain", "a neuron or link", brain::draw(&recording.brain));
        }
        let heading =
            (self.panels.len() > 1).then(|| format!("<h2>{}</h2>\n", escape(&caption.title)));
        format!("{}<div class=\"details\">\n{cards}</div>\n", heading.unwrap_or_default())
    }
}

fn card(class: &str, heading: &str, content: &str) -> String {
    format!("<section class=\"card {class}\"><h3>{}</h3>\n{content}\n</section>\n", escape(heading))
}

/// A card whose drawing has titled shapes, with the menu that `player/inspect.js` lists them in.
fn drawing(heading: &str, item: &str, svg: String) -> String {
    let menu = format!(
        "<select class=\"names\" aria-label=\"{heading}\" hidden>\
         <option value=\"\">Choose {item}, here or above</option></select>"
    );
    card("", heading, &(svg + &menu))
}

/// The names, with a number after each that several share: "camera 1", "bias", "camera 2".
fn numbered<'a>(names: impl Iterator<Item = &'a String> + Clone) -> Vec<String> {
    let mut counts: BTreeMap<&String, [usize; 2]> = BTreeMap::new();
    names.clone().for_each(|name| counts.entry(name).or_default()[0] += 1);
    let number = |name: &'a String| {
        let [total, seen] = counts.entry(name).or_default();
        *seen += 1;
        if *total > 1 { format!("{name} {seen}") } else { name.clone() }
    };
    names.map(number).collect()
}

fn view(caption: &Caption) -> String {
    let (title, label) = (escape(&caption.title), escape(&caption.score_label));
    format!(
        "<figure class=\"view\">\n<figcaption><b>{title}</b>\
         <span>{label} <output></output></span></figcaption>\n\
         <div class=\"screen\"><canvas role=\"img\" aria-label=\"{title}\"></canvas></div>\n</figure>\n"
    )
}

fn legend(keys: &[Key]) -> String {
    let item = |key: &Key| {
        let class = match key.symbol {
            Symbol::Square => "square",
            Symbol::Disc => "disc",
            Symbol::Ring => "ring",
            Symbol::Line => "line",
        };
        let (colour, label) = (hex(key.colour), escape(&key.label));
        format!("<li><i class=\"{class}\" style=\"color:{colour}\"></i>{label}</li>")
    };
    format!("<ul class=\"legend\">{}</ul>\n", keys.iter().map(item).collect::<String>())
}

/// The modules as one, since a page that is opened from a file cannot import others.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines());
    lines.filter(|line| !line.starts_with("import ")).flat_map(|line| [line, "\n"]).collect()
}
