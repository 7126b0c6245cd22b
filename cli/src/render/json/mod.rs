//! Results as JSON. Keys may be added within a version, but none is removed or changes meaning.

pub(crate) mod explain;
pub(crate) mod fix;
pub(crate) mod stack;

use std::path::Path;

use serde_json::{Value, json};

use super::check::Outcome;
use super::report::Report;
use crate::guard::check::{Failure, Limit};
use crate::measure::Setup;
use crate::model::{Future, Location};
use crate::name::Form;

const VERSION: u32 = 1;

pub(crate) fn report(report: &Report) -> Value {
    let culprits = report.culprits.iter().map(|culprit| {
        let savings = json!({ "saves": culprit.saves, "shrinks": culprit.shrinks });
        merge(future(culprit.future), savings)
    });
    let (bounds, sized): (Vec<&Future>, Vec<_>) = report.listed.iter().partition(|it| it.is_bound);
    json!({
        "total": sized.len(),
        "futures": Value::from_iter(report.futures.iter().copied().map(future)),
        "dependency_futures": Value::from_iter(report.program.foreign().into_iter().map(future)),
        "culprits": Value::from_iter(culprits),
        "unmeasured": Value::from_iter(bounds.into_iter().map(future)),
    })
}

pub(crate) fn recorded(path: &Path, futures: usize) -> Value {
    json!({ "file": path.display().to_string(), "recorded": futures })
}

pub(crate) fn outcome(outcome: &Outcome) -> Value {
    let findings = outcome.verdict.findings.iter().map(|finding| {
        let parts = finding.parts.iter().map(|part| {
            let sizes = json!({ "name": part.label, "size": part.size, "old_size": part.old_size });
            merge(sizes, place(part.location))
        });
        let details = json!({
            "parts": Value::from_iter(parts),
            "consequences": Value::from_iter(finding.consequences.iter().map(failure)),
        });
        merge(failure(&finding.cause), details)
    });
    json!({
        "passed": outcome.verdict.findings.is_empty(),
        "checked": outcome.verdict.checked,
        "findings": Value::from_iter(findings),
        "notes": outcome.notes,
    })
}

/// Puts what every result starts with in front of `result`.
pub(crate) fn render(setup: &Setup, result: Value) -> Vec<String> {
    let Setup {
        compiler,
        target,
        profile,
        ..
    } = setup;
    let header =
        json!({ "version": VERSION, "compiler": compiler, "target": target, "profile": profile });
    vec![format!("{:#}", merge(header, result))]
}

fn future(future: &Future) -> Value {
    let identity = json!({
        "name": future.name.to_string(),
        "size": future.size,
        "returns": future.returns(),
        "boxed": future.handle.is_some_and(|handle| handle.is_box),
        "package": future.package,
        "target_kind": future.is_own().then(|| future.name.target.to_string()),
        "form": match future.name.form {
            Form::Fn => "fn",
            Form::AsyncBlock => "block",
            Form::AsyncClosure => "closure",
            Form::Returned => "returned",
            Form::Type => "type",
        },
        "at_least": future.is_bound.then_some(future.size),
        "pool": future.pool.map(|pool| json!({ "tasks": pool.tasks, "size": pool.size })),
    });
    merge(identity, place(future.location.as_ref()))
}

fn failure(failure: &Failure) -> Value {
    let (reason, limit) = match failure.limit {
        Limit::Exception(max) => ("exception", Some(max)),
        Limit::Ceiling(max) => ("ceiling", Some(max)),
        Limit::Minimum(min) => ("new", Some(min)),
        Limit::Tolerance => ("grown", None),
    };
    let why = json!({ "reason": reason, "limit": limit, "old_size": failure.old_size });
    merge(future(failure.future), why)
}

fn place(location: Option<&Location>) -> Value {
    json!({ "file": location.map(|at| &*at.file), "line": location.map(|at| at.line) })
}

/// One object with the keys of two.
fn merge(mut first: Value, second: Value) -> Value {
    if let (Value::Object(keys), Value::Object(more)) = (&mut first, second) {
        keys.extend(more);
    }
    first
}
