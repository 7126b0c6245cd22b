//! The phrases that the formats of an explanation share.

use super::text::{Names, abbreviate, place};
use crate::analysis::advice::{Advice, Fix};
use crate::analysis::contents::{Contents, Part};
use crate::library;
use crate::model::{Future, SlotKind};
use crate::name::Form;

pub(super) const OVERHEAD: &str = "(tag, flags and padding)";

pub(super) fn state_title(state: &Contents, has_awaits: bool) -> String {
    match state.location {
        Some(_) => format!("await at {}", place(state.location)),
        None if has_awaits => "await".to_owned(),
        None => "before the first poll".to_owned(),
    }
}

pub(super) fn part_name(part: &Part) -> String {
    let name = &part.slot.name;
    let name = match part.slot.kind {
        SlotKind::Captured if part.layer.name.form == Form::Fn && !part.layer.is_folded => {
            format!("{name} (argument)")
        }
        SlotKind::Captured => format!("{name} (captured)"),
        SlotKind::Local => name.clone(),
        SlotKind::Temporary | SlotKind::DropFlag => "(temporary)".to_owned(),
        SlotKind::Awaited => "(awaited)".to_owned(),
    };
    match part.is_reserved {
        true => format!("{name} (reserved)"),
        false => name,
    }
}

pub(super) fn advice(advice: &Advice, names: &Names) -> String {
    let value = |part: &Part| {
        let ty = abbreviate(&part.slot.type_name().unwrap_or("value".into()));
        let what = match part.slot.kind {
            SlotKind::Temporary => format!("the temporary `{ty}`"),
            SlotKind::Awaited => format!("the awaited `{ty}`"),
            _ => format!("`{}`", part.slot.name),
        };
        let at = part
            .slot
            .location
            .as_ref()
            .map(|at| format!(", {}", place(Some(at))));
        format!(
            "{what} ({} bytes{})",
            part.slot.size,
            at.unwrap_or_default()
        )
    };
    match &advice.fix {
        Fix::Scope { part, before, .. } if part.slot.kind == SlotKind::Temporary => format!(
            "End the statement that makes {} before the await at {}: \
             take what you need from it in a `let` of its own.",
            value(part),
            place(before.location.as_ref()),
        ),
        Fix::Scope {
            part,
            before,
            is_passed_on: true,
        } => format!(
            "Scope {} in a block with the call at {}, as in `let next = {{ ..; f(value) }}; \
             next.await`: a value that was borrowed keeps its room even after a move.",
            value(part),
            place(before.location.as_ref()),
        ),
        Fix::Scope { part, before, .. } => format!(
            "Scope {} in a block that ends before the await at {}: it is not used after that.",
            value(part),
            place(before.location.as_ref()),
        ),
        Fix::Heap(part) if part.slot.kind == SlotKind::Awaited => {
            format!("Wrap {} in `future_size::boxed(|| ..)`.", value(part))
        }
        Fix::Heap(part) if part.slot.kind == SlotKind::Temporary => {
            format!(
                "Put {} in a `Box`, or finish with it before the await.",
                value(part)
            )
        }
        Fix::Heap(part) => format!("Move {} to the heap, in a `Box` or a `Vec`.", value(part)),
        Fix::Borrow(copies) => {
            let mut fns: Vec<String> = Vec::new();
            for name in copies
                .iter()
                .map(|copy| format!("`{}`", names.brief(&copy.layer.name)))
            {
                fns.extend(Some(name).filter(|name| !fns.contains(name)));
            }
            let stored = match copies.len() {
                1 => "it keeps its room until the future ends".to_owned(),
                2 => "it is stored twice".to_owned(),
                times => format!("it is stored {times} times"),
            };
            let (value, fns) = (value(&copies[0]), fns.join(" and "));
            // A block that takes a value is usually spawned, and cannot borrow it.
            let how = match copies.iter().all(|copy| copy.layer.name.form == Form::Fn) {
                true => "by reference, or in a `Box`,",
                false => "in a `Box`",
            };
            format!("Pass {value} {how} to {fns}: {stored}.")
        }
        Fix::Box(futures) => {
            let steps: Vec<_> = futures.iter().map(|future| boxing(future, names)).collect();
            match &steps[..] {
                [step] => step.clone(),
                _ => format!("Do all of these:\n{}", steps.join("\n")),
            }
        }
    }
}

pub(super) fn boxing(future: &Future, names: &Names) -> String {
    let name = names.brief(&future.name);
    if !future.is_own() {
        return format!("Wrap each call of `{name}` in `future_size::boxed(|| ..)`.");
    }
    let at = future.location.as_ref().map(|at| format!(" ({at})"));
    let at = at.unwrap_or_default();
    if future.name.form != Form::Fn {
        return format!("Wrap `{name}`{at} in `future_size::boxed(|| ..)`.");
    }
    // On its own, the attribute cannot measure a generic fn or a trait's method.
    let is_measurable = future.name.item.is_plain() && future.size > library::DEFAULT_THRESHOLD;
    let arguments = if is_measurable { "" } else { "(always)" };
    format!("Put `#[auto_box{arguments}]` on `{name}`{at}.")
}
