//! The roots and a heaviest path as text.

mod path;
pub(super) mod wording;

use std::collections::HashSet;

use super::explain::advice_lines;
use super::github::Checkout;
use super::text::{BAR, ERROR, FAINT, GOOD, Names, STRONG, WARNING, count, paint, place, table};
use crate::analysis::advice::Advice;
use crate::measure::Setup;
use crate::stack::Root;
use wording::size;

/// With a path and its advice, this many roots fit one screen.
const MOST_ROOTS: usize = 6;
const MOST_FAILURES: usize = 10;
const BAR_WIDTH: u64 = 20;

/// The stacks that code commonly meets, smallest first.
const STACKS: [(u64, &str); 2] = [
    (1 << 20, "the main thread on Windows"),
    (2 << 20, "tokio's workers, and tests"),
];

pub(crate) struct Outcome<'a> {
    pub setup: &'a Setup,
    /// Heaviest first.
    pub roots: &'a [Root],
    /// The index of the one that is shown in full, with advice.
    pub shown: usize,
    /// `None` if it needs so little that we have not looked for any.
    pub advice: Option<Vec<Advice>>,
    pub unused_exceptions: Vec<String>,
}

impl Outcome<'_> {
    pub(super) fn names(&self) -> Names {
        let frames = self.roots[self.shown]
            .path
            .iter()
            .map(|step| &step.frame.name);
        let mut names = Vec::from_iter(
            frames
                .filter(|name| name.krate.is_some())
                .map(|name| name.as_fn()),
        );
        names.extend(self.roots.iter().map(|root| root.name.clone()));
        Names::among(&HashSet::<_>::from_iter(names))
    }
}

pub(crate) fn render(outcome: &Outcome) -> Vec<String> {
    let names = outcome.names();
    let sections = [
        roots(outcome, &names),
        path::render(&outcome.roots[outcome.shown], &names),
        advice(outcome, &names),
        verdict(outcome, &names),
    ];
    let filled = sections.into_iter().filter(|lines| !lines.is_empty());
    Vec::from_iter(filled).join(&String::new())
}

/// The text, after an annotation for each root that fails.
pub(crate) fn annotations(outcome: &Outcome, checkout: &Checkout) -> Vec<String> {
    let names = outcome.names();
    let errors = outcome.roots.iter().filter_map(|root| {
        let message = wording::failure(root, &root.failure()?, &names);
        Some(checkout.error("Too much stack", root.location.as_ref(), &message))
    });
    errors.chain(render(outcome)).collect()
}

fn roots(outcome: &Outcome, names: &Names) -> Vec<String> {
    let Outcome { setup, roots, .. } = outcome;
    let stacks: Vec<(u64, &str)> = match roots
        .iter()
        .filter_map(|root| root.limit)
        .find(|limit| !limit.is_exception)
    {
        Some(limit) => vec![(limit.bytes, "the limit")],
        None if setup.is_bare_metal() => Vec::new(),
        None => STACKS.into(),
    };
    let scale = stacks
        .last()
        .map_or(roots[0].bytes, |(bytes, _)| *bytes)
        .max(1);
    let rows = roots.iter().take(MOST_ROOTS).map(|root| {
        let is_sure = root.recursion.is_none() && root.gap.is_none();
        let overflowed = stacks.iter().rfind(|(bytes, _)| root.bytes > *bytes);
        let remarks = [
            overflowed.map(|(bytes, _)| paint(ERROR, format!("over {}", size(*bytes)))),
            root.recursion.as_ref().map(|_| paint(WARNING, "recursive")),
        ];
        vec![
            format!("{}{}", if is_sure { "" } else { ">= " }, size(root.bytes)),
            bar(root.bytes, scale, &stacks),
            names.brief(&root.name),
            paint(FAINT, place(root.location.as_ref())),
            Vec::from_iter(remarks.into_iter().flatten()).join(", "),
        ]
    });
    let title = format!(
        "{}  {}",
        paint(
            STRONG,
            format!("Stack needed by {}", count(roots.len(), "root"))
        ),
        paint(
            FAINT,
            format!("({}, {}, {})", setup.compiler, setup.target, setup.profile)
        )
    );
    let mut lines = [vec![title], table(1, rows)].concat();
    if let Some(more @ 1..) = roots.len().checked_sub(MOST_ROOTS) {
        lines.push(format!(
            "  and {more} more; `cargo future-size stack NAME` shows any"
        ));
    }
    let legend = stacks
        .iter()
        .map(|(bytes, of)| format!("│ {}: {of}", size(*bytes)));
    lines.extend(
        (!stacks.is_empty())
            .then(|| paint(FAINT, format!("  {}", Vec::from_iter(legend).join("  ")))),
    );
    lines
}

/// Has a mark at each stack's size, and ends in an arrow if it goes past the last.
fn bar(bytes: u64, scale: u64, stacks: &[(u64, &str)]) -> String {
    let cells = |bytes: u64| (u128::from(bytes) * u128::from(BAR_WIDTH)).div_ceil(scale.into());
    let mut bar = String::new();
    for cell in 1..=BAR_WIDTH.into() {
        bar.push(if cell <= cells(bytes) { '█' } else { '·' });
        bar.extend(
            stacks
                .iter()
                .any(|(bytes, _)| cells(*bytes) == cell)
                .then_some('│'),
        );
    }
    bar.extend((bytes > scale).then_some('▶'));
    paint(BAR, bar)
}

fn advice(outcome: &Outcome, names: &Names) -> Vec<String> {
    let Some(advice) = &outcome.advice else {
        return Vec::new();
    };
    let need = outcome.roots[outcome.shown].bytes;
    let mut lines = vec![paint(STRONG, "What to do")];
    lines.extend(advice.iter().flat_map(|it| advice_lines(it, need, names)));
    if advice.is_empty() {
        lines.push(
            "  No change to a large value would save much; give it a larger stack.".to_owned(),
        );
    }
    lines
}

/// Nothing, unless there is a limit.
fn verdict(outcome: &Outcome, names: &Names) -> Vec<String> {
    let failures = outcome
        .roots
        .iter()
        .filter_map(|root| Some((root, root.failure()?)));
    let failures = Vec::from_iter(failures);
    let mut lines = Vec::new();
    for (root, failure) in failures.iter().take(MOST_FAILURES) {
        lines.push(format!(
            "{}: {}",
            paint(ERROR, "error"),
            wording::failure(root, failure, names)
        ));
    }
    let unused = outcome.unused_exceptions.iter();
    lines.extend(unused.map(|name| format!("note: the exception `{name}` names no root")));
    let checked = outcome
        .roots
        .iter()
        .filter(|root| root.limit.is_some())
        .count();
    lines.extend(match (failures.len(), checked) {
        (_, 0) => None,
        (0, _) => Some(format!(
            "{}: checked {} against the limit",
            paint(GOOD, "ok"),
            count(checked, "root")
        )),
        (failed, _) => Some(format!(
            "{}: {failed} of {}; to allow one, add it to `stack-exceptions` in Cargo.toml",
            paint(ERROR, "failed"),
            count(checked, "root")
        )),
    });
    lines
}
