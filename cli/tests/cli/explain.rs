//! `explain` accounts for every byte, and its advice does what it predicts.

use serde_json::Value;

use crate::project::{Project, items, line_of, names, text};

const ADVICE: &str = include_str!("../fixtures/advice.rs");
const SHAPES: &str = include_str!("../fixtures/shapes.rs");

fn faults() -> Project {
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

fn size(item: &Value) -> u64 {
    item["size"].as_u64().unwrap()
}

#[test]
fn the_bytes_of_every_state_add_up() {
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
            assert_eq!(
                items(&state["fields"]).iter().map(size).sum::<u64>(),
                size(state),
                "{name}"
            );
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
fn a_local_is_called_unused_only_if_nothing_can_reach_it() {
    let project = faults();
    let cases = [
        ("unused_after", "scope"),
        ("unused_in_a_loop", "scope"),
        ("used_after", "heap"),
        ("lent_to_the_callee", "heap"),
        ("lent_through_a_list", "heap"),
    ];
    for (name, kind) in cases {
        assert_eq!(
            project.json(&["explain", name])["advice"][0]["kind"],
            kind,
            "{name}"
        );
    }
}

#[test]
fn following_the_advice_gives_the_predicted_size() {
    let project = faults();
    let scoped = "let sum = { let scratch = [1u8; 4096]; checksum(&scratch) };";
    let cases = [
        (
            "unused_after",
            "Scope `scratch`",
            "let scratch = [1u8; 4096];\n    let sum = checksum(&scratch);",
            scoped,
        ),
        (
            "top",
            "Move `kept`",
            "kept = [1u8; 4096]",
            "kept = vec![1u8; 4096].into_boxed_slice()",
        ),
        (
            "top",
            "`#[auto_box]` on `middle`",
            "middle().await",
            "Box::pin(middle()).await",
        ),
        (
            "moved_on",
            "in a block with the call",
            "let parcel = [1u8; 4096].map(Some);\n    black_box(&parcel);\n    take(parcel).await;",
            "{ let parcel = [1u8; 4096].map(Some); black_box(&parcel); take(parcel) }.await;",
        ),
        (
            "by_value",
            "stored twice",
            "config: [u64; 128]",
            "config: &[u64; 128]",
        ),
        (
            "through_a_dependency",
            "boxed(|| ..)",
            "dependency::fetch(7u8)",
            "Box::pin(dependency::fetch(7u8))",
        ),
    ];
    for (name, phrase, from, to) in cases {
        project.write("src/lib.rs", ADVICE);
        let before = project.json(&["explain", name]);
        let mut advice = items(&before["advice"]).iter();
        let advice = advice
            .find(|advice| text(&advice["text"]).contains(phrase))
            .expect(phrase);
        project.edit("src/lib.rs", from, to);
        let after = size(&project.json(&["explain", name]));
        let predicted = advice["predicted_size"].as_u64().unwrap();
        assert!(
            after < size(&before) * 2 / 3 && after.abs_diff(predicted) <= 8,
            "{name}: {after}, not {predicted}"
        );
    }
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
fn states_of_equal_size_are_fixed_together() {
    let output = faults().run(&["explain", "either"], 0);
    output.says(&[
        "Do all of these",
        "on `used_after`",
        "on `lent_to_the_callee`",
    ]);
}

#[test]
fn the_explanation_is_drawn_as_text_or_as_a_diagram() {
    let project = faults();
    let output = project.run(&["explain", "top"], 0);
    output.says(&[
        "<- largest",
        "Heaviest chain",
        "kept: [u8; 4096]",
        "What to do",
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
fn a_buffer_that_lies_before_the_arguments_can_be_moved_too() {
    // rustc puts the first of these at the front of the layout, and the second behind `at`.
    for length in [4096, 4095] {
        let project = Project::library(&format!(
            "async fn pause() {{}}
            pub async fn read(at: usize) -> u8 {{ let b = [0u8; {length}]; pause().await; b[at] }}"
        ));
        let advice = &project.json(&["explain", "read"])["advice"][0];
        assert_eq!(advice["kind"], "heap");
        assert_eq!(advice["predicted_size"], 32);
    }
}

#[test]
fn the_line_of_an_await_names_its_future() {
    let project = Project::library("async fn pause() {}\npub async fn run() {\n pause().await;\n}");
    assert_eq!(
        project.json(&["explain", "src/lib.rs:3"])["name"],
        "app::run"
    );
}
