//! The text of one MIR statement.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::flow::{Place, Variable};
use crate::parse::outline::{self, FIRST_AWAIT_VARIANT};

/// What sets the state, once [`Places::abbreviate`] has been over it.
pub(super) const STATE_TAG: &str = "discriminant(@)";

static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""(?:[^"\\]|\\.)*"|const '(?:[^'\\]|\\[^']+|\\')'"#).expect("a valid pattern")
});

static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u:\b)_[sc]?[0-9]+(?-u:\b)").expect("a valid pattern"));

/// Gives the places inside the state machine names like those of locals: `_s3` for a saved local,
/// and `_c0` for a captured variable.
#[derive(Default)]
pub(super) struct Places {
    /// How the body spells its own state machine.
    state: String,
    /// For each await, the saved local in each field of its variant.
    pub awaits: Vec<Vec<usize>>,
    pub types: HashMap<Variable, String>,
}

impl Places {
    pub(super) fn new(declarations: &str, body: &str) -> Option<Places> {
        let (_, first_test) = body.split_once("= discriminant(")?;
        Some(Places {
            state: first_test[..closing(first_test)?].to_owned(),
            awaits: outline::parse_layout(declarations)?.1,
            types: HashMap::new(),
        })
    }

    /// Also empties the literals, which could hold anything.
    pub(super) fn abbreviate(&mut self, code: &str) -> Option<String> {
        let code = LITERAL.replace_all(code, "");
        let mut parts = code.split(&self.state);
        let mut text = parts.next()?.to_owned();
        for part in parts {
            let (variant, field) = match part.strip_prefix(" as variant#") {
                Some(rest) => rest
                    .split_once(").")
                    .map(|(variant, field)| (Some(variant), field))?,
                None if part.starts_with('.') => (None, &part[1..]),
                None => {
                    text = text + "@" + part;
                    continue;
                }
            };
            let (index, ty) = field.split_once(": ")?;
            let (index, end): (usize, _) = (index.parse().ok()?, closing(ty)?);
            let (name, parentheses) = match variant {
                Some(variant) => (format!("_s{}", self.saved(variant, index)?), "(("),
                None => (format!("_c{index}"), "("),
            };
            let known = self.types.entry(variable(&name)?);
            known.or_insert_with(|| ty[..end].to_owned());
            text = format!(
                "{}{name}{}",
                text.strip_suffix(parentheses)?,
                &ty[end + 1..]
            );
        }
        Some(text)
    }

    fn saved(&self, variant: &str, field: usize) -> Option<usize> {
        let index = variant
            .parse::<usize>()
            .ok()?
            .checked_sub(FIRST_AWAIT_VARIANT)?;
        self.awaits.get(index)?.get(field).copied()
    }

    /// The type of the place that `code` starts with, or of a reference to it.
    pub(super) fn type_of<'a>(&'a self, code: &'a str) -> Option<&'a str> {
        match split_outside(code.strip_prefix('(').unwrap_or(code), ": ")[..] {
            [_, ty, ..] => Some(ty),
            _ => self.types.get(&place(code)?).map(String::as_str),
        }
    }
}

fn variable(name: &str) -> Option<Variable> {
    let (kind, number) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let number = number.parse().ok()?;
    Some(match kind {
        "_s" => Variable::Saved(number),
        "_c" => Variable::Captured(number),
        _ => Variable::Local(number),
    })
}

/// The first variable that `code` mentions.
pub(super) fn place(code: &str) -> Option<Variable> {
    variable(VARIABLE.find(code)?.as_str())
}

/// All that `code` mentions.
pub(super) fn places(code: &str) -> Vec<Place> {
    let places = VARIABLE.find_iter(code).filter_map(|found| {
        let (before, after) = (&code[..found.start()], &code[found.end()..]);
        let is_part = before.ends_with('*')
            || after.starts_with(['.', '['])
            || (before.ends_with('(') && after.starts_with(" as "));
        Some(Place {
            variable: variable(found.as_str())?,
            is_whole: !is_part,
            is_moved: before.trim_end_matches(['(', '*']).ends_with("move "),
        })
    });
    places.collect()
}

/// The last name of the callee in `path::<T>::name::<U>(a, b)`, and the arguments.
pub(super) fn split_call(code: &str) -> Option<(&str, Vec<&str>)> {
    let inside = code.strip_suffix(')')?;
    let (open, _) = outside(inside).filter(|(_, c)| *c == '(').last()?;
    let callee = &inside[..open];
    // With the compiler's internals it is `ConstValue(ZeroSized: fn(A) -> B {path})`.
    let constant = callee
        .strip_prefix("ConstValue(")
        .and_then(|it| it.strip_suffix("})"));
    let path =
        constant.and_then(|it| Some(&it[outside(it).filter(|(_, c)| *c == '{').last()?.0 + 1..]));
    let names = split_outside(path.unwrap_or(callee), "::");
    let name = names.into_iter().rfind(|name| !name.starts_with('<'))?;
    let arguments = split_outside(&inside[open + 1..], ", ");
    Some((name.trim_start_matches("r#"), arguments))
}

/// Splits at each `separator` that is outside all brackets.
pub(super) fn split_outside<'a>(code: &'a str, separator: &str) -> Vec<&'a str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, _) in outside(code) {
        if at >= start && code[at..].starts_with(separator) {
            parts.push(&code[start..at]);
            start = at + separator.len();
        }
    }
    parts.push(&code[start..]);
    parts
}

/// The `)` that closes what `code` is inside of.
fn closing(code: &str) -> Option<usize> {
    outside(code).find(|(_, c)| *c == ')').map(|(at, _)| at)
}

/// The characters at which no bracket of `code` is open.
fn outside(code: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut depth, mut previous) = (0, ' ');
    code.char_indices().filter(move |(_, c)| {
        let is_outside = depth == 0;
        match (std::mem::replace(&mut previous, *c), c) {
            (_, '(' | '[' | '{' | '<') => depth += 1,
            ('-', '>') => {}
            (_, ')' | ']' | '}' | '>') => depth -= 1,
            _ => {}
        }
        is_outside
    })
}
