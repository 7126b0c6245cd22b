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
    /// Counts from 0, largest first, among a target's futures that would share a name.
    pub rank: usize,
    /// The kind of target that defines it.
    pub target: TargetKind,
    /// Whether another target of its package has a future of this name, so that it needs `@lib`.
    pub shows_target: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum TargetKind {
    #[default]
    Lib,
    Bin,
    Example,
    Test,
    Bench,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    #[default]
    Fn,
    AsyncBlock,
    AsyncClosure,
    /// What a plain fn returns as `impl Future`, unless that is just an async block of its own.
    Returned,
    /// A type that implements `Future`.
    Type,
}

impl Name {
    /// The name inside its crate.
    pub(crate) fn local(&self) -> String {
        format!("{}{}", self.item, self.ending())
    }

    /// The name whatever other targets have: with its own target, unless that is the library.
    pub(crate) fn recorded(&self) -> String {
        let shows_target = self.target != TargetKind::Lib;
        Name {
            shows_target,
            ..self.clone()
        }
        .to_string()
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
        Name {
            krate: None,
            item,
            ..*self
        }
    }

    /// Whether `query` is the name or ends it. Generic arguments can be left out.
    pub(crate) fn ends_with(&self, query: &str) -> bool {
        self.has_spelling(query, &self.items(), &self.form_and_rank())
    }

    /// The same, with `Type::f` or `Trait::f` for `<Type as Trait>::f`.
    pub(crate) fn is_called(&self, query: &str) -> bool {
        self.has_spelling(query, &self.aliases(), &self.form_and_rank())
    }

    /// Whether `query` names the fn that this is, or that it is written in.
    pub(crate) fn is_in(&self, query: &str) -> bool {
        self.has_spelling(query, &[self.items(), self.aliases()].concat(), "")
    }

    fn has_spelling(&self, query: &str, items: &[Path], ending: &str) -> bool {
        let query = query.replace("r#", "").replace(ELIDED, "").replace(' ', "");
        let query = query
            .strip_suffix(&format!("@{}", self.target))
            .unwrap_or(&query);
        let mut spellings = items
            .iter()
            .flat_map(|item| [format!("{item}"), format!("{item:#}")]);
        spellings.any(|item| {
            let name = format!("::{}{item}{ending}", self.prefix());
            let name = name.replace(ELIDED, "").replace(' ', "");
            name.strip_suffix(query)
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
        match self.shows_target {
            true => format!("{}@{}", self.form_and_rank(), self.target),
            false => self.form_and_rank(),
        }
    }

    fn form_and_rank(&self) -> String {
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

impl Display for TargetKind {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            TargetKind::Lib => "lib",
            TargetKind::Bin => "bin",
            TargetKind::Example => "example",
            TargetKind::Test => "test",
            TargetKind::Bench => "bench",
        })
    }
}

/// A printed path without its generic arguments, which can nest deeper than we parse.
pub(crate) fn without_arguments(text: &str) -> String {
    let (mut kept, mut depth, mut previous) = (String::new(), 0, ' ');
    for character in text.chars() {
        let follows_name = previous == ':' || previous == '_' || previous.is_alphanumeric();
        match character {
            '<' if depth > 0 || follows_name => depth += 1,
            '>' if depth > 0 && previous != '-' => {
                depth -= 1;
                kept.truncate(kept.trim_end_matches(':').len());
            }
            _ if depth == 0 => kept.push(character),
            _ => {}
        }
        previous = character;
    }
    kept
}
