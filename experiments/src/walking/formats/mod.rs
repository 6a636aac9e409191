//! Files that describe a scene, and MuJoCo's models.

pub(super) mod mjcf;
pub(crate) mod rows;
pub(super) mod scene;
pub(super) mod sheet;
