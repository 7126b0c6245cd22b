//! The pieces that all text output is made of.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, Table, presets};

use crate::model::{Location, Program};
use crate::name::Name;

pub(crate) const ERROR: Style = AnsiColor::Red.on_default().bold();
pub(crate) const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const STRONG: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dimmed();
pub(super) const BAR: Style = AnsiColor::Cyan.on_default();

const LONG_NAME: usize = 32;

const WIDEST_CELL: usize = 64;

pub(crate) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// `1 future`, `2 futures`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Lines up `rows`, with the first `numeric` columns to the right. Gives a line for each row.
pub(super) fn table(numeric: usize, rows: impl IntoIterator<Item = Vec<String>>) -> Vec<String> {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((2, 0));
        if index < numeric {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    let lines = table.lines().map(|line| line.trim_end().to_owned());
    lines.collect()
}

pub(super) fn abbreviate(text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    if characters.len() <= WIDEST_CELL {
        return text.to_owned();
    }
    let start = String::from_iter(&characters[..WIDEST_CELL * 2 / 3]);
    let end = String::from_iter(&characters[characters.len() - WIDEST_CELL / 3..]);
    format!("{start}…{end}")
}

/// A dependency's file is shown from its package's folder on.
pub(super) fn place(location: Option<&Location>) -> String {
    let Some(Location { file, line }) = location else {
        return String::new();
    };
    let path = Path::new(&**file);
    let is_registry = |folder: &&Path| folder.ends_with("registry/src");
    let inside = path.ancestors().find(is_registry).and_then(|folder| {
        let from_index = path.strip_prefix(folder).ok()?;
        Some(from_index.components().skip(1).collect::<PathBuf>())
    });
    format!("{}:{line}", inside.as_deref().unwrap_or(path).display())
}

/// Spells names briefly, but never so that two read the same.
pub(super) struct Names {
    has_several_crates: bool,
    /// The names of fns in modules and impls, which a fn at a crate's root can be mistaken for.
    inner_fns: HashSet<String>,
    /// How many of the selected packages' fns have each tail.
    tails: HashMap<String, usize>,
}

impl Names {
    pub(super) fn of(program: &Program) -> Names {
        let listed = program.futures.iter().filter(|future| future.is_listed());
        let unmeasured = program.unmeasured.iter().map(|item| &item.name);
        let mut crates = HashSet::new();
        let mut inner_fns = HashSet::new();
        let mut tails = HashMap::new();
        for name in listed.map(|future| &future.name).chain(unmeasured) {
            crates.insert(&name.krate);
            if name.item.0.len() > 1 {
                inner_fns.extend(name.item.last_name().map(str::to_owned));
            }
            *tails.entry(name.tail().to_string()).or_default() += 1;
        }
        let has_several_crates = crates.len() > 1;
        Names {
            has_several_crates,
            inner_fns,
            tails,
        }
    }

    /// Without the crate, unless it tells the name from another.
    pub(super) fn full(&self, name: &Name) -> String {
        let is_shared = matches!(&name.item.0[..], [only] if only.name().is_some_and(|name| self.inner_fns.contains(name)));
        match self.has_several_crates || is_shared {
            true => name.to_string(),
            false => name.local(),
        }
    }

    /// A long name loses its modules, which the file beside it gives.
    fn unambiguous(&self, name: &Name) -> String {
        let (full, tail) = (self.full(name), name.tail().to_string());
        let is_unique = name.krate.is_some() && self.tails.get(&tail) == Some(&1);
        if full.len() > LONG_NAME && is_unique {
            tail
        } else {
            full
        }
    }

    /// A name that is still too long for a table loses its generic arguments.
    pub(super) fn brief(&self, name: &Name) -> String {
        match self.unambiguous(name) {
            short if short.len() <= WIDEST_CELL => short,
            _ if name.krate.is_some() => name.tail().elided(),
            _ => name.elided(),
        }
    }

    /// The command that explains `name`, quoted for a shell.
    pub(super) fn explain_command(&self, name: &Name) -> String {
        let name = self.unambiguous(name);
        let is_plain = name
            .chars()
            .all(|c| c.is_alphanumeric() || "_:".contains(c));
        match is_plain {
            true => format!("cargo future-size explain {name}"),
            false => format!(
                "cargo future-size explain '{}'",
                name.replace('\'', r"'\''")
            ),
        }
    }
}
