//! What `fix` did, as text.

use std::collections::HashSet;

use super::explain::advice_lines;
use super::remedy;
use super::text::{ERROR, FAINT, GOOD, Names, STRONG, WARNING, count, paint, place, table};
use crate::analysis::plan::Step;
use crate::analysis::remedy::{Cost, Remedy};
use crate::analysis::routes::Frequency;
use crate::fix::dependency::Dependency;
use crate::fix::outcome::{Made, Mode, Outcome};
use crate::library;
use crate::model::{FutureId, Program};
use crate::workspace::Allocator;

const MOST_SIZES: usize = 10;

pub(crate) fn render(program: &Program, outcome: &Outcome) -> Vec<String> {
    let names = Names::of(program);
    let mut sections = Vec::new();
    if let Mode::DryRun { diff } = &outcome.mode {
        sections.push(diff.split_terminator('\n').map(str::to_owned).collect());
    }
    sections.extend([
        edits(program, outcome, &names),
        sizes(outcome, &names),
        left(outcome, &names),
    ]);
    let notes = notes(program, outcome)
        .into_iter()
        .map(|note| format!("{}: {note}", paint(WARNING, "note")));
    sections.push(notes.chain([verdict(outcome)]).collect());
    sections.retain(|lines| !lines.is_empty());
    sections.join(&String::new())
}

fn edits(program: &Program, outcome: &Outcome, names: &Names) -> Vec<String> {
    let edit = |made: &Made| {
        let owner = remedy::definition(made.step.remedy.owner(), names);
        let what = match &made.step.remedy {
            Remedy::BoxCall { sites, .. } => {
                format!("around {} in `{owner}`", remedy::calls(sites))
            }
            _ => format!("on `{owner}`"),
        };
        [
            format!(
                "{}  {} {what}",
                place(Some(&made.location)),
                paint(STRONG, &made.code)
            ),
            format!("    {}", paint(FAINT, reason(program, made, names))),
        ]
    };
    outcome.edits.iter().flat_map(edit).collect()
}

pub(super) fn reason(program: &Program, made: &Made, names: &Names) -> String {
    let Step {
        remedy,
        cost,
        needed_by,
        paid_by,
    } = &made.step;
    let fns = |ids: &[FutureId]| {
        let mut fns = ids
            .iter()
            .map(|id| remedy::definition(&program[*id].name, names));
        let first = fns.next()?;
        let others: HashSet<_> = fns.filter(|other| *other != first).collect();
        Some(match others.len() {
            0 => format!("`{first}`"),
            more => format!("`{first}` and {more} more"),
        })
    };
    let effect = match remedy {
        Remedy::Compact { argument, .. } => argument
            .name
            .as_ref()
            .map(|name| format!("stores `{name}` once")),
        _ => None,
    };
    let need = fns(needed_by).map(|fns| format!("needed for {fns}"));
    let payers = fns(paid_by)
        .filter(|_| paid_by != needed_by && *cost > Cost::Allocation(Frequency::Sometimes))
        .map(|fns| format!(", in {fns}"));
    let cost = remedy::cost(*cost).to_owned() + &payers.unwrap_or_default();
    Vec::from_iter(effect.into_iter().chain(need).chain([cost])).join("; ")
}

fn sizes(outcome: &Outcome, names: &Names) -> Vec<String> {
    if outcome.edits.is_empty() {
        return Vec::new();
    }
    let after = match outcome.mode {
        Mode::Applied { .. } => "after",
        Mode::DryRun { .. } => "predicted",
    };
    let header = ["before", after, ""]
        .map(|title| paint(STRONG, title))
        .to_vec();
    let rows = outcome.sizes.iter().take(MOST_SIZES).map(|it| {
        vec![
            it.before.to_string(),
            it.after.to_string(),
            names.brief(&it.name),
        ]
    });
    let more = outcome
        .sizes
        .len()
        .checked_sub(MOST_SIZES)
        .filter(|more| *more > 0);
    let more = more.map(|more| {
        vec![
            String::new(),
            String::new(),
            paint(FAINT, format!("and {more} more")),
        ]
    });
    table(2, [header].into_iter().chain(rows).chain(more))
}

fn left(outcome: &Outcome, names: &Names) -> Vec<String> {
    let mut lines = Vec::new();
    for left in &outcome.left {
        let (name, at) = (
            paint(STRONG, names.brief(&left.name)),
            place(left.location.as_ref()),
        );
        lines.push(format!(
            "{name} still returns {} bytes  {}",
            left.size,
            paint(FAINT, at)
        ));
        match &left.advice {
            Some(advice) => lines.extend(advice_lines(advice, left.size, names)),
            None if left.needs_box => {
                lines.push("  It needs a box, which --no-alloc rules out.".to_owned())
            }
            None => lines.push("  `explain` shows what it holds.".to_owned()),
        }
    }
    if let Some(more @ 1..) = outcome.still_over().checked_sub(outcome.left.len()) {
        lines.push(paint(
            FAINT,
            format!("and {more} more (`explain` shows what each holds)"),
        ));
    }
    lines
}

pub(super) fn notes(program: &Program, outcome: &Outcome) -> Vec<String> {
    let names = &Names::of(program);
    let rejected = outcome.rejected.iter().map(|rejected| {
        let why = match &rejected.error {
            Some(error) => format!("the compiler says \"{error}\""),
            None => "it had no effect".to_owned(),
        };
        format!(
            "left out, as {why}: {}",
            remedy::remedy(&rejected.remedy, names)
        )
    });
    let undeclared = outcome.undeclared.iter().map(|it| {
        format!("the edits need `{}` to depend on {}; add this under [dependencies] in its Cargo.toml:\n    {}", it.package, library::PACKAGE, line_to_add(it))
    });
    let without_boxes = outcome
        .without_boxes
        .iter()
        .filter(|_| outcome.still_over() > 0)
        .map(|it| {
            format!(
                "`{}` gets no box, as it depends on {} without the feature `alloc`",
                it.package,
                library::PACKAGE
            )
        });
    let ignored = outcome
        .ignored
        .iter()
        .filter(|_| outcome.still_over() > 0)
        .map(|file| {
            format!(
                "{} is left alone, as git ignores it and could not bring it back",
                file.display()
            )
        });
    let was_broken = matches!(outcome.mode, Mode::Applied { was_broken: true });
    let untried = was_broken.then(|| "`cargo check --all-targets` fails without the edits too, so they are untried in the targets that fail".to_owned());
    let unread = remedy::unread(outcome.unread.iter(), names);
    rejected
        .chain(without_boxes)
        .chain(ignored)
        .chain(untried)
        .chain(unread)
        .chain(undeclared)
        .collect()
}

fn line_to_add(dependency: &Dependency) -> String {
    let (name, version) = (library::PACKAGE, env!("CARGO_PKG_VERSION"));
    let features = match dependency.allocator {
        Allocator::Std => return format!("{name} = \"{version}\""),
        Allocator::Alloc => ", features = [\"alloc\"]",
        Allocator::None => "",
    };
    format!("{name} = {{ version = \"{version}\", default-features = false{features} }}")
}

fn verdict(outcome: &Outcome) -> String {
    let (target, edits) = (outcome.target, count(outcome.edits.len(), "edit"));
    let were_over = count(outcome.sizes.len(), "fn");
    let done = match outcome.mode {
        _ if outcome.edits.is_empty() => "Nothing was changed".to_owned(),
        Mode::Applied { .. } => format!("Made {edits}"),
        Mode::DryRun { .. } => format!("Nothing was changed; with {edits}"),
    };
    match outcome.still_over() {
        0 if outcome.sizes.is_empty() => paint(
            GOOD,
            format!("{done}: no fn returns more than {target} bytes"),
        ),
        0 => paint(
            GOOD,
            format!("{done}: {were_over} over {target} bytes before, and none after"),
        ),
        over => paint(
            ERROR,
            format!("{done}: {} still over {target} bytes", count(over, "fn")),
        ),
    }
}
