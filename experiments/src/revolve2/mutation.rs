//! How bodies that are their own genes are founded and mutated.

use super::body::{Body, Module, ModuleKind, Version};
use super::settings::BodySettings;
use crate::walking::tree::{self, Bounds, Kit, Mutant};
use morphevo_engine::Random;

/// The seed with a random number of modules inserted.
pub(super) fn found(settings: &BodySettings, random: &mut Random) -> Body {
    change(&settings.seed(), settings, random, |mutant| mutant.grow(settings.founder_parts))
}

pub(super) fn mutate(parent: &Body, settings: &BodySettings, random: &mut Random) -> Body {
    change(parent, settings, random, |mutant| mutant.mutate(settings.operator_chances()))
}

fn change(
    body: &Body,
    settings: &BodySettings,
    random: &mut Random,
    operate: impl FnOnce(&mut Mutant<Modules>),
) -> Body {
    if !settings.evolves {
        return body.clone();
    }
    let kit = Modules { version: body.version(), cell: settings.face_cell as u8 };
    let bounds = Bounds { max_parts: settings.max_modules, attempts: settings.attempts };
    let mut mutant = Mutant { parts: tree::in_order(body.modules().to_vec()), kit, bounds, random };
    operate(&mut mutant);
    Body::new(body.version(), mutant.parts).expect("a mutant keeps only valid changes")
}

/// The source of a mutant's new modules.
#[derive(Clone)]
struct Modules {
    version: Version,
    cell: u8,
}

impl Kit for Modules {
    type Part = Module;

    fn new_part(&mut self, random: &mut Random) -> Option<Module> {
        let kind = *random.choose(&[ModuleKind::Brick, ModuleKind::Hinge])?;
        Some(Module { kind, cell: self.cell, rotation: random.index(4) as u8, ..Module::CORE })
    }

    fn modify(&self, module: &mut Module, random: &mut Random) {
        match module.parent {
            None => {}
            Some(0) if self.version == Version::V2 && random.chance(0.5) => {
                module.cell = random.index(9) as u8;
            }
            Some(_) => module.rotation = random.index(4) as u8,
        }
    }

    fn valid(&self, modules: Vec<Module>) -> Option<Vec<Module>> {
        let body = Body::new(self.version, modules).ok()?;
        body.intersection().is_none().then(|| body.modules().to_vec())
    }
}
