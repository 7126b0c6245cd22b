//! An explanation as JSON.

use serde_json::{Value, json};

use super::{future, merge, place};
use crate::analysis::advice::Advice;
use crate::analysis::contents::Part;
use crate::analysis::explain::{Await, Explanation};
use crate::analysis::remedy::{Cost, Remedy};
use crate::analysis::routes::Frequency;
use crate::library;
use crate::model::{Program, SlotKind};
use crate::render::text::Names;
use crate::render::{remedy, wording};

pub(crate) fn explanation(program: &Program, explanation: &Explanation) -> Value {
    let names = Names::of(program);
    let chain = explanation.chain.iter().map(|link| {
        let holds = link
            .heaviest
            .map(|part| merge(field(&part), place(link.location)));
        merge(future(link.future), json!({ "holds": holds }))
    });
    let unread = explanation.unread.iter().map(|future| &future.name);
    let details = json!({
        "instantiations": Value::from_iter(explanation.others.iter().copied().map(future)),
        "states": Value::from_iter(explanation.states.iter().map(state)),
        "chain": Value::from_iter(chain),
        "advice": Value::from_iter(explanation.advice.iter().map(|it| advice(it, &names))),
        "notes": Vec::from_iter(remedy::unread(unread, &names)),
    });
    merge(future(explanation.future), details)
}

pub(super) fn advice(advice: &Advice, names: &Names) -> Value {
    json!({
        "kind": advice.remedies.first().map(kind),
        "text": remedy::advice(advice, names),
        "predicted_size": advice.predicted,
        "cost": cost(advice.cost),
        "edits": Value::from_iter(advice.remedies.iter().map(edit)),
    })
}

fn edit(remedy: &Remedy) -> Value {
    let (value, before) = match remedy {
        Remedy::Scope { value, before, .. } => (Some(value), before.as_ref()),
        Remedy::Compact {
            argument: value, ..
        }
        | Remedy::Borrow {
            argument: value, ..
        }
        | Remedy::Heap { value, .. }
        | Remedy::BuildOnHeap { value, .. } => (Some(value), None),
        _ => (None, None),
    };
    let edit = json!({
        "kind": kind(remedy),
        "name": remedy.owner().to_string(),
        "variable": value.and_then(|value| value.name.as_ref()),
        "attribute": remedy.attribute(library::CRATE),
        "before_line": before.map(|at| at.line),
    });
    merge(edit, place(remedy.location().as_ref()))
}

pub(super) fn kind(remedy: &Remedy) -> &'static str {
    match remedy {
        Remedy::Scope { .. } => "scope",
        Remedy::Compact { .. } => "compact",
        Remedy::Borrow { .. } => "reference",
        Remedy::AutoBox { .. } | Remedy::BoxCall { .. } => "box",
        Remedy::Heap { .. } | Remedy::BuildOnHeap { .. } => "heap",
        Remedy::SplitArms { .. } => "split",
    }
}

pub(super) fn cost(cost: Cost) -> &'static str {
    match cost {
        Cost::Nothing => "nothing",
        Cost::Allocation(how_often) => frequency(how_often),
    }
}

fn frequency(frequency: Frequency) -> &'static str {
    match frequency {
        Frequency::Sometimes => "sometimes",
        Frequency::Always => "always",
        Frequency::InLoop => "loop",
    }
}

fn state(state: &Await) -> Value {
    let (taken, state) = (state.frequency.map(frequency), &state.contents);
    let overhead = json!({ "name": wording::OVERHEAD, "type": "", "size": state.overhead, "kind": "overhead" });
    let fields = Value::from_iter(state.parts.iter().map(field).chain([overhead]));
    let contents = json!({ "size": state.size, "largest": state.is_largest, "taken": taken, "fields": fields });
    merge(place(state.location), contents)
}

fn field(part: &Part) -> Value {
    let kind = match part.slot.kind {
        _ if part.is_reserved => "reserved",
        SlotKind::Captured => "captured",
        SlotKind::Local => "local",
        SlotKind::Temporary | SlotKind::DropFlag => "temporary",
        SlotKind::Awaited => "awaited",
    };
    let ty = part.slot.type_name().unwrap_or_default();
    json!({ "name": part.slot.name, "type": ty, "size": part.slot.size, "kind": kind })
}
