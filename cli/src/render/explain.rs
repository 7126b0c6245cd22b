//! An explanation as text, on one screen unless all the states are asked for.

use std::cmp::Reverse;

use super::text::{
    FAINT, GOOD, Names, STRONG, WARNING, abbreviate, count, handle, paint, place, table,
};
use super::{remedy, wording};
use crate::analysis::advice::Advice;
use crate::analysis::contents::Part;
use crate::analysis::explain::{Await, Explanation, Link};
use crate::analysis::routes::Frequency;
use crate::model::{Future, Program};

const MOST_INSTANTIATIONS: usize = 3;
const MOST_PARTS: usize = 5;
const MOST_OTHER_STATES: usize = 5;
/// A longer chain loses its middle.
const MOST_LINKS: usize = 8;

pub(crate) fn render(program: &Program, explanation: &Explanation, shows_all: bool) -> Vec<String> {
    let names = Names::of(program);
    let future = explanation.future;
    let title = format!(
        "{} is {}{} bytes{}  {}",
        paint(STRONG, names.full(&future.name)),
        if future.is_bound { "at least " } else { "" },
        future.size,
        handle(future),
        paint(FAINT, place(future.location.as_ref())),
    );
    let mut sections = vec![
        [title]
            .into_iter()
            .chain(others(explanation, &names))
            .collect(),
    ];
    let states = States {
        program,
        future,
        most_parts: if shows_all { usize::MAX } else { MOST_PARTS },
    };
    let (whole, brief): (Vec<_>, Vec<_>) =
        (explanation.states.iter()).partition(|state| shows_all || state.contents.is_largest);
    sections.extend(whole.into_iter().map(|state| states.whole(state)));
    sections.extend([
        states.brief(brief),
        chain(&explanation.chain, &names),
        advice(explanation, &names),
    ]);
    let stack = names.command("stack", &future.name);
    let pointer = paint(
        FAINT,
        format!("Its size is not its stack use; for that: {stack}"),
    );
    sections.extend((future.is_own() && !future.is_bound).then(|| vec![pointer]));
    sections.retain(|lines: &Vec<String>| !lines.is_empty());
    sections.join(&String::new())
}

fn others(explanation: &Explanation, names: &Names) -> Vec<String> {
    let others = &explanation.others;
    let shown = others.iter().take(MOST_INSTANTIATIONS);
    let mut lines: Vec<_> = shown
        .map(|other| {
            format!(
                "  also as {}, {} bytes",
                abbreviate(&names.full(&other.name)),
                other.size
            )
        })
        .collect();
    if let Some(more @ 1..) = others.len().checked_sub(MOST_INSTANTIATIONS) {
        lines.push(format!("  and in {}", count(more, "smaller instantiation")));
    }
    lines
}

struct States<'a> {
    program: &'a Program,
    future: &'a Future,
    most_parts: usize,
}

impl States<'_> {
    fn title(&self, state: &Await) -> String {
        let taken = state
            .frequency
            .map(|it| format!(" ({})", wording::frequency(it)));
        wording::state_title(&state.contents, self.program, self.future)
            + &taken.unwrap_or_default()
    }

    /// The same width in every state's table keeps the numbers under each other.
    fn number(&self, size: u64) -> String {
        format!("{size:>0$}", self.future.size.to_string().len())
    }

    fn whole(&self, state: &Await) -> Vec<String> {
        let contents = &state.contents;
        let mut title = format!("{}: {} bytes", self.title(state), contents.size);
        if contents.is_largest {
            title = format!("{} {}", paint(STRONG, title), paint(WARNING, "<- largest"));
        }
        // A row for the rest is no shorter than one more part.
        let fits = contents.parts.len().saturating_sub(1) <= self.most_parts;
        let (shown, rest) = contents.parts.split_at(if fits {
            contents.parts.len()
        } else {
            self.most_parts
        });
        let mut rows: Vec<_> = shown
            .iter()
            .map(|part| {
                vec![
                    self.number(part.slot.size),
                    wording::part_name(part),
                    type_of(part),
                ]
            })
            .collect();
        if !rest.is_empty() {
            let size = rest.iter().map(|part| part.slot.size).sum();
            rows.push(vec![
                self.number(size),
                paint(FAINT, format!("({} more)", rest.len())),
            ]);
        }
        rows.push(vec![
            self.number(contents.overhead),
            paint(FAINT, wording::OVERHEAD),
        ]);
        [vec![title], table(1, rows)].concat()
    }

    /// A line each, for the largest.
    fn brief(&self, mut states: Vec<&Await>) -> Vec<String> {
        if states.is_empty() {
            return Vec::new();
        }
        let title = match states.len() > MOST_OTHER_STATES {
            true => format!(
                "The largest {MOST_OTHER_STATES} of {} other states",
                states.len()
            ),
            false => "Other states".to_owned(),
        };
        states.sort_by_key(|state| Reverse(state.contents.size));
        let rows = states.into_iter().take(MOST_OTHER_STATES).map(|state| {
            let heaviest = state.contents.parts.first().map(described);
            vec![
                self.number(state.contents.size),
                self.title(state),
                heaviest.unwrap_or_default(),
            ]
        });
        let title = format!(
            "{} {}",
            paint(STRONG, title),
            paint(FAINT, "(--states shows all they hold)")
        );
        [vec![title], table(1, rows)].concat()
    }
}

fn type_of(part: &Part) -> String {
    abbreviate(&part.slot.type_name().unwrap_or_default())
}

fn described(part: &Part) -> String {
    match part.slot.ty {
        Some(_) => format!("{}: {}", wording::part_name(part), type_of(part)),
        None => wording::part_name(part),
    }
}

fn chain(chain: &[Link], names: &Names) -> Vec<String> {
    let (Some(first), Some(at_fault)) =
        (chain.first(), chain.last().and_then(|link| link.heaviest))
    else {
        return Vec::new();
    };
    let futures = chain
        .iter()
        .skip(1)
        .map(|link| (link.future.size, names.brief(&link.future.name)));
    let held = futures.chain([(at_fault.slot.size, paint(WARNING, described(&at_fault)))]);
    // Each row has the line, in the row above's future, that leads to it.
    let mut rows: Vec<_> = held
        .zip(chain)
        .enumerate()
        .map(|(index, ((size, name), holder))| {
            let taken = holder
                .frequency
                .filter(|it| *it != Frequency::Always && index + 1 < chain.len());
            let taken = taken.map(|it| format!(" ({})", wording::frequency(it)));
            vec![
                size.to_string(),
                format!("-> {name}"),
                paint(FAINT, place(holder.location)) + &taken.unwrap_or_default(),
            ]
        })
        .collect();
    if let Some(skipped @ 2..) = rows.len().checked_sub(MOST_LINKS) {
        let gap = vec![String::new(), paint(FAINT, format!("-> ({skipped} more)"))];
        rows.splice(MOST_LINKS / 2..MOST_LINKS / 2 + skipped, [gap]);
    }
    let future = first.future;
    rows.insert(
        0,
        vec![
            future.size.to_string(),
            names.brief(&future.name),
            paint(FAINT, place(future.location.as_ref())),
        ],
    );
    [vec![paint(STRONG, "Heaviest chain")], table(1, rows)].concat()
}

fn advice(explanation: &Explanation, names: &Names) -> Vec<String> {
    let future = explanation.future;
    let overlap = if explanation.advice.len() > 1 {
        " (each alone: the savings overlap)"
    } else {
        ""
    };
    let mut lines = vec![paint(STRONG, "What to do") + overlap];
    lines.extend(
        explanation
            .advice
            .iter()
            .flat_map(|advice| advice_lines(advice, future.size, names)),
    );
    if explanation.advice.is_empty() {
        lines.push("  No one change inside it would save much.".to_owned());
    }
    let last_resort = explanation.last_resort.iter();
    lines.extend(
        last_resort.map(|it| format!("  To spare its callers: {}", remedy::remedy(it, names))),
    );
    let unread = remedy::unread(explanation.unread.iter().map(|future| &future.name), names);
    lines.extend(unread.map(|note| format!("{}: {note}", paint(WARNING, "warning"))));
    lines
}

/// `size` is the future's without it.
pub(super) fn advice_lines(advice: &Advice, size: u64, names: &Names) -> [String; 2] {
    let text = remedy::advice(advice, names).replace('\n', "\n      ");
    let result = paint(GOOD, format!("{size} -> about {} bytes", advice.predicted));
    [
        format!("  - {text}"),
        format!("    {result}; {}", remedy::cost(advice.cost)),
    ]
}
