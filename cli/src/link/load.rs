//! All of linking that reads files: the dumps, and the sources that they point into.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::{self, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::crates::{Crate, CrateId, Crates, Owner};
use super::definition::Definition;
use super::hidden;
use super::matching::Parameters;
use super::sizes::Sizes;
use super::wrappers::{Wrapper, body_in};
use crate::collect::{Output, RECOVERED, Unit};
use crate::library::{BOXED_POINTERS, DYN_POINTERS};
use crate::model::Location;
use crate::parse::digest::Digest;
use crate::parse::outline::{self, Outline};
use crate::parse::scan::last_name;
use crate::parse::source::Source;
use crate::ty::{Path, Piece, Type};

pub(super) fn crates(units: &[Unit]) -> Crates {
    let ids = units.iter().map(|unit| unit.output.id());
    let ids: HashMap<String, CrateId> = ids.zip(0..).collect();
    let all = units.iter().map(|unit| {
        let dependencies = unit.contents.dependencies.iter();
        Crate {
            name: unit.crate_name.clone(),
            owner: unit.package.clone().map(|package| Owner {
                package,
                kind: unit.target,
                crate_name: unit.crate_name.clone(),
            }),
            dependencies: dependencies.filter_map(|id| ids.get(id).copied()).collect(),
        }
    });
    Crates::new(all.collect())
}

/// The last name in a file name such as `app.net-{impl#0}-send-{closure#0}.-------.pass.mir`.
pub(super) fn fn_name(dump: &path::Path) -> Option<String> {
    let item = dump.file_name()?.to_str()?.split('.').nth(1)?;
    let name = item.rsplit('-').find(|part| !part.starts_with('{'))?;
    name.split('#').next().map(str::to_owned)
}

/// With the types of temporaries, which take reading the whole dump.
pub(super) fn whole_outline(dump: &path::Path) -> Option<Outline> {
    outline::parse(&fs_err::read_to_string(dump).ok()?)
}

/// What a crate's other output says of its async bodies. For a dependency there is none.
#[derive(Default)]
pub(super) struct Surroundings<'a> {
    sizes: Option<&'a Sizes<'a>>,
    /// The paths of the fns that return a `Pin<Box<dyn ..>>`.
    erasing_fns: HashSet<&'a str>,
    /// The bodies that a fn returns in a `Boxed`.
    boxed: HashSet<Path>,
}

impl<'a> Surroundings<'a> {
    pub(super) fn new(sizes: &'a Sizes, digest: &Digest<'a>) -> Self {
        let erasing = digest
            .fns
            .iter()
            .filter(|it| hidden::is_boxed_dyn(it.returns));
        let boxed = digest.fns.iter().filter_map(|signature| {
            Wrapper::HANDLES
                .contains(&last_name(signature.returns))
                .then_some(())?;
            let ty = Type::parse(signature.returns)?;
            let (wrapper, future) = Wrapper::of(ty.as_path()?)?;
            body_in(future)
                .filter(|_| wrapper == Wrapper::Boxed)
                .cloned()
        });
        Surroundings {
            sizes: Some(sizes),
            erasing_fns: erasing.map(|signature| signature.path).collect(),
            boxed: boxed.collect(),
        }
    }
}

/// Source files, each read once. One that cannot be read counts as empty.
pub(super) struct Sources<'a> {
    root: &'a path::Path,
    files: RefCell<HashMap<Arc<str>, Rc<Source>>>,
}

impl<'a> Sources<'a> {
    pub(super) fn new(root: &'a path::Path) -> Self {
        let files = RefCell::default();
        Sources { root, files }
    }

    pub(super) fn get(&self, file: &Arc<str>) -> Rc<Source> {
        let read = || {
            let text = fs_err::read_to_string(self.root.join(&**file));
            Rc::new(Source::parse(&text.unwrap_or_default()))
        };
        let mut files = self.files.borrow_mut();
        files.entry(file.clone()).or_insert_with(read).clone()
    }

    /// `None` if the dump cannot be read.
    pub(super) fn definition(
        &self,
        krate: CrateId,
        dump: PathBuf,
        around: &Surroundings,
    ) -> Option<Rc<Definition>> {
        let is_recovered = dump.extension().is_some_and(|it| it == RECOVERED);
        let outline = match is_recovered {
            true => whole_outline(&dump)?,
            false => outline::parse(&Output::read_outline(&dump).ok()?)?,
        };
        let Outline {
            path, span, header, ..
        } = &outline;
        let source = self.get(&span.file);
        let function = source.function(hidden::item_as_written(path).last_name()?, span);
        let is_written_block = source.starts_async_block(span);
        let is_fn = !is_written_block && !path.is_async_closure();
        let parent = header.rsplitn(path.depth() + 1, "::").last()?;
        let is_erased = around.erasing_fns.contains(parent);
        let is_returned = is_fn
            || (path.depth() == 1
                && (is_erased || function.is_none_or(|it| it.future_depth == Some(0))));

        let is_type = |name: &str| around.sizes.is_some_and(|sizes| sizes.has_type(name));
        let mut parameters = Parameters::of(path, is_type);
        let item = path.item();
        let own = item
            .arguments()
            .iter()
            .flat_map(|ty| &ty.0)
            .filter_map(Piece::as_word);
        parameters.0.extend(own.map(str::to_owned));
        parameters
            .0
            .extend(function.iter().flat_map(|it| it.generics.clone()));
        Some(Rc::new(Definition {
            krate,
            dump,
            is_recovered,
            parameters,
            location: Location {
                file: span.file.clone(),
                line: function
                    .filter(|_| is_fn)
                    .map_or(span.line, |it| it.declaration.line),
            },
            is_written_block,
            is_public: is_returned && function.is_none_or(|it| it.declaration.is_public),
            boxed_in: match is_fn {
                true if is_erased => Some(DYN_POINTERS),
                true if around.boxed.contains(path) => Some(BOXED_POINTERS),
                _ => None,
            },
            concrete_size: None.into(),
            outline,
        }))
    }
}
