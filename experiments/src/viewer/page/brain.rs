//! A drawing of a neural network, as SVG: inputs on the left and outputs on the right.

use super::{escape, legend, numbered};
use crate::recording::{Brain, Colour, Layer, Node};
use crate::viewer::clip::{Key, Symbol};
use crate::viewer::theme::{THEME, hex};
use glam::DVec2;

const WIDTH: f64 = 400.0;
const LEAST_HEIGHT: f64 = 290.0;
/// The room for a label, in letters and in units of the drawing.
const LABEL_LETTERS: usize = 14;
const LABEL_WIDTH: f64 = 112.0;
/// Only the strongest links are drawn; more would be a blot.
const LINK_LIMIT: usize = 2000;

const EXCITES: Colour = [37, 110, 212];
const INHIBITS: Colour = [226, 98, 36];
const OSCILLATOR: Colour = [240, 178, 36];

pub fn draw(brain: &Brain) -> String {
    let (places, height) = arrange(&brain.nodes);
    let labels = numbered(brain.nodes.iter().map(|node| &node.label));
    let mut links = brain.links.clone();
    links.sort_by(|first, second| second.2.abs().total_cmp(&first.2.abs()));
    links.truncate(LINK_LIMIT);
    let strongest = links.first().map_or(1.0, |link| link.2.abs());

    let mut content = String::new();
    for &(from, to, weight) in links.iter().rev() {
        let [(start, source), (end, target)] =
            [from, to].map(|node| (places[node as usize], escape(&labels[node as usize])));
        // `min` also takes the NaN of a weight that is zero or not finite.
        let strength = (weight.abs() / strongest).min(1.0);
        content += &format!(
            "<path d=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{:.1}\" opacity=\"{:.2}\">\
             <title>{source} to {target}: {weight:.2}</title></path>\n",
            route(start, end),
            hex(if weight < 0.0 { INHIBITS } else { EXCITES }),
            0.6 + 1.8 * strength,
            0.3 + 0.45 * strength,
        );
    }
    let nodes = brain.nodes.iter().zip(&labels).zip(places);
    content.extend(nodes.map(|((node, label), place)| neuron(node, label, place)));

    let mut keys = vec![
        Key::new(Symbol::Line, EXCITES, "excites"),
        Key::new(Symbol::Line, INHIBITS, "inhibits"),
    ];
    if brain.nodes.iter().any(|node| node.oscillates) {
        keys.push(Key::new(Symbol::Disc, OSCILLATOR, "oscillator"));
    }
    format!("<svg viewBox=\"0 0 {WIDTH} {height}\" role=\"img\">\n{content}</svg>{}", legend(&keys))
}

/// Each node's place, and the height of the drawing.
fn arrange(nodes: &[Node]) -> (Vec<DVec2>, f64) {
    let mut counts = [0.0; 3];
    nodes.iter().for_each(|node| counts[node.layer as usize] += 1.0);
    let height = counts.iter().fold(LEAST_HEIGHT, |height, count| height.max(16.0 * count));
    let mut placed = [0.0; 3];
    let place = |node: &Node| {
        let layer = node.layer as usize;
        placed[layer] += 1.0;
        let x = match node.layer {
            Layer::Input => LABEL_WIDTH,
            // Staggered, so that links between hidden neurons do not lie on each other.
            Layer::Hidden => WIDTH / 2.0 + 24.0 * (placed[layer] % 3.0 - 1.0),
            Layer::Output => WIDTH - LABEL_WIDTH,
        };
        DVec2::new(x, height * (placed[layer] - 0.5) / counts[layer])
    };
    (nodes.iter().map(place).collect(), height)
}

/// A link within a column bows out to the left, further when it runs upward.
fn route(start: DVec2, end: DVec2) -> String {
    let step = end - start;
    let (first, second) = if step == DVec2::ZERO {
        (start + DVec2::new(-30.0, -18.0), end + DVec2::new(-30.0, 18.0))
    } else if step.x == 0.0 {
        let bow =
            DVec2::NEG_X * (14.0 + step.y.abs() * if step.y < 0.0 { 0.28 } else { 0.16 }).min(90.0);
        (start + bow, end + bow)
    } else {
        (start + DVec2::X * step.x * 0.35, end - DVec2::X * step.x * 0.35)
    };
    let [start, first, second, end] =
        [start, first, second, end].map(|point| format!("{:.1} {:.1}", point.x, point.y));
    format!("M{start}C{first} {second} {end}")
}

fn neuron(node: &Node, name: &str, DVec2 { x, y }: DVec2) -> String {
    let fill = match node.layer {
        _ if node.oscillates => OSCILLATOR,
        Layer::Input => THEME.paper,
        Layer::Hidden | Layer::Output => THEME.faint_ink,
    };
    let mut short: String = name.chars().take(LABEL_LETTERS).collect();
    if short.len() < name.len() {
        short.push('…');
    }
    let text = |anchor: &str, x: f64| {
        format!(
            "<text x=\"{x}\" y=\"{:.1}\" text-anchor=\"{anchor}\">{}</text>",
            y + 4.0,
            escape(&short)
        )
    };
    let label = match node.layer {
        Layer::Input => text("end", x - 10.0),
        Layer::Hidden => String::new(),
        Layer::Output => text("start", x + 10.0),
    };
    format!(
        "<g><title>{}</title><circle cx=\"{x}\" cy=\"{y:.1}\" r=\"6\" fill=\"{}\" stroke=\"{}\"/>{label}</g>\n",
        escape(name),
        hex(fill),
        hex(THEME.ink),
    )
}
