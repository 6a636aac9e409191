//! The settings of the operators that both kits' genomes have. Each macro declares a table with a
//! kit's own settings and then the shared ones, since a settings file has them side by side.

/// A table with the settings of the [operators on trees](super::tree).
macro_rules! tree_settings {
    ($(#[$meta:meta])* pub struct $name:ident { $($own:tt)* }) => {
        $crate::settings! {
            $(#[$meta])*
            pub struct $name {
                $($own)*
                /// The chance of deleting a part of a tree, and all that hangs on it.
                remove_subtree: f64 = 0.3, in 0.0..=1.0;
                /// The chance of copying a part and all that hangs on it to a free slot.
                duplicate_subtree: f64 = 0.3, in 0.0..=1.0;
                /// The chance of two limbs changing places.
                swap_subtrees: f64 = 0.3, in 0.0..=1.0;
                /// The chance of inserting a new part.
                insert_part: f64 = 0.3, in 0.0..=1.0;
                /// The chance of deleting one part, whose children move to its parent.
                remove_part: f64 = 0.3, in 0.0..=1.0;
                /// The chance of changing how one part is mounted, or a size or tilt that it has.
                modify_part: f64 = 0.3, in 0.0..=1.0;
                /// How often an operator may try for a valid body.
                attempts: u32 = 100, in 1..=10_000;
            }
        }

        impl $name {
            /// In the order of [`Mutant::mutate`](crate::walking::tree::Mutant::mutate).
            pub(crate) fn operator_chances(&self) -> [f64; 6] {
                [
                    self.remove_subtree,
                    self.duplicate_subtree,
                    self.swap_subtrees,
                    self.insert_part,
                    self.remove_part,
                    self.modify_part,
                ]
            }
        }
    };
}

/// A table with the settings of a CPPN's [`Mutation`](morphevo_engine::neural::cppn::Mutation),
/// whose defaults are those of the one given.
macro_rules! cppn_settings {
    ($(#[$meta:meta])* pub struct $name:ident($defaults:expr) { $($own:tt)* }) => {
        $crate::settings! {
            $(#[$meta])*
            pub struct $name {
                $($own)*
                /// The share of mutations that add a sigmoid, sine, Gaussian or linear node.
                add_node: f64 = $defaults.add_node, in 0.0..=1.0;
                /// The share of mutations that add a link. All others move weights.
                add_link: f64 = $defaults.add_link, in 0.0..=1.0;
                /// The chance of each weight to move, when weights move.
                weight_share: f64 = $defaults.weight_share, in 0.0..=1.0;
                /// The standard deviation of a weight's move.
                weight_step: f64 = $defaults.weight_step, in 0.0..=100.0;
                /// Weights stay within plus and minus this.
                weight_limit: f64 = $defaults.weight_limit, in 1.0..=100.0;
                /// The most hidden nodes.
                max_nodes: usize = $defaults.max_hidden, in 0..=100;
            }
        }

        impl $name {
            pub(crate) fn one_mutation(&self) -> morphevo_engine::neural::cppn::Mutation {
                morphevo_engine::neural::cppn::Mutation {
                    add_node: self.add_node,
                    add_link: self.add_link,
                    weight_share: self.weight_share,
                    weight_step: self.weight_step,
                    weight_limit: self.weight_limit,
                    max_hidden: self.max_nodes,
                }
            }

            pub(crate) fn check_shares(&self) -> Result<(), $crate::Invalid> {
                if self.add_node + self.add_link <= 1.0 {
                    return Ok(());
                }
                Err($crate::Invalid::new(
                    &["cppn.add_node", "cppn.add_link"],
                    "`cppn.add_node` and `cppn.add_link` are shares, and must add up to at most 1",
                ))
            }
        }
    };
}

pub(crate) use {cppn_settings, tree_settings};
