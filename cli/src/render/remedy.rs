//! Advice in words. What to do, where, and at what cost is decided by the time it gets here.

use super::text::{Names, abbreviate, place};
use crate::analysis::advice::Advice;
use crate::analysis::code::CallSite;
use crate::analysis::remedy::{Cost, Remedy, Scoping, Value};
use crate::analysis::routes::Frequency;
use crate::library;
use crate::name::{Form, Name};
use crate::ty::Segment;

/// Of remedies to apply together, the others are only counted.
const MOST_TOGETHER: usize = 4;

/// A `Vec` would be another type, and `Box::new` would build the array on the stack first.
const BOXED_ARRAY: &str =
    "a `Box<[_; N]>` made by `vec![..].try_into()`, which keeps it off the stack";

/// Several lines if it has several remedies.
pub(super) fn advice(advice: &Advice, names: &Names) -> String {
    let shown = advice.remedies.iter().take(MOST_TOGETHER);
    let (title, mut lines): (_, Vec<_>) = match &advice.remedies[..] {
        [only] => (remedy(only, names), Vec::new()),
        [first @ Remedy::Compact { .. }, ..] => {
            let attribute = first.attribute(library::CRATE).unwrap_or_default();
            let line = |it: &Remedy| format!("{} {}", owner_with_place(it, names), doubling(it));
            (
                format!("Put `{attribute}` on each of these:"),
                shown.map(line).collect(),
            )
        }
        _ => (
            "Do all of these:".to_owned(),
            shown.map(|it| remedy(it, names)).collect(),
        ),
    };
    lines.insert(0, title);
    if let Some(more @ 1..) = advice.remedies.len().checked_sub(MOST_TOGETHER) {
        lines.push(format!("and {more} more (--format json lists them)"));
    }
    let branch = advice.branch.as_ref().map(|branch| {
        let awaited = names.brief(&branch.awaited);
        format!(
            " Only some calls await `{awaited}`, at {}.",
            place(Some(&branch.location))
        )
    });
    lines.join("\n") + &branch.unwrap_or_default()
}

pub(super) fn cost(cost: Cost) -> &'static str {
    match cost {
        Cost::Nothing => "costs nothing",
        Cost::Allocation(Frequency::Sometimes) => "costs an allocation on some calls",
        Cost::Allocation(Frequency::Always) => "costs an allocation on each call",
        Cost::Allocation(Frequency::InLoop) => "costs an allocation on each turn of a loop",
    }
}

pub(super) fn remedy(remedy: &Remedy, names: &Names) -> String {
    let quoted = |name: &Name| format!("`{}`", definition(name, names));
    let owner = quoted(remedy.owner());
    let placed = owner_with_place(remedy, names);
    let attribute = remedy.attribute(library::CRATE).unwrap_or_default();
    match remedy {
        Remedy::Scope {
            value: it,
            before,
            by,
            outliving,
        } => {
            let (value, before) = (value(it), place(before.as_ref()));
            let keep = match &outliving[..] {
                [] => String::new(),
                guards => format!(
                    " Declare `{}` outside it, to be dropped when it is now.",
                    guards.join("` and `")
                ),
            };
            let scope = match by {
                Scoping::Block => format!(
                    "Scope {value} in a block that ends before the await at {before}: it is not used after that."
                ),
                Scoping::BlockWithCall => format!(
                    "Scope {value} in a block with the call at {before}, as in `{{ ..; f(value) }}.await`: \
                     a value that was borrowed keeps its room even after a move."
                ),
                Scoping::Statement => format!(
                    "End the statement that makes {value} before the await at {before}: \
                     take what you need from it in a `let` of its own."
                ),
                Scoping::OwnFn => format!(
                    "Move {value} and the awaits that need it into an async fn of their own: \
                     it is not used after the await at {before}."
                ),
            };
            scope + &keep
        }
        Remedy::Compact { .. } => {
            format!("Put `{attribute}` on {placed}: it {}.", doubling(remedy))
        }
        Remedy::Borrow {
            argument,
            callees,
            copies,
        } => {
            let fns: Vec<_> = [&argument.owner]
                .into_iter()
                .chain(callees)
                .map(quoted)
                .collect();
            let stored = match copies {
                1 => "it keeps its room until the future ends".to_owned(),
                2 => "it is stored twice".to_owned(),
                times => format!("it is stored {times} times"),
            };
            let uses = if callees.is_empty() {
                "uses"
            } else {
                "other uses"
            };
            format!(
                "Pass {} by reference to {}, if the callers can lend it: {stored}. Its {uses} {}.",
                value(argument),
                fns.join(", then "),
                dereferenced(argument)
            )
        }
        Remedy::AutoBox { .. } => format!("Put `{attribute}` on {placed}."),
        Remedy::BoxCall { sites, .. } => {
            let wrapper = match sites.iter().all(|site| site.fits_a_closure) {
                true => format!("{}::boxed(|| ..)", library::CRATE),
                false => "Box::pin(..)".to_owned(),
            };
            format!("Wrap {} in {placed} in `{wrapper}`.", calls(sites))
        }
        Remedy::Heap {
            value: it,
            is_argument,
        } => {
            let home = if it.is_array() {
                BOXED_ARRAY
            } else {
                "a `Box`"
            };
            let when = match (is_argument, it.owner.form) {
                (false, _) => "",
                (true, Form::Fn) => {
                    " The signature must take the box, so the callers change: \
                     a box made in the body leaves the argument in the future."
                }
                (true, _) => {
                    " Make the box outside: one made in the body leaves the value in the future."
                }
            };
            let (value, uses) = (value(it), dereferenced(it));
            format!("Move {value} of {owner} to the heap, in {home}.{when} Its uses {uses}.")
        }
        Remedy::BuildOnHeap {
            value: it,
            producer,
        } => {
            let what = match producer {
                Some(producer) => {
                    format!("Have {} build {} of {owner}", quoted(producer), value(it))
                }
                None => format!("Build {} of {owner}", value(it)),
            };
            format!(
                "{what} on the heap, with its array in {BOXED_ARRAY}. \
                 The array's uses take a `*`, to keep their type."
            )
        }
        Remedy::SplitArms { arms, .. } => format!(
            "Move each of the {arms} arms of {placed} into a plain fn of its own, with any \
             `Box::pin`: an unoptimised frame has room for all arms at once."
        ),
    }
}

/// What becomes of the uses of a value that goes behind a pointer. Left as they are, some would
/// compile and mean the pointer, as `size_of_val(&value)` does.
fn dereferenced(value: &Value) -> String {
    match &value.name {
        Some(name) => format!("become `*{name}`, to keep their type"),
        None => "take a `*`, to keep their type".to_owned(),
    }
}

fn owner_with_place(remedy: &Remedy, names: &Names) -> String {
    let (owner, at) = (definition(remedy.owner(), names), remedy.location());
    format!("`{owner}` ({})", place(at.as_ref()))
}

/// The fault that `#[compact]` cures.
fn doubling(remedy: &Remedy) -> String {
    let Remedy::Compact {
        argument,
        is_future,
        is_stored_twice,
        ..
    } = remedy
    else {
        return String::new();
    };
    let name = argument.name.as_deref().unwrap_or_default();
    let what = if *is_future {
        "the future passed as"
    } else {
        "its argument"
    };
    let how = if *is_stored_twice {
        "twice"
    } else {
        "for all its life"
    };
    format!("stores {what} `{name}` ({} bytes) {how}", argument.size)
}

/// An edit is to the code of all the instantiations of a fn.
pub(super) fn definition(name: &Name, names: &Names) -> String {
    let mut name = name.tail();
    name.rank = 0;
    for segment in &mut name.item.0 {
        if let Segment::Named { args, .. } = segment {
            args.clear();
        }
    }
    names.brief(&name)
}

pub(super) fn calls(sites: &[CallSite]) -> String {
    match (
        sites.first().and_then(|site| site.callee.as_ref()),
        sites.len(),
    ) {
        (None, _) => "the async block".to_owned(),
        (Some(callee), 1) => format!("the call of `{callee}`"),
        (Some(callee), count) => format!("the {count} calls of `{callee}`"),
    }
}

fn value(value: &Value) -> String {
    let what = match (&value.name, &value.ty) {
        (Some(name), _) => format!("`{name}`"),
        (None, Some(ty)) => format!("the temporary `{}`", abbreviate(&ty.short().to_string())),
        (None, None) => "the temporary".to_owned(),
    };
    match &value.location {
        Some(at) => format!("{what} ({} bytes, {})", value.size, place(Some(at))),
        None => format!("{what} ({} bytes)", value.size),
    }
}

/// For when some fns' MIR dumps are missing or cannot be read.
pub(super) fn unread<'a>(unread: impl Iterator<Item = &'a Name>, names: &Names) -> Option<String> {
    let mut unread: Vec<_> = unread
        .map(|name| format!("`{}`", names.brief(name)))
        .collect();
    if unread.len() > MOST_TOGETHER {
        let more = unread.drain(MOST_TOGETHER..).count();
        unread.push(format!("{more} more"));
    }
    (!unread.is_empty()).then(|| {
        format!(
            "the compiler's MIR dump is missing or unreadable for {}, so there may be better advice: \
             no local there is scoped, and each await counts as always taken",
            unread.join(", ")
        )
    })
}
