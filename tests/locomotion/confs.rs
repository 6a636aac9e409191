//! RoboGen's confs become the same experiment in our settings, and each key that cannot is named.

use crate::{BUGGY, config, respellings};
use morphevo::{Catalog, Config};

const SIMULATOR: &str = "\
scenario = chasing
timeStep=.004
nTimeSteps=500
terrainType=flat
terrainLength=2
terrainFriction=0.5
gravity=-1.62
sensorNoiseLevel=0.1
capAcceleration=True
maxLinearAcceleration=3
maxAngularAcceleration=40
maxDirectionShiftsPerSecond=12
obstacleOverlapPolicy=constraintViolation
lightSourcesConfigFile=lights.txt
";
const EVOLUTION: &str = "\
simulatorConfFile=arena\\sim.txt
referenceRobotFile=robot.txt
mu=5
lambda=20
numGenerations=7
replacement=comma
evolutionMode=brain
useBrainSeed=True
pBrainMutate=.8
brainSigma=.5
brainBounds=-2:2
biasBounds=-1:1
pNodeInsert=0.1
addBodyPart=CoreComponent
addBodyPart=
addBodyPart=B
addBodyPart=fixedbrick
socket=127.0.0.1:8001
socket=127.0.0.1:8002
";

fn import(evolution: &str, simulator: &str) -> (morphevo::Result<Config>, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("arena")).unwrap();
    let files = [
        ("evolution.txt", evolution),
        ("arena/sim.txt", simulator),
        ("arena/lights.txt", "1 0 0.1"),
        ("arena/pebble.txt", "1 0 0.1 1 0.1 0\n0.4 0.2 0.012 0.012 0.012 500"),
        ("arena/empty.txt", ""),
        ("robot.txt", BUGGY),
        ("fork.txt", "0 E Core 0\n 0 TouchSensor Whisker 0"),
    ];
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let (path, mut warnings) = (folder.path().join("evolution.txt"), Vec::new());
    (Catalog::builtin().translate(path.to_str().unwrap(), &mut warnings), warnings)
}

#[test]
fn both_confs_and_the_files_that_they_name_are_translated() {
    let expected = config(&[
        "task=chasing",
        "physics.time_step=0.004",
        "physics.control_rate=250",
        "physics.sensor_noise=0.1",
        "limits.cap_acceleration=true",
        "limits.max_velocity_change=3",
        "limits.max_spin_change=40",
        "limits.burn_out=true",
        "limits.max_reversals=12",
        "limits.max_lift=0",
        "trial_seconds=2",
        "world.friction=0.5",
        "world.gravity=[0, 0, -1.62]",
        "lights=[[1, 0, 0.1]]",
        "population=5",
        "children=20",
        "generations=7",
        "search=distance",
        "selection.replacement=comma",
        &format!("body.seed_robot={BUGGY}"),
        "body.evolves=false",
        "body.max_parts=1000",
        "body.part_types=['ParametricJoint', 'FixedBrick']",
        "body.insert_part=0.1",
        "body.remove_subtree=0",
        "body.duplicate_subtree=0",
        "body.swap_subtrees=0",
        "body.remove_part=0",
        "body.modify_part=0",
        "brain.encoding=direct",
        "brain.weight_range=[-2, 2]",
        "brain.bias_range=[-1, 1]",
        "brain.period_range=[0, 2]",
        "direct.keep_seed_brain=true",
        "direct.mutation=0.8",
        "direct.weight_step=0.5",
        "direct.bias_step=0.5",
    ])
    .unwrap();
    assert!(expected.experiment().is_ok());
    for (evolution, simulator) in respellings(EVOLUTION).iter().zip(respellings(SIMULATOR)) {
        let (config, warnings) = import(evolution, &simulator);
        let config = config.unwrap();
        assert!(config.differences(&expected).is_empty(), "{:?}", config.differences(&expected));
        assert_eq!(warnings, [""; 0]);
    }
}

#[test]
fn each_key_that_cannot_be_honoured_is_named_with_its_line() {
    let lines = [
        "scenario=race.js",
        "terrainType=rugged",
        "terrainHeightField=hills.png",
        "obstaclesConfigFile=missing.txt",
        "disallowObstacleCollisions=true",
        "obstacleOverlapPolicy=removeObstacles",
        "swarmSize=5",
    ];
    let (config, warnings) =
        import(&format!("{EVOLUTION}phaseOffsetBouns=-1:1"), &lines.join("\n"));
    assert!(config.is_ok() && warnings.len() == lines.len() + 1, "{warnings:?}");
    for (number, line) in (1..).zip(lines) {
        let expected = format!("sim.txt:{number}: cannot honour `{line}`");
        assert!(warnings.iter().any(|warning| warning.contains(&expected)), "{expected}");
    }
    assert!(warnings[lines.len()].ends_with("did you mean `phaseOffsetBounds`?"));
}

#[test]
fn what_a_named_file_holds_and_cannot_be_honoured_is_left_out_with_a_warning() {
    let (translated, warnings) = import(EVOLUTION, "obstaclesConfigFile=pebble.txt");
    let wall = config(&["obstacles=[[1, 0, 0.1, 1, 0.1, 0]]"]).unwrap();
    assert_eq!(translated.unwrap().get("obstacles"), wall.get("obstacles"));
    assert!(warnings[0].contains("sim.txt:1: cannot honour"), "{warnings:?}");
    assert!(warnings[0].ends_with("pebble.txt:2"), "{warnings:?}");

    let (translated, warnings) =
        import(&EVOLUTION.replace("robot.txt", "fork.txt"), "obstaclesConfigFile=empty.txt");
    assert_eq!(translated.unwrap().get("body.seed_robot").unwrap().as_str(), Some("core"));
    assert!(warnings[0].contains("holds no obstacle"), "{warnings:?}");
    assert!(warnings[1].contains("fork.txt:2: the part type TouchSensor"), "{warnings:?}");
}

#[test]
fn faulty_values_get_their_line() {
    let cases = [
        ("mu=5", "mu=five", "evolution.txt:3: `mu` must be a number"),
        ("mu=5", "mu=0", "evolution.txt:3: `population`: 0 is out of range"),
        ("mu=5", "mu=1.000", "evolution.txt:3: `population`: 1.000 is ambiguous"),
        ("mu=5", "mu=#REF!", "evolution.txt:3: `mu` must be a number"),
        ("mu=5", "mu 5", "evolution.txt:3: expected key=value"),
        ("mu=5", "lambda=5", "evolution.txt:4: `lambda` is already set on line 3"),
        ("-2:2", "2", "evolution.txt:11: `brainBounds` must be least:greatest"),
    ];
    for (old, new, expected) in cases {
        let message = import(&EVOLUTION.replace(old, new), SIMULATOR).0.err().unwrap().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
