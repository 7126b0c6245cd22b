//! Why one future is as large as it is.

use super::advice::Advice;
use super::advisor::Advisor;
use super::contents::{Contents, Part};
use super::remedy::Remedy;
use super::routes::Frequency;
use crate::model::{Future, Location, Program};

pub(crate) struct Explanation<'a> {
    pub future: &'a Future,
    /// Its other instantiations, largest first.
    pub others: Vec<&'a Future>,
    pub states: Vec<Await<'a>>,
    /// From the future itself down to the one that holds the value at fault.
    pub chain: Vec<Link<'a>>,
    pub advice: Vec<Advice>,
    /// What would at least keep it out of its callers, if there is no advice.
    pub last_resort: Option<Remedy>,
    /// See [`Advisor::unread`].
    pub unread: Vec<&'a Future>,
}

/// A state, and how often a call is in it.
pub(crate) struct Await<'a> {
    pub contents: Contents<'a>,
    pub frequency: Option<Frequency>,
}

/// A future in the chain, with the largest thing in its largest state.
pub(crate) struct Link<'a> {
    pub future: &'a Future,
    pub heaviest: Option<Part<'a>>,
    /// Where that thing is declared or awaited.
    pub location: Option<&'a Location>,
    /// How often the future is in that state.
    pub frequency: Option<Frequency>,
}

impl<'a> Advisor<'a> {
    pub(crate) fn explain(&self, future: &'a Future) -> Explanation<'a> {
        let body = self.program.innermost(future);
        let states = self.program.contents(future).into_iter().enumerate();
        let states = states.map(|(index, contents)| Await {
            contents,
            frequency: body
                .states
                .get(index)
                .and_then(|state| self.frequency(body, state)),
        });
        let mut others = self.instantiations(future);
        others.retain(|other| other.id != future.id);
        others.sort_by_cached_key(|other| other.order());
        let advice = self.advise(future);
        let is_stuck = advice.is_empty() && future.is_worth_boxing();
        Explanation {
            future,
            others,
            states: states.collect(),
            chain: self.heaviest_chain(future),
            advice,
            last_resort: is_stuck
                .then(|| self.auto_box(future))
                .flatten()
                .map(|it| it.remedy),
            unread: self.unread(),
        }
    }

    fn heaviest_chain(&self, future: &'a Future) -> Vec<Link<'a>> {
        let program: &'a Program = self.program;
        let link = |future| {
            let contents = program.largest_contents(future);
            let heaviest = contents.parts.first().copied();
            // A local that a macro declares is located in the macro, so its await says more.
            let declared = heaviest.and_then(|part| part.slot.location.as_ref());
            let is_nearby =
                |at: &&Location| contents.location.is_none_or(|state| state.file == at.file);
            let body = program.innermost(future);
            Link {
                future,
                heaviest,
                location: declared.filter(is_nearby).or(contents.location),
                frequency: self.frequency(body, body.largest_state()),
            }
        };
        let next = |last: &Link<'a>| {
            let slot = last.heaviest?.slot;
            let inner = program.heaviest_in(slot)?;
            (program.is_mostly_futures(slot) && !inner.slots.is_empty()).then(|| link(inner))
        };
        std::iter::successors(Some(link(future)), next).collect()
    }
}
