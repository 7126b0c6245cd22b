//! An explanation as JSON.

use serde_json::{Value, json};

use super::{future, merge, place};
use crate::analysis::advice::Fix;
use crate::analysis::contents::{Contents, Part};
use crate::analysis::explain::Explanation;
use crate::model::{Program, SlotKind};
use crate::render::text::Names;
use crate::render::wording;

pub(crate) fn explanation(program: &Program, explanation: &Explanation) -> Value {
    let names = Names::of(program);
    let chain = explanation.chain.iter().map(|link| {
        let holds = link
            .heaviest
            .map(|part| merge(field(&part), place(link.location)));
        merge(future(link.future), json!({ "holds": holds }))
    });
    let advice = explanation.advice.iter().map(|advice| {
        let kind = match advice.fix {
            Fix::Scope { .. } => "scope",
            Fix::Heap(_) => "heap",
            Fix::Borrow(_) => "reference",
            Fix::Box(_) => "box",
        };
        let text = wording::advice(advice, &names);
        json!({ "kind": kind, "text": text, "predicted_size": advice.predicted })
    });
    let details = json!({
        "states": Value::from_iter(explanation.states.iter().map(state)),
        "chain": Value::from_iter(chain),
        "advice": Value::from_iter(advice),
    });
    merge(future(explanation.future), details)
}

fn state(state: &Contents) -> Value {
    let overhead = json!({ "name": wording::OVERHEAD, "type": "", "size": state.overhead, "kind": "overhead" });
    let fields = Value::from_iter(state.parts.iter().map(field).chain([overhead]));
    let contents = json!({ "size": state.size, "largest": state.is_largest, "fields": fields });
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
