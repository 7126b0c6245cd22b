//! Adds the selected crates' own types that implement `Future`.

use std::collections::BTreeMap;

use super::futures::Draft;
use super::generics::Item;
use super::matching::{Matcher, Parameters};
use super::value::{Value, fill_fields};
use super::{Linker, Printed};
use crate::model::Location;
use crate::name::Form;
use crate::parse::digest::Signature;
use crate::parse::ty_reader::last_name;
use crate::ty::{Piece, Segment, Type};

const POLL: &str = "poll";
const FUTURE: &str = "Future";

/// The types that have a fn with the signature of `Future::poll`, by their name.
pub(super) type FutureTypes = BTreeMap<String, Vec<Value>>;

impl Linker<'_> {
    pub(super) fn add_types(&mut self, printed: &Printed) {
        for signature in &printed.digest.fns {
            if let Some((name, value)) = self.future_type(signature, printed) {
                self.future_types.entry(name).or_default().push(value);
            }
        }
        for path in printed.fns.get(POLL).into_iter().flatten() {
            let path = Type::parse(path);
            if let Some([.., Segment::Impl { ty, of: Some(of) }, _]) =
                path.as_ref().and_then(Type::as_path).map(|it| &it.0[..])
            {
                self.add_type(ty, of, printed);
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

    /// Adds `ty`, whose impl of the trait `of` has a `poll` that this crate instantiates.
    fn add_type(&mut self, ty: &Type, of: &Type, printed: &Printed) -> Option<()> {
        let (path, viewer) = (ty.as_path()?, printed.krate);
        let mut origins = self.definitions.origins(viewer, path);
        let selected = self.crates.selected_origins(&origins);
        let namesakes = self
            .future_types
            .get(path.last_name()?)
            .into_iter()
            .flatten();
        let matches = namesakes.filter_map(|value| {
            let is_own = value.krate == viewer;
            (is_own || selected.contains(&value.krate)).then_some(())?;
            let (matched, ty) = Matcher::new(&value.parameters, is_own).types(&value.ty, ty)?;
            Some((
                value,
                ty,
                (
                    is_own,
                    origins.named.contains(&value.krate),
                    matched.likeness,
                ),
            ))
        });
        let draft = match matches.max_by_key(|(.., rank)| *rank) {
            // One that is not generic has been measured in its own crate.
            Some((value, ..)) if value.krate != viewer && !value.parameters.are_in(&value.ty) => {
                return None;
            }
            Some((value, merged, _)) => {
                let size = printed.sizes.layout_of(ty)?.size;
                self.generics
                    .instantiate(value.item.clone(), size, value.krate != viewer);
                value.draft(merged.as_path()?, size)
            }
            None => {
                (of.as_path()?.last_name()? == FUTURE).then_some(())?;
                // Only a generic type can be new here, under the name of a re-export.
                let mut types = self.future_types.values().flatten();
                let is_generic =
                    |it: &Value| selected.contains(&it.krate) && it.parameters.are_in(&it.ty);
                origins.is_local &= origins.named.is_empty();
                (origins.is_local || (!path.arguments().is_empty() && types.any(is_generic)))
                    .then_some(())?;
                let krate = self.crates.fallback(&origins)?;
                let mut draft = Draft::new(
                    self.crates.owner(krate),
                    &self.inside(krate, path, printed),
                    Form::Type,
                );
                draft.future.size = printed.sizes.layout_of(ty)?.size;
                draft
            }
        };
        let layout = printed.sizes.layout_of(ty)?;
        self.futures.add(draft, |future| {
            fill_fields(future, ty, layout, &printed.sizes)
        });
        Some(())
    }
}
