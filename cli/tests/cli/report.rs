//! Every future is reported, under the user's name, with the size that the program itself sees.

use crate::project::{Project, by_name, expect, holder, items, line_of, names, sizes};

const SHAPES: &str = include_str!("../fixtures/shapes.rs");

fn shapes(manifest: &str) -> Project {
    let project = Project::new();
    project
        .package(".", "app", manifest)
        .write("src/main.rs", SHAPES);
    project
}

#[test]
fn every_size_equals_size_of_val() {
    let project = shapes("[profile.release]\nlto = true\npanic = 'abort'\ncodegen-units = 4");
    for profile in [&[][..], &["--release"]] {
        assert_eq!(
            project.sizes(profile),
            project.printed_sizes(profile),
            "{profile:?}"
        );
    }
}

#[test]
fn every_kind_of_crate_has_all_its_futures() {
    let project = shapes("");
    let expected = project.sizes(&[]);
    std::fs::remove_file(project.root.join("src/main.rs")).unwrap();
    let source = format!("{SHAPES}\n#[test] fn runs() {{ main() }}");
    project.write("src/lib.rs", &source);
    for kind in ["lib", "cdylib", "staticlib"] {
        project.package(".", "app", &format!("[lib]\ncrate-type = ['{kind}']"));
        assert_eq!(project.sizes(&[]), expected, "{kind}");
    }
    assert_eq!(project.sizes(&["--tests"]), expected);
    assert_eq!(project.sizes(&["--all-targets"]), expected);
}

#[test]
fn a_program_that_denies_warnings_is_measured() {
    let project = Project::new();
    let source = format!(
        "#![deny(warnings)] {} fn main() {{ drop(run()) }}",
        holder("run", 100).replace("pub ", "")
    );
    project
        .package(".", "app", "[[bench]]\nname = 'own_main'\nharness = false")
        .write("src/main.rs", &source)
        .write("benches/own_main.rs", &source);
    assert_eq!(
        project.sizes(&["--all-targets"]),
        sizes([("app::run", 102), ("own_main::run", 102)])
    );
}

#[test]
fn a_future_is_located_at_its_signature_or_its_block() {
    let lines = by_name(&shapes("").json(&[]), "line");
    let cases = [
        ("app::match", "async fn r#match("),
        ("app::Store<u8>::get", "async fn get("),
        ("app::<u8 as Service>::call_twice", "async fn call_twice("),
        ("app::main::{async closure}", "let closure ="),
        (
            "app::spawn_generic<u32>::{async block}",
            "    spawn(async {",
        ),
    ];
    for (name, code) in cases {
        assert_eq!(lines[name], line_of(SHAPES, code), "{name}");
    }
}

#[test]
fn the_default_report_fits_one_screen() {
    let project = shapes("");
    let output = project.run(&[], 0);
    output.says(&[
        "The largest 10 of 28 futures",
        "Culprits",
        "never_called<T>",
        "--all-targets",
    ]);
    assert!(output.stdout.lines().count() <= 24);

    assert_eq!(
        names(&project.json(&["--top=1"])["futures"]),
        ["app::two_states"]
    );
    assert_eq!(
        names(&project.json(&["--min=2000"])["futures"]),
        ["app::two_states"]
    );
    assert_eq!(
        names(&project.json(&[])["unmeasured"]),
        ["app::never_called<T>"]
    );
}

#[test]
#[ignore = "exact output of Rust 1.95"]
fn the_report_matches_its_snapshot() {
    shapes("").run(&[], 0).assert_snapshot("report.txt");
}

#[test]
fn a_generic_fn_is_measured_once_a_test_calls_it() {
    let project = Project::library("pub async fn keep<T>(_: T) {}");
    project.write(
        "tests/it.rs",
        "#[test] fn keeps() { drop(Box::pin(app::keep([0u8; 9]))) }",
    );
    project
        .run(&[], 0)
        .says(&[">= 1", "keep<T>", "--all-targets"]);

    let report = project.json(&["--all-targets"]);
    assert_eq!(
        by_name(&report, "size"),
        sizes([("app::keep<[u8; 9]>", 10)])
    );
    assert_eq!(
        report["futures"][0]["file"],
        format!("src{}lib.rs", std::path::MAIN_SEPARATOR)
    );
    assert!(items(&report["unmeasured"]).is_empty());
}

#[test]
fn a_project_without_futures_says_so() {
    Project::library("").run(&[], 0).says(&["0 futures"]);
}

#[test]
fn colour_follows_the_usual_switches() {
    let project = Project::library(&holder("run", 100));
    let has_colour = |args: &[&str], variables: &[&str]| {
        let mut command = project.future_size(args);
        command.envs(variables.iter().map(|name| (name, "1")));
        expect(&mut command, 0).stdout.contains('\x1b')
    };
    assert!(!has_colour(&[], &[]));
    assert!(has_colour(&["--color=always"], &[]));
    assert!(has_colour(&[], &["CLICOLOR_FORCE"]));
    assert!(!has_colour(&[], &["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_closed_pipe_changes_nothing() {
    let project = Project::library(&holder("run", 100));
    for (args, code) in [(&["-q"][..], 0), (&["-q", "check", "--max=1"], 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            expect(project.future_size(args).stdout(writer), code).stderr,
            ""
        );
    }
}

#[test]
fn a_format_that_a_command_lacks_is_an_error() {
    let project = Project::library("");
    project
        .run(&["--format=mermaid"], 2)
        .says(&["is for `explain`"]);
    project
        .run(&["baseline", "--format=github"], 2)
        .says(&["is for `check`"]);
}

#[test]
fn each_state_has_the_fields_that_the_compiler_lists() {
    let project = shapes("");
    let mut rustc = project.tool(
        "rustc",
        &[
            "src/main.rs",
            "--edition=2024",
            "--emit=llvm-bc",
            "-Zprint-type-sizes",
        ],
    );
    let printed = expect(rustc.env("RUSTC_BOOTSTRAP", "1"), 0).stdout;
    for name in ["two_states", "shadowed", "a::run"] {
        let (_, layout) = printed
            .split_once(&format!("type: `{{async fn body of {name}()}}`"))
            .unwrap();
        let layout = layout.split("print-type-size type").next().unwrap();
        let awaits = layout
            .split("variant `")
            .filter(|it| it.starts_with("Suspend"));
        let mut expected = Vec::from_iter(awaits.map(|variant| {
            let fields = variant.lines().filter(|it| !it.ends_with("type: bool"));
            let sizes = fields
                .skip(1)
                .filter_map(|it| it.split_once("`: ")?.1.split_once(' '));
            sorted(sizes.map(|(size, _)| size.parse().unwrap()))
        }));
        let explanation = project.json(&["explain", name]);
        let mut found = Vec::from_iter(items(&explanation["states"]).iter().map(|state| {
            let fields = items(&state["fields"]).iter();
            let live = fields.filter(|it| it["kind"] != "overhead" && it["kind"] != "reserved");
            sorted(live.map(|field| field["size"].as_u64().unwrap()))
        }));
        expected.sort();
        found.sort();
        assert_eq!(found, expected, "{name}");
    }
}

fn sorted(sizes: impl Iterator<Item = u64>) -> Vec<u64> {
    let mut sizes = Vec::from_iter(sizes);
    sizes.sort();
    sizes
}
