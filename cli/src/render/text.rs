//! The pieces that all text output is made of.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, Table, presets};

use crate::model::{Future, Handle, Location, Pool, Program};
use crate::name::Name;

pub(crate) const ERROR: Style = AnsiColor::Red.on_default().bold();
pub(crate) const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const STRONG: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dimmed();
pub(super) const BAR: Style = AnsiColor::Cyan.on_default();

/// Among several crates, shorter names stay whole.
const LONG_NAME: usize = 32;

const WIDEST_NAME: usize = 48;
/// Longer types lose their middles.
const WIDEST_TYPE: usize = 64;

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
    if characters.len() <= WIDEST_TYPE {
        return text.to_owned();
    }
    let start = String::from_iter(&characters[..WIDEST_TYPE * 2 / 3]);
    let end = String::from_iter(&characters[characters.len() - WIDEST_TYPE / 3..]);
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
    let is_sysroot = |folder: &&Path| {
        folder.is_absolute() && folder.ends_with("library") && file.contains("rust")
    };
    let inside = inside.or_else(|| {
        Some(
            path.strip_prefix(path.ancestors().find(is_sysroot)?)
                .ok()?
                .to_owned(),
        )
    });
    format!("{}:{line}", inside.as_deref().unwrap_or(path).display())
}

/// What to add to a future's name or size if its fn returns something else, or if it is a task.
pub(super) fn handle(future: &Future) -> String {
    let returned = future
        .handle
        .filter(|it| it.is_box || it.size != future.size)
        .map(|Handle { size, is_box }| {
            let place = if is_box { "on the heap" } else { "inline" };
            format!(" ({place}; returns {size})")
        });
    let pool = future
        .pool
        .map(|Pool { tasks, size }| format!(" (task; a pool of {tasks} takes {size})"));
    returned.into_iter().chain(pool).collect()
}

/// Spells names as briefly as the program allows.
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
        Names::among(listed.map(|future| &future.name))
    }

    pub(super) fn among<'a>(names: impl IntoIterator<Item = &'a Name>) -> Names {
        let mut crates = HashSet::new();
        let mut inner_fns = HashSet::new();
        let mut tails = HashMap::new();
        for name in names {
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

    pub(super) fn full(&self, name: &Name) -> String {
        self.in_full(name).to_string()
    }

    /// Without the crate, unless it tells the name from another.
    fn in_full(&self, name: &Name) -> Name {
        let is_at_root = name.item.0.len() == 1;
        let is_shared = name
            .item
            .last_name()
            .is_some_and(|last| self.inner_fns.contains(last));
        let needs_crate = self.has_several_crates || (is_at_root && is_shared);
        Name {
            krate: name.krate.clone().filter(|_| needs_crate),
            ..name.clone()
        }
    }

    /// The name without its modules, which the file beside it gives, if that is enough.
    fn shortened(&self, name: &Name) -> Name {
        let tail = name.tail();
        let is_unique = name.krate.is_some() && self.tails.get(&tail.to_string()) == Some(&1);
        if is_unique
            && name.item.0.len() > 1
            && (!self.has_several_crates || name.to_string().len() > LONG_NAME)
        {
            return tail;
        }
        self.in_full(name)
    }

    /// For use beside a location. A name that is still too long loses its modules anyway, and then
    /// its generic arguments.
    pub(super) fn brief(&self, name: &Name) -> String {
        let shortest = name
            .krate
            .as_ref()
            .map_or_else(|| name.clone(), |_| name.tail());
        let spellings = [self.shortened(name).to_string(), shortest.to_string()];
        let fitting = spellings.into_iter().find(|text| text.len() <= WIDEST_NAME);
        fitting.unwrap_or_else(|| shortest.elided())
    }

    pub(super) fn explain_command(&self, name: &Name) -> String {
        self.command("explain", name)
    }

    /// One of our commands for `name`, quoted for a shell.
    pub(super) fn command(&self, command: &str, name: &Name) -> String {
        let name = self.shortened(name).to_string();
        let is_plain = name
            .chars()
            .all(|c| c.is_alphanumeric() || "_:".contains(c));
        match is_plain {
            true => format!("cargo future-size {command} {name}"),
            false => format!(
                "cargo future-size {command} '{}'",
                name.replace('\'', r"'\''")
            ),
        }
    }
}
