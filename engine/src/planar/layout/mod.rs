//! Where a pack keeps its bodies, and how kernels get them into lanes.

mod cell_grid;
mod columns;
mod components;
mod records;
mod work_list;

pub use cell_grid::{CellGrid, CellGrids, Circles};
pub use columns::{BodyColumns, BodyRows, spawn, with_columns};
pub use components::*;
pub use records::{BodyIndex, Record, Records, consecutive, greatest, load, store};
pub use work_list::{BODIES_PER_WRITER, ListWriter, WorkList, lengthen};
