//! One root's heaviest path, frame by frame.

use std::cmp::Reverse;

use super::wording::{self, size};
use crate::render::text::{FAINT, Names, STRONG, WARNING, count, paint, place, table};
use crate::stack::{Root, Step};

const MOST_FRAMES: usize = 6;
const MOST_FILLINGS: usize = 2;

pub(super) fn render(root: &Root, names: &Names) -> Vec<String> {
    if root.path.is_empty() {
        return Vec::new();
    }
    let is_large = |bytes: u64| bytes * 50 >= root.bytes;
    let mut sizes = Vec::from_iter(root.path.iter().map(Step::bytes).enumerate());
    sizes.sort_by_key(|(_, bytes)| Reverse(*bytes));
    let largest = sizes
        .iter()
        .take(MOST_FRAMES)
        .filter(|(_, bytes)| is_large(*bytes));
    let largest = Vec::from_iter(largest.map(|(at, _)| *at));
    let last_own = root
        .path
        .iter()
        .rposition(|step| step.frame.name.krate.is_some());
    let is_shown = |(at, step): &(usize, &Step)| {
        let is_own_cycle = step.level.is_some() && step.frame.name.krate.is_some();
        *at == 0 || largest.contains(at) || Some(*at) == last_own || is_own_cycle
    };

    let steps = root
        .path
        .iter()
        .enumerate()
        .filter(|(_, step)| step.frame.bytes.is_some());
    let steps = Vec::from_iter(steps);
    let runs = Vec::from_iter(steps.chunk_by(|one, next| !is_shown(one) && !is_shown(next)));
    let rows = runs.iter().map(|run| match run {
        [one] if is_shown(one) || is_large(one.1.bytes()) => row(one.1, names),
        _ => {
            let bytes = run.iter().map(|(_, step)| step.bytes()).sum();
            vec![size(bytes), paint(FAINT, count(run.len(), "small frame"))]
        }
    });
    let rows = Vec::from_iter(rows);
    let widest = rows.iter().map(|row| row[0].len()).max().unwrap_or(0);
    let (rows, indent) = (table(1, rows), " ".repeat(widest + 6));

    let elsewhere = if root.is_elsewhere {
        ", in a thread, task or callback that it sets up"
    } else {
        ""
    };
    let title = format!("Heaviest path from {}{elsewhere}", names.full(&root.name));
    let mut lines = vec![paint(STRONG, title)];
    for (run, row) in runs.iter().zip(rows) {
        lines.push(row);
        let Step { frame, .. } = run[0].1;
        let fillings = frame.fillings().into_iter().take(MOST_FILLINGS);
        for filling in
            fillings.filter(|filling| is_shown(&run[0]) && filling.bytes * 20 >= root.bytes)
        {
            let (text, place) = (wording::filling(&filling, names), place(filling.location()));
            lines.push(
                format!("{indent}{text}  {}", paint(FAINT, place))
                    .trim_end()
                    .to_owned(),
            );
        }
    }
    lines.extend(
        wording::doubts(root, names)
            .iter()
            .map(|doubt| format!("  {doubt}")),
    );
    lines
}

fn row(step: &Step, names: &Names) -> Vec<String> {
    let level = step
        .level
        .map(|level| paint(WARNING, format!("recursive, {} a level", size(level))));
    vec![
        size(step.bytes()),
        wording::frame(&step.frame, names),
        paint(FAINT, place(step.frame.location.as_ref())),
        level.unwrap_or_default(),
    ]
}
