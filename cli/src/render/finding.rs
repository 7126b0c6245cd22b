//! A check's findings in words, for the formats that people read.

use super::text::{Names, place};
use crate::guard::check::{Failure, Finding, Growth, Limit};

const MOST_PARTS: usize = 3;
const MOST_CONSEQUENCES: usize = 5;

pub(super) fn failure(failure: &Failure, names: &Names) -> String {
    let (name, size) = (
        names.full(&failure.future.name),
        failure.future.guarded_size(),
    );
    let least = if failure.future.is_bound {
        "at least "
    } else {
        ""
    };
    let change = match failure.old_size {
        Some(old) if old < size => {
            format!("grew from {old} to {least}{size} bytes (+{})", size - old)
        }
        _ => format!("is {least}{size} bytes"),
    };
    let limit = match failure.limit {
        Limit::Exception(max) => format!(", {} over its exception of {max}", size - max),
        Limit::Ceiling(max) => format!(", {} over the ceiling of {max}", size - max),
        Limit::Minimum(min) => format!(", and was absent or under {min} at the baseline"),
        Limit::Tolerance => String::new(),
    };
    format!("`{name}` {change}{limit}")
}

/// What is behind a finding, what follows from it, and what to do: a line each.
pub(super) fn details(finding: &Finding, names: &Names) -> Vec<String> {
    let part = |part: &Growth| {
        let Growth { label, size, .. } = part;
        let at = part.location.map(|at| format!(" at {}", place(Some(at))));
        let change = match (part.old_size, finding.cause.old_size) {
            (Some(old), _) => format!("grew from {old} to {size} bytes"),
            (None, Some(_)) => format!("is {size} bytes, and was small or absent"),
            (None, None) => format!("is {size} bytes"),
        };
        format!("cause: {label}{} {change}", at.unwrap_or_default())
    };
    let mut lines: Vec<String> = finding.parts.iter().take(MOST_PARTS).map(part).collect();
    for consequence in finding.consequences.iter().take(MOST_CONSEQUENCES) {
        let at = consequence
            .future
            .location
            .as_ref()
            .map(|at| format!(", at {at}"));
        lines.push(format!(
            "so: {}{}",
            failure(consequence, names),
            at.unwrap_or_default()
        ));
    }
    if let Some(more @ 1..) = finding.consequences.len().checked_sub(MOST_CONSEQUENCES) {
        lines.push(format!("so: {more} more fail for the same reason"));
    }
    lines.push(format!(
        "help: {}",
        names.explain_command(&finding.cause.future.name)
    ));
    lines
}
