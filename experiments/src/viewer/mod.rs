//! Shows [`Recording`](crate::recording::Recording)s as a web page, a GIF, a video, a strip of
//! stills or a table. It knows no study and no physics, and needs no display, GPU or network.
//!
//! A [`Clip`] works out all that is to be seen: solids, lines, cameras and legend. The page's
//! script and the software renderer only rasterise it, by the same method.

mod arena;
mod check;
mod clip;
mod film;
mod marks;
mod motion_table;
mod page;
mod relief;
mod shape;
mod stage;
mod theme;

pub use clip::{Caption, Clip};
pub use film::{Camera, Film, FilmOptions};
pub use motion_table::motion_csv;
pub use page::{Page, Panel};
