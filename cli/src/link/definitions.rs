//! The async bodies that the MIR dumps describe, and which of them an instantiation is of.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{self, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;

use super::hidden;
use super::matching::Match;
use super::sizes::Instance;
use crate::collect::{Output, Unit};
use crate::model::Location;
use crate::parse::outline::{self, Outline};
use crate::parse::source::Source;
use crate::ty::{Path, Piece, Type};

/// Outweighs any likeness of paths.
const SAME_CRATE_SCORE: usize = 1000;

pub(super) struct Definition<'a> {
    pub unit: &'a Unit,
    pub dump: PathBuf,
    pub outline: Outline,
    /// The fn's signature, or the start of a block.
    pub location: Location,
    /// Whether the user wrote `async {`, as opposed to a fn whose body this is.
    pub is_written_block: bool,
    /// Whether a macro returns it as `Pin<Box<dyn Future>>`.
    pub is_boxed_by_macro: bool,
    /// Its one size, once we know that it is not generic.
    concrete_size: Cell<Option<u64>>,
    is_used: Cell<bool>,
}

pub(super) struct Found<'a> {
    pub definition: Rc<Definition<'a>>,
    /// The instantiation's path, spelled as in the defining crate.
    pub path: Path,
    pub arguments: HashMap<Piece, Type>,
}

pub(super) struct Definitions<'a> {
    sources: Sources<'a>,
    /// Those of the crate being linked.
    current: HashMap<Path, Rc<Definition<'a>>>,
    /// Those of the current crate that can have instantiations under other paths.
    generic: HashMap<String, Vec<Rc<Definition<'a>>>>,
    /// Every library's, by the name of the enclosing fn, with its type where that is known and
    /// fixed. Few of a dependency's are ever read.
    libraries: HashMap<String, Vec<Dump<'a>>>,
    selected: Vec<Rc<Definition<'a>>>,
}

struct Dump<'a> {
    unit: &'a Unit,
    path: PathBuf,
    definition: OnceCell<Option<Rc<Definition<'a>>>>,
}

impl<'a> Definitions<'a> {
    pub(super) fn new(root: &'a path::Path) -> Self {
        let files = RefCell::default();
        Definitions {
            sources: Sources { root, files },
            current: HashMap::new(),
            generic: HashMap::new(),
            libraries: HashMap::new(),
            selected: Vec::new(),
        }
    }

    /// Makes `unit` the current crate, and says whether all its dumps could be read.
    pub(super) fn enter(&mut self, unit: &'a Unit) -> Result<bool> {
        self.current.clear();
        let mut is_described = true;
        for path in unit.output.dumps()? {
            let definition = OnceCell::new();
            let dump = Dump {
                unit,
                path,
                definition,
            };
            if unit.package.is_none() {
                if let Some(name) = dump.fn_name() {
                    self.libraries.entry(name).or_default().push(dump);
                }
            } else if let Some(definition) = dump.read(&self.sources) {
                self.selected.push(definition.clone());
                self.current
                    .insert(definition.outline.path.clone(), definition);
            } else {
                is_described = false;
            }
        }
        Ok(is_described)
    }

    /// A definition is not generic if the crate has a layout under its very path.
    pub(super) fn note_concrete(&mut self, instances: &[Instance]) {
        for instance in instances {
            if let Some(definition) = self.current.get(&instance.ty.path) {
                definition.concrete_size.set(Some(instance.layout.size));
            }
        }
        self.generic.clear();
        for (path, definition) in &self.current {
            let mut key = path.last_name().unwrap_or_default().to_owned();
            if definition.concrete_size.get().is_none() {
                self.generic
                    .entry(key.clone())
                    .or_default()
                    .push(definition.clone());
            } else {
                // Thousands of types can each have a method of one name.
                key = path.short().to_string();
            }
            if definition.unit.is_library {
                self.libraries.entry(key).or_default().push(Dump {
                    unit: definition.unit,
                    path: definition.dump.clone(),
                    definition: Some(definition.clone()).into(),
                });
            }
        }
    }

    pub(super) fn find(&self, instance: &Instance) -> Option<Found<'a>> {
        let path = &instance.ty.path;
        let found = match self.current.get(path) {
            Some(definition) => Found {
                definition: definition.clone(),
                path: path.clone(),
                arguments: HashMap::new(),
            },
            None => self.best_match(instance)?,
        };
        found.definition.is_used.set(true);
        Some(found)
    }

    fn best_match(&self, instance: &Instance) -> Option<Found<'a>> {
        let path = &instance.ty.path;
        let name = path.last_name()?;
        let own = self.generic.get(name).into_iter().flatten().cloned();
        let keys = BTreeSet::from([name.to_owned(), path.short().to_string()]);
        let dumps = keys
            .iter()
            .filter_map(|key| self.libraries.get(key))
            .flatten();
        let foreign = dumps.filter_map(|dump| dump.read(&self.sources));
        let is_current = |definition: &Rc<Definition<'a>>| {
            let namesake = self.current.get(&definition.outline.path);
            namesake.is_some_and(|other| Rc::ptr_eq(other, definition))
        };
        let roots = path.roots();
        let candidates = own.chain(foreign.filter(|definition| !is_current(definition)));
        let matches = candidates
            .filter(|definition| definition.fits(instance))
            .filter_map(|definition| {
                let is_own = is_current(&definition);
                let (found, path) = Match::of(&definition.outline.path, path, is_own)?;
                let is_named = roots.contains(&&*definition.unit.crate_name);
                let score = found.score + SAME_CRATE_SCORE * usize::from(is_own || is_named);
                let arguments = found.arguments;
                let found = Found {
                    definition,
                    path,
                    arguments,
                };
                Some((score, found))
            });
        let best = matches.max_by(|(score, found), (other_score, other)| {
            (score, &found.definition.dump).cmp(&(other_score, &other.definition.dump))
        });
        Some(best?.1)
    }

    /// An async fn that is not generic, if the current crate has one and yet no future with a size.
    /// Only a change in the compiler's output can explain that.
    pub(super) fn missing_from_sizes(&self) -> Option<Path> {
        let mut all = self.current.values();
        if all.clone().any(|definition| definition.is_used.get()) {
            return None;
        }
        let plain = all.find(|definition| {
            let path = &definition.outline.path;
            path.depth() == 1 && path.is_plain() && !definition.is_written_block
        });
        Some(plain?.outline.path.item())
    }

    /// The selected packages' definitions that nothing instantiates. A crate and its tests each
    /// have their own copy of one, and an async closure has two.
    pub(super) fn unused(&self) -> Vec<Rc<Definition<'a>>> {
        let place = |definition: &Definition| {
            let Outline { path, span, .. } = &definition.outline;
            (path.item(), span.clone())
        };
        let (used, mut unused): (Vec<_>, Vec<_>) =
            (self.selected.iter().cloned()).partition(|definition| definition.is_used.get());
        let used: HashSet<_> = used.iter().map(|definition| place(definition)).collect();
        unused.retain(|definition| !used.contains(&place(definition)));
        unused
    }
}

impl<'a> Dump<'a> {
    /// The last name in a file name such as `app.net-{impl#0}-send-{closure#0}.-------.pass.mir`.
    fn fn_name(&self) -> Option<String> {
        let item = self.path.file_name()?.to_str()?.split('.').nth(1)?;
        let name = item.rsplit('-').find(|part| !part.starts_with('{'))?;
        name.split('#').next().map(str::to_owned)
    }

    fn read(&self, sources: &Sources) -> Option<Rc<Definition<'a>>> {
        let read = || {
            let outline = outline::parse(&Output::read_outline(&self.path).ok()?)?;
            Some(Rc::new(Definition::new(self, outline, sources)))
        };
        self.definition.get_or_init(read).clone()
    }
}

impl<'a> Definition<'a> {
    fn new(dump: &Dump<'a>, outline: Outline, sources: &Sources) -> Self {
        let Outline { path, span, .. } = &outline;
        let source = sources.get(&span.file);
        let is_written_block = source.starts_async_block(span);
        let item = hidden::item_as_written(path);
        let signature = item
            .last_name()
            .filter(|_| !is_written_block && !path.is_async_closure())
            .and_then(|name| source.signature_line(name, span));
        let is_async_recursion =
            signature.is_some_and(|line| source.has_attribute(line, "async_recursion"));
        Definition {
            unit: dump.unit,
            dump: dump.path.clone(),
            location: Location {
                file: span.file.clone(),
                line: signature.unwrap_or(span.line),
            },
            is_written_block,
            is_boxed_by_macro: path.depth() == 1
                && !is_written_block
                && (outline.is_async_trait || is_async_recursion),
            concrete_size: Cell::new(None),
            is_used: Cell::new(false),
            outline,
        }
    }

    /// Whether `instance` has this body's states, with as many locals in each.
    fn fits(&self, instance: &Instance) -> bool {
        let layout = &instance.layout;
        let held = instance.awaits().map(|state| {
            let locals = state.fields.iter().filter(|field| !field.is_captured);
            locals.count()
        });
        let is_uninhabited = layout.variants.is_empty();
        self.concrete_size
            .get()
            .is_none_or(|size| size == layout.size)
            && (is_uninhabited || held.eq(self.outline.awaits.iter().map(Vec::len)))
    }
}

/// Source files, each read once. One that cannot be read counts as empty.
struct Sources<'a> {
    root: &'a path::Path,
    files: RefCell<HashMap<Arc<str>, Rc<Source>>>,
}

impl Sources<'_> {
    fn get(&self, file: &Arc<str>) -> Rc<Source> {
        let read = || {
            let text = fs_err::read_to_string(self.root.join(&**file));
            Rc::new(Source::parse(&text.unwrap_or_default()))
        };
        let mut files = self.files.borrow_mut();
        files.entry(file.clone()).or_insert_with(read).clone()
    }
}
