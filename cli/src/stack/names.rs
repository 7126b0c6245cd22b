//! From a mangled symbol to the name that the user wrote.

use super::calls::node::{Origin, What};
use crate::link::hidden::item_as_written;
use crate::name::{Form, Name, without_arguments};
use crate::ty::{Path, Segment, Type};

/// The fn behind a symbol.
pub(super) struct Written {
    /// Without generic arguments, so that it stands for all instantiations.
    pub name: Name,
    /// How many closures and async bodies deep it is in the fn that is named.
    pub depth: usize,
}

/// `is_own` says whether the user wrote its crate.
pub(super) fn written(what: What, is_own: impl Fn(&str) -> bool) -> Written {
    let origin = match what {
        What::Function(defined) => defined.origin(),
        _ => Origin::default(),
    };
    let text = format!(
        "{:#}",
        rustc_demangle::demangle(what.mangled().unwrap_or_default())
    );
    let text = text.split("::{shim").next().unwrap_or_default();
    // Only its type tells one destructor from another.
    let (text, krate) = match origin.is_drop_glue() {
        true => (text.to_owned(), None),
        false => (
            without_arguments(text),
            Some(origin.krate).filter(|name| is_own(name)),
        ),
    };
    let path = parse(&krate.map_or_else(|| text.clone(), |krate| without_crate(&text, krate)));
    let form = match origin.name {
        name if name.starts_with("{async_block") => Form::AsyncBlock,
        name if name.starts_with("{async_closure") => Form::AsyncClosure,
        _ => Form::Fn,
    };
    let name = Name {
        krate: krate.map(str::to_owned),
        item: item_as_written(&path),
        form,
        ..Name::default()
    };
    Written {
        name,
        depth: path.depth(),
    }
}

/// The test that a symbol runs, if it is the kind of fn that the harness keeps for each.
pub(super) fn test(mangled: &str, krate: &str) -> Option<Name> {
    let text = without_arguments(&format!("{:#}", rustc_demangle::demangle(mangled)));
    let closure = text.strip_suffix("::{closure#0} as core::ops::function::FnOnce>::call_once")?;
    let item = closure
        .strip_prefix('<')?
        .strip_prefix(krate)?
        .strip_prefix("::")?;
    Some(of_fn(krate, item))
}

/// The first crate in a symbol, which is spelt `Cs`, a hash, `_`, the name's length and the name.
pub(super) fn crate_of(mangled: &str) -> Option<&str> {
    let (_, rest) = mangled
        .strip_prefix("_R")?
        .split_once("Cs")?
        .1
        .split_once('_')?;
    let name = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    name.get(..rest[..rest.len() - name.len()].parse().ok()?)
}

pub(super) fn of_fn(krate: &str, item: &str) -> Name {
    Name {
        krate: Some(krate.to_owned()),
        item: item_as_written(&parse(item)),
        form: Form::Fn,
        ..Name::default()
    }
}

/// The type, if `name` is `<Type as Future>::poll`.
pub(super) fn polled_type(name: &Name) -> Option<Path> {
    let [Segment::Impl { ty, of: Some(of) }, method] = &name.item.0[..] else {
        return None;
    };
    let is_poll = method.name() == Some("poll") && of.as_path()?.last_name() == Some("Future");
    ty.as_path().filter(|_| is_poll).map(item_as_written)
}

impl Name {
    /// The fn that it is written in.
    pub(crate) fn as_fn(&self) -> Name {
        Name {
            form: Form::Fn,
            ..self.clone()
        }
    }

    /// A future's name as a symbol's would be.
    pub(super) fn for_all_instantiations(&self) -> Name {
        let (krate, item) = (self.krate.clone(), parse(&format!("{:#}", self.item)));
        Name {
            krate,
            item,
            form: self.form,
            ..Name::default()
        }
    }

    pub(super) fn is_of_same_fn(&self, other: &Name) -> bool {
        let item = |name: &Name| format!("{:#}", name.tail().item);
        self.item.last_name() == other.item.last_name() && item(self) == item(other)
    }
}

fn parse(text: &str) -> Path {
    let parsed = Type::parse(text).and_then(|ty| ty.as_path().cloned());
    let whole = || {
        Path(vec![Segment::Named {
            name: text.to_owned(),
            args: Vec::new(),
        }])
    };
    let segments = parsed
        .unwrap_or_else(whole)
        .0
        .into_iter()
        .flat_map(|segment| match &segment {
            // A method is `<Type>::f` in a symbol.
            Segment::Impl { ty, of: None } => ty
                .as_path()
                .map_or_else(|| vec![segment.clone()], |path| path.0.clone()),
            _ => vec![segment],
        });
    Path(segments.collect())
}

fn without_crate(text: &str, krate: &str) -> String {
    let prefix = format!("{krate}::");
    let paths = text.split_inclusive(['<', ' ', '&', '(', '[']);
    paths
        .map(|path| path.strip_prefix(&prefix).unwrap_or(path))
        .collect()
}
