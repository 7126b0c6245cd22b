//! `explain` shows where the bytes are, on one screen.

use serde_json::Value;

use crate::project::{Project, holder, items, line_of, names, text};

pub(crate) const ADVICE: &str = include_str!("../fixtures/advice.rs");
const SHAPES: &str = include_str!("../fixtures/shapes.rs");

pub(crate) fn faults() -> Project {
    let project = Project::library(ADVICE);
    project
        .package(".", "app", "[dependencies]\ndependency.path = 'dependency'")
        .package("dependency", "dependency", "")
        .write(
            "dependency/src/lib.rs",
            include_str!("../fixtures/dependency.rs"),
        );
    project
}

pub(crate) fn size(item: &Value) -> u64 {
    item["size"].as_u64().unwrap()
}

#[test]
fn the_largest_state_has_the_futures_size() {
    let project = Project::library(SHAPES);
    for name in [
        "two_states",
        "shadowed",
        "match",
        "hold<Aligned>",
        "call_twice",
        "tick",
    ] {
        let explanation = project.json(&["explain", name]);
        let states = items(&explanation["states"]);
        for state in states {
            assert!(size(state) <= size(&explanation), "{name}");
        }
        let largest = states.iter().filter(|state| state["largest"] == true);
        assert_eq!(
            largest.map(size).collect::<Vec<_>>(),
            [size(&explanation)],
            "{name}"
        );
    }
}

#[test]
fn shadowed_locals_keep_their_own_types() {
    let explanation = Project::library(SHAPES).json(&["explain", "shadowed"]);
    let fields = items(&explanation["states"][0]["fields"]).iter();
    let data = fields.filter(|field| field["name"] == "data");
    let data: Vec<_> = data
        .map(|field| (text(&field["type"]), size(field)))
        .collect();
    let string = size_of::<String>() as u64;
    assert_eq!(
        data,
        [("[u8; 1000]", 1000), ("[u64; 20]", 160), ("String", string)]
    );
}

#[test]
fn a_state_is_at_the_line_of_its_await() {
    let explanation = Project::library(SHAPES).json(&["explain", "match"]);
    assert_eq!(
        explanation["states"][0]["line"],
        line_of(SHAPES, "    .await;")
    );
    assert_eq!(
        names(&explanation["chain"]),
        ["app::match", "app::hold<[u8; 700]>"]
    );
}

#[test]
fn the_chain_goes_into_a_dependency_down_to_the_value() {
    let explanation = faults().json(&["explain", "through_a_dependency"]);
    let chain = &explanation["chain"];
    let expected = [
        "app::through_a_dependency",
        "dependency::fetch<u8>",
        "dependency::client::read",
    ];
    assert_eq!(names(chain), expected);
    assert_eq!(
        chain[0]["holds"]["line"],
        line_of(ADVICE, "dependency::fetch")
    );
    let value = &chain[2]["holds"];
    assert_eq!(
        (text(&value["name"]), text(&value["type"])),
        ("page", "[u8; 3000]")
    );
    assert_eq!(value["line"], 3);
}

#[test]
fn the_chain_goes_through_an_impl_trait_argument() {
    let explanation = faults().json(&["explain", "pinning"]);
    let expected = ["app::pinning<{async used_after}>", "app::used_after"];
    assert_eq!(names(&explanation["chain"]), expected);
    let fields = items(&explanation["states"][0]["fields"]);
    assert_eq!(fields[0]["type"], "({async used_after}, {async tick})");
    assert_eq!(fields[1]["type"], "{async used_after}");
}

#[test]
fn the_explanation_is_drawn_as_text_or_as_a_diagram() {
    let project = faults();
    let output = project.run(&["explain", "top"], 0);
    output.says(&[
        "<- largest",
        "Heaviest chain",
        "kept: [u8; 4096]",
        "What to do (each alone: the savings overlap)",
    ]);
    let output = project.run(&["explain", "top", "--format=mermaid"], 0);
    output.says(&["stateDiagram-v2", "s0 --> s1", "class s0 largest"]);
}

#[test]
#[ignore = "exact output of Rust 1.95"]
fn the_explanation_matches_its_snapshots() {
    let project = faults();
    project
        .run(&["explain", "top"], 0)
        .assert_snapshot("explain.txt");
    project
        .run(&["explain", "top", "--format=mermaid"], 0)
        .assert_snapshot("explain.mmd");
}

#[test]
fn an_ambiguous_or_unknown_name_lists_candidates() {
    let project = Project::library(SHAPES);
    project
        .run(&["explain", "run"], 2)
        .says(&["app::a::run", "app::b::run"]);
    project
        .run(&["explain", "shadwed"], 2)
        .says(&["app::shadowed"]);
    assert_eq!(project.json(&["explain", "b::run"])["name"], "app::b::run");
    let block = "app::spawn_generic<u32>::{async block}";
    assert_eq!(project.json(&["explain", "spawn_generic"])["name"], block);
}

#[test]
fn the_line_of_an_await_names_its_future() {
    let project = Project::library("async fn pause() {}\npub async fn run() {\n pause().await;\n}");
    assert_eq!(
        project.json(&["explain", "src/lib.rs:3"])["name"],
        "app::run"
    );
}

#[test]
fn each_await_is_marked_by_how_often_it_is_taken() {
    let source = include_str!("../fixtures/branches.rs");
    let project = Project::library(source);
    let mut marked = Vec::new();
    for name in [
        "after_errors",
        "after_a_shortcut",
        "loops",
        "retries",
        "serves",
    ] {
        for state in items(&project.json(&["explain", name])["states"]) {
            marked.push((
                state["line"].as_u64().unwrap(),
                text(&state["taken"]).to_owned(),
            ));
        }
    }
    marked.sort();
    let comments = (1..)
        .zip(source.lines())
        .filter_map(|(line, code)| Some((line, code.split_once(" // ")?.1.to_owned())));
    assert_eq!(marked, Vec::from_iter(comments));
}

#[test]
fn a_future_of_many_states_fits_a_screen_unless_all_are_asked_for() {
    let turn = "let a = [0u8; 200]; leaf().await; std::hint::black_box(&a);\n";
    let project = Project::library(&format!(
        "async fn leaf() {{}}\npub async fn run() {{\n{}}}",
        turn.repeat(50)
    ));
    let output = project.run(&["explain", "run"], 0);
    output.says(&[
        "(46 more)",
        "The largest 5 of 49 other states",
        "Scope `a`",
        "and 45 more",
    ]);
    assert!(output.stdout.lines().count() <= 40, "{}", output.stdout);
    let all = project.run(&["explain", "run", "--states"], 0).stdout;
    assert_eq!(all.matches("(tag, flags and padding)").count(), 50);
}

#[test]
fn a_generic_fn_is_shown_as_its_largest_instantiation_with_the_others() {
    let project = Project::library(
        "async fn hold<T>(value: T) {}
        pub async fn run() { hold(1u8).await; hold([0u8; 500]).await; hold(1u64).await }",
    );
    let explanation = project.json(&["explain", "hold"]);
    assert_eq!(explanation["name"], "app::hold<[u8; 500]>");
    assert_eq!(
        names(&explanation["instantiations"]),
        ["app::hold<u64>", "app::hold<u8>"]
    );
    project
        .run(&["explain", "hold@src/lib.rs:1"], 0)
        .says(&["is 501 bytes", "also as hold<u64>, 16 bytes"]);
}

#[test]
fn the_chain_goes_into_a_future_that_a_closure_captured() {
    let project = Project::library(&format!(
        "{}async fn later(make: impl FnOnce()) {{}}
        pub async fn run() {{ let loading = load(); later(move || drop(loading)).await }}",
        holder("load", 5000)
    ));
    let chain = &project.json(&["explain", "run"])["chain"];
    assert_eq!(
        names(chain),
        ["app::run", "app::later<{closure}>", "app::load"]
    );
}

#[test]
fn a_lower_bound_a_future_type_and_a_returned_combinator_are_explained_too() {
    let project = faults();
    let more = "pub async fn put<K>(key: K) { let page = [0u8; 9000]; tick().await; black_box((&page, key)); }
        pub struct Reader {
            pub buffer: [u8; 7000],
        }
        impl Future for Reader {
            type Output = ();
            fn poll(self: std::pin::Pin<&mut Self>, _: &mut std::task::Context) -> std::task::Poll<()> { todo!() }
        }
        pub fn combinator() -> impl Future { dependency::Wrapper(used_after()) }";
    project.write("src/lib.rs", &format!("{ADVICE}{more}"));
    for (name, phrases) in [
        ("put", ["is at least 900", "Move `page`"]),
        ("Reader", ["its fields: 7000 bytes", "Move `buffer`"]),
        ("combinator", ["-> kept: [u8; 4096]", "on `used_after`"]),
    ] {
        let output = project.run(&["explain", name], 0);
        assert!(
            !output.says(&phrases).stdout.contains("warning"),
            "{}",
            output.stdout
        );
    }
}
