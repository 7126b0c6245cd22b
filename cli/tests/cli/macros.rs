//! Fns that our attributes and other macros rewrite are shown as the user wrote them.

use std::path::Path;
use std::sync::LazyLock;

use crate::project::{Project, by_name, expect, items, line_of, names};

const SOURCE: &str = include_str!("../fixtures/macros.rs");

const TASKS: &str = include_str!("../fixtures/tasks.rs");

#[allow(dead_code)]
#[path = "../../src/library.rs"]
mod library;

static PROJECT: LazyLock<Project> = LazyLock::new(|| {
    let core = Path::new(env!("CARGO_MANIFEST_DIR")).join("../core");
    let manifest = format!(
        "[workspace]
        [dependencies]
        async-recursion = '1'
        async-trait = '0.1'
        embassy-executor = '0.10'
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
        .write("src/main.rs", SOURCE)
        .write("examples/tasks.rs", TASKS)
        .write("examples/facts.rs", &facts());
    project
});

#[test]
fn an_inline_room_is_guarded_and_a_size_may_have_a_unit() {
    let core = Path::new(env!("CARGO_MANIFEST_DIR")).join("../core");
    let manifest = format!(
        "[package.metadata.future-size]\nmax = '32KiB'\n[dependencies]\nfuture-size.path = '{}'",
        core.display()
    );
    let project = Project::new();
    project.package(".", "app", &manifest).write(
        "src/lib.rs",
        "#[future_size::auto_box(inline = 64)] pub async fn roomy() {}",
    );
    project.run(&["baseline"], 0);
    project.edit("src/lib.rs", "64", "4096");
    project.run(&["check"], 1).says(&["is 4096 bytes"]);
    project.run(&["check", "--no-baseline"], 0);
    project.edit("src/lib.rs", "4096", "65536");
    project
        .run(&["check", "--no-baseline"], 1)
        .says(&["over the ceiling of 32768"]);
}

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
    let lines = by_name(&PROJECT.json(&[]), "line").into_iter();
    for (name, line) in lines.filter(|(name, _)| !name.ends_with("block}")) {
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
        &["explain", "compact_caller"],
        &["explain", "by_value"],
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

#[test]
fn a_compact_fn_has_its_states_and_a_chain_goes_through_it() {
    let explanation = PROJECT.json(&["explain", "compact_caller"]);
    let chain = [
        "app::compact_caller",
        "app::compact_generic<{async compacted}>",
        "app::compacted",
    ];
    assert_eq!(names(&explanation["chain"]), chain);
    assert_eq!(explanation["chain"][2]["holds"]["name"], "buffer");
    let by_value = PROJECT.json(&["explain", "by_value"]);
    assert_eq!(by_value["states"][0]["fields"][0]["name"], "self");
}

#[test]
fn an_embassy_task_has_its_authors_name_and_its_pool() {
    let report = PROJECT.json(&["--example=tasks"]);
    assert_eq!(names(&report["futures"]), ["tasks::radio", "tasks::blink"]);
    assert_eq!(
        by_name(&report, "line")["tasks::blink"],
        line_of(TASKS, "fn blink")
    );
    for (task, count) in items(&report["futures"]).iter().zip([1, 4]) {
        let (each, pool) = (
            task["size"].as_u64().unwrap(),
            task["pool"]["size"].as_u64().unwrap(),
        );
        assert_eq!(task["pool"]["tasks"], count);
        assert!(
            (count * each..count * (each + 128)).contains(&pool),
            "{task}"
        );
    }
    PROJECT
        .run(&["--example=tasks"], 0)
        .says(&["blink (task; a pool of 4 takes "]);
}

/// A program that compiles only if our numbers are the library's. The names are tested above.
fn facts() -> String {
    use library::{BOXED_POINTERS, DEFAULT_THRESHOLD, DYN_POINTERS, INLINE_ALIGN};

    format!(
        "use future_size::__private::{{BOX_SIZE, DEFAULT_THRESHOLD, DYN_SIZE, Inline}};
        const _: () = {{
            assert!(DEFAULT_THRESHOLD == {DEFAULT_THRESHOLD});
            assert!(BOX_SIZE == {BOXED_POINTERS} * size_of::<usize>());
            assert!(DYN_SIZE == {DYN_POINTERS} * size_of::<usize>());
            assert!(align_of::<Inline<(), 64>>() == {INLINE_ALIGN});
        }};
        #[future_size::size_budget(0)]
        async fn over() {{}}
        fn main() {{}}"
    )
}

#[test]
fn what_we_know_of_the_library_is_so() {
    let mut check = PROJECT.tool("cargo", &["check", "--example=facts"]);
    expect(
        check.env(library::BUDGETS_VARIABLE, library::BUDGETS_OFF),
        0,
    );
}
