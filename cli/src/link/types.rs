//! Adds the selected crates' own types that implement `Future`.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::crates::{CrateId, Crates, Origins};
use super::futures::Draft;
use super::generics::Item;
use super::matching::{Matcher, Parameters, highest};
use super::value::{Value, fill_fields};
use super::{Linker, Printed};
use crate::model::Location;
use crate::name::Form;
use crate::parse::digest::Signature;
use crate::parse::scan::last_name;
use crate::ty::{Path, Piece, Segment, Type};

const POLL: &str = "poll";
const FUTURE: &str = "Future";

/// The types that have a fn with the signature of `Future::poll`, by their name.
pub(super) type FutureTypes = BTreeMap<String, Vec<Value>>;

impl Printed<'_> {
    /// The type and the trait of each `poll` that the crate instantiates.
    fn polls(&self) -> impl Iterator<Item = (Type, Type)> {
        let paths = self.fns.get(POLL).into_iter().flatten();
        paths.filter_map(|path| match &Type::parse(path)?.as_path()?.0[..] {
            [.., Segment::Impl { ty, of: Some(of) }, _] => Some((ty.clone(), of.clone())),
            _ => None,
        })
    }

    /// The types whose `Future::poll` the crate instantiates.
    pub(super) fn polled(&self) -> impl Iterator<Item = Type> {
        self.polls()
            .filter_map(|(ty, of)| is_future(&of).then_some(ty))
    }
}

fn is_future(of: &Type) -> bool {
    of.as_path().and_then(Path::last_name) == Some(FUTURE)
}

impl Linker<'_> {
    pub(super) fn add_types(&mut self, printed: &Printed) {
        for signature in &printed.digest.fns {
            if let Some((name, value)) = self.future_type(signature, printed) {
                self.future_types.entry(name).or_default().push(value);
            }
        }
        for (ty, of) in printed.polls() {
            self.add_type(&ty, is_future(&of), printed);
        }
    }

    /// Adds the generic types that are built and never polled. `returned` has the types and sizes
    /// of what fns return, whose rows stand for the types in them.
    pub(super) fn add_unpolled_types(&mut self, printed: &Printed, returned: &[(Type, u64)]) {
        let polled: HashSet<Type> = printed.polls().map(|(ty, _)| ty).collect();
        let mut covered: HashMap<&Piece, u64> = HashMap::new();
        for (ty, size) in returned {
            ty.visit(&mut |piece| {
                let largest = covered.entry(piece).or_default();
                *largest = *size.max(largest);
            });
        }
        let mut built = Vec::new();
        for namesakes in self.future_types.values() {
            let mut homes = HashSet::new();
            for value in namesakes.iter().filter(|it| it.parameters.are_in(&it.ty)) {
                let krate = Some(value.krate).filter(|it| *it != printed.krate);
                // A module with a crate's name is printed like that crate.
                let origins = self.definitions.origins(printed.krate, &value.item.path);
                if krate.is_none() && !origins.named.is_empty() {
                    continue;
                }
                let prefix = krate.map(|it| format!("{}::", self.crates.all[it].name));
                homes.insert(format!("{}{:#}", prefix.unwrap_or_default(), value.ty));
            }
            // Without a `poll` to go by, only the path of its definition tells it from a namesake.
            let layouts = printed.sizes.like(&namesakes[0].ty).into_iter();
            built.extend(layouts.filter(|(ty, _)| homes.contains(&format!("{ty:#}"))));
        }
        for (ty, size) in built {
            let is_covered = covered.get(&ty.0[0]).is_some_and(|it| *it >= size);
            if !is_covered && !polled.contains(&ty) {
                self.add_type(&ty, false, printed);
            }
        }
    }

    fn future_type(&self, signature: &Signature, printed: &Printed) -> Option<(String, Value)> {
        let Signature {
            path,
            arguments,
            returns,
            span,
        } = signature;
        let is_poll = path.ends_with(">::poll") && last_name(returns) == "Poll";
        let (pin, context) = arguments
            .strip_prefix("_1: ")
            .filter(|_| is_poll)?
            .split_once(", _2: ")?;
        let pin = Type::parse(pin).filter(|_| last_name(context) == "Context")?;
        let [Type(pieces)] = pin.as_path()?.arguments() else {
            return None;
        };
        let Piece::Path(path) = pieces.get(2)? else {
            return None;
        };
        let source = self.sources.get(&span.file);
        let function = source.function(POLL, span);
        // A trait that is not declared here can be `Future` under another name.
        let of = function
            .and_then(|it| it.owner.as_ref())
            .map(|it| it.of.as_deref());
        let is_declared = |name| source.declaration(name, span.line).is_some();
        if of.is_some_and(|of| of.is_none_or(|of| of != FUTURE && is_declared(of))) {
            return None;
        }
        let mut parameters = Parameters::of(path, |name| printed.sizes.has_type(name));
        parameters
            .0
            .extend(function.iter().flat_map(|it| it.generics.clone()));
        let name = path.last_name()?;
        let declaration = source.declaration(name, span.line);
        let line = declaration
            .or(function.map(|it| &it.declaration))
            .map_or(span.line, |it| it.line);
        let value = Value {
            krate: printed.krate,
            item: Item {
                owner: self.crates.owner(printed.krate)?.clone(),
                path: path.clone(),
                span: span.clone(),
            },
            form: Form::Type,
            handle: None,
            ty: Type(vec![Piece::Path(path.clone())]),
            parameters,
            location: Location {
                file: span.file.clone(),
                line,
            },
            is_public: declaration.is_none_or(|it| it.is_public),
        };
        Some((name.to_owned(), value))
    }

    /// Adds `ty` if it has a definition, or else if this crate polls it as a `Future`.
    fn add_type(&mut self, ty: &Type, is_polled: bool, printed: &Printed) -> Option<()> {
        let (path, viewer) = (ty.as_path()?, printed.krate);
        let origins = self.definitions.origins(viewer, path);
        let best = best_matches(&self.future_types, ty, &origins, self.crates);
        let is_generic = |value: &Value| value.parameters.are_in(&value.ty);
        let (mut draft, item) = match &best[..] {
            // One that is not generic has been measured in its own crate.
            [(value, _), ..] if value.krate != viewer && !is_generic(value) => return None,
            [(value, merged)] => (value.draft(merged.as_path()?, 0), Some(*value)),
            [(value, _), ..] => (self.unplaced(value.krate, path, printed), None),
            [] if !is_polled => return None,
            [] if origins.is_local && origins.named.is_empty() => {
                (self.unplaced(viewer, path, printed), None)
            }
            [] => {
                // It may be a selected crate's generic type, under the name of a re-export.
                let has_generic_type = |krate: &CrateId| {
                    self.future_types
                        .values()
                        .flatten()
                        .any(|it| it.krate == *krate && is_generic(it))
                };
                let selected = self.crates.selected_origins(&origins).into_iter();
                let krate = selected
                    .filter(|_| !path.arguments().is_empty())
                    .find(has_generic_type)?;
                (self.unplaced(krate, path, printed), None)
            }
        };
        let layout = printed.sizes.layout_of(ty)?;
        if let Some(value) = item {
            self.generics
                .instantiate(value.item.clone(), layout.size, value.krate != viewer);
        }
        draft.future.size = layout.size;
        self.futures.add(draft, |future| {
            fill_fields(future, ty, layout, &printed.sizes)
        });
        Some(())
    }

    fn unplaced(&self, krate: CrateId, path: &Path, printed: &Printed) -> Draft {
        Draft::new(
            self.crates.owner(krate),
            &self.inside(krate, path, printed),
            Form::Type,
        )
    }
}

/// The definitions that match `ty` equally well, each with `ty` as its own crate spells it.
fn best_matches<'a>(
    types: &'a FutureTypes,
    ty: &Type,
    origins: &Origins,
    crates: &Crates,
) -> Vec<(&'a Value, Type)> {
    let namesakes = ty.as_path().and_then(|path| types.get(path.last_name()?));
    let matches = namesakes.into_iter().flatten().filter_map(|value| {
        let is_own = value.krate == origins.viewer;
        (is_own || crates.can_be_in(origins, value.krate)).then_some(())?;
        let (matched, ty) = Matcher::new(&value.parameters, is_own).types(&value.ty, ty)?;
        let is_named = origins.named.contains(&value.krate);
        Some(((is_own, is_named, matched.likeness), (value, ty)))
    });
    highest(matches)
}
