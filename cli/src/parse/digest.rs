//! The little that we keep of a crate's whole MIR, which can be a hundred times its source.
//!
//! It is what the other outputs lack: what each fn and each generic call returns, and what types are made of.
//! A record is a line, with tabs between its parts.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, BufRead};

use super::outline::{SAVED_PLACE, split_declaration, split_local};
use super::scan::top_level;
use crate::span::Span;

const END: &str = "end of digest";

#[derive(Default)]
pub(crate) struct Digest<'a> {
    pub fns: Vec<Signature<'a>>,
    /// What a fn's first closure returns if it takes nothing, by the fn's path.
    pub first_closures: HashMap<&'a str, &'a str>,
    pub constructions: Vec<Construction<'a>>,
    pub calls: Vec<Call<'a>>,
}

pub(crate) struct Signature<'a> {
    /// Without generic parameters, and with `<impl at FILE:SPAN>` for an impl.
    pub path: &'a str,
    /// Such as `_1: u8, _2: bool`.
    pub arguments: &'a str,
    /// The type behind any `impl Trait`.
    pub returns: &'a str,
    /// Of the return type.
    pub span: Span,
}

/// A value of a struct, or of a variant, that the crate builds.
pub(crate) struct Construction<'a> {
    pub ty: &'a str,
    /// The types of the fields that are not constants.
    pub fields: Vec<&'a str>,
}

/// A call of a generic fn or of a trait's method, from outside the standard library.
pub(crate) struct Call<'a> {
    pub callee: &'a str,
    /// With associated and opaque types filled in, as far as the caller knows them.
    pub returns: &'a str,
}

/// If `line` is the signature of an async body, the part that tells it from all others.
pub(crate) fn async_body(line: &str) -> Option<&str> {
    let (path, arguments) = split_signature(line)?;
    let receiver = arguments
        .split_once("::pin::Pin<&'{erased} mut {static ")?
        .0;
    let is_receiver = !receiver.contains(['<', ',']) && line.contains("::Context<");
    (path.ends_with('}') && is_receiver).then(|| line.split(" upvar_tys=").next())?
}

/// The path in a fn's first line, and all that follows its opening parenthesis.
pub(super) fn split_signature(line: &str) -> Option<(&str, &str)> {
    let line = line.strip_prefix("fn ")?;
    let end = line.find("(_1: ").or_else(|| line.find("() -> "))?;
    Some((&line[..end], &line[end + 1..]))
}

/// Gives the digest of `listing`, and the text of each async body that is not `is_dumped`.
pub(crate) fn make(
    mut listing: impl BufRead,
    is_dumped: &dyn Fn(&str) -> bool,
) -> io::Result<(String, Vec<String>)> {
    let (mut records, mut missing) = (BTreeSet::new(), Vec::new());
    let mut body = String::new();
    loop {
        let start = body.len();
        if listing.read_line(&mut body)? == 0 {
            records.insert(format!("~{END}"));
            return Ok((Vec::from_iter(records).join("\n"), missing));
        }
        if !body.starts_with("fn ") {
            body.clear();
        } else if body[start..].starts_with('}') {
            records.extend(signature(&body));
            records.extend(statements(&body));
            let first = body.lines().next().and_then(async_body);
            missing.extend(first.is_some_and(|it| !is_dumped(it)).then(|| body.clone()));
            body.clear();
        }
    }
}

fn signature(body: &str) -> Option<String> {
    let (path, rest) = split_signature(body.lines().next()?)?;
    let place = body
        .lines()
        .find_map(|line| line.strip_prefix("    let mut _0: "))?;
    let (returns, span) = place.split_once("// return place in scope 0 at ")?;
    let returns = returns.trim_end().strip_suffix(';')?;
    let arguments = rest.split(") -> ").next()?;
    if path.ends_with('}') {
        let parent = path
            .strip_suffix("::{closure#0}")
            .filter(|_| !arguments.contains(", _2: "))?;
        return Some(format!("closure\t{parent}\t{returns}"));
    }
    Some(format!("fn\t{path}\t{arguments}\t{returns}\t{span}"))
}

/// The records of a body's constructions and calls.
fn statements(body: &str) -> Vec<String> {
    let aggregates = Vec::from_iter(body.lines().filter_map(Aggregate::parse));
    let calls = Vec::from_iter(body.lines().filter_map(split_call));
    if aggregates.is_empty() && calls.is_empty() {
        return Vec::new();
    }
    let types = local_types(body);
    let type_of = |place: &'_ str| -> Option<String> {
        let saved = || place[SAVED_PLACE.find(place)?.end()..].strip_suffix(')');
        let local = || types.get(&place.strip_prefix('_')?.parse().ok()?).copied();
        local().or_else(saved).map(str::to_owned)
    };
    let constructions = aggregates.into_iter().filter_map(|statement| {
        let ty = type_of(statement.place)?;
        // A variant's name follows its enum's.
        let variant = statement.name.strip_prefix(ty.split('<').next()?)?;
        (variant.is_empty() || variant.starts_with("::")).then_some(())?;
        let fields = statement.operands.split(", ").filter_map(|operand| {
            let (_, place) = operand
                .split_once("move ")
                .or(operand.split_once("copy "))?;
            type_of(place).filter(|_| place.starts_with('_'))
        });
        Some(format!("new\t{ty}\t{}", Vec::from_iter(fields).join("\t")))
    });
    let calls = calls
        .into_iter()
        .filter_map(|(place, callee)| Some(format!("call\t{callee}\t{}", type_of(place)?)));
    constructions.chain(calls).collect()
}

/// The place and the callee in `_2 = ConstValue(ZeroSized: fn(u8) {get::<u8>})(move _1) -> ..`.
fn split_call(line: &str) -> Option<(&str, &str)> {
    let (place, value) = line.trim_start().split_once(" = ConstValue(ZeroSized: ")?;
    let (item, _) = value.split_once("})(")?;
    let mut depth = 1;
    let start = item.bytes().rposition(|byte| {
        depth += i64::from(byte == b'}') - i64::from(byte == b'{');
        depth == 0
    })?;
    let callee = Some(&item[start + 1..]).filter(|it| !is_standard(it))?;
    let of = callee
        .strip_prefix('<')
        .and_then(|inside| top_level(inside).find_map(|(at, _)| inside[at..].strip_prefix(" as ")));
    (callee.contains('<') && !of.is_some_and(is_standard)).then_some((place, callee))
}

fn is_standard(path: &str) -> bool {
    let roots = ["std::", "core::", "alloc::"];
    roots.iter().any(|root| path.starts_with(root))
}

/// A statement such as `_3 = Pair::<T> { left: move _1, right: copy _2 };`.
struct Aggregate<'a> {
    place: &'a str,
    name: &'a str,
    operands: &'a str,
}

impl<'a> Aggregate<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (place, value) = line.trim_start().split_once(" = ")?;
        let name = value.split(['<', '(', ' ']).next()?.trim_end_matches(':');
        let is_type = name.contains(char::is_uppercase) && !is_standard(name);
        let value = value
            .split("// ")
            .next()
            .filter(|_| is_type)?
            .trim_end()
            .strip_suffix(';')?;
        let (_, operands) = match value.strip_suffix(" }") {
            Some(value) => value.rsplit_once(" { ")?,
            None => value
                .strip_suffix(')')
                .filter(|_| !value.contains(") -> "))?
                .rsplit_once('(')?,
        };
        Some(Aggregate {
            place,
            name,
            operands,
        })
    }
}

fn local_types(body: &str) -> HashMap<usize, &str> {
    let declarations = body.lines().filter_map(split_declaration);
    let mut types: HashMap<_, _> = declarations
        .filter_map(|(code, _)| split_local(code))
        .collect();
    let first = body.lines().next().and_then(split_signature);
    let mut rest = first.and_then(|(_, rest)| rest.strip_prefix("_1: "));
    let mut local = 1;
    while let Some(text) = rest {
        let next = text.split_once(&format!(", _{}: ", local + 1));
        let ty = next.or(text.split_once(") -> ")).map(|(ty, _)| ty);
        types.extend(ty.map(|ty| (local, ty)));
        (rest, local) = (next.map(|(_, rest)| rest), local + 1);
    }
    types
}

pub(crate) fn parse(text: &str) -> Option<Digest<'_>> {
    let mut digest = Digest::default();
    for line in text.strip_suffix(END)?.strip_suffix('~')?.lines() {
        match line.split('\t').collect::<Vec<_>>()[..] {
            ["fn", path, arguments, returns, span] => {
                // Code that the compiler makes has no place.
                digest.fns.extend(Span::parse(span).map(|span| Signature {
                    path,
                    arguments,
                    returns,
                    span,
                }));
            }
            ["closure", parent, returns] => drop(digest.first_closures.insert(parent, returns)),
            ["call", callee, returns] => digest.calls.push(Call { callee, returns }),
            ["new", ty, ref fields @ ..] => digest.constructions.push(Construction {
                ty,
                fields: fields.to_vec(),
            }),
            _ => return None,
        }
    }
    Some(digest)
}
