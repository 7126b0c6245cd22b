//! The sentences about stacks that all formats share.

use bytesize::ByteSize;

use crate::render::text::{Names, abbreviate, count, place};
use crate::stack::filling::Filling;
use crate::stack::limit::Failure;
use crate::stack::{Frame, Gap, Recursion, Root};

pub(in crate::render) fn size(bytes: u64) -> String {
    ByteSize(bytes).to_string()
}

pub(super) fn frame(frame: &Frame, names: &Names) -> String {
    abbreviate(&(names.brief(&frame.name) + frame.suffix()))
}

/// Such as "120 slots of 35.2 KiB, the future of `command`".
pub(in crate::render) fn filling(filling: &Filling, names: &Names) -> String {
    let [futures, producers] = [filling.futures(), filling.producers()].map(|found| {
        let texts = found.into_iter().map(|name| names.brief(name));
        Vec::from_iter(texts.collect::<indexmap::IndexSet<_>>())
    });
    let variables = Vec::from_iter(filling.variables().into_iter().map(str::to_owned));
    let what = match (&futures[..], &variables[..], &producers[..]) {
        ([_], ..) => format!("the future of {}", listing(&futures)),
        ([_, ..], ..) => format!("the futures of {}", listing(&futures)),
        (_, [], []) => "temporary".to_owned(),
        (_, [], _) => format!("the result of {}", listing(&producers)),
        (_, _, []) => listing(&variables),
        _ => format!("{}, from {}", listing(&variables), listing(&producers)),
    };
    format!(
        "{} of {}, {what}",
        count(filling.count(), "slot"),
        size(filling.size())
    )
}

/// `a`, `b` and 5 more.
fn listing(names: &[String]) -> String {
    match names {
        [one, other] => format!("`{one}` and `{other}`"),
        [one, other, more @ ..] => format!("`{one}`, `{other}` and {} more", more.len()),
        _ => format!("`{}`", names.concat()),
    }
}

/// Why a root may need more than we say.
pub(in crate::render) fn doubts(root: &Root, names: &Names) -> Vec<String> {
    let end = root.path.last().filter(|step| step.frame.bytes.is_none());
    let doubts = [
        root.recursion
            .as_ref()
            .map(|cycle| format!("It {}.", recursion(cycle, names))),
        root.gap
            .as_ref()
            .map(|found| format!("It {}.", gap(found, names))),
        root.other_recursion
            .as_ref()
            .map(|cycle| format!("A dependency {}.", recursion(cycle, names))),
        end.map(|step| {
            format!(
                "The path ends in `{}`, which is precompiled and has no frame sizes.",
                frame(&step.frame, names)
            )
        }),
    ];
    doubts.into_iter().flatten().collect()
}

pub(in crate::render) fn failure(root: &Root, failure: &Failure, names: &Names) -> String {
    let why = match failure {
        Failure::Over(limit) => {
            let whose = if limit.is_exception {
                "its exception"
            } else {
                "the limit"
            };
            format!(
                "needs {} bytes of stack, over {whose} of {}",
                root.bytes, limit.bytes
            )
        }
        Failure::Recursion(cycle) => format!("has no known bound: it {}", recursion(cycle, names)),
        Failure::Gap(found) => format!("has no known bound: it {}", gap(found, names)),
    };
    format!("`{}` {why}", names.full(&root.name))
}

fn recursion(Recursion { through, level }: &Recursion, names: &Names) -> String {
    format!(
        "can recurse through {}, at {} a level",
        located(through, names),
        size(*level)
    )
}

fn gap(gap: &Gap, names: &Names) -> String {
    match gap {
        Gap::Frameless(callee) => {
            format!("calls {}, which has no frame sizes", located(callee, names))
        }
        Gap::OpenCall(caller) => format!(
            "calls a pointer under {} that nothing in this build supplies",
            located(caller, names)
        ),
        Gap::Generic => "is generic, and nothing in this build instantiates it".to_owned(),
    }
}

fn located(located: &Frame, names: &Names) -> String {
    match located
        .location
        .as_ref()
        .filter(|_| located.name.krate.is_some())
    {
        Some(location) => format!("`{}` ({})", frame(located, names), place(Some(location))),
        None => format!("`{}`", frame(located, names)),
    }
}
