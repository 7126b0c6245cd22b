//! Lower bounds for generic futures that nothing instantiates.
//!
//! Which locals a body saves at which await is settled before it is instantiated, so its dump
//! has all but their sizes. Each type counts for what it is sure to take, and a parameter for
//! nothing.

mod extent;
mod holders;

use std::collections::HashMap;
use std::rc::Rc;

use self::extent::{Arguments, Extent, Scope};
use super::crates::{CrateId, Crates};
use super::definition::Definition;
use super::futures::{Draft, Futures};
use super::placement::Definitions;
use super::value::{Value, fill_whole};
use super::{Printed, hidden, load, slots};
use crate::model::{FutureId, Location, Slot, SlotKind, State};
use crate::parse::outline::Outline;
use crate::parse::scan::last_name;
use crate::ty::Type;

/// With more sets of arguments than this, an item is bounded without them. The work stays linear.
const MOST_VARIANTS: usize = 32;

/// What is nested deeper counts for nothing, to spare our stack.
const MAX_DEPTH: usize = 200;

/// The selected crates' own types that are not generic, by name. A crate that uses one only in
/// generic code does not print it.
pub(super) type Exports = HashMap<String, Vec<Export>>;

pub(super) struct Export {
    pub krate: CrateId,
    pub ty: Type,
    pub size: u64,
    pub align: u64,
}

pub(super) struct Estimator<'a, 'd> {
    printed: &'a Printed<'a>,
    crates: &'a Crates,
    definitions: &'a Definitions<'d>,
    exports: &'a Exports,
    futures: &'a mut Futures,
    pointer_size: u64,
    /// The crate's constructions of types, by the type's name.
    constructions: HashMap<&'a str, Vec<usize>>,
    known: HashMap<Subject, Vec<(Arguments, Extent)>>,
    outlines: HashMap<*const Definition, Rc<Option<Outline>>>,
    /// What is being bounded, outermost first.
    pending: Vec<Subject>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Body(*const Definition),
    Construction(usize),
}

impl<'a, 'd> Estimator<'a, 'd> {
    pub(super) fn new(
        printed: &'a Printed,
        crates: &'a Crates,
        definitions: &'a Definitions<'d>,
        exports: &'a Exports,
        futures: &'a mut Futures,
        pointer_size: u64,
    ) -> Self {
        let mut constructions: HashMap<_, Vec<_>> = HashMap::new();
        for (index, construction) in printed.digest.constructions.iter().enumerate() {
            let name = last_name(construction.ty);
            constructions.entry(name).or_default().push(index);
        }
        Estimator {
            printed,
            crates,
            definitions,
            exports,
            futures,
            pointer_size,
            constructions,
            known: HashMap::new(),
            outlines: HashMap::new(),
            pending: Vec::new(),
        }
    }

    /// Adds the bound of an async body, and those of the generic futures in it, all unlisted.
    pub(super) fn body(&mut self, definition: &Definition) -> FutureId {
        self.body_with(definition, Arguments::new()).futures[0]
    }

    pub(super) fn value(&mut self, value: &Value) -> FutureId {
        let scope = Scope {
            krate: value.krate,
            parameters: &value.parameters,
            arguments: &Arguments::new(),
        };
        let extent = self.extent(&value.ty, &scope);
        let mut draft = value.draft(&value.item.path, extent.size);
        draft.future.align = extent.align;
        fill_whole(&mut draft.future, &value.ty, extent.futures);
        self.push(draft)
    }

    fn push(&mut self, mut draft: Draft) -> FutureId {
        (draft.future.is_bound, draft.future.is_unlisted) = (true, true);
        self.futures.push(draft)
    }

    /// Bounds `subject` once for each set of arguments.
    fn once(
        &mut self,
        subject: Subject,
        mut arguments: Arguments,
        bound: impl FnOnce(&mut Self, &Arguments) -> Extent,
    ) -> Extent {
        if self.pending.len() == MAX_DEPTH || self.pending.contains(&subject) {
            return Extent::default();
        }
        let known = self.known.entry(subject).or_default();
        let find = |arguments: &Arguments| known.iter().find(|(other, _)| other == arguments);
        if known.len() >= MOST_VARIANTS && find(&arguments).is_none() {
            arguments.clear();
        }
        if let Some((_, extent)) = find(&arguments) {
            return extent.clone();
        }
        self.pending.push(subject);
        let extent = bound(self, &arguments);
        self.pending.pop();
        self.known
            .entry(subject)
            .or_default()
            .push((arguments, extent.clone()));
        extent
    }

    fn body_with(&mut self, definition: &Definition, arguments: Arguments) -> Extent {
        self.once(Subject::Body(definition), arguments, |this, arguments| {
            let read = || Rc::new(load::whole_outline(&definition.dump));
            let whole = this.outlines.entry(definition).or_insert_with(read).clone();
            let outline = whole.as_ref().as_ref().unwrap_or(&definition.outline);
            let scope = Scope {
                krate: definition.krate,
                parameters: &definition.parameters,
                arguments,
            };
            let path = this.qualified(&outline.path, definition.krate);
            let is_own = this.crates.owner(definition.krate).is_some();
            let path = if is_own { &outline.path } else { &path };
            let mut draft = Draft::of_definition(definition, path, this.crates, this.pointer_size);
            let future = &mut draft.future;
            (future.slots, future.align) = this.slots(outline, &scope);
            (future.start, future.states) = states(outline, &future.slots);
            let end = future.largest_state().end;
            future.size = end.checked_next_multiple_of(future.align).unwrap_or(end);
            Extent {
                size: future.size,
                align: future.align,
                constant: None,
                futures: vec![this.push(draft)],
            }
        })
    }

    /// The captures, then the saved locals, with the largest alignment among them.
    fn slots(&mut self, outline: &Outline, scope: &Scope) -> (Vec<Slot>, u64) {
        let mut align = 1;
        let mut slot = |name: &str, kind, ty: Option<&Type>, location| {
            let extent = ty.map(|ty| self.extent(ty, scope)).unwrap_or_default();
            align = extent.align.max(align);
            Slot {
                name: hidden::variable_as_written(name).to_owned(),
                kind,
                ty: ty.map(hidden::type_as_written),
                size: extent.size,
                location,
                futures: extent.futures,
                saved: None,
                capture: None,
            }
        };
        let mut all = Vec::new();
        for (index, ty) in outline.captured_types.iter().enumerate() {
            let capture = outline.captures.get(&index);
            let name = capture.map_or("_", |capture| &capture.name);
            let location = capture.map(|capture| Location::from(&capture.span));
            all.push(Slot {
                capture: Some(index),
                ..slot(name, SlotKind::Captured, Some(ty), location)
            });
        }
        for (index, saved) in outline.saved.iter().enumerate() {
            let is_bool = saved.ty.as_ref().is_some_and(|ty| ty.to_string() == "bool");
            let (kind, name) = slots::classify(saved.name.as_deref(), is_bool);
            all.push(Slot {
                saved: Some(index),
                ..slot(name, kind, saved.ty.as_ref(), Some(slots::locate(saved)))
            });
        }
        (all, align)
    }
}

/// Lays the slots out as tightly as rustc could: a tag of one byte, the captures, the locals that
/// several awaits hold, and then each await's own.
fn states(outline: &Outline, slots: &[Slot]) -> (State, Vec<State>) {
    let first_local = outline.captured_types.len();
    let mut holders = vec![0; slots.len()];
    for saved in outline.awaits.iter().flatten() {
        holders[first_local + saved] += 1;
    }
    let shared = Vec::from_iter((0..slots.len()).filter(|slot| holders[*slot] > 1));
    let state = |held: &[usize]| {
        let locals = held.iter().map(|saved| first_local + saved);
        let live = Vec::from_iter((0..first_local).chain(locals));
        let reserved = Vec::from_iter(shared.iter().copied().filter(|it| !live.contains(it)));
        let sizes = live.iter().chain(&reserved).map(|slot| slots[*slot].size);
        State {
            location: slots::await_location(&live, slots),
            end: sizes.fold(1, u64::saturating_add),
            live,
            reserved,
        }
    };
    (
        state(&[]),
        outline.awaits.iter().map(|held| state(held)).collect(),
    )
}
