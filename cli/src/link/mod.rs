//! Joins the compiler's accounts of a build into the [`Program`].
//!
//! The layouts list every instantiation with its size, but have no source lines and few types. The
//! MIR dumps have those, once for each definition. [`load`] reads the files, [`placement`] finds
//! each layout's definition, and [`bounds`] sizes what has no layout.

mod bodies;
mod bounds;
mod crates;
mod definition;
mod finish;
mod futures;
mod generics;
pub(crate) mod hidden;
mod load;
mod matching;
mod placement;
mod returned;
mod sizes;
mod slots;
mod types;
mod value;
mod wrappers;

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result};

use self::bounds::{Estimator, Export, Exports};
use self::crates::{CrateId, Crates};
use self::futures::Futures;
use self::generics::Generics;
use self::load::{Sources, Surroundings};
use self::placement::Definitions;
use self::sizes::Sizes;
use crate::collect::Unit;
use crate::model::Program;
use crate::name::TargetKind;
use crate::parse::digest::{self, Digest};
use crate::parse::instances;
use crate::ty::Type;

pub(crate) struct Options<'a> {
    /// The workspace's root, from which the compiler names its files.
    pub root: &'a Path,
    pub pointer_size: u64,
    pub is_public_only: bool,
}

pub(crate) fn link(units: &[Unit], options: &Options) -> Result<Program> {
    let (crates, sources) = (&load::crates(units), &Sources::new(options.root));
    let mut linker = Linker {
        crates,
        sources,
        definitions: Definitions::new(crates),
        future_types: BTreeMap::new(),
        returners: Vec::new(),
        methods: HashSet::new(),
        exports: Exports::new(),
        futures: Futures::default(),
        generics: Generics::default(),
        program: Program {
            pointer_size: options.pointer_size,
            ..Program::default()
        },
    };
    for (id, unit) in units
        .iter()
        .enumerate()
        .filter(|(_, unit)| unit.package.is_none())
    {
        for dump in unit.output.dumps(&unit.contents) {
            let name = load::fn_name(&dump).unwrap_or_default();
            let read = move || sources.definition(id, dump, &Surroundings::default());
            linker.definitions.add_dependency(id, name, read);
        }
    }
    for id in crates.selected() {
        let unit = &units[id];
        linker.add(id, unit).with_context(|| {
            format!(
                "cannot read the sizes that the compiler printed for `{}`; if deleting {} does \
                 not help, this compiler needs a newer cargo-future-size",
                unit.crate_name,
                unit.output.directory.display(),
            )
        })?;
    }
    linker.generics.list(&mut linker.futures);
    linker.program.futures = finish::finish(linker.futures.all, options.is_public_only);
    Ok(linker.program)
}

struct Linker<'a> {
    crates: &'a Crates,
    sources: &'a Sources<'a>,
    definitions: Definitions<'a>,
    future_types: types::FutureTypes,
    returners: Vec<returned::Returner>,
    /// The name of a type and of a fn, for each fn in an impl of the selected crates.
    methods: HashSet<(String, String)>,
    exports: Exports,
    futures: Futures,
    generics: Generics,
    program: Program,
}

/// What the compiler printed for one selected crate.
struct Printed<'a> {
    krate: CrateId,
    sizes: Sizes<'a>,
    digest: Digest<'a>,
    /// The paths of the instantiated fns, by their last name.
    fns: HashMap<&'a str, Vec<&'a str>>,
}

impl Linker<'_> {
    fn add(&mut self, krate: CrateId, unit: &Unit) -> Result<()> {
        let (text, digest) = (
            fs_err::read(unit.output.sizes())?,
            fs_err::read_to_string(unit.output.digest())?,
        );
        let text = String::from_utf8_lossy(&text);
        let (layouts, sizes) = Sizes::parse(&text)?;
        let mut printed = Printed {
            krate,
            sizes,
            digest: digest::parse(&digest).context("the digest of its fns is damaged")?,
            fns: HashMap::new(),
        };
        for (name, path) in instances::parse(&text) {
            printed.fns.entry(name).or_default().push(path);
        }
        let around = Surroundings::new(&printed.sizes, &printed.digest);
        let dumps = unit.output.dumps(&unit.contents);
        let read = Vec::from_iter(dumps.map(|dump| self.sources.definition(krate, dump, &around)));
        let is_described = read.iter().all(Option::is_some);
        if !is_described {
            self.program
                .undescribed
                .insert(unit.output.directory.clone());
        }
        self.definitions
            .add_selected(krate, read.into_iter().flatten().collect());

        self.futures.start_crate();
        self.add_bodies(&layouts, &mut printed, is_described)?;
        self.add_types(&printed);
        let returned = self.add_returned(&printed);
        self.add_unpolled_types(&printed, &returned);
        self.add_bounds(&printed);
        if unit.target == TargetKind::Lib {
            self.add_exports(&printed);
        }
        Ok(())
    }

    fn add_exports(&mut self, printed: &Printed) {
        let krate = printed.krate;
        for (name, layout) in printed.sizes.without_arguments() {
            let is_own = |ty: &Type| {
                ty.as_path()
                    .is_some_and(|it| self.definitions.origins(krate, it).is_local)
            };
            if let Some(ty) = Type::parse(layout.ty).filter(is_own) {
                let (size, align) = (layout.size, layout.align);
                self.exports
                    .entry(name.to_owned())
                    .or_default()
                    .push(Export {
                        krate,
                        ty,
                        size,
                        align,
                    });
            }
        }
    }

    /// Bounds each generic item of the crate that has no instantiation yet.
    fn add_bounds(&mut self, printed: &Printed) {
        let krate = printed.krate;
        let mut estimator = Estimator::new(
            printed,
            self.crates,
            &self.definitions,
            &self.exports,
            &mut self.futures,
            self.program.pointer_size,
        );
        for definition in self.definitions.of(krate) {
            let item = definition.item(self.crates);
            if let Some(item) = item.filter(|item| self.generics.needs_bound(item)) {
                self.generics.bound(item, estimator.body(definition));
            }
        }
        let types = self.future_types.values().flatten();
        let fns = self.returners.iter().filter(|it| !it.is_sized);
        for generic in types.chain(fns.map(|it| &it.value)) {
            if generic.krate == krate && self.generics.needs_bound(&generic.item) {
                self.generics
                    .bound(generic.item.clone(), estimator.value(generic));
            }
        }
    }
}
