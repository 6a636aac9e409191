//! The keys of a simulator conf.

use super::{Conf, Line};
use crate::Result;
use crate::locomotion::{Obstacles, PhysicsSettings};
use crate::settings::Value;
use crate::walking::HeightSource;
use std::path::Path;

pub(super) fn translate(conf: &mut Conf) -> Result<()> {
    if let Some(line) = conf.take("scenario") {
        match line.is("racing") || line.is("chasing") {
            true => conf.set(&line, "task", line.value.as_str()),
            false => conf.cannot_honour(&line, "scripts are not run, so the task stays racing"),
        }
    }
    if let Some(line) = conf.take("complexityCost") {
        conf.set(&line, "cost", line.flag()?);
    }
    conf.numbers(&[
        ("terrainFriction", "world.friction"),
        ("sensorNoiseLevel", "physics.sensor_noise"),
        ("motorNoiseLevel", "physics.motor_noise"),
    ])?;
    translate_time(conf)?;
    translate_world(conf)?;
    translate_limits(conf)
}

fn translate_time(conf: &mut Conf) -> Result<()> {
    let mut step = PhysicsSettings::default().time_step;
    if let Some(line) = conf.take("timeStep") {
        step = line.number()?;
        conf.set(&line, "physics.time_step", step);
    }
    conf.assume("physics.control_rate", 1.0 / step);
    conf.numbers(&[("actuationFrequency", "physics.control_rate")])?;
    match (conf.take("simulationTime"), conf.take("nTimeSteps")) {
        (Some(_), Some(steps)) => {
            return Err(steps.origin.error("give `simulationTime` or `nTimeSteps`, not both"));
        }
        (Some(time), None) => conf.set(&time, "trial_seconds", time.number()?),
        (None, Some(steps)) => {
            let count = u32::read(&steps.typed_number()?.into(), Path::new(""));
            let count = count.map_err(|fault| steps.origin.error(format!("`nTimeSteps`: {fault}")));
            conf.set(&steps, "trial_seconds", f64::from(count?) * step);
        }
        (None, None) => {}
    }
    Ok(())
}

fn translate_world(conf: &mut Conf) -> Result<()> {
    match conf.take("terrainType") {
        Some(line) if line.is("empty") => conf.set(&line, "world.floor", false),
        Some(line) if line.is("rugged") => translate_height_map(conf, &line)?,
        Some(line) if !line.is("flat") => return Err(line.expected("flat, empty or rugged")),
        _ => {}
    }
    // RoboGen's flat floor is endless too: its size is only drawn.
    conf.skip(&["terrainLength", "terrainWidth", "terrainHeight", "terrainHeightField"]);
    if let Some(line) = conf.take("gravity") {
        let vertical = line.number().map(|z| [0.0, 0.0, z]);
        let gravity = vertical.or_else(|_| line.numbers(',', "z or x,y,z"))?;
        conf.set(&line, "world.gravity", gravity.to_vec());
    }
    let files = [("startPositionConfigFile", "starts"), ("lightSourcesConfigFile", "lights")];
    for (key, setting) in files {
        if let Some(line) = conf.file(key) {
            conf.set(&line, setting, line.value.as_str());
        }
    }
    translate_obstacles(conf)
}

/// The image is stretched over the terrain's length along x and its width along y.
fn translate_height_map(conf: &mut Conf, rugged: &Line) -> Result<()> {
    let image = conf.file("terrainHeightField");
    let sizes = ["terrainLength", "terrainWidth", "terrainHeight"].map(|key| conf.take(key));
    let (Some(image), [Some(length), Some(width), Some(height)]) = (image, sizes) else {
        let reason = "it needs the image of `terrainHeightField`, `terrainLength`, `terrainWidth` \
                      and `terrainHeight`, so the floor stays flat";
        conf.cannot_honour(rugged, reason);
        return Ok(());
    };
    let source = HeightSource::of_file(&image.path());
    let (source, [columns, rows]) = source.map_err(|fault| image.origin.error(fault))?;
    let spacing = [length.number()? / (columns - 1) as f64, width.number()? / (rows - 1) as f64];
    conf.set(&image, "world.height_map", source.write());
    conf.set(&length, "world.height_map_spacing", spacing.to_vec());
    conf.set(&height, "world.height_map_scale", height.number()?);
    Ok(())
}

fn translate_obstacles(conf: &mut Conf) -> Result<()> {
    let Some(line) = conf.file("obstaclesConfigFile") else { return Ok(()) };
    let (fixed, moving) = Obstacles::fixed_in(&line.path())?;
    if let Some(first) = moving.first() {
        let (count, path) = (moving.len(), line.path());
        let reason = format!(
            "moving obstacles are not supported, so those with a density are left out: {count}, the \
             first at {}:{first}",
            path.display()
        );
        conf.cannot_honour(&line, &reason);
    } else if fixed.is_empty() {
        conf.cannot_honour(&line, "the file holds no obstacle, so there are none");
    }
    conf.set(&line, "obstacles", fixed.write());
    Ok(())
}

/// RoboGen can end or void a trial for several reasons.
fn translate_limits(conf: &mut Conf) -> Result<()> {
    const ANY_LIFT: f64 = 1000.0;
    const NO_REMOVAL: &str = "no obstacle is removed; a robot that cannot clear one within `limits.max_lift` has no score";
    if let Some(line) = conf.take("capAcceleration") {
        conf.set(&line, "limits.cap_acceleration", line.flag()?);
    }
    conf.numbers(&[
        ("maxLinearAcceleration", "limits.max_velocity_change"),
        ("maxAngularAcceleration", "limits.max_spin_change"),
    ])?;
    if let Some(line) = conf.take("maxDirectionShiftsPerSecond")
        && line.number()? >= 0.0
    {
        conf.set(&line, "limits.burn_out", true);
        conf.set(&line, "limits.max_reversals", line.number()?);
    }
    if let Some(line) = conf.take("disallowObstacleCollisions")
        && line.flag()?
    {
        conf.cannot_honour(&line, "touching an obstacle is not punished");
    }
    match conf.take("obstacleOverlapPolicy") {
        Some(line) if line.is("elevateRobot") => conf.set(&line, "limits.max_lift", ANY_LIFT),
        Some(line) if line.is("constraintViolation") => conf.set(&line, "limits.max_lift", 0.0),
        Some(line) => conf.cannot_honour(&line, NO_REMOVAL),
        None => {}
    }
    Ok(())
}
