//! Reads the blocks of an async body's MIR dump: which variables each statement touches.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::outline::{self, FIRST_AWAIT_VARIANT, FIRST_BLOCK, SAVED_PLACE};

static LOCAL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u:\b)_([0-9]+)(?-u:\b)").expect("a valid pattern"));

/// Statements that keep a value's storage, but that the user did not write to use it.
const BOOKKEEPING: [&str; 4] = ["drop(", "StorageLive(", "StorageDead(", "PlaceMention("];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Variable {
    Saved(usize),
    Local(usize),
}

#[derive(Debug, Default)]
pub(crate) struct Flow {
    pub blocks: HashMap<usize, BasicBlock>,
    /// For each await, the block where the body resumes.
    pub resumes: HashMap<usize, usize>,
    /// The variables whose types have a lifetime or a raw pointer.
    pub borrowing: HashSet<Variable>,
    /// The variables that are mutable references to such types.
    pub containers: HashSet<Variable>,
}

#[derive(Debug, Default)]
pub(crate) struct BasicBlock {
    pub statements: Vec<Statement>,
    pub successors: Vec<usize>,
}

#[derive(Debug)]
pub(crate) struct Statement {
    pub writes: Option<Variable>,
    /// Whether it replaces all of what it writes.
    pub overwrites: bool,
    pub reads: Vec<Variable>,
    pub is_borrow: bool,
    /// Whether it only asks which variant an enum is.
    pub is_variant_test: bool,
}

pub(crate) fn parse(text: &str) -> Option<Flow> {
    let (_, awaits) = outline::parse_layout(text)?;
    let (declarations, body) = text.split_at(text.find(FIRST_BLOCK)?);
    // A body that is cut short would make its variables look unused.
    let (body, _) = body.split_once("\n}")?;

    let mut flow = Flow::default();
    for (code, _) in declarations.lines().filter_map(outline::split_declaration) {
        if let Some((local, ty)) = outline::split_local(code) {
            flow.declare(Variable::Local(local), ty);
        }
    }
    let mut current = 0;
    for line in body.lines().map(str::trim) {
        if let Some(header) = line.strip_prefix("bb") {
            current = header.split([' ', ':']).next()?.parse().ok()?;
        } else if let Some((code, _)) = line.rsplit_once("// bb").or(line.rsplit_once("// scope")) {
            flow.read(code.trim().strip_suffix(';')?, current, &awaits)?;
        }
    }
    (flow.resumes.len() == awaits.len()).then_some(flow)
}

impl Flow {
    fn declare(&mut self, variable: Variable, ty: &str) {
        let can_borrow = |ty: &str| ty.contains(['\'', '*']);
        if can_borrow(ty) {
            self.borrowing.insert(variable);
        }
        // Every await passes on the task's context and a future, and stores nothing in either.
        let target = ty.strip_prefix("&'{erased} mut ");
        if target.is_some_and(|ty| {
            can_borrow(ty) && !ty.contains("::task::Context<") && !ty.starts_with('{')
        }) {
            self.containers.insert(variable);
        }
    }

    fn read(&mut self, code: &str, current: usize, awaits: &[Vec<usize>]) -> Option<()> {
        let block = self.blocks.entry(current).or_default();
        let (code, targets) = split_targets(code);
        for (label, target) in targets {
            block.successors.push(target);
            if let (0, Ok(variant @ FIRST_AWAIT_VARIANT..)) = (current, label.parse()) {
                self.resumes.insert(variant - FIRST_AWAIT_VARIANT, target);
            }
        }
        if BOOKKEEPING.iter().any(|start| code.starts_with(start)) {
            return Some(());
        }
        let (place, value) = split_assignment(code);
        let writes = variables(place, awaits).first().copied();
        if let Some(saved @ Variable::Saved(_)) = writes {
            self.declare(saved, &place[SAVED_PLACE.find(place)?.end()..]);
        }
        let block = self.blocks.entry(current).or_default();
        block.statements.push(Statement {
            writes,
            overwrites: SAVED_PLACE
                .find(place)
                .is_some_and(|found| is_whole(&place[found.end()..])),
            reads: variables(value, awaits),
            is_borrow: value.starts_with('&'),
            is_variant_test: value.starts_with("discriminant("),
        });
        Some(())
    }
}

/// Splits `-> bb1` or `-> [0: bb1, otherwise: bb2]` off a terminator, with each target's label.
fn split_targets(code: &str) -> (&str, Vec<(&str, usize)>) {
    let (operation, list) = code.rsplit_once(" -> ").unwrap_or((code, ""));
    let targets = list
        .trim_matches(['[', ']'])
        .split(", ")
        .filter_map(|target| {
            let (label, block) = target.rsplit_once(": ").unwrap_or(("", target));
            Some((label, block.strip_prefix("bb")?.parse().ok()?))
        });
    let targets: Vec<_> = targets.collect();
    (if targets.is_empty() { code } else { operation }, targets)
}

/// Splits at the `=` outside all parentheses, since a type in a place can have its own.
fn split_assignment(code: &str) -> (&str, &str) {
    let mut depth = 0;
    let equals = code.bytes().position(|byte| {
        depth += i64::from(byte == b'(') - i64::from(byte == b')');
        depth == 0 && byte == b'='
    });
    equals.map_or(("", code), |at| (code[..at].trim(), code[at + 1..].trim()))
}

/// The variables that `code` mentions, saved ones first.
fn variables(code: &str, awaits: &[Vec<usize>]) -> Vec<Variable> {
    let saved = SAVED_PLACE
        .captures_iter(code)
        .filter_map(|found| outline::saved_index(&found, awaits));
    let locals = LOCAL
        .captures_iter(code)
        .filter_map(|found| found[1].parse().ok());
    let saved = saved.map(Variable::Saved);
    saved.chain(locals.map(Variable::Local)).collect()
}

/// Whether the rest of a saved local's place only closes it, rather than goes into a part of it.
fn is_whole(rest: &str) -> bool {
    rest.ends_with(')') && rest.matches(')').count() == rest.matches('(').count() + 1
}
