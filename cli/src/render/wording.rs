//! The phrases that the formats of an explanation share.

use super::text::place;
use crate::analysis::contents::{Contents, Part};
use crate::analysis::routes::Frequency;
use crate::model::{Future, Program, SlotKind};
use crate::name::Form;

pub(super) const OVERHEAD: &str = "(tag, flags and padding)";

pub(super) fn state_title(state: &Contents, program: &Program, future: &Future) -> String {
    match state.location {
        Some(_) => format!("await at {}", place(state.location)),
        None if matches!(future.name.form, Form::Returned | Form::Type) => "its fields".to_owned(),
        None if !program.innermost(future).states.is_empty() => "await".to_owned(),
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

pub(super) fn frequency(frequency: Frequency) -> &'static str {
    match frequency {
        Frequency::Sometimes => "sometimes",
        Frequency::Always => "always",
        Frequency::InLoop => "in a loop",
    }
}
