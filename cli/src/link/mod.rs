//! Joins the compiler's two accounts of each future into the [`Program`].
//!
//! The type sizes list every instantiation with its layout, but have no source lines and few
//! types. The MIR dumps have those, once for each definition.

mod definitions;
mod fold;
pub(crate) mod hidden;
mod matching;
mod sizes;
mod slots;

use std::collections::{HashMap, HashSet};
use std::path;

use anyhow::{Context, Result, bail};

use self::definitions::{Definitions, Found};
use self::sizes::{Instance, Sizes};
use crate::collect::Unit;
use crate::library::DYN_POINTERS;
use crate::model::{Future, FutureId, Handle, Location, Program, Unmeasured};
use crate::name::{Form, Name};
use crate::ty::Path;

pub(crate) fn link(units: &[Unit], root: &path::Path, pointer_size: u64) -> Result<Program> {
    let names = units.iter().map(|unit| &*unit.crate_name);
    let mut linker = Linker {
        program: Program {
            pointer_size,
            ..Program::default()
        },
        definitions: Definitions::new(root),
        crates: names.chain(["std", "core", "alloc"]).collect(),
        known: HashMap::new(),
        occurrences: HashMap::new(),
        depths: Vec::new(),
    };
    for unit in units {
        linker.add(unit).with_context(|| {
            format!(
                "cannot read the sizes that the compiler printed for `{}`; if deleting {} does \
                 not help, this compiler needs a newer cargo-future-size",
                unit.crate_name,
                unit.output.directory.display(),
            )
        })?;
    }
    Ok(linker.finish())
}

struct Linker<'a> {
    program: Program,
    definitions: Definitions<'a>,
    crates: HashSet<&'a str>,
    /// A future shows up in every crate that uses it, and again in a crate's tests.
    known: HashMap<Identity, FutureId>,
    /// How often the current crate has had each.
    occurrences: HashMap<Identity, usize>,
    /// For each future, how many closures and blocks deep it is in its fn.
    depths: Vec<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Identity {
    package: Option<String>,
    name: Name,
    /// Tells apart those that one crate has several of, such as `f<a::Id>` and `f<b::Id>`.
    occurrence: usize,
    location: Option<Location>,
    size: u64,
}

impl<'a> Linker<'a> {
    fn add(&mut self, unit: &'a Unit) -> Result<()> {
        let is_described = self.definitions.enter(unit)?;
        if unit.package.is_none() {
            return Ok(());
        }
        let text = fs_err::read(unit.output.sizes())?;
        let text = String::from_utf8_lossy(&text);
        let (instances, mut sizes) = Sizes::parse(&text)?;
        self.definitions.note_concrete(&instances);
        self.occurrences.clear();
        for instance in &instances {
            let id = self.add_instance(instance, unit, is_described, &sizes);
            sizes.register(instance, id);
        }
        for (id, handle) in sizes.wrapped() {
            self.program.futures[id.0].handle = Some(handle);
        }
        if !is_described {
            self.program.undescribed.insert(unit.crate_name.clone());
        }
        if let Some(path) = self.definitions.missing_from_sizes() {
            bail!("`{path}` is not among them");
        }
        Ok(())
    }

    fn add_instance(
        &mut self,
        instance: &Instance,
        unit: &Unit,
        is_described: bool,
        sizes: &Sizes,
    ) -> FutureId {
        let found = self.definitions.find(instance);
        let path = &instance.ty.path;
        let home = match &found {
            Some(found) => Some(found.definition.unit),
            None => {
                // Listing a dependency's future by mistake is better than missing one of ours.
                let is_local =
                    |root: &&str| *root == unit.crate_name || !self.crates.contains(root);
                let is_ours = !is_described || path.roots().iter().any(is_local);
                if is_ours {
                    self.program.undescribed.insert(unit.crate_name.clone());
                }
                is_ours.then_some(unit)
            }
        };
        let home = home.filter(|home| home.package.is_some());
        let definition = found.as_ref().map(|found| &found.definition);
        let path = match &found {
            Some(Found { path, .. }) if home.is_some() => path,
            _ => path,
        };
        let is_written_block = definition.map_or(path.depth() > 1, |found| found.is_written_block);
        let mut identity = Identity {
            package: home.and_then(|home| home.package.clone()),
            name: name(home, path, is_written_block),
            occurrence: 0,
            location: definition.map(|definition| definition.location.clone()),
            size: instance.layout.size,
        };
        // An async closure has a second body for being called by value, which says nothing new.
        if identity.name.form != Form::AsyncClosure {
            let count = self.occurrences.entry(identity.clone()).or_default();
            identity.occurrence = std::mem::replace(count, *count + 1);
        }
        if let Some(id) = self.known.get(&identity) {
            return *id;
        }

        let id = FutureId(self.program.futures.len());
        let machine = slots::arrange(instance, found.as_ref(), sizes);
        let is_boxed_by_macro = definition.is_some_and(|found| found.is_boxed_by_macro);
        self.program.futures.push(Future {
            id,
            name: identity.name.clone(),
            package: identity.package.clone(),
            location: identity.location.clone(),
            size: instance.layout.size,
            is_bound: false,
            align: instance.layout.align,
            slots: machine.slots,
            start: machine.start,
            states: machine.states,
            body: None,
            is_folded: false,
            handle: is_boxed_by_macro.then_some(Handle {
                size: DYN_POINTERS * self.program.pointer_size,
                is_box: true,
            }),
            dump: definition.map(|definition| definition.dump.clone()),
        });
        self.depths.push(path.depth());
        self.known.insert(identity, id);
        id
    }

    fn finish(mut self) -> Program {
        let mut unused = self.definitions.unused();
        // A fn before its blocks, which say nothing more if the fn has no instantiation either.
        unused.sort_by_key(|definition| definition.outline.path.depth());
        let mut items = HashSet::new();
        for definition in unused {
            let (unit, path) = (definition.unit, &definition.outline.path);
            let name = name(Some(unit), path, definition.is_written_block);
            let is_new = items.insert((&unit.package, &unit.crate_name, name.item.clone()));
            if is_new {
                self.program.unmeasured.push(Unmeasured {
                    name,
                    package: unit.package.clone().unwrap_or_default(),
                    location: definition.location.clone(),
                });
            }
        }
        self.program
            .unmeasured
            .sort_by_key(|item| item.location.clone());
        fold::fold(&mut self.program.futures, &self.depths);
        self.program
    }
}

fn name(home: Option<&Unit>, path: &Path, is_written_block: bool) -> Name {
    let form = match is_written_block {
        _ if path.is_async_closure() => Form::AsyncClosure,
        true => Form::AsyncBlock,
        false => Form::Fn,
    };
    Name {
        krate: home.map(|unit| unit.crate_name.clone()),
        item: hidden::item_as_written(path),
        form,
        rank: 0,
    }
}
