//! Fns that our attributes and other macros rewrite are shown as the user wrote them.

use std::path::Path;
use std::sync::LazyLock;

use crate::project::{Project, by_name, expect, items, line_of, names};

const SOURCE: &str = include_str!("../fixtures/macros.rs");

static PROJECT: LazyLock<Project> = LazyLock::new(|| {
    let core = Path::new(env!("CARGO_MANIFEST_DIR")).join("../core");
    let manifest = format!(
        "[workspace]
        [dependencies]
        async-recursion = '1'
        async-trait = '0.1'
        future-size.path = '{}'
        tokio = {{ version = '1', features = ['macros'] }}
        tracing = {{ version = '0.1', default-features = false, features = ['attributes', 'std'] }}
        [profile.dev]
        debug = false",
        core.display()
    );
    let project = Project::kept("macros");
    project
        .package(".", "app", &manifest)
        .write("src/main.rs", SOURCE);
    project
});

#[test]
fn each_fn_is_one_future_with_what_it_returns_and_what_it_boxes() {
    let report = PROJECT.json(&[]);
    assert_eq!(by_name(&report, "returns"), PROJECT.printed_sizes(&[]));
    for future in items(&report["futures"]) {
        let holds_buffer = future["size"].as_u64() > Some(3000);
        let is_boxed = holds_buffer && future["returns"] != future["size"];
        assert_eq!(future["boxed"], is_boxed, "{future}");
    }
    assert!(items(&report["unmeasured"]).is_empty());
}

#[test]
fn a_rewritten_fn_is_located_at_its_signature() {
    for (name, line) in by_name(&PROJECT.json(&[]), "line") {
        let name = name.rsplit("::").next().unwrap().split('<').next().unwrap();
        let signature = SOURCE.lines().nth(line as usize - 1).unwrap();
        assert!(
            signature.contains(&format!("fn {name}")) && signature.ends_with(['{', '}']),
            "{name}"
        );
    }
}

#[test]
fn a_budget_that_fails_the_build_does_not_stop_the_measuring() {
    expect(&mut PROJECT.tool("cargo", &["build"]), 101).says(&["over its budget"]);
    PROJECT
        .run(&["explain", "over_budget"], 0)
        .says(&["3002 bytes", "held"]);
}

#[test]
fn no_hidden_name_is_shown() {
    for args in [
        &["--top=99"][..],
        &["explain", "caller"],
        &["explain", "traced_and_boxed"],
    ] {
        let shown = PROJECT.run(args, 0).stdout.to_lowercase();
        assert!(
            !shown.contains("__future") && !shown.contains("phantom"),
            "{shown}"
        );
    }
    PROJECT
        .run(&["--top=99"], 0)
        .says(&["large (on the heap; returns "]);
}

#[test]
fn an_instrumented_fn_has_the_states_that_the_user_wrote() {
    let explanation = PROJECT.json(&["explain", "traced"]);
    let first = line_of(SOURCE, "async fn traced(") + 2;
    let lines = items(&explanation["states"])
        .iter()
        .map(|state| &state["line"]);
    assert_eq!(lines.collect::<Vec<_>>(), [first, first + 1]);
    assert_eq!(explanation["chain"][0]["holds"]["name"], "buffer");
}

#[test]
fn an_await_inside_a_macro_is_located_in_the_users_code() {
    let explanation = PROJECT.json(&["explain", "racing"]);
    let select = line_of(SOURCE, "tokio::select!");
    let line = explanation["states"][1]["line"].as_u64().unwrap();
    assert!((select..select + 3).contains(&line), "{line}");
    assert_eq!(
        names(&explanation["chain"]),
        ["app::racing", "app::over_budget"]
    );
}
