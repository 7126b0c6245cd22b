//! The user's own code, read as advice asks for it: the selected packages' files, and the dumps.

mod allocator;
mod calls;
mod file;
mod plain_data;

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use cargo_metadata::{Package, Target};
use walkdir::WalkDir;

pub(crate) use self::allocator::Allocator;
pub(crate) use self::file::SourceFile;
use self::plain_data::Types;
use crate::analysis::code::{CallSite, Code, Signature};
use crate::collect::Project;
use crate::flow::Flow;
use crate::measure::Setup;
use crate::model::{Future, Location};
use crate::name::Form;
use crate::span::Span;
use crate::{parse, ty};

pub(crate) struct Workspace<'a> {
    root: &'a Path,
    setup: &'a Setup,
    /// The selected members, by their folders with all links resolved.
    packages: HashMap<PathBuf, &'a Package>,
    /// Where build scripts put what they generate.
    build_directory: PathBuf,
    files: RefCell<HashMap<Arc<str>, Option<Rc<SourceFile>>>>,
    allocators: RefCell<HashMap<PathBuf, Allocator>>,
    types: RefCell<HashMap<String, Types>>,
}

impl<'a> Workspace<'a> {
    pub(crate) fn new(project: &'a Project, setup: &'a Setup) -> Result<Self> {
        let selected = project.selected()?;
        let mut packages = HashMap::new();
        for package in &project.metadata.packages {
            if selected.contains_key(&package.id) {
                let folder = package.manifest_path.with_file_name("");
                packages.insert(fs_err::canonicalize(folder)?, package);
            }
        }
        Ok(Workspace {
            root: project.root(),
            setup,
            packages,
            build_directory: fs_err::canonicalize(project.target_directory()?)?,
            files: RefCell::default(),
            allocators: RefCell::default(),
            types: RefCell::default(),
        })
    }

    /// The file that the compiler calls `name`, if the user writes it as part of a selected package.
    pub(crate) fn file(&self, name: &Arc<str>) -> Option<Rc<SourceFile>> {
        let read = || {
            let path = fs_err::canonicalize(self.root.join(&**name)).ok()?;
            self.package_of(&path)
                .filter(|_| !path.starts_with(&self.build_directory))?;
            let text = fs_err::read_to_string(&path).ok()?;
            let file = SourceFile::parse(path, text);
            (!file.is_generated()).then(|| Rc::new(file))
        };
        self.files
            .borrow_mut()
            .entry(name.clone())
            .or_insert_with(read)
            .clone()
    }

    /// The selected package whose manifest is the nearest above a file.
    pub(crate) fn package_of(&self, path: &Path) -> Option<&'a Package> {
        let folder = path
            .ancestors()
            .find(|folder| folder.join("Cargo.toml").is_file())?;
        self.packages.get(folder).copied()
    }

    /// The least that the crates of this name in `package` have.
    pub(crate) fn allocator(&self, package: &Package, krate: Option<&str>) -> Allocator {
        let features = self
            .setup
            .features
            .get(&**package.name)
            .cloned()
            .unwrap_or_default();
        let of = |target: &Target| {
            let root = target.src_path.as_std_path();
            let read =
                || Allocator::of(&fs_err::read_to_string(root).unwrap_or_default(), &features);
            *self
                .allocators
                .borrow_mut()
                .entry(root.to_owned())
                .or_insert_with(read)
        };
        targets(package, krate)
            .map(of)
            .min()
            .unwrap_or(Allocator::None)
    }

    fn owner(&self, future: &Future) -> Option<&'a Package> {
        let mut packages = self.packages.values().copied();
        packages.find(|package| future.package.as_deref() == Some(&package.name))
    }
}

/// The text of each Rust file beside or below the roots of a package's crates.
fn sources(package: &Package) -> impl Iterator<Item = String> {
    let roots = package
        .targets
        .iter()
        .filter(|target| !target.is_custom_build());
    let mut folders: Vec<_> = roots
        .filter_map(|target| target.src_path.parent())
        .collect();
    folders.sort();
    folders.dedup_by(|inner, outer| inner.starts_with(outer));
    let entries = folders.into_iter().flat_map(WalkDir::new).flatten();
    let files = entries.filter(|entry| entry.path().extension().is_some_and(|it| it == "rs"));
    files.flat_map(|entry| fs_err::read_to_string(entry.path()))
}

/// The targets that compile to the crate `krate`. A library and a binary can share a name.
pub(crate) fn targets<'p>(
    package: &'p Package,
    krate: Option<&str>,
) -> impl Iterator<Item = &'p Target> {
    let targets = package.targets.iter();
    targets.filter(move |target| Some(&*target.name.replace('-', "_")) == krate)
}

impl Code for Workspace<'_> {
    fn flow(&self, future: &Future) -> Option<Flow> {
        parse::flow::parse(&fs_err::read_to_string(future.dump.as_ref()?).ok()?)
    }

    fn can_allocate(&self, future: &Future) -> bool {
        let allocator = |package| self.allocator(package, future.name.krate.as_deref());
        self.owner(future).map(allocator) > Some(Allocator::None)
    }

    fn signature(&self, future: &Future) -> Option<Signature> {
        let (name, at) = (future.name.item.last_name()?, future.location.as_ref()?);
        match future.name.form {
            Form::Fn | Form::Returned => self.file(&at.file)?.signature(name, at.line),
            Form::AsyncBlock => self.file(&at.file)?.returning(name, at.line),
            Form::AsyncClosure | Form::Type => None,
        }
    }

    fn declares(&self, location: &Location, name: &str) -> bool {
        self.file(&location.file).is_some_and(|file| {
            let mut words = file
                .line(location.line)
                .split(|c: char| !c.is_alphanumeric() && c != '_');
            words.any(|word| word == name)
        })
    }

    fn is_expression(&self, span: &Span) -> bool {
        self.file(&span.file)
            .is_some_and(|file| calls::is_expression(&file, span))
    }

    fn call(&self, span: &Span) -> Option<CallSite> {
        calls::call(&*self.file(&span.file)?, span)
    }

    fn is_plain_data(&self, future: &Future, ty: &ty::Path) -> bool {
        let Some(package) = self.owner(future) else {
            return false;
        };
        let mut types = self.types.borrow_mut();
        let types = types
            .entry(package.name.to_string())
            .or_insert_with(|| Types::of(sources(package)));
        types.is_plain(ty)
    }
}
