//! `stack`: how much stack each root needs, and why.

use anyhow::Result;

use super::{Answer, Context};
use crate::collect::{Toolchain, code};
use crate::stack::survey;

#[derive(clap::Args)]
pub(super) struct Stack {
    name: Option<String>,
}

impl Stack {
    pub(super) fn run(&self, context: Context) -> Result<Answer> {
        let toolchain = Toolchain::detect(context.project.args)?;
        let roots = survey(&code::build(context.project, &toolchain)?);
        let mut lines = Vec::new();
        for root in &roots {
            lines.push(format!(
                "{} {} rec={:?} gap={}",
                root.bytes,
                root.name,
                root.recursion.as_ref().map(|r| r.through.name.to_string()),
                root.gap.is_some()
            ));
            if self.name.as_ref().is_some_and(|n| root.name.ends_with(n)) {
                for step in &root.path {
                    lines.push(format!(
                        "    {:?} {} {:?}",
                        step.frame.bytes, step.frame.name, step.level
                    ));
                }
            }
        }
        Ok(lines.into())
    }
}
