//! How often a call passes each place in a body, on the routes where nothing goes wrong.
//!
//! An error, be it a `?`, an `Err` arm, a `return Err(..)` or a panic, is taken to be rare. So it
//! does not make the code after it rare, and a loop that only an error repeats is no loop.

use std::collections::HashMap;
use std::iter::Sum;
use std::ops::Add;

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use crate::flow::{BasicBlock, Exit, Flow, Variable};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Frequency {
    Sometimes,
    Always,
    InLoop,
}

/// How often something happens in one call. Once in a loop is more than any number outside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Count {
    pub in_loops: u64,
    pub outside: u64,
}

impl Count {
    pub(super) const NONE: Count = Count {
        in_loops: 0,
        outside: 0,
    };
    pub(super) const ONE: Count = Count {
        in_loops: 0,
        outside: 1,
    };

    pub(super) fn frequency(self) -> Frequency {
        match self {
            Count::NONE => Frequency::Sometimes,
            Count { in_loops: 0, .. } => Frequency::Always,
            _ => Frequency::InLoop,
        }
    }

    fn repeated(self) -> Count {
        let in_loops = self.in_loops.saturating_add(self.outside);
        Count {
            in_loops,
            outside: 0,
        }
    }
}

impl Add for Count {
    type Output = Count;

    fn add(self, other: Count) -> Count {
        Count {
            in_loops: self.in_loops.saturating_add(other.in_loops),
            outside: self.outside.saturating_add(other.outside),
        }
    }
}

impl Sum for Count {
    fn sum<I: Iterator<Item = Count>>(counts: I) -> Count {
        counts.fold(Count::NONE, Add::add)
    }
}

/// The routes through a body, or through one turn of a loop.
pub(super) struct Routes {
    /// Each after those that it leads to, so that the last is the first to run.
    steps: Vec<Step>,
}

struct Step {
    /// The saved locals that get their values here.
    makes: Vec<usize>,
    turn: Option<Routes>,
    next: Vec<usize>,
    /// What it would mean for a route to stop here.
    ending: Ending,
}

/// Only the routes with the best ending that there is are counted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ending {
    Success,
    EndlessLoop,
    Failure,
    Impossible,
}

impl Routes {
    pub(super) fn new(flow: &Flow) -> Routes {
        Routes::within(flow, flow.start, None)
    }

    /// The routes from `first`, which end where they come back to it if `in_loop` lists its blocks.
    fn within(flow: &Flow, first: usize, in_loop: Option<&[usize]>) -> Routes {
        let mut graph = DiGraphMap::<usize, ()>::new();
        let mut pending = vec![graph.add_node(first)];
        let is_inside = |next: &&usize| {
            **next != first && in_loop.is_none_or(|blocks| blocks.binary_search(next).is_ok())
        };
        // Where each block was first reached, which for a loop's is lowest at its head.
        let mut order = HashMap::new();
        while let Some(block) = pending.pop() {
            order.insert(block, order.len());
            for next in common_successors(&flow.blocks[block])
                .iter()
                .filter(is_inside)
            {
                pending.extend(Some(*next).filter(|next| !graph.contains_node(*next)));
                graph.add_edge(block, *next, ());
            }
        }

        let (mut steps, mut step_of) = (Vec::new(), HashMap::new());
        for mut blocks in kosaraju_scc(&graph) {
            blocks.sort_unstable();
            let head = blocks.iter().copied().min_by_key(|block| order[block]);
            let head = head.expect("a component has a block");
            let is_loop = blocks.len() > 1;
            let onward = |block: &usize| common_successors(&flow.blocks[*block]);
            let successors = || blocks.iter().flat_map(onward);
            let ending = match flow.blocks[head].exit {
                _ if successors().any(|next| *next == first) => Ending::Success,
                _ if is_loop => Ending::EndlessLoop,
                Some(Exit::Completes) => Ending::Success,
                None if successors().next().is_none() => Ending::Failure,
                _ => Ending::Impossible,
            };
            steps.push(Step {
                makes: if is_loop {
                    Vec::new()
                } else {
                    saved_in(&flow.blocks[head])
                },
                turn: is_loop.then(|| Routes::within(flow, head, Some(&blocks))),
                next: successors()
                    .filter_map(|next| step_of.get(next).copied())
                    .collect(),
                ending,
            });
            step_of.extend(blocks.iter().map(|block| (*block, steps.len() - 1)));
        }
        Routes { steps }
    }

    /// The least that a call counts, if making the value of each saved local counts `count_of` it.
    pub(super) fn fewest(&self, count_of: &impl Fn(usize) -> Count) -> Count {
        let mut best: Vec<(Ending, Count)> = Vec::with_capacity(self.steps.len());
        for step in &self.steps {
            let onward = step.next.iter().map(|next| best[*next]);
            let (ending, rest) = onward.fold((step.ending, Count::NONE), Ord::min);
            let turns = step
                .turn
                .iter()
                .map(|turn| turn.fewest(count_of).repeated());
            let here: Count = step
                .makes
                .iter()
                .map(|saved| count_of(*saved))
                .chain(turns)
                .sum();
            best.push((ending, here + rest));
        }
        best.last().map_or(Count::NONE, |(_, count)| *count)
    }
}

fn common_successors(block: &BasicBlock) -> &[usize] {
    match &block.on_success {
        _ if block.fails => &[],
        Some(next) => std::slice::from_ref(next),
        None => &block.successors,
    }
}

fn saved_in(block: &BasicBlock) -> Vec<usize> {
    let written = block
        .statements
        .iter()
        .map(|statement| statement.overwrites());
    let saved = written.filter_map(|variable| match variable {
        Some(Variable::Saved(index)) => Some(index),
        _ => None,
    });
    saved.collect()
}
