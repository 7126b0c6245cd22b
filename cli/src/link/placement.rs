//! Finds where each async body that the compiler printed is defined, and so whose it is.
//!
//! There is no outcome that drops one. It is a dependency's only if its definition is found
//! there, or if no selected crate can have defined it.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use super::crates::{CrateId, Crates, Origins};
use super::definition::Definition;
use super::matching::{Match, Matcher, Parameters, highest};
use super::sizes::Instance;
use crate::ty::Path;

pub(super) enum Placement {
    Defined(Found),
    /// It may be a selected crate's, so it counts as this one's.
    Unplaced(CrateId),
    Dependency,
}

pub(super) struct Found {
    pub definition: Rc<Definition>,
    /// The instantiation's path, spelled as in the defining crate.
    pub path: Path,
    pub matched: Match,
}

type Lazy<'a> = LazyCell<Option<Rc<Definition>>, Box<dyn FnOnce() -> Option<Rc<Definition>> + 'a>>;

pub(super) struct Definitions<'a> {
    crates: &'a Crates,
    selected: HashMap<CrateId, Index>,
    /// By the name of the fn that they are in. Few are ever read.
    dependencies: HashMap<String, Vec<(CrateId, Lazy<'a>)>>,
}

/// One selected crate's definitions.
#[derive(Default)]
struct Index {
    all: Vec<Rc<Definition>>,
    by_path: HashMap<Path, Rc<Definition>>,
    /// Thousands of impls can each have a method of one name, but they differ in some other word.
    by_rarest_word: HashMap<String, Vec<Rc<Definition>>>,
    /// The same without the modules, which another crate may not see.
    by_rarest_name: HashMap<String, Vec<Rc<Definition>>>,
    by_name: HashMap<String, Vec<Rc<Definition>>>,
    modules: HashSet<String>,
}

impl<'a> Definitions<'a> {
    pub(super) fn new(crates: &'a Crates) -> Self {
        Definitions {
            crates,
            selected: HashMap::new(),
            dependencies: HashMap::new(),
        }
    }

    pub(super) fn add_selected(&mut self, krate: CrateId, all: Vec<Rc<Definition>>) {
        self.selected.insert(krate, Index::new(all));
    }

    pub(super) fn add_dependency(
        &mut self,
        krate: CrateId,
        fn_name: String,
        read: impl FnOnce() -> Option<Rc<Definition>> + 'a,
    ) {
        let namesakes = self.dependencies.entry(fn_name).or_default();
        namesakes.push((krate, LazyCell::new(Box::new(read))));
    }

    pub(super) fn of(&self, krate: CrateId) -> &[Rc<Definition>] {
        self.selected.get(&krate).map_or(&[], |index| &index.all)
    }

    /// The definition in `krate` that has this very path.
    pub(super) fn at(&self, krate: CrateId, path: &Path) -> Option<&Rc<Definition>> {
        self.selected.get(&krate)?.by_path.get(path)
    }

    pub(super) fn origins(&self, viewer: CrateId, path: &Path) -> Origins {
        let index = self.selected.get(&viewer);
        let is_module = |name: &str| index.is_some_and(|index| index.modules.contains(name));
        self.crates.origins(viewer, path, is_module)
    }

    /// Places a layout that the selected crate `viewer` printed.
    pub(super) fn place(&self, viewer: CrateId, instance: &Instance) -> Placement {
        let path = &instance.ty.path;
        if let Some(definition) = self.at(viewer, path).filter(|it| it.fits(instance)) {
            definition.concrete_size.set(Some(instance.layout.size));
            return Placement::Defined(Found {
                definition: definition.clone(),
                path: path.clone(),
                matched: Match::default(),
            });
        }
        let origins = self.origins(viewer, path);
        let accept = |definition: &Definition, matched: &Match| {
            definition.fits(instance)
                && (matched.renames == 0 || definition.has_variables_of(instance))
        };
        // A fn is printed by its own name in the module that re-exports it, even under another.
        // So its variables say more than its modules do.
        let is_alike = |definition: &Definition| {
            definition.has_variables_of(instance)
                && definition.outline.captured_types.len() == instance.ty.captures.len()
        };
        let best = self.best(&origins, path, &accept, &is_alike);
        let is_foreign = |found: &Found| self.crates.owner(found.definition.krate).is_none();
        let is_concrete = |found: &Found| found.definition.concrete_size.get().is_some();
        // Bodies that are not generic have been measured in their own crate, all at this size.
        let is_settled = best.len() == 1 || best.iter().all(is_concrete);
        match best.into_iter().next() {
            Some(found) if is_settled => Placement::Defined(found),
            Some(found) if is_foreign(&found) => Placement::Dependency,
            Some(found) => Placement::Unplaced(found.definition.krate),
            None => {
                (self.crates.fallback(&origins)).map_or(Placement::Dependency, Placement::Unplaced)
            }
        }
    }

    /// The definition of a body that `viewer` only names, if there is no doubt about it.
    pub(super) fn resolve(&self, viewer: CrateId, path: &Path) -> Option<Found> {
        let origins = self.origins(viewer, path);
        let mut best = self.best(&origins, path, &|_, matched| matched.renames == 0, &|_| {
            true
        });
        best.pop().filter(|_| best.is_empty())
    }

    /// The definitions that match equally well. The viewer's come before all others, and other
    /// selected crates' before a dependency's.
    fn best(
        &self,
        origins: &Origins,
        path: &Path,
        accept: &dyn Fn(&Definition, &Match) -> bool,
        prefer: &dyn Fn(&Definition) -> bool,
    ) -> Vec<Found> {
        let best_of = |candidates: &mut dyn Iterator<Item = &Rc<Definition>>| {
            let matches = candidates.filter_map(|it| matching(it, path, origins.viewer));
            let accepted = matches.filter(|it| accept(&it.definition, &it.matched));
            let rank = |found: &Found| {
                let is_named = origins.named.contains(&found.definition.krate);
                (
                    Reverse(found.matched.renames),
                    prefer(&found.definition),
                    is_named,
                    found.matched.likeness,
                )
            };
            let all = highest(accepted.map(|found| (rank(&found), found)));
            Some(all).filter(|all| !all.is_empty())
        };
        let (name, words) = (
            path.last_name().unwrap_or_default(),
            BTreeSet::from_iter(path.words()),
        );
        let among = |crates: &[CrateId]| {
            let indices = || crates.iter().filter_map(|id| self.selected.get(id));
            let likely =
                best_of(&mut indices().flat_map(|it| with_any_of(&it.by_rarest_name, &words)));
            let all = || indices().flat_map(|index| &index.all);
            likely
                .filter(|best| best[0].matched.renames == 0)
                .or_else(|| best_of(&mut indices().flat_map(|it| it.by_name.get(name)).flatten()))
                .or_else(|| best_of(&mut all().filter(|_| !path.is_member())))
        };
        let in_dependencies = || {
            let namesakes = self.dependencies.get(name)?.iter();
            let visible = namesakes
                .filter(|(id, _)| *id == origins.viewer || self.crates.can_be_in(origins, *id));
            best_of(&mut visible.filter_map(|(_, definition)| definition.as_ref()))
        };
        let own = self.selected.get(&origins.viewer);
        let own = own.and_then(|index| best_of(&mut with_any_of(&index.by_rarest_word, &words)));
        own.or_else(|| origins.is_local.then(|| among(&[origins.viewer]))?)
            .or_else(|| among(&self.crates.selected_origins(origins)))
            .or_else(in_dependencies)
            .unwrap_or_default()
    }
}

fn matching(definition: &Rc<Definition>, path: &Path, viewer: CrateId) -> Option<Found> {
    let parameters = match definition.concrete_size.get() {
        Some(_) => &Parameters::default(),
        None => &definition.parameters,
    };
    let matcher = Matcher::new(parameters, definition.krate == viewer);
    let (matched, path) = matcher.bodies(&definition.outline.path, path)?;
    Some(Found {
        definition: definition.clone(),
        path,
        matched,
    })
}

impl Index {
    fn new(all: Vec<Rc<Definition>>) -> Index {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        for word in all.iter().flat_map(|it| it.outline.path.words()) {
            *counts.entry(word).or_default() += 1;
        }
        let mut index = Index::default();
        for definition in &all {
            let path = &definition.outline.path;
            let mut words = path.words();
            words.retain(|word| !definition.parameters.0.contains(*word));
            let rarest = |words: &[&str]| {
                let rarest = words.iter().rev().min_by_key(|word| counts[*word]);
                rarest.map(|word| (*word).to_owned())
            };
            let (rarest_word, short) = (rarest(&words), path.short());
            let names = short.words();
            words.retain(|word| names.contains(word));
            for (table, key) in [
                (&mut index.by_rarest_word, rarest_word),
                (&mut index.by_rarest_name, rarest(&words)),
                (&mut index.by_name, path.last_name().map(str::to_owned)),
            ] {
                let key = key.unwrap_or_default();
                table.entry(key).or_default().push(definition.clone());
            }
            index.by_path.insert(path.clone(), definition.clone());
            index.modules.extend(
                definition
                    .outline
                    .header
                    .split("::")
                    .next()
                    .map(str::to_owned),
            );
        }
        index.all = all;
        index
    }
}

fn with_any_of<'a>(
    table: &'a HashMap<String, Vec<Rc<Definition>>>,
    words: &'a BTreeSet<&str>,
) -> impl Iterator<Item = &'a Rc<Definition>> {
    words.iter().filter_map(|word| table.get(*word)).flatten()
}
