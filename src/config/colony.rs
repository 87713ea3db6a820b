//! The `[agents]` table. It is declared here because the actors, one floor up, take a whole player.

use crate::params::{Condition, choice, has_any, is, params};
use crate::search::{orderable, select};

choice! {
    pub(crate) enum Dispatch {
        Root = "root",
        Upper = "upper",
        All = "all",
    }
}

fn asks_below_the_root() -> Condition {
    orderable().and(select::at_every_ply())
}

fn has_a_program() -> Condition {
    has_any(super::program::PROGRAM)
}

params! {
    pub(crate) struct AgentsParams {
        /// Where marks come by message and not by direct call: at the `root`, at `upper` nodes too, or at `all`. The moves are the same.
        dispatch: Dispatch = Dispatch::Upper, when asks_below_the_root();
        /// `upper`: the least depth left at a node that is asked by message.
        min_depth: i32 = 3, 1..=100, when asks_below_the_root().and(is("agents.dispatch", Dispatch::Upper));
        /// `upper`: the nodes that the search must make to pay for one round of messages.
        nodes_per_round: i32 = 3200, 1..=100000000, when asks_below_the_root().and(is("agents.dispatch", Dispatch::Upper));
        /// A drill: the share of rounds in which a piece actor is made to panic or hang. The moves are the same.
        fault_rate: f64 = 0.0, 0.0..=1.0;
        /// The share of `Threatened`, `Protected`, signals and a program's mail that never arrives. The seed and the position decide which.
        message_loss: f64 = 0.0, 0.0..=1.0, when select::reads_marks();
        /// The most steps that an agent program's pieces get in a move.
        steps: i32 = 8, 1..=64, when has_a_program();
        /// The most messages that one of an agent program's pieces may send in a move, counting one for each receiver.
        message_budget: i32 = 256, 0..=1024, when has_a_program();
        /// The seconds that an agent program may take over a move with no limit of time. 0 leaves that to the command.
        timeout: i32 = 0, 0..=1000000, when has_a_program();
    }
}
