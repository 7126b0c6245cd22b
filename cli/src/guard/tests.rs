use serde_json::json;

use super::baseline::Baseline;
use super::check::{Limit, check};
use super::settings::{Settings, Table};
use crate::analysis::sample::Kept::{Await, Local};
use crate::measure::Setup;
use crate::model::Program;
use crate::name::TargetKind;

/// Written by the first release. Every later one must read all of it.
const FORMAT_1: &str = include_str!("../../tests/fixtures/format-1.toml");
const FORMAT_2: &str = include_str!("../../tests/fixtures/format-2.toml");

fn setup() -> Setup {
    Setup {
        compiler: "rustc 1.95.0".into(),
        target: "x86_64-unknown-linux-gnu".into(),
        profile: "dev".into(),
        selection: vec!["--all-targets".into()],
        features: [("app".into(), ["default".into(), "tls".into()].into())].into(),
        left_out: Vec::new(),
    }
}

fn settings(table: serde_json::Value) -> Settings {
    Settings {
        workspace: Table::read(&json!({ "future-size": table })).unwrap(),
        ..Settings::default()
    }
}

fn record(program: &Program) -> Baseline {
    Baseline::record(program, &setup(), &Settings::default())
}

/// `top` awaits `middle`, which awaits `leaf`.
fn chain(buffer: u64, own: u64) -> Program {
    let mut program = Program::sample();
    program.add("tiny", &[]);
    let leaf = program.add("leaf", &[&[Local("buffer", buffer)]]);
    let middle = program.add("middle", &[&[Await(leaf)]]);
    program.add("top", &[&[Await(middle), Local("own", own)]]);
    program
}

fn single(size: u64) -> Program {
    let mut program = Program::sample();
    program.add("only", &[&[Local("buffer", size - 8)]]);
    program
}

/// Each finding as its cause, then its consequences.
fn findings(program: &Program, settings: &Settings, before: Option<&Program>) -> Vec<String> {
    let verdict = check(program, settings, before.map(record).as_ref()).unwrap();
    let names = verdict.findings.iter().map(|finding| {
        let failures = [&finding.cause].into_iter().chain(&finding.consequences);
        Vec::from_iter(failures.map(|failure| failure.future.name.local())).join(" ")
    });
    names.collect()
}

fn passes(old: u64, new: u64, settings: &Settings) -> bool {
    findings(&single(new), settings, Some(&single(old))).is_empty()
}

#[test]
fn growth_fails_only_past_both_tolerances() {
    let defaults = &Settings::default();
    assert!(passes(2000, 2256, defaults) && !passes(2000, 2257, defaults));
    assert!(passes(9000, 9900, defaults) && !passes(9000, 9901, defaults));
    assert!(passes(9000, 100, defaults));
    let strict = &settings(json!({ "tolerance-bytes": 0, "tolerance-percent": 0.5 }));
    assert!(passes(2000, 2010, strict) && !passes(2000, 2011, strict));
}

#[test]
fn crossing_the_minimum_fails_only_with_real_growth() {
    let defaults = &Settings::default();
    assert!(passes(1020, 1040, defaults));
    assert!(passes(100, 1023, defaults) && !passes(100, 1024, defaults));
}

#[test]
fn one_enlarged_buffer_is_one_finding() {
    let (program, defaults) = (chain(6000, 100), Settings::default());
    assert_eq!(
        findings(&program, &defaults, Some(&chain(2000, 100))),
        ["leaf middle top"]
    );
    assert_eq!(
        findings(&program, &defaults, Some(&chain(16, 100))),
        ["leaf middle top"]
    );
    assert_eq!(
        findings(&program, &settings(json!({ "max": 4096 })), None),
        ["leaf middle top"]
    );

    let verdict = check(&program, &defaults, Some(&record(&chain(2000, 100)))).unwrap();
    let finding = &verdict.findings[0];
    assert_eq!(
        (finding.cause.limit, finding.cause.old_size),
        (Limit::Tolerance, Some(2008))
    );
    let [part] = &finding.parts[..] else {
        panic!("one part grew")
    };
    assert_eq!(
        (&*part.label, part.old_size, part.size),
        ("local buffer", Some(2000), 6000)
    );
}

#[test]
fn a_caller_that_also_grew_by_itself_is_its_own_finding() {
    let found = findings(
        &chain(6000, 1000),
        &Settings::default(),
        Some(&chain(2000, 100)),
    );
    assert_eq!(found, ["top", "leaf middle"]);
}

#[test]
fn a_dependency_that_grew_is_one_finding() {
    let callers = |page| {
        let mut program = Program::sample();
        let fetch = program.add("dep::fetch", &[&[Local("page", page)]]);
        program.add("one", &[&[Await(fetch)]]);
        program.add("two", &[&[Await(fetch), Local("more", 8)]]);
        program
    };
    assert_eq!(
        findings(&callers(5000), &Settings::default(), Some(&callers(2000))),
        ["one two"]
    );
}

#[test]
fn the_ceiling_holds_whatever_the_baseline_says() {
    let ceiling = &settings(json!({ "max": 4000 }));
    assert!(passes(4000, 4000, ceiling) && !passes(4001, 4001, ceiling));
}

#[test]
fn an_exception_replaces_the_other_limits_with_its_own() {
    let excepted = &settings(json!({ "max": 4000, "exceptions": { "only": 9000 } }));
    assert!(passes(2000, 9000, excepted) && !passes(9001, 9001, excepted));
}

#[test]
fn an_exception_names_one_fn_with_all_its_instantiations() {
    let mut program = Program::sample();
    for name in ["a::run<u8>", "a::run<u16>", "b::run"] {
        program.add(name, &[&[Local("buffer", 5000)]]);
    }
    let except = |name: &str| settings(json!({ "max": 4000, "exceptions": { name: 9000 } }));
    assert_eq!(findings(&program, &except("a::run"), None), ["b::run"]);
    let error = check(&program, &except("run"), None)
        .err()
        .unwrap()
        .to_string();
    assert!(
        error.contains("app::a::run@lib in `app`\n  app::b::run@lib in `app`"),
        "{error}"
    );
    assert_eq!(
        check(&program, &except("gone"), None)
            .unwrap()
            .unused_exceptions,
        ["gone"]
    );
}

#[test]
fn a_wrong_setting_is_an_error_that_names_it() {
    let cases = [
        (
            json!({ "future-size": { "maximum": 1 } }),
            "unknown field `maximum`",
        ),
        (
            json!({ "future-size": { "max": "plenty" } }),
            "max: expected a size",
        ),
        (
            json!({ "future-size": { "min": -1 } }),
            "min: expected a size",
        ),
        (
            json!({ "future-size": { "tolerance-percent": -1 } }),
            "tolerance-percent",
        ),
        (
            json!({ "future-size": { "tolerance-percent": null } }),
            "tolerance-percent",
        ),
        (
            json!({ "future-size": { "exceptions": ["run"] } }),
            "exceptions: invalid type",
        ),
        (json!({ "future-size": [1, 2] }), "expected a table"),
        (
            json!({ "future_size": { "max": 1 } }),
            "name it `future-size`",
        ),
    ];
    for (metadata, expected) in cases {
        let error = Table::read(&metadata).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn format_1_is_read_whole() {
    let mut expected = record(&chain(2000, 100));
    expected.format = 1;
    expected.packages.get_mut("app").unwrap().format = Some(1);
    let from_windows = format!("\u{feff}\r\n{}", FORMAT_1.replace('\n', "\r\n"));
    for text in [FORMAT_1, &from_windows] {
        assert_eq!(Baseline::parse(text.as_bytes()).unwrap(), expected);
    }
}

#[test]
fn format_2_is_what_we_write_and_read() {
    let mut program = Program::sample();
    for (name, size) in [
        ("put<K>", 4000),
        ("run", 3000),
        ("hold<a::Id>", 2000),
        ("hold<b::Id>", 1000),
    ] {
        let id = program.add(name, &[&[Local("buffer", size)]]);
        let future = &mut program.futures[id.0];
        future.qualifier = future.name.item.words().join(" ");
        future.name.item = future.name.item.short();
    }
    program.futures[0].is_bound = true;
    program.futures[1].name.target = TargetKind::Bin;
    program.futures[3].name.rank = 1;
    let baseline = record(&program);
    assert_eq!(baseline.to_text().unwrap(), FORMAT_2);
    assert_eq!(Baseline::parse(FORMAT_2.as_bytes()).unwrap(), baseline);
}

#[test]
fn a_damaged_or_newer_baseline_is_refused() {
    let cases = [
        (
            FORMAT_1.replace("format = 1", "format = 3\nnew = true"),
            "update it",
        ),
        (FORMAT_1.replace("format = 1", ""), "damaged"),
        (FORMAT_1.replace("size = 2008", "<<<<<<< HEAD"), "damaged"),
        (FORMAT_1.replace("size = 2008", "sise = 2008"), "damaged"),
        (FORMAT_1.replace(".futures.", ".future."), "damaged"),
        (String::new(), "damaged"),
    ];
    for (text, expected) in cases {
        let error = Baseline::parse(text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn only_the_compiler_may_differ_from_the_baselines() {
    let compare = |from: &str, to: &str| {
        let recorded = Baseline::parse(FORMAT_1.replace(from, to).as_bytes()).unwrap();
        recorded
            .ensure_comparable(&record(&single(16)))
            .map_err(|error| error.to_string())
    };
    assert_eq!(compare("1.95.0", "1.85.0"), Ok(()));
    assert!(
        compare("x86_64", "aarch64")
            .unwrap_err()
            .contains("target aarch64")
    );
    assert!(
        compare("\"dev\"", "\"release\"")
            .unwrap_err()
            .contains("profile release")
    );
    assert!(
        compare(", \"tls\"", "")
            .unwrap_err()
            .contains("features [default]")
    );
    assert!(
        compare("--all-targets", "--lib")
            .unwrap_err()
            .contains("selection [--lib]")
    );
}
