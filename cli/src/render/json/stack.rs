//! The roots and their paths.

use serde_json::{Value, json};

use super::explain::advice;
use super::{merge, place};
use crate::render::stack::{Outcome, wording};
use crate::render::text::Names;
use crate::stack::limit::Failure;
use crate::stack::{Root, RootKind, Step};

pub(crate) fn outcome(outcome: &Outcome) -> Value {
    let names = outcome.names();
    json!({
        "passed": outcome.roots.iter().all(|root| root.failure().is_none()),
        "roots": Value::from_iter(outcome.roots.iter().map(|it| root(it, &names))),
        "advice": Value::from_iter(outcome.advice.iter().flatten().map(|it| advice(it, &names))),
        "unused_exceptions": outcome.unused_exceptions,
    })
}

fn root(root: &Root, names: &Names) -> Value {
    let kind = match root.kind {
        RootKind::Main => "main",
        RootKind::Test => "test",
        RootKind::Future => "future",
    };
    let failure = root.failure().map(|failure| match failure {
        Failure::Over(_) => "over",
        Failure::Recursion(_) => "recursive",
        Failure::Gap(_) => "unmeasured",
    });
    let figures = json!({
        "name": root.name.to_string(),
        "kind": kind,
        "package": root.package,
        "bytes": root.bytes,
        "recursive": root.recursion.is_some(),
        "level": root.recursion.as_ref().map(|cycle| cycle.level),
        "elsewhere": root.is_elsewhere,
        "limit": root.limit.map(|limit| limit.bytes),
        "failure": failure,
        "notes": wording::doubts(root, names),
    });
    let path = json!({ "path": Value::from_iter(root.path.iter().map(|it| step(it, names))) });
    merge(merge(figures, place(root.location.as_ref())), path)
}

fn step(step: &Step, names: &Names) -> Value {
    let frame = &step.frame;
    let slots = frame.fillings().into_iter().map(|filling| {
        let text = wording::filling(&filling, names);
        let figures = json!({ "count": filling.count(), "size": filling.size(), "text": text });
        merge(figures, place(filling.location()))
    });
    let figures = json!({
        "name": format!("{}{}", frame.name, frame.suffix()),
        "frame": step.bytes(),
        "measured": frame.bytes.is_some(),
        "level": step.level,
        "slots": Value::from_iter(slots),
    });
    merge(figures, place(frame.location.as_ref()))
}
