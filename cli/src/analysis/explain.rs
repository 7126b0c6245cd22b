//! Why one future is as large as it is.

use super::advice::{self, Advice};
use super::contents::{Contents, Part};
use crate::model::{Future, Location, Program};
use crate::parse::flow::Flow;

pub(crate) struct Explanation<'a> {
    pub future: &'a Future,
    pub states: Vec<Contents<'a>>,
    /// From the future itself down to the one that holds the value at fault.
    pub chain: Vec<Link<'a>>,
    /// The most effective first.
    pub advice: Vec<Advice<'a>>,
}

/// A future in the chain, with the largest thing in its largest state.
pub(crate) struct Link<'a> {
    pub future: &'a Future,
    pub heaviest: Option<Part<'a>>,
    /// Where that thing is declared or awaited.
    pub location: Option<&'a Location>,
}

/// `flow_of` gives a future's control flow, without which no local is called unused.
pub(crate) fn explain<'a>(
    program: &'a Program,
    future: &'a Future,
    flow_of: &dyn Fn(&Future) -> Option<Flow>,
) -> Explanation<'a> {
    let chain = heaviest_chain(program, future);
    Explanation {
        future,
        states: program.contents(future),
        advice: advice::advise(program, &chain, flow_of),
        chain,
    }
}

fn heaviest_chain<'a>(program: &'a Program, future: &'a Future) -> Vec<Link<'a>> {
    let link = |future| {
        let contents = program.largest_contents(future);
        let heaviest = contents.parts.first().copied();
        // A local that a macro declares is located in the macro, so its await says more.
        let declared = heaviest.and_then(|part| part.slot.location.as_ref());
        let is_nearby =
            |at: &&Location| contents.location.is_none_or(|state| state.file == at.file);
        Link {
            future,
            heaviest,
            location: declared.filter(is_nearby).or(contents.location),
        }
    };
    let next = |last: &Link<'a>| {
        let slot = last.heaviest?.slot;
        let inner = program.heaviest_in(slot)?;
        // Unless futures make up most of it, the value itself is at fault.
        let stored: u64 = slot.futures.iter().map(|id| program[*id].size).sum();
        (stored * 2 >= slot.size && !inner.slots.is_empty()).then(|| link(inner))
    };
    std::iter::successors(Some(link(future)), next).collect()
}
