//! Builds programs for tests, laid out as rustc would without padding: a tag of 8 bytes, what
//! several states share, then each state's own.

use super::code::{CallSite, Code, Signature};
use crate::flow::Flow;
use crate::model::{Future, FutureId, Location, Program, Slot, SlotKind, State};
use crate::name::Name;
use crate::span::Span;
use crate::ty::{Path, Type};

const TAG: u64 = 8;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kept {
    Argument(&'static str, u64),
    Local(&'static str, u64),
    Await(FutureId),
    /// Two futures in one value of this size.
    Both(FutureId, FutureId, u64),
}

impl Program {
    pub(crate) fn sample() -> Program {
        Program {
            pointer_size: 8,
            ..Program::default()
        }
    }

    /// Adds a fn of the package `app`, or of a dependency if its path starts with `dep::`.
    pub(crate) fn add(&mut self, path: &str, states: &[&[Kept]]) -> FutureId {
        let mut all: Vec<Kept> = Vec::new();
        for held in states.concat() {
            all.extend(Some(held).filter(|held| !all.contains(held)));
        }
        let slots: Vec<Slot> = all.iter().map(|held| self.slot(*held)).collect();
        let is_shared =
            |held: &Kept| states.iter().filter(|state| state.contains(held)).count() > 1;
        let state = |held: &&[Kept]| {
            let (live, mut reserved): (Vec<_>, Vec<_>) =
                (0..all.len()).partition(|at| held.contains(&all[*at]));
            reserved.retain(|at| is_shared(&all[*at]));
            let bytes: u64 = live.iter().chain(&reserved).map(|at| slots[*at].size).sum();
            let (location, end) = (None, TAG + bytes);
            State {
                location,
                end,
                live,
                reserved,
            }
        };
        let states: Vec<State> = states.iter().map(state).collect();
        let id = FutureId(self.futures.len());
        let package = (!path.starts_with("dep::")).then(|| "app".to_owned());
        self.futures.push(Future {
            id,
            name: Name {
                krate: package.clone(),
                item: Type::parse(path).unwrap().as_path().unwrap().clone(),
                ..Name::default()
            },
            package,
            location: Some(Location {
                file: "src/lib.rs".into(),
                line: id.0 + 1,
            }),
            size: states.iter().map(|state| state.end).fold(TAG, u64::max),
            align: 1,
            slots,
            states,
            ..Future::default()
        });
        id
    }

    fn slot(&self, held: Kept) -> Slot {
        let (kind, name, size, futures) = match held {
            Kept::Argument(name, size) => (SlotKind::Captured, name, size, vec![]),
            Kept::Local(name, size) => (SlotKind::Local, name, size, vec![]),
            Kept::Await(id) => (SlotKind::Awaited, "await", self[id].size, vec![id]),
            Kept::Both(one, other, size) => (SlotKind::Awaited, "await", size, vec![one, other]),
        };
        Slot {
            name: name.to_owned(),
            kind,
            ty: Type::parse(&format!("[u8; {size}]")),
            size,
            location: None,
            futures,
            saved: None,
            capture: None,
        }
    }
}

/// Code in which every fn takes an attribute, and no body is known.
pub(crate) struct Editable;

impl Code for Editable {
    fn flow(&self, _: &Future) -> Option<Flow> {
        None
    }

    fn can_allocate(&self, _: &Future) -> bool {
        true
    }

    fn signature(&self, future: &Future) -> Option<Signature> {
        Some(Signature {
            line: future.location.as_ref()?.line,
            is_async: true,
            ..Signature::default()
        })
    }

    fn declares(&self, _: &Location, _: &str) -> bool {
        true
    }

    fn is_expression(&self, _: &Span) -> bool {
        true
    }

    fn call(&self, _: &Span) -> Option<CallSite> {
        None
    }

    fn is_plain_data(&self, _: &Future, _: &Path) -> bool {
        false
    }
}
