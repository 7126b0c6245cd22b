//! A check's result as text.

use super::finding;
use super::text::{ERROR, GOOD, Names, count, paint};
use crate::collect::LeftOut;
use crate::guard::baseline::Baseline;
use crate::guard::check::Verdict;
use crate::measure::Setup;
use crate::model::Program;

pub(crate) struct Outcome<'a> {
    pub program: &'a Program,
    pub verdict: Verdict<'a>,
    pub has_baseline: bool,
    /// What the reader should know about the comparison, whether it passed or not.
    pub notes: Vec<String>,
}

impl<'a> Outcome<'a> {
    pub(crate) fn new(
        program: &'a Program,
        setup: &Setup,
        baseline: Option<&Baseline>,
        verdict: Verdict<'a>,
    ) -> Self {
        Outcome {
            program,
            has_baseline: baseline.is_some(),
            notes: notes(program, setup, baseline, &verdict),
            verdict,
        }
    }
}

fn notes(
    program: &Program,
    setup: &Setup,
    baseline: Option<&Baseline>,
    verdict: &Verdict,
) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(baseline) = baseline {
        if baseline.compiler != setup.compiler {
            notes.push(format!(
                "the baseline is from {} and this is {}; sizes can differ between compilers",
                baseline.compiler, setup.compiler
            ));
        }
        let skipped = baseline
            .packages
            .keys()
            .filter(|name| !setup.features.contains_key(*name));
        notes.extend(
            skipped.map(|name| format!("`{name}` is in the baseline, but is not selected")),
        );
    }
    if verdict.unrecordable > 0 {
        notes.push(format!(
            "held to the ceiling alone: {} that a baseline of format 1 could not record; \
             run `cargo future-size baseline`",
            count(verdict.unrecordable, "future")
        ));
    }
    let listed = program.futures.iter().filter(|future| future.is_listed());
    if let bounds @ 1.. = listed.filter(|future| future.is_bound).count() {
        let futures = count(bounds, "generic future");
        notes.push(format!(
            "checked by a lower bound: {futures} that nothing here instantiates"
        ));
    }
    notes.extend(setup.left_out.iter().map(|target| {
        let LeftOut {
            package,
            kind,
            name,
            required_features,
        } = target;
        let features = required_features.join(",");
        format!(
            "not checked: the {kind} `{name}` of `{package}`, which needs --features {features}"
        )
    }));
    let unused = verdict.unused_exceptions.iter();
    notes.extend(unused.map(|name| format!("the exception `{name}` names no future")));
    notes
}

pub(crate) fn render(outcome: &Outcome) -> Vec<String> {
    let names = Names::of(outcome.program);
    let mut lines = Vec::new();
    for finding in &outcome.verdict.findings {
        let failure = finding::failure(&finding.cause, &names);
        lines.push(format!("{}: {failure}", paint(ERROR, "error")));
        lines.extend(
            finding
                .cause
                .future
                .location
                .iter()
                .map(|at| format!("  --> {at}")),
        );
        lines.extend(
            finding::details(finding, &names)
                .iter()
                .map(|line| format!("  {line}")),
        );
        lines.push(String::new());
    }
    lines.extend(outcome.notes.iter().map(|note| format!("note: {note}")));
    lines.push(summary(outcome));
    lines
}

pub(super) fn summary(outcome: &Outcome) -> String {
    let Verdict {
        checked, findings, ..
    } = &outcome.verdict;
    let checked = count(*checked, "future");
    if findings.is_empty() {
        let against = if outcome.has_baseline {
            "the baseline"
        } else {
            "the ceiling"
        };
        return format!("{}: checked {checked} against {against}", paint(GOOD, "ok"));
    }
    let failed: usize = findings
        .iter()
        .map(|finding| 1 + finding.consequences.len())
        .sum();
    let causes = count(findings.len(), "cause");
    let is_about_baseline = findings
        .iter()
        .any(|finding| finding.cause.limit.is_from_baseline());
    let remedy = match is_about_baseline {
        true => "if the growth is meant, run `cargo future-size baseline`",
        false => "to allow one, set its size under `exceptions` in Cargo.toml",
    };
    format!(
        "{}: {failed} of {checked}, from {causes}; {remedy}",
        paint(ERROR, "failed")
    )
}
