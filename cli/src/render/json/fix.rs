//! What `fix` did, as JSON.

use serde_json::{Value, json};

use super::explain::{advice, cost, kind};
use super::{merge, place};
use crate::fix::outcome::{Mode, Outcome};
use crate::model::Program;
use crate::render::fix::{notes, reason};
use crate::render::text::Names;

pub(crate) fn outcome(program: &Program, outcome: &Outcome) -> Value {
    let names = Names::of(program);
    let edits = outcome.edits.iter().map(|made| {
        let edit = json!({
            "kind": kind(&made.step.remedy),
            "name": made.step.remedy.owner().to_string(),
            "code": made.code,
            "cost": cost(made.step.cost),
            "reason": reason(program, made, &names),
        });
        merge(edit, place(Some(&made.location)))
    });
    let futures = outcome
        .sizes
        .iter()
        .map(|it| json!({ "name": it.name.to_string(), "before": it.before, "after": it.after }));
    let left = outcome.left.iter().map(|left| {
        let advice = left.advice.as_ref().map(|it| advice(it, &names));
        let details = json!({
            "name": left.name.to_string(),
            "returns": left.size,
            "advice": advice,
            "needs_box": left.needs_box,
        });
        merge(details, place(left.location.as_ref()))
    });
    let diff = match &outcome.mode {
        Mode::Applied { .. } => None,
        Mode::DryRun { diff } => Some(diff),
    };
    json!({
        "max": outcome.target,
        "met": outcome.still_over() == 0,
        "diff": diff,
        "edits": Value::from_iter(edits),
        "futures": Value::from_iter(futures),
        "left": Value::from_iter(left),
        "notes": notes(program, outcome),
        "measurements": outcome.measurements,
    })
}
