//! The pieces that all text output is made of.

use std::collections::HashSet;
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

/// Longer names lose their generic arguments, and longer types their ends.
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

pub(super) fn abbreviate(ty: &str) -> String {
    match ty.char_indices().nth(WIDEST_CELL) {
        Some((end, _)) => format!("{}..", &ty[..end]),
        None => ty.to_owned(),
    }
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

/// Spells names without their crate when there is only one.
pub(super) struct Names {
    has_several_crates: bool,
}

impl Names {
    pub(super) fn of(program: &Program) -> Names {
        let measured = program.futures.iter().map(|future| &future.name);
        let names = measured.chain(program.unmeasured.iter().map(|item| &item.name));
        let crates: HashSet<_> = names.filter_map(|name| name.krate.as_ref()).collect();
        let has_several_crates = crates.len() > 1;
        Names { has_several_crates }
    }

    pub(super) fn full(&self, name: &Name) -> String {
        match self.has_several_crates {
            true => name.to_string(),
            false => name.local(),
        }
    }

    /// Short enough for a table, if leaving out generic arguments can make it so.
    pub(super) fn brief(&self, name: &Name) -> String {
        match self.full(name) {
            full if full.len() <= WIDEST_CELL => full,
            _ if self.has_several_crates => name.without_arguments(),
            _ => name.local_without_arguments(),
        }
    }

    /// The command that explains `name`, quoted for a shell.
    pub(super) fn explain_command(&self, name: &Name) -> String {
        let name = self.full(name);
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
