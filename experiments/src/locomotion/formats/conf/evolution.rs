//! The keys of an evolution conf.

use super::{Conf, simulator};
use crate::locomotion::robot::{Design, PART_LIMIT, PartKind};
use crate::{Result, files};

const OPERATORS: [(&str, &str); 6] = [
    ("pSubtreeRemove", "body.remove_subtree"),
    ("pSubtreeDuplicate", "body.duplicate_subtree"),
    ("pSubtreeSwap", "body.swap_subtrees"),
    ("pNodeInsert", "body.insert_part"),
    ("pNodeRemove", "body.remove_part"),
    ("pParameterModify", "body.modify_part"),
];

pub(super) fn translate(conf: &mut Conf) -> Result<()> {
    if let Some(line) = conf.file("simulatorConfFile") {
        let path = line.path();
        let text = files::read_text(&path)?;
        conf.assignments.extend(super::translate(
            &path,
            &text,
            simulator::translate,
            conf.warnings,
        )?);
    }
    // Sockets lead to RoboGen's simulator processes, and tau belongs to a neuron that it refuses.
    conf.skip(&["socket", "tauBounds", "tauSigma"]);
    translate_selection(conf)?;
    translate_body(conf)?;
    translate_brain(conf)
}

fn translate_selection(conf: &mut Conf) -> Result<()> {
    conf.numbers(&[
        ("mu", "population"),
        ("lambda", "children"),
        ("numGenerations", "generations"),
        ("tournamentSize", "selection.tournament"),
    ])?;
    if let Some(line) = conf.take("replacement") {
        conf.set(&line, "selection.replacement", line.value.as_str());
    }
    if let Some(line) = conf.take("selection").filter(|line| !line.is("deterministic-tournament")) {
        conf.cannot_honour(&line, "parents are chosen by deterministic tournaments");
    }
    conf.assume("search", "distance");
    if let Some(line) = conf.take("noveltySearch")
        && line.flag()?
    {
        conf.set(&line, "search", "novelty");
    }
    Ok(())
}

fn translate_body(conf: &mut Conf) -> Result<()> {
    match conf.take("evolutionMode") {
        Some(line) if line.is("brain") => conf.set(&line, "body.evolves", false),
        Some(line) if !line.is("full") => return Err(line.expected("brain or full")),
        _ => {}
    }
    conf.assume("body.seed_robot", "core");
    if let Some(line) = conf.file("referenceRobotFile") {
        // RoboGen's forks and older versions have parts and neurons of their own.
        match Design::load(line.path()) {
            Ok(_) => conf.set(&line, "body.seed_robot", line.value.as_str()),
            Err(error) => {
                conf.cannot_honour(&line, &format!("{error}; a bare core takes its place"))
            }
        }
    }
    OPERATORS.iter().for_each(|(_, setting)| conf.assume(setting, 0.0));
    conf.numbers(&OPERATORS)?;
    conf.numbers(&[
        ("maxBodyMutationAttempts", "body.attempts"),
        ("bodyParamSigma", "body.parameter_step"),
    ])?;
    conf.ranges(&[("numInitialParts", "body.founder_parts")])?;
    conf.assume("body.max_parts", PART_LIMIT as f64);
    match conf.take("maxBodyParts") {
        Some(line) if line.number()? > PART_LIMIT as f64 => {
            conf.cannot_honour(&line, &format!("a body has at most {PART_LIMIT} parts"));
        }
        Some(line) => conf.set(&line, "body.max_parts", line.typed_number()?),
        None => {}
    }
    translate_part_types(conf)
}

fn translate_part_types(conf: &mut Conf) -> Result<()> {
    let is_legacy = |kind: PartKind| kind.spins() || kind == PartKind::PassiveWheel;
    let (lines, mut names) = (conf.take_all("addBodyPart"), Vec::new());
    for line in &lines {
        let all = PartKind::ALL.into_iter().filter(|kind| !kind.is_core());
        match line.value.parse::<PartKind>() {
            _ if line.is("All") => {
                names.extend(all.filter(|&it| !is_legacy(it)).map(PartKind::name))
            }
            _ if line.is("AllWithLegacy") => names.extend(all.map(PartKind::name)),
            // A body has one core, and RoboGen too drops it from this list.
            Ok(kind) if kind.is_core() => {}
            Ok(kind) => names.push(kind.name()),
            Err(message) => conf.cannot_honour(line, &message),
        }
    }
    if let Some(first) = lines.first() {
        conf.set(first, "body.part_types", names);
    }
    Ok(())
}

fn translate_brain(conf: &mut Conf) -> Result<()> {
    conf.assume("brain.period_range", vec![0.0, 2.0]);
    if let Some(line) = conf.take("brainBounds") {
        conf.set(&line, "brain.weight_range", line.range()?);
        conf.set(&line, "brain.bias_range", line.range()?);
    }
    if let Some(line) = conf.take("brainSigma") {
        conf.set(&line, "direct.weight_step", line.number()?);
        conf.set(&line, "direct.bias_step", line.number()?);
    }
    conf.ranges(&[
        ("weightBounds", "brain.weight_range"),
        ("biasBounds", "brain.bias_range"),
        ("periodBounds", "brain.period_range"),
        ("phaseOffsetBounds", "brain.phase_range"),
        ("amplitudeBounds", "brain.amplitude_range"),
    ])?;
    conf.numbers(&[
        ("pOscillatorNeuron", "brain.oscillator_probability"),
        ("pAddHiddenNeuron", "brain.add_hidden_neuron"),
        ("pBrainCrossover", "direct.crossover"),
        ("weightSigma", "direct.weight_step"),
        ("biasSigma", "direct.bias_step"),
        ("periodSigma", "direct.period_step"),
        ("phaseOffsetSigma", "direct.phase_step"),
        ("amplitudeSigma", "direct.amplitude_step"),
    ])?;
    match conf.take("evolutionaryAlgorithm") {
        Some(line) if line.is("HyperNEAT") => translate_hyperneat(conf),
        Some(line) if !line.is("Basic") => Err(line.expected("Basic or HyperNEAT")),
        _ => translate_basic(conf),
    }
}

fn translate_basic(conf: &mut Conf) -> Result<()> {
    conf.assume("brain.encoding", "direct");
    conf.skip(&["neatParamsFile"]);
    if let Some(line) = conf.take("useBrainSeed") {
        conf.set(&line, "direct.keep_seed_brain", line.flag()?);
    }
    conf.numbers(&[("pBrainMutate", "direct.mutation")])
}

fn translate_hyperneat(conf: &mut Conf) -> Result<()> {
    if let Some(line) = conf.take("neatParamsFile") {
        conf.cannot_honour(&line, "CPPNs evolve without species, by the settings under `cppn`");
    }
    if let Some(line) = conf.take("useBrainSeed")
        && line.flag()?
    {
        conf.cannot_honour(&line, "a CPPN paints over the seed robot's brain");
    }
    conf.numbers(&[("pBrainMutate", "cppn.mutation")])
}
