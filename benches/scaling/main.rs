//! How the cost of an evaluation grows with the population, the body, the sensors and the team.
//!
//! `cargo bench -p morphevo-benches --bench scaling` prints the figures, in CPU time on one core, and
//! draws them.

mod series;

use morphevo::chart::{Axis, Figure, Mark, Panel, Style};
use series::Series;
use std::path::Path;

fn main() -> morphevo::Result<()> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .use_current_thread()
        .build_global()
        .expect("this is the first pool");
    let measurements = [
        series::walking_population,
        series::gathering_population,
        series::body_size,
        series::sensor_count,
        series::team_size_at_equal_density,
        series::team_size_in_one_arena,
    ];
    let mut figure = Figure { columns: 3, height: Some(150.0), ..Figure::default() };
    for measure in measurements {
        let series = measure()?;
        println!("\n{}: {} against {}", series.title, series.cost, series.size);
        series.points.iter().for_each(|(size, cost)| println!("  {size:6.0} {cost:8.2}"));
        figure.panels.push(panel(series));
    }
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("scaling.svg");
    morphevo::files::write_unsynced(&path, figure.to_svg())?;
    println!("\nThe figure is {}", path.display());
    Ok(())
}

fn panel(Series { title, size, cost, mut points }: Series) -> Panel {
    // Populations span orders of magnitude, so they are spaced evenly.
    let axis = if size == series::POPULATION {
        let names: Vec<String> = points.iter().map(|(size, _)| size.to_string()).collect();
        (0..).zip(&mut points).for_each(|(place, point)| point.0 = f64::from(place));
        Axis::categories(size, &names)
    } else {
        Axis::including(size, &[0.0])
    };
    let mut panel = Panel::new(title, axis, Axis::including(cost, &[0.0]));
    panel.marks =
        vec![Mark::Line(points.clone(), Style::nth(0)), Mark::Markers(points, Style::nth(0))];
    panel
}
