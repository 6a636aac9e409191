//! A body plan: a tree of modules, each mounted on a slot of its parent.

use crate::recording::Colour;
use crate::walking::tree::{Branch, Mount};
use morphevo_engine::articulated::Model;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The most modules that a body can have. At most 255 of them can be hinges.
pub const MODULE_LIMIT: usize = 1000;
/// The middle of a face's 3 x 3 cells.
const MIDDLE_CELL: u8 = 4;

crate::choice! {
    /// A generation of Revolve2's modules.
    #[derive(Serialize, Deserialize)]
    pub enum Version {
        /// The first, with a core of 89 mm.
        V1 = "v1",
        /// The second, with a core of 150 mm whose faces each have nine cells to mount limbs on.
        V2 = "v2",
    }

    /// A type of module.
    #[derive(Serialize, Deserialize)]
    pub enum ModuleKind {
        /// The root. Its slots 0 to 3 face forwards, right, backwards and left.
        Core = "core",
        /// A block, whose slots 0 to 2 face forwards, right and left.
        Brick = "brick",
        /// A joint with a servo, and one slot.
        Hinge = "hinge",
    }
}

impl ModuleKind {
    /// For each slot, the quarter turns anticlockwise from forwards.
    pub(super) fn slot_turns(self) -> &'static [u8] {
        match self {
            Self::Core => &[0, 3, 2, 1],
            Self::Brick => &[0, 3, 1],
            Self::Hinge => &[0],
        }
    }

    pub(super) fn colour(self) -> Colour {
        match self {
            Self::Core => [240, 190, 40],
            Self::Brick => [70, 130, 200],
            Self::Hinge => [220, 80, 50],
        }
    }
}

/// One module of a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Module {
    /// Its type.
    pub kind: ModuleKind,
    /// The index of the module that it hangs on; `None` for the core.
    pub parent: Option<usize>,
    /// The slot of that module.
    pub slot: usize,
    /// On a v2 core, the cell of that face: 0 to 8, in rows from the top. Elsewhere it is not used.
    pub cell: u8,
    /// Right-handed quarter turns about its outward axis, 0 to 3.
    pub rotation: u8,
}

impl Module {
    /// The root of a body.
    pub const CORE: Self =
        Self { kind: ModuleKind::Core, parent: None, slot: 0, cell: MIDDLE_CELL, rotation: 0 };

    /// An unturned module on the middle of a slot of the module at index `parent`.
    pub fn on(kind: ModuleKind, parent: usize, slot: usize) -> Self {
        Self { kind, parent: Some(parent), slot, ..Self::CORE }
    }
}

impl Branch for Module {
    fn parent(&self) -> Option<usize> {
        self.parent
    }

    fn slot(&self) -> usize {
        self.slot
    }

    fn set_mount(&mut self, mount: Option<Mount>) {
        (self.parent, self.slot) = (mount.map(|it| it.0), mount.map_or(0, |it| it.1));
    }

    fn slots(&self) -> Range<usize> {
        0..self.kind.slot_turns().len()
    }
}

/// Why some modules make no body.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("module {module} {fault}")]
pub struct BodyError {
    /// The index of the module at fault.
    pub module: usize,
    /// What is wrong with it.
    pub fault: String,
}

/// A tree of modules: the core first, and each parent before its children.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Body {
    version: Version,
    modules: Vec<Module>,
}

impl Body {
    /// Checks that `modules` form one tree within the limits. They may intersect.
    pub fn new(version: Version, modules: Vec<Module>) -> Result<Self, BodyError> {
        let body = Self { version, modules };
        if body.modules.first().is_none_or(|it| it.kind != ModuleKind::Core || it.parent.is_some())
        {
            return Err(BodyError { module: 0, fault: "must be a core, with no parent".into() });
        }
        for module in 1..body.modules.len() {
            body.check(module).map_err(|fault| BodyError { module, fault })?;
        }
        Ok(body)
    }

    /// A core alone.
    pub fn core(version: Version) -> Self {
        Self { version, modules: vec![Module::CORE] }
    }

    fn check(&self, index: usize) -> Result<(), String> {
        let (module, earlier) = (&self.modules[index], &self.modules[..index]);
        let Some(parent) = module.parent.and_then(|parent| earlier.get(parent)) else {
            return Err("needs a `parent` that comes before it in the list".into());
        };
        let (slots, hinge_limit) = (parent.slots(), Model::BODY_LIMIT - 1);
        let hinges = self.modules[..=index].iter().filter(|it| it.kind == ModuleKind::Hinge);
        let is_in_the_way = |other: &Module| {
            let [own, others] = [module, other].map(|it| [it.cell / 3, it.cell % 3]);
            let touches = own[0].abs_diff(others[0]) < 2 && own[1].abs_diff(others[1]) < 2;
            (other.parent, other.slot) == (module.parent, module.slot)
                && (touches || !self.is_on_a_face(module))
        };
        Err(if index >= MODULE_LIMIT {
            format!("is over the limit of {MODULE_LIMIT} modules")
        } else if hinges.count() > hinge_limit {
            format!("is over the limit of {hinge_limit} hinges")
        } else if module.kind == ModuleKind::Core {
            "is a second core".into()
        } else if !slots.contains(&module.slot) {
            let (slot, kind, last) = (module.slot, parent.kind.name(), slots.end - 1);
            format!("is on slot {slot} of a {kind}, whose last slot is {last}")
        } else if module.rotation > 3 {
            format!("has rotation {}; give quarter turns, from 0 to 3", module.rotation)
        } else if module.cell > 8 {
            format!("is on cell {}; choose from 0 to 8", module.cell)
        } else if let Some(other) = earlier.iter().position(is_in_the_way) {
            match self.is_on_a_face(module) {
                true => format!("is on a cell that touches that of module {other}"),
                false => format!("is on the same slot as module {other}"),
            }
        } else {
            return Ok(());
        })
    }

    /// Whether a module is mounted on a cell of a v2 core.
    pub(super) fn is_on_a_face(&self, module: &Module) -> bool {
        self.version == Version::V2 && module.parent == Some(0)
    }

    /// The generation of its modules.
    pub fn version(&self) -> Version {
        self.version
    }

    /// The modules.
    pub fn modules(&self) -> &[Module] {
        &self.modules
    }

    /// The number of its modules of one type.
    pub fn count(&self, kind: ModuleKind) -> usize {
        self.modules.iter().filter(|module| module.kind == kind).count()
    }

    /// The indices of its hinges, which are numbered in this order.
    pub fn hinges(&self) -> Vec<usize> {
        (0..self.modules.len()).filter(|&it| self.modules[it].kind == ModuleKind::Hinge).collect()
    }

    /// The numbers of the hinges whose oscillators are coupled, in order: each with its parent and
    /// grandparent, and also with its `siblings` if so asked.
    pub fn neighbours(&self, siblings: bool) -> Vec<[usize; 2]> {
        let (hinges, parent) = (self.hinges(), |module: usize| self.modules[module].parent);
        let are_near = |pair: &[usize; 2]| {
            let [first, second] = pair.map(|hinge| hinges[hinge]);
            [parent(second), parent(second).and_then(parent)].contains(&Some(first))
                || siblings && parent(first) == parent(second)
        };
        let count = hinges.len();
        (0..count).flat_map(|i| (i + 1..count).map(move |j| [i, j])).filter(are_near).collect()
    }
}
