//! `stack`: its figures against what programs really need, its advice, and its guard.

mod advice;
mod building;
mod figures;
mod guard;
mod paths;

use std::sync::OnceLock;

use serde_json::Value;

use crate::project::{Project, expect, items, text};

const PRELUDE: &str = include_str!("../../fixtures/stack/prelude.rs");
const AWAITED_ARMS: &str = include_str!("../../fixtures/stack/awaited_arms.rs");
const BOXED_ARMS: &str = include_str!("../../fixtures/stack/boxed_arms.rs");
const PLAIN_VALUES: &str = include_str!("../../fixtures/stack/plain_values.rs");

/// The prelude comes last, so that a line's number is the same as in `source`.
fn with_prelude(source: &str) -> String {
    format!("{source}\n{PRELUDE}")
}

/// The package `app`, with `source` as its binary.
fn program(source: &str) -> Project {
    let project = Project::new();
    project
        .package(".", "app", "")
        .write("src/main.rs", &with_prelude(source));
    project
}

/// A workspace in which `app` depends on our library, and `tasks` on tokio. Each test adds a
/// binary of its own.
fn with_dependencies() -> &'static Project {
    static PROJECT: OnceLock<Project> = OnceLock::new();
    PROJECT.get_or_init(|| {
        let library = concat!(env!("CARGO_MANIFEST_DIR"), "/../core");
        let tokio = "tokio = { version = '1', features = ['macros', 'rt-multi-thread'] }";
        let project = Project::kept("stack");
        project
            .write(
                "Cargo.toml",
                "[workspace]\nmembers = ['app', 'tasks']\nresolver = '3'",
            )
            .package(
                "app",
                "app",
                &format!("[dependencies]\nfuture-size.path = '{library}'"),
            )
            .write("app/src/lib.rs", "")
            .package("tasks", "tasks", &format!("[dependencies]\n{tokio}"))
            .write(
                "tasks/src/main.rs",
                &with_prelude(include_str!("../../fixtures/stack/tasks.rs")),
            );
        project
    })
}

impl Project {
    /// The first root that `stack` gives.
    #[track_caller]
    fn root(&self, args: &[&str]) -> Value {
        self.json(&[&["stack"], args].concat())["roots"][0].take()
    }

    /// Whether a program that is built already finishes with that much stack.
    fn runs_in(&self, program: &str, bytes: u64) -> bool {
        let script = format!(
            "ulimit -c 0; ulimit -s {}; exec target/{program}",
            bytes / 1024
        );
        let output = self
            .command("/bin/sh")
            .args(["-c", &script])
            .env_clear()
            .output();
        output.unwrap().status.success()
    }

    #[track_caller]
    fn build(&self, args: &[&str]) {
        expect(&mut self.tool("cargo", &[&["build"], args].concat()), 0);
    }
}

#[track_caller]
fn bytes(root: &Value) -> u64 {
    root["bytes"].as_u64().unwrap()
}

#[track_caller]
fn largest_frame(root: &Value) -> &Value {
    items(&root["path"])
        .iter()
        .max_by_key(|step| step["frame"].as_u64())
        .unwrap()
}

#[track_caller]
fn named<'a>(result: &'a Value, name: &str) -> &'a Value {
    let root = items(&result["roots"])
        .iter()
        .find(|root| text(&root["name"]) == name);
    root.unwrap_or_else(|| panic!("no root is named {name} in {result:#}"))
}
