//! Reads the declarations at the top of an async body's MIR dump: what it saves, and where.

use std::collections::BTreeMap;
use std::path;
use std::sync::LazyLock;

use regex::Regex;

use super::digest::split_signature;
use crate::span::Span;
use crate::ty::{Path, Type};

/// The first line after the outline.
pub(crate) const FIRST_BLOCK: &str = "    bb0: {";

/// `Unresumed`, `Returned` and `Panicked` come before the variants of the awaits.
pub(crate) const FIRST_AWAIT_VARIANT: usize = 3;

/// The name that rustc gives to a future while it is awaited.
pub(crate) const AWAITED: &str = "__awaitee";

const VARIANTS: &str = "    variant_fields";

/// Matches where a place goes into the saved locals: the variant, then the field.
pub(super) static SAVED_PLACE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r" as variant#([0-9]+)\)\.([0-9]+): ").expect("a valid pattern"));

#[derive(Debug)]
pub(crate) struct Outline {
    /// With the generic parameters that it was written with.
    pub path: Path,
    pub span: Span,
    pub saved: Vec<Saved>,
    /// For each await, the indices in `saved` of what it holds.
    pub awaits: Vec<Vec<usize>>,
    /// The captured variables, in the order of the captured types.
    pub captures: BTreeMap<usize, Capture>,
    pub captured_types: Vec<Type>,
    /// Its path as [`Signature::path`](super::digest::Signature) spells those of fns.
    pub header: String,
}

/// A local that is alive across an await.
#[derive(Debug)]
pub(crate) struct Saved {
    /// `None` for a temporary.
    pub name: Option<String>,
    pub ty: Option<Type>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Capture {
    pub name: String,
    pub span: Span,
}

/// `text` can end at the first block, at the cost of the types of temporaries.
pub(crate) fn parse(text: &str) -> Option<Outline> {
    let (declarations, body) = text.split_once(FIRST_BLOCK)?;
    let mut lines = declarations.lines().map(str::trim);
    let signature = lines.find(|line| line.starts_with("fn "))?;
    let (header, arguments) = split_signature(signature)?;
    let ty = Type::parse_coroutine(&arguments[arguments.find("{static ")?..])?;

    let (mut saved, awaits) = match declarations.contains(VARIANTS) {
        true => parse_layout(declarations)?,
        false => layout_from_places(text)?,
    };
    let mut captures = BTreeMap::new();
    let mut locals = BTreeMap::new();
    // For each awaited future, the next local declared, which marks its place in source order.
    let mut await_marks = Vec::new();
    let mut unmarked_await = None;
    for (code, span) in lines.filter_map(split_declaration) {
        if let Some((local, _)) = split_local(code) {
            locals.insert(local, span);
            await_marks.extend(unmarked_await.take().map(|index| (index, local)));
        } else if let Some((name, place)) = split_variable(code) {
            if let Some((index, ty)) = saved_place(place, &awaits) {
                let saved = saved.get_mut(index)?;
                saved.name.get_or_insert_with(|| name.to_owned());
                saved.ty = Type::parse(ty);
                unmarked_await = (name == AWAITED).then_some(index);
            } else if let Some(index) = capture_index(place) {
                let name = name.to_owned();
                captures.insert(index, Capture { name, span });
            }
        }
    }

    for found in SAVED_PLACE.captures_iter(body) {
        if let Some(saved) = saved_index(&found, &awaits).map(|index| &mut saved[index])
            && saved.ty.is_none()
        {
            saved.ty = Type::parse_start(&body[found.get(0)?.end()..]);
        }
    }

    // Code from a macro is located in the macro's definition, so look for the caller's code nearby.
    let is_in_workspace = |span: &&Span| path::Path::new(&*span.file).is_relative();
    let span = locals.values().find(is_in_workspace).or(locals.get(&0))?;
    let is_in_body = |other: &Span| other.file == span.file && other.line >= span.line;
    for (index, mark) in await_marks {
        let mut earlier = locals.range(..=mark).rev().map(|(_, span)| span);
        if !is_in_body(&saved[index].span)
            && let Some(nearest) = earlier.find(|other| is_in_body(other) && *other != span)
        {
            saved[index].span = Span {
                end_line: nearest.line,
                ..nearest.clone()
            };
        }
    }
    Some(Outline {
        path: ty.path,
        span: span.clone(),
        saved,
        awaits,
        captures,
        captured_types: ty.captures,
        header: header.to_owned(),
    })
}

/// Reads from a dump its saved locals, then the indices of those that each await holds.
///
/// Up to Rust 1.95 they are in a comment above the fn, and in 1.98 in a block inside it.
pub(super) fn parse_layout(dump: &str) -> Option<(Vec<Saved>, Vec<Vec<usize>>)> {
    let (fields, variants) = dump.split_once(VARIANTS)?;
    let saved = |span, ty| Saved {
        name: None,
        ty,
        span,
    };
    let saved = fields.lines().map(str::trim).filter_map(|line| {
        if let Some(span) = line.strip_prefix("span: ") {
            let span = span
                .rsplit_once(" (#")
                .and_then(|(span, _)| Span::parse(span));
            return Some(span.map(|span| saved(span, None)));
        }
        let field = split_declaration(line.strip_prefix("field _s")?);
        Some(
            field.and_then(|(code, span)| Some(saved(span, Type::parse(code.split_once(": ")?.1)))),
        )
    });
    let saved: Vec<Saved> = saved.collect::<Option<_>>()?;

    let lines = variants.lines().skip(1).map(str::trim);
    let lists = lines.take_while(|line| !line.starts_with('}'));
    let awaits = lists.skip(FIRST_AWAIT_VARIANT).map(|line| {
        let (list, _) = line.split_once(": [")?.1.split_once(']')?;
        // Rust 1.88 calls them `_0`, and later ones `_s0`.
        let index = |name: &str| name.strip_prefix('_')?.trim_start_matches('s').parse().ok();
        let names = list.split_terminator(", ");
        names
            .map(|name| index(name).filter(|index| *index < saved.len()))
            .collect()
    });
    let awaits = awaits.collect::<Option<_>>()?;
    Some((saved, awaits))
}

/// For a whole body without its list of saved locals. A local that several awaits hold is found
/// under only one of them, and the places of the others stay blank.
fn layout_from_places(body: &str) -> Option<(Vec<Saved>, Vec<Vec<usize>>)> {
    body.trim_end().strip_suffix("\n}")?;
    let (_, span) = body.lines().find_map(split_declaration)?;
    let (mut saved, mut awaits) = (Vec::new(), Vec::<Vec<usize>>::new());
    for found in SAVED_PLACE.captures_iter(body) {
        let (variant, field): (u16, u16) = (found[1].parse().ok()?, found[2].parse().ok()?);
        let index = usize::from(variant).checked_sub(FIRST_AWAIT_VARIANT)?;
        awaits.resize(awaits.len().max(index + 1), Vec::new());
        while awaits[index].len() <= field.into() {
            awaits[index].push(saved.len());
            saved.push(Saved {
                name: None,
                ty: None,
                span: span.clone(),
            });
        }
    }
    Some((saved, awaits))
}

pub(super) fn split_declaration(line: &str) -> Option<(&str, Span)> {
    let (code, comment) = line.split_once("// ")?;
    let span = Span::parse(comment.split_once(" at ")?.1)?;
    Some((code.trim().strip_suffix(';')?, span))
}

/// The number and type in `let mut _3: u8`.
pub(super) fn split_local(code: &str) -> Option<(usize, &str)> {
    let (name, ty) = code.strip_prefix("let ")?.split_once(": ")?;
    Some((name.rsplit_once('_')?.1.parse().ok()?, ty))
}

/// The name and place in `debug name => place`.
fn split_variable(code: &str) -> Option<(&str, &str)> {
    code.strip_prefix("debug ")?.split_once(" => ")
}

/// The saved local and its type in `(((*_9) as variant#3).0: u8)`.
fn saved_place<'a>(place: &'a str, awaits: &[Vec<usize>]) -> Option<(usize, &'a str)> {
    let place = place.strip_prefix("(((*")?;
    let found = SAVED_PLACE.captures(place)?;
    let ty = place[found.get(0)?.end()..].strip_suffix(')')?;
    Some((saved_index(&found, awaits)?, ty))
}

/// The saved local that a match of [`SAVED_PLACE`] stands for.
pub(super) fn saved_index(found: &regex::Captures, awaits: &[Vec<usize>]) -> Option<usize> {
    let variant: usize = found[1].parse().ok()?;
    let held = awaits.get(variant.checked_sub(FIRST_AWAIT_VARIANT)?)?;
    held.get(found[2].parse::<usize>().ok()?).copied()
}

/// The field in `((*_9).1: u8)`, or in `(*((*_9).1: &u8))` for a capture by reference.
fn capture_index(place: &str) -> Option<usize> {
    let (field, _) = place.split_once(").")?.1.split_once(": ")?;
    field.parse().ok()
}
