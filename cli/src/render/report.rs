//! The report as text.

use super::text::{BAR, FAINT, Names, STRONG, count, handle, paint, place, table};
use crate::analysis::culprits::Culprit;
use crate::measure::Setup;
use crate::model::{Future, Program};

const BAR_WIDTH: u64 = 12;
const MOST_CULPRITS: usize = 3;
const MOST_BOUNDS: usize = 2;

pub(crate) struct Report<'a> {
    pub program: &'a Program,
    pub setup: &'a Setup,
    /// All that could be shown, largest first.
    pub listed: Vec<&'a Future>,
    pub futures: Vec<&'a Future>,
    pub culprits: Vec<Culprit<'a>>,
}

pub(crate) fn render(report: &Report) -> Vec<String> {
    let names = Names::of(report.program);
    let mut lines = futures(report, &names);
    lines.extend(culprits(report, &names));
    lines.extend(bounds(report, &names));
    if let Some(largest) = report.futures.first() {
        let command = names.explain_command(&largest.name);
        lines.extend([String::new(), format!("To see why: {command}")]);
        lines.push("For a stack overflow: cargo future-size stack".to_owned());
    }
    lines
}

fn futures(report: &Report, names: &Names) -> Vec<String> {
    let Setup {
        compiler,
        target,
        profile,
        ..
    } = report.setup;
    let total = count(report.listed.len(), "future");
    let heading = match report.futures.len() {
        shown if shown == report.listed.len() => total,
        0 => format!("None of {total} to show"),
        shown => format!("The largest {shown} of {total}"),
    };
    let setup = paint(FAINT, format!("({compiler}, {target}, {profile})"));
    let foreign = match report.program.foreign().len() {
        0 => String::new(),
        foreign => format!(", which use {foreign} from dependencies"),
    };
    let mut lines = vec![format!("{}{foreign} {setup}", paint(STRONG, heading))];

    let largest = report
        .futures
        .first()
        .map_or(1, |future| future.size.max(1));
    let rows = report.futures.iter().map(|future| {
        let length = (u128::from(future.size) * u128::from(BAR_WIDTH)).div_ceil(largest.into());
        vec![
            size(future),
            paint(BAR, "█".repeat(length as usize)),
            names.brief(&future.name) + &handle(future),
            paint(FAINT, place(future.location.as_ref())),
        ]
    });
    lines.extend(table(1, rows));
    lines
}

fn culprits(report: &Report, names: &Names) -> Vec<String> {
    if report.culprits.is_empty() {
        return Vec::new();
    }
    let rows = report.culprits.iter().take(MOST_CULPRITS).map(|culprit| {
        vec![
            culprit.saves.to_string(),
            format!("off {}", count(culprit.shrinks, "future")),
            names.brief(&culprit.future.name),
            paint(FAINT, place(culprit.future.location.as_ref())),
        ]
    });
    let heading = paint(STRONG, "Culprits")
        + ", by the bytes that boxing each takes off the others (the savings overlap)";
    [vec![String::new(), heading], table(1, rows)].concat()
}

fn size(future: &Future) -> String {
    format!(
        "{}{}",
        if future.is_bound { ">= " } else { "" },
        future.size
    )
}

/// Says what `>=` means, and gives the largest bounds if the ranking shows none.
fn bounds(report: &Report, names: &Names) -> Vec<String> {
    let all = Vec::from_iter(report.listed.iter().filter(|future| future.is_bound));
    if all.is_empty() {
        return Vec::new();
    }
    let heading = format!(
        "{} (>=): {} that nothing here instantiates; try --all-targets",
        paint(STRONG, "Lower bounds"),
        count(all.len(), "generic future"),
    );
    let is_any_shown = report.futures.iter().any(|future| future.is_bound);
    let rows = all
        .iter()
        .take(if is_any_shown { 0 } else { MOST_BOUNDS })
        .map(|future| {
            vec![
                size(future),
                names.brief(&future.name),
                paint(FAINT, place(future.location.as_ref())),
            ]
        });
    [vec![String::new(), heading], table(1, rows)].concat()
}
