//! The futures found so far, each once, though it shows up in every crate that uses it.

use std::collections::HashMap;

use super::crates::{Crates, Owner};
use super::definition::Definition;
use super::hidden;
use crate::library::CARRIER_VARIABLE;
use crate::model::{Future, FutureId, Handle, Location};
use crate::name::{Form, Name};
use crate::ty::{Path, Piece, Segment, Type};

/// A future, with what only linking needs to know of it.
#[derive(Default)]
pub(super) struct Draft {
    pub future: Future,
    /// How many closures and blocks deep it is in its fn.
    pub depth: usize,
    /// The same in all instantiations of one async body, and in no other's.
    pub body: String,
    pub is_public: bool,
    pub is_compact: bool,
    /// Whether it is a block that a plain fn returns.
    pub is_returned: bool,
}

#[derive(Default)]
pub(super) struct Futures {
    pub all: Vec<Draft>,
    known: HashMap<(Identity, usize), FutureId>,
    /// How often the current crate has had each, as it may have `f<a::Id>` and `f<b::Id>`.
    occurrences: HashMap<Identity, usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Identity {
    package: Option<String>,
    name: Name,
    location: Option<Location>,
    size: u64,
    is_unlisted: bool,
}

impl Draft {
    /// `item` is spelled as inside the crate of `owner`.
    pub(super) fn new(owner: Option<&Owner>, item: &Path, form: Form) -> Draft {
        let mut item = hidden::item_as_written(item);
        // Where rustc cuts a long type short depends on its version, so leave all of it out.
        if item.is_elided() && item.to_string().contains("..") {
            item = item.rewrite(&|piece| match piece {
                Piece::Path(path) => Some(Type(vec![Piece::Path(elided(path.clone()))])),
                _ => None,
            });
            item = elided(item);
        }
        let future = Future {
            name: Name {
                krate: owner.map(|owner| owner.crate_name.clone()),
                item,
                form,
                target: owner.map(|owner| owner.kind).unwrap_or_default(),
                ..Name::default()
            },
            package: owner.map(|owner| owner.package.clone()),
            ..Future::default()
        };
        Draft {
            future,
            is_public: true,
            ..Draft::default()
        }
    }

    /// An async body, with or without a definition to say how it was written.
    pub(super) fn of_body(owner: Option<&Owner>, path: &Path, is_written_block: bool) -> Draft {
        let form = match is_written_block {
            _ if path.is_async_closure() => Form::AsyncClosure,
            true => Form::AsyncBlock,
            false => Form::Fn,
        };
        Draft {
            depth: path.depth(),
            body: format!("{path:#}"),
            ..Draft::new(owner, path, form)
        }
    }

    pub(super) fn of_definition(
        definition: &Definition,
        path: &Path,
        crates: &Crates,
        pointer_size: u64,
    ) -> Draft {
        let owner = crates.owner(definition.krate);
        let mut draft = Draft::of_body(owner, path, definition.is_written_block);
        draft.body.clone_from(&definition.outline.header);
        let mut captures = definition.outline.captures.values();
        draft.is_compact = captures.any(|capture| capture.name == CARRIER_VARIABLE);
        draft.is_public = definition.is_public;
        draft.future.location = Some(definition.location.clone());
        draft.future.dump = Some(definition.dump.clone()).filter(|_| !definition.is_recovered);
        draft.future.is_obscure = definition.is_recovered;
        draft.future.handle = definition.boxed_in.map(|pointers| Handle {
            size: pointers * pointer_size,
            is_box: true,
        });
        draft
    }
}

fn elided(mut path: Path) -> Path {
    for segment in &mut path.0 {
        if let Segment::Named { args, .. } = segment
            && !args.is_empty()
        {
            *args = vec![Type(vec![Piece::Elided])];
        }
    }
    path
}

impl Futures {
    pub(super) fn start_crate(&mut self) {
        self.occurrences.clear();
    }

    /// Adds a future with a size, unless another crate had it. Only then is `fill` called.
    pub(super) fn add(&mut self, mut draft: Draft, fill: impl FnOnce(&mut Future)) -> FutureId {
        let Future {
            package,
            name,
            location,
            size,
            ..
        } = &draft.future;
        let identity = Identity {
            package: package.clone(),
            name: name.clone(),
            location: location.clone(),
            size: *size,
            is_unlisted: draft.future.is_unlisted,
        };
        let count = self.occurrences.entry(identity.clone()).or_default();
        // An async closure has a second body for being called by value, and a fn under a budget
        // has a twin. Neither says anything new.
        let is_repeated = matches!(name.form, Form::AsyncClosure | Form::Returned);
        let key = (
            identity,
            std::mem::replace(count, *count + usize::from(!is_repeated)),
        );
        if let Some(id) = self.known.get(&key) {
            return *id;
        }
        fill(&mut draft.future);
        let id = self.push(draft);
        self.known.insert(key, id);
        id
    }

    pub(super) fn push(&mut self, mut draft: Draft) -> FutureId {
        let id = FutureId(self.all.len());
        draft.future.id = id;
        self.all.push(draft);
        id
    }

    pub(super) fn get(&mut self, id: FutureId) -> &mut Future {
        &mut self.all[id.0].future
    }
}
