//! Asks `cargo check` whether edits compile, in all targets and without a new warning.

use std::collections::{BTreeMap, HashSet};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use cargo_metadata::Message;
use cargo_metadata::diagnostic::DiagnosticLevel;

use crate::collect::Project;
use crate::library;

/// The errors and warnings of a build, by kind.
#[derive(Default)]
pub(super) struct Complaints(BTreeMap<Kind, Vec<String>>);

/// What stays the same of a complaint when lines move.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    file: String,
    code: String,
}

/// The build as a whole.
const FAILURE: Kind = Kind {
    file: String::new(),
    code: String::new(),
};

impl Complaints {
    /// Checks in the user's own target directory, where the dependencies are likely to be fresh.
    pub(super) fn of(project: &Project) -> Result<Complaints> {
        let mut args = project.args.clone();
        args.options.check.all_targets = true;
        args.options.common.keep_going = true;
        let mut cargo = args.build("check");
        if let Some(directory) = &args.options.target_dir {
            cargo.arg("--target-dir").arg(directory);
        }
        // A budget that is exceeded would hide the errors of all that depends on its crate.
        cargo
            .arg("--message-format=json")
            .env(library::BUDGETS_VARIABLE, library::BUDGETS_OFF);
        let output = cargo
            .stderr(Stdio::inherit())
            .output()
            .context("cannot run cargo")?;
        ensure!(
            output.status.code().is_some(),
            "cargo was stopped: {}",
            output.status
        );

        let (mut complaints, mut seen) = (Complaints::default(), HashSet::new());
        for message in Message::parse_stream(&output.stdout[..]) {
            let Message::CompilerMessage(message) = message? else {
                continue;
            };
            let diagnostic = message.message;
            let is_complaint = matches!(
                diagnostic.level,
                DiagnosticLevel::Ice | DiagnosticLevel::Error | DiagnosticLevel::Warning
            );
            // A library's are repeated for its tests.
            if is_complaint && seen.insert(diagnostic.rendered) {
                let span = diagnostic.spans.into_iter().find(|span| span.is_primary);
                let kind = Kind {
                    file: span.map(|span| span.file_name).unwrap_or_default(),
                    code: diagnostic
                        .code
                        .map_or_else(|| diagnostic.message.clone(), |it| it.code),
                };
                complaints
                    .0
                    .entry(kind)
                    .or_default()
                    .push(diagnostic.message);
            }
        }
        if !output.status.success() {
            complaints
                .0
                .insert(FAILURE, vec!["cargo check fails".to_owned()]);
        }
        Ok(complaints)
    }

    pub(super) fn has_failed(&self) -> bool {
        self.0.contains_key(&FAILURE)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The message of one that `before` did not have.
    pub(super) fn new_since(&self, before: &Complaints) -> Option<String> {
        let mut kinds = self.0.iter().rev();
        let (_, messages) = kinds
            .find(|(kind, messages)| messages.len() > before.0.get(kind).map_or(0, Vec::len))?;
        messages.last().cloned()
    }
}
