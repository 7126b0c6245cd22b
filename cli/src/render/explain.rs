//! An explanation as text.

use super::text::{FAINT, GOOD, Names, STRONG, WARNING, abbreviate, handle, paint, place, table};
use super::wording;
use crate::analysis::contents::Contents;
use crate::analysis::explain::{Explanation, Link};
use crate::model::Program;

pub(crate) fn render(program: &Program, explanation: &Explanation) -> Vec<String> {
    let names = Names::of(program);
    let future = explanation.future;

    let title = format!(
        "{} is {} bytes{}  {}",
        paint(STRONG, names.full(&future.name)),
        future.size,
        handle(future),
        paint(FAINT, place(future.location.as_ref())),
    );
    let has_awaits = !program.innermost(future).states.is_empty();
    let mut lines = vec![title];
    for state in &explanation.states {
        lines.push(String::new());
        lines.extend(contents(state, has_awaits, future.size));
    }
    lines.extend(chain(&explanation.chain, &names));
    lines.extend(advice(explanation, &names));
    lines
}

fn contents(state: &Contents, has_awaits: bool, total: u64) -> Vec<String> {
    let mut title = format!(
        "{}: {} bytes",
        wording::state_title(state, has_awaits),
        state.size
    );
    if state.is_largest {
        title = format!("{} {}", paint(STRONG, title), paint(WARNING, "<- largest"));
    }
    // The same width in every state's table keeps the numbers under each other.
    let number = |size: u64| format!("{size:>0$}", total.to_string().len());
    let parts = state.parts.iter().map(|part| {
        let ty = abbreviate(&part.slot.type_name().unwrap_or_default());
        vec![number(part.slot.size), wording::part_name(part), ty]
    });
    let overhead = vec![number(state.overhead), paint(FAINT, wording::OVERHEAD)];
    [vec![title], table(1, parts.chain([overhead]))].concat()
}

fn chain(chain: &[Link], names: &Names) -> Vec<String> {
    let Some(at_fault) = chain.last().and_then(|link| link.heaviest) else {
        return Vec::new();
    };
    // Each row has the line, in the row above's future, that leads to it.
    let first = chain.first().and_then(|link| link.future.location.as_ref());
    let places = [first]
        .into_iter()
        .chain(chain.iter().map(|link| link.location));
    let futures = chain
        .iter()
        .map(|link| (link.future.size, names.brief(&link.future.name)));
    let ty = at_fault
        .slot
        .type_name()
        .map(|ty| format!(": {}", abbreviate(&ty)));
    let value = wording::part_name(&at_fault) + &ty.unwrap_or_default();
    let steps = futures.chain([(at_fault.slot.size, paint(WARNING, value))]);
    let rows = steps
        .zip(places)
        .enumerate()
        .map(|(index, ((size, name), location))| {
            let arrow = if index == 0 { "" } else { "-> " };
            vec![
                size.to_string(),
                format!("{arrow}{name}"),
                paint(FAINT, place(location)),
            ]
        });
    [
        vec![String::new(), paint(STRONG, "Heaviest chain")],
        table(1, rows),
    ]
    .concat()
}

fn advice(explanation: &Explanation, names: &Names) -> Vec<String> {
    let future = explanation.future;
    let mut lines = vec![String::new(), paint(STRONG, "What to do")];
    for advice in &explanation.advice {
        let text = wording::advice(advice, names).replace('\n', "\n      ");
        let saved = future.size - advice.predicted;
        let result = format!(
            "{} -> about {} bytes (-{saved})",
            future.size, advice.predicted
        );
        lines.extend([
            format!("  - {text}"),
            format!("    {}", paint(GOOD, result)),
        ]);
    }
    if explanation.advice.is_empty() {
        lines.push("  No one change inside it would save much.".to_owned());
        if future.is_worth_boxing() {
            lines.push(format!(
                "  To spare its callers: {}",
                wording::boxing(future, names)
            ));
        }
    }
    lines
}
