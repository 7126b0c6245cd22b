//! Advice keeps behaviour, can be carried out, comes cheapest first, and does what it predicts.

use std::fs;

use serde_json::Value;
use walkdir::WalkDir;

use crate::explain::{ADVICE, faults, size};
use crate::project::{Project, holder, items, line_of, text};

const SCOPES: &str = include_str!("../fixtures/scopes.rs");

fn advice(project: &Project, name: &str) -> Vec<Value> {
    items(&project.json(&["explain", name])["advice"]).to_vec()
}

fn kinds(advice: &[Value]) -> Vec<&str> {
    advice.iter().map(|piece| text(&piece["kind"])).collect()
}

/// The fns that a piece of advice edits.
fn edited(piece: &Value) -> Vec<&str> {
    let names = items(&piece["edits"])
        .iter()
        .map(|edit| text(&edit["name"]));
    names.map(|name| name.trim_start_matches("app::")).collect()
}

fn fns_starting(prefix: &str) -> impl Iterator<Item = &str> {
    let names = SCOPES
        .split("pub async fn ")
        .skip(1)
        .filter_map(|rest| rest.split('(').next());
    names.filter(move |name| name.starts_with(prefix))
}

#[test]
fn a_local_is_scoped_only_if_nothing_can_reach_it_and_its_drop_does_not_matter() {
    let project = Project::library(SCOPES);
    for name in fns_starting("free_") {
        assert_eq!(kinds(&advice(&project, name)), ["scope"], "{name}");
    }
    for name in fns_starting("held_") {
        assert_eq!(kinds(&advice(&project, name)), ["heap"], "{name}");
    }
    for name in fns_starting("exposed_") {
        let advice = advice(&project, name);
        assert!(
            kinds(&advice).iter().all(|it| *it == "compact"),
            "{advice:?}"
        );
    }
    project
        .run(&["explain", "free_beside_a_guard"], 0)
        .says(&["Declare `_span` outside it"]);

    // Without unwinding, a body that never ends has no drop in it.
    project.package(".", "app", "[profile.dev]\npanic = 'abort'");
    assert_eq!(kinds(&advice(&project, "held_guard_in_a_loop")), ["heap"]);
}

/// Carries out the first piece of advice of this kind, and compares the size with its prediction.
#[track_caller]
pub(crate) fn follow(
    project: &Project,
    name: &str,
    kind: &str,
    edit: impl Fn(&Value, &mut Vec<String>),
) -> String {
    project.write("src/lib.rs", ADVICE);
    let before = project.json(&["explain", name]);
    let piece = items(&before["advice"])
        .iter()
        .find(|piece| piece["kind"] == kind)
        .expect(kind);
    // Counted from 1, as lines are.
    let mut lines: Vec<String> = [""]
        .into_iter()
        .chain(ADVICE.lines())
        .map(str::to_owned)
        .collect();
    items(&piece["edits"])
        .iter()
        .for_each(|it| edit(it, &mut lines));
    project.write("src/lib.rs", &lines[1..].join("\n"));
    let after = size(&project.json(&["explain", name]));
    let predicted = piece["predicted_size"].as_u64().unwrap();
    assert!(
        after < size(&before) * 2 / 3 && after.abs_diff(predicted) <= 16,
        "{name}: {after}, not {predicted}"
    );
    text(&piece["text"]).to_owned()
}

pub(crate) fn line(edit: &Value, key: &str) -> usize {
    edit[key].as_u64().unwrap().try_into().unwrap()
}

/// Puts the lines from that of `edit` to the await that it names between `open` and `close`.
fn enclose(open: &str, close: &str) -> impl Fn(&Value, &mut Vec<String>) {
    move |edit, lines| {
        lines[line(edit, "line")].insert_str(0, open);
        lines[line(edit, "before_line") - 1] += close;
    }
}

pub(crate) fn replace(from: &str, to: &str) -> impl Fn(&Value, &mut Vec<String>) {
    move |edit, lines| {
        let code = &mut lines[line(edit, "line")];
        assert!(code.contains(from), "{from} is not in {code}");
        *code = code.replace(from, to);
    }
}

#[test]
fn a_scope_gives_the_predicted_size() {
    let project = faults();
    let said = follow(&project, "done_early", "scope", enclose("{", "}"));
    assert!(said.starts_with("Scope `header`"), "{said}");
    let said = follow(
        &project,
        "done_after_two_awaits",
        "scope",
        enclose("async fn own() {", "} own().await;"),
    );
    assert!(said.contains("an async fn of their own"), "{said}");
    let said = follow(&project, "moved_on", "scope", |edit, lines| {
        lines[line(edit, "line")].insert(0, '{');
        lines[line(edit, "before_line")] = "take(parcel) }.await;".to_owned();
    });
    assert!(said.contains("in a block with the call"), "{said}");
    let hoist = replace(
        "send(&[checksum(&[fill; 4096])])",
        "let sum = checksum(&[fill; 4096]); send(&[sum])",
    );
    let said = follow(&project, "with_a_temporary", "scope", hoist);
    assert!(said.starts_with("End the statement"), "{said}");
}

#[test]
fn a_reference_and_the_heap_give_the_predicted_size() {
    let project = faults();
    let said = follow(&project, "handed_down", "reference", |edit, lines| {
        replace(": [u64", ": &[u64")(edit, lines);
        for code in lines.iter_mut() {
            *code = code
                .replace("config: [", "config: &[")
                .replace("by_value([", "by_value(&[");
        }
    });
    assert!(
        said.contains("`handed_down`, then `by_value`") && said.contains("3 times"),
        "{said}"
    );
    assert!(said.contains("other uses become `*settings`"), "{said}");
    let said = follow(&project, "top", "heap", |edit, lines| {
        let boxed = ": Box<[_; 4096]> = vec![1u8; 4096].try_into().unwrap()";
        replace(" = [1u8; 4096]", boxed)(edit, lines);
        lines[line(edit, "line") + 2] = "checksum(&*kept)".to_owned();
    });
    assert!(
        said.contains("`vec![..].try_into()`") && said.contains("uses become `*kept`"),
        "{said}"
    );
    assert!(!said.contains("callers"), "{said}");
    let in_the_signature = replace(": Ticket", ": Box<Ticket>");
    let said = follow(&project, "beside_a_small_one", "heap", in_the_signature);
    assert!(
        said.contains("signature must take the box, so the callers change"),
        "{said}"
    );
}

#[test]
fn a_buffer_that_lies_before_the_arguments_can_be_moved_too() {
    // rustc puts the first of these at the front of the layout, and the second behind `at`.
    for length in [4096, 4095] {
        let project = Project::library(&format!(
            "async fn pause() {{}}
            pub async fn read(at: usize) -> u8 {{ let b = [0u8; {length}]; pause().await; b[at] }}"
        ));
        let advice = &advice(&project, "read")[0];
        assert_eq!(advice["kind"], "heap");
        assert_eq!(advice["predicted_size"], 32);
    }
}

#[test]
fn an_argument_is_followed_by_its_moves_and_not_by_its_type() {
    let project = faults();
    let unrelated = advice(&project, "unrelated");
    let about_old = items(&unrelated[0]["edits"])
        .iter()
        .position(|edit| edit["variable"] == "old");
    assert!(about_old.is_some(), "{unrelated:?}");
    let said = project.run(&["explain", "unrelated"], 0);
    said.says(&[
        "`old` (1024 bytes) for all its life",
        "`config` (1024 bytes) twice",
        "by reference to `unrelated`, if the callers can lend it: it keeps its room",
    ]);
    assert!(!kinds(&advice(&project, "changed")).contains(&"reference"));
}

#[test]
fn free_advice_comes_first_then_a_rare_box_then_the_cause_of_a_common_one() {
    let project = faults();
    for (name, kind, fns, cost) in [
        ("done_early", "scope", &["done_early"][..], "nothing"),
        (
            "handed_down",
            "compact",
            &["handed_down", "by_value"],
            "nothing",
        ),
        ("ping", "box", &["lent_to_the_callee"], "sometimes"),
        ("combined", "box", &["used_after"], "always"),
        ("layered", "box", &["used_after"], "always"),
        ("around_a_loop", "box", &["repeated"], "always"),
        ("repeated", "box", &["used_after"], "loop"),
        (
            "either",
            "box",
            &["lent_to_the_callee", "used_after"],
            "always",
        ),
    ] {
        let first = &advice(&project, name)[0];
        let said = (text(&first["kind"]), edited(first), text(&first["cost"]));
        assert_eq!(said, (kind, fns.to_vec(), cost), "{name}");
    }
    let callers = advice(&project, "layered")
        .into_iter()
        .filter(|it| edited(it) == ["middle"]);
    assert_eq!(callers.count(), 0);
    project.run(&["explain", "wrapped"], 0).says(&[
        "`#[future_size::compact]` on `timed`",
        "the future passed as `inner`",
        "twice",
    ]);
}

#[test]
fn advice_that_saves_little_goes_last_though_it_is_free() {
    let project = Project::library(&format!(
        "{}pub async fn run() {{ let key = [0u8; 300]; std::hint::black_box(&key); load().await }}",
        holder("load", 4000)
    ));
    assert_eq!(kinds(&advice(&project, "run")), ["box", "heap", "scope"]);
}

#[test]
fn there_is_no_advice_to_edit_a_dependency_or_its_macro() {
    let project = faults();
    assert_eq!(advice(&project, "in_a_dependencys_macro"), [] as [Value; 0]);
    let advice = advice(&project, "through_a_dependency");
    assert_eq!(kinds(&advice), ["box"]);
    assert_eq!(
        advice[0]["edits"][0]["line"],
        line_of(ADVICE, "dependency::fetch")
    );
}

#[test]
fn a_crate_without_an_allocator_is_told_of_no_heap() {
    let code =
        (holder("load", 4000) + "pub async fn run() { load().await }").replace("std::", "core::");
    let project = Project::new();
    project.package(".", "app", "[features]\nalloc = []\nstd = []");
    for (header, features, can_allocate) in [
        ("#![no_std]", "", false),
        ("#![cfg_attr(not(test), no_std)]", "", false),
        ("#![cfg_attr(not(feature = \"std\"), no_std)]", "std", true),
        (
            "#![no_std] #[cfg(feature = \"alloc\")] extern crate alloc;",
            "",
            false,
        ),
        (
            "#![no_std] #[cfg(feature = \"alloc\")] extern crate alloc;",
            "alloc",
            true,
        ),
    ] {
        project.write("src/lib.rs", &format!("{header}\n{code}"));
        let said = project
            .run(&["explain", "run", "--features", features], 0)
            .stdout;
        let names_the_heap = said.contains("auto_box") || said.contains("heap");
        assert_eq!(names_the_heap, can_allocate, "{header}, {features}: {said}");
    }
}

#[test]
fn advice_without_a_readable_dump_says_so() {
    let project = Project::library(SCOPES);
    assert!(items(&project.json(&["explain", "free_unused"])["notes"]).is_empty());
    let files = WalkDir::new(project.root.join("target"))
        .into_iter()
        .flatten();
    let dumps = files.filter(|file| file.file_name().to_string_lossy().contains("free_unused"));
    for dump in dumps {
        let text = fs::read_to_string(dump.path()).unwrap();
        fs::write(dump.path(), text.replace("    bb1: {", "    ??????")).unwrap();
    }
    let said = project.run(&["explain", "free_unused"], 0);
    said.says(&["dump is missing or unreadable for `free_unused`"]);
    assert!(!said.stdout.contains("Scope"));
}
