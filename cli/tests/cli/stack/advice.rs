//! Following the first piece of advice cures the overflow.

use super::*;
use crate::project::line_of;

/// Each program overflows this at first.
const SMALL_STACK: u64 = 256 * 1024;

/// Checks the first piece of advice, and then runs the program before and after `edits`.
#[track_caller]
fn assert_cured(name: &str, source: &str, phrases: &[&str], edits: &[(&str, &str)]) {
    let project = with_dependencies();
    let (file, program) = (format!("app/src/bin/{name}.rs"), format!("debug/{name}"));
    let selection = ["-p", "app", "--bin", name];
    project
        .write(&file, &with_prelude(source))
        .build(&selection);
    assert!(!project.runs_in(&program, SMALL_STACK));

    let result = project.json(&[&["stack", "main"], &selection[..]].concat());
    let first = &result["advice"][0];
    for phrase in phrases {
        assert!(
            text(&first["text"]).contains(phrase),
            "{:#}",
            result["advice"]
        );
    }
    assert!(
        first["predicted_size"].as_u64().unwrap() < SMALL_STACK,
        "{first:#}"
    );

    for (from, to) in edits {
        project.edit(&file, from, to);
    }
    project.build(&selection);
    assert!(project.runs_in(&program, SMALL_STACK));
}

#[test]
fn arms_that_share_a_cause_get_one_box() {
    let place = format!(
        "`store` (app/src/bin/awaited.rs:{})",
        line_of(AWAITED_ARMS, "fn store")
    );
    let edit = ("async fn store", "#[future_size::auto_box]\nasync fn store");
    assert_cured("awaited", AWAITED_ARMS, &["auto_box]` on", &place], &[edit]);
}

#[test]
fn arms_that_box_their_futures_move_into_fns() {
    let edit = (
        "Box::pin(async { respond($known).await })",
        "{ fn arm() -> Boxed { Box::pin(async { respond($known).await }) } arm() }",
    );
    assert_cured(
        "boxed",
        BOXED_ARMS,
        &["Move each of the 20 arms of `route`"],
        &[edit],
    );
}

#[test]
fn plain_values_are_built_on_the_heap_on_every_heavy_path() {
    let edits = [
        ("-> [u8; 500_000]", "-> Vec<u8>"),
        ("    [fill; 500_000]", "    vec![fill; 500_000]"),
        ("[2; 600_000]", "vec![2; 600_000]"),
    ];
    assert_cured(
        "values",
        PLAIN_VALUES,
        &["vec![", "`decode`", "`table`"],
        &edits,
    );
}

#[test]
fn arms_with_causes_of_their_own_each_get_a_box() {
    let fns = (0..6).map(|n| {
        format!(
            "async fn load{n}() -> u64 {{ let held = [1; 3{n}000]; pause().await; read(&held) }}\n"
        )
    });
    let arms = String::from_iter((0..6).map(|n| format!("{n} => Some(load{n}()).unwrap().await,")));
    let source = format!(
        "{}async fn any(code: u8) -> u64 {{ match code {{ {arms} _ => 0 }} }}
        fn main() {{ block_on(any(black_box(1))); }}",
        String::from_iter(fns)
    );
    let edit = ("async fn ", "#[future_size::auto_box] async fn ");
    assert_cured(
        "several",
        &source,
        &["Do all of these", "auto_box]` on `load5`", "more"],
        &[edit],
    );
}

#[test]
fn a_future_too_large_to_box_has_its_value_moved_instead() {
    let source = include_str!("../../fixtures/stack/one_large_future.rs");
    let edit = ("[fill; 600_000]", "vec![fill; 600_000]");
    assert_cured("large", source, &["`chunk`", "vec!["], &[edit]);
}
