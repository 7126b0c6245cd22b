//! The names of futures: as the user wrote them, free of line numbers and of compiler versions.

use std::fmt::{self, Display, Formatter};

use crate::ty::{Path, Piece, Segment};

const ELIDED: &str = "<..>";

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Name {
    /// `None` in a dependency, where the path starts with the crate that exports the item.
    pub krate: Option<String>,
    /// The fn that it is, or is written in.
    pub item: Path,
    pub form: Form,
    /// Counts from 0, largest first, among a package's futures that would share a name.
    pub rank: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    #[default]
    Fn,
    AsyncBlock,
    AsyncClosure,
    /// What a plain fn returns as `impl Future`, unless that is just an async block of its own.
    #[expect(dead_code)]
    Returned,
    /// A type that implements `Future`.
    #[expect(dead_code)]
    Type,
}

impl Name {
    /// The name inside its crate.
    pub(crate) fn local(&self) -> String {
        format!("{}{}", self.item, self.ending())
    }

    pub(crate) fn without_arguments(&self) -> String {
        format!("{}{:#}{}", self.prefix(), self.item, self.ending())
    }

    /// The name with a mark in place of its generic arguments.
    pub(crate) fn elided(&self) -> String {
        let item = format!("{:#}", self.item);
        let mark = if item == self.item.to_string() {
            ""
        } else {
            ELIDED
        };
        format!("{}{item}{mark}{}", self.prefix(), self.ending())
    }

    /// The end of the name: the fn with its type, or else with its module.
    pub(crate) fn tail(&self) -> Name {
        let start = self.item.0.len().saturating_sub(2);
        let item = Path(self.item.0[start..].to_vec()).rewrite(&Piece::short);
        let (krate, form, rank) = (None, self.form, self.rank);
        Name {
            krate,
            item,
            form,
            rank,
        }
    }

    /// Whether `query` is the name or ends it. Generic arguments can be left out.
    pub(crate) fn ends_with(&self, query: &str) -> bool {
        self.has_spelling(query, &self.items(), &self.ending())
    }

    /// The same, with `Type::f` or `Trait::f` for `<Type as Trait>::f`.
    pub(crate) fn is_called(&self, query: &str) -> bool {
        self.has_spelling(query, &self.aliases(), &self.ending())
    }

    /// Whether `query` names the fn that this is, or that it is written in.
    pub(crate) fn is_in(&self, query: &str) -> bool {
        self.has_spelling(query, &[self.items(), self.aliases()].concat(), "")
    }

    fn has_spelling(&self, query: &str, items: &[Path], ending: &str) -> bool {
        let query = query.replace("r#", "").replace(ELIDED, "").replace(' ', "");

        let mut spellings = items
            .iter()
            .flat_map(|item| [format!("{item}"), format!("{item:#}")]);
        spellings.any(|item| {
            let name = format!("::{}{item}{ending}", self.prefix()).replace(' ', "");
            name.strip_suffix(&query)
                .is_some_and(|start| start.ends_with("::"))
        })
    }

    fn items(&self) -> Vec<Path> {
        vec![self.item.clone(), self.tail().item]
    }

    fn aliases(&self) -> Vec<Path> {
        let mut items = Vec::new();
        for (at, segment) in self.item.0.iter().enumerate() {
            let Segment::Impl { ty, of } = segment else {
                continue;
            };
            for owner in [Some(ty), of.as_ref()].into_iter().flatten() {
                let mut item = self.item.clone();
                item.0
                    .splice(at..=at, owner.as_path().cloned().unwrap_or_default().0);
                items.push(item);
            }
        }
        items
    }

    fn prefix(&self) -> String {
        let krate = self.krate.as_ref();
        krate.map(|krate| format!("{krate}::")).unwrap_or_default()
    }

    fn ending(&self) -> String {
        let form = match self.form {
            Form::Fn | Form::Returned | Form::Type => "",
            Form::AsyncBlock => "::{async block}",
            Form::AsyncClosure => "::{async closure}",
        };
        match self.rank {
            0 => form.to_owned(),
            rank => format!("{form}#{}", rank + 1),
        }
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.prefix(), self.local())
    }
}
