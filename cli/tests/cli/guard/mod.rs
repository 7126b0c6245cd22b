//! `check` fails on real growth, and never passes for want of something to compare.

mod bounds;
mod complete;
mod file;
mod generated;
mod values;

use crate::project::{Project, expect, holder, names};

const FILE: &str = "future-sizes.toml";

fn chain() -> Project {
    let callers = "pub async fn middle() { leaf().await }\npub async fn top() { middle().await }\n";
    Project::library(&(holder("leaf", 2000) + callers))
}

fn recorded() -> Project {
    let project = chain();
    project.run(&["baseline"], 0).says(&["3 futures", FILE]);
    project
}

#[test]
fn moved_lines_and_a_few_bytes_pass() {
    let project = recorded();
    let file = project.read(FILE);
    project.edit(
        "src/lib.rs",
        "pub async fn leaf",
        "\n\npub async fn tiny() {}\npub async fn leaf",
    );
    project.run(&["baseline"], 0);
    assert_eq!(project.read(FILE), file);
    project.edit("src/lib.rs", "2000", "2100");
    project
        .run(&["check"], 0)
        .says(&["ok: checked 4 futures against the baseline"]);
    assert_eq!(project.read(FILE), file);
}

#[test]
fn the_file_does_not_depend_on_where_the_project_is() {
    let source = include_str!("../../fixtures/shapes.rs");
    let files = ["", "\n\n"].map(|blank_lines| {
        let project = Project::library(&format!("{blank_lines}{source}"));
        project.run(&["baseline", "--min=0"], 0);
        // The minimum stays until something sets another.
        project.run(&["baseline"], 0);
        project.read(FILE)
    });
    assert!(files[0].contains("app::hold<{closure}>"));
    assert_eq!(files[0], files[1]);
}

#[test]
fn an_enlarged_buffer_is_one_finding_in_every_format() {
    let project = recorded();
    project.edit("src/lib.rs", "2000", "6000");
    let output = project.run(&["check"], 1);
    output.says(&[
        "`leaf` grew from 2002 to 6002 bytes",
        "local buffer at src",
        "from 2000 to 6000",
    ]);
    assert_eq!(output.stdout.matches("error").count(), 1);

    let result = project.run(&["check", "--format=json"], 1).json();
    assert_eq!(result["passed"], false);
    assert_eq!(names(&result["findings"]), ["app::leaf"]);
    assert_eq!(
        names(&result["findings"][0]["consequences"]),
        ["app::middle", "app::top"]
    );

    let mut command = project.future_size(&["check", "--format=github"]);
    let folder = project.root.file_name().unwrap().display();
    expect(
        command.env("GITHUB_WORKSPACE", project.root.parent().unwrap()),
        1,
    )
    .says(&[&format!("::error file={folder}/src/lib.rs,line=1,")]);

    project.run(&["baseline"], 0);
    project.run(&["check"], 0);
}

#[test]
#[ignore = "exact output of Rust 1.95"]
fn a_finding_matches_its_snapshot() {
    let project = recorded();
    project.edit("src/lib.rs", "2000", "6000");
    project.run(&["check"], 1).assert_snapshot("check.txt");
}

#[test]
fn a_new_large_future_fails_but_a_new_block_does_not_rename_an_old_one() {
    let large = "drop(async { let big = [0u8; 3000]; async {}.await; drop(&big) });";
    let project = Project::library(&format!("#![allow(warnings)] pub fn start() {{ {large} }}"));
    project.run(&["baseline"], 0);
    project.edit(
        "src/lib.rs",
        large,
        &format!("drop(|| 1); drop(async {{}}); {large}"),
    );
    project.run(&["check"], 0);
    project.edit("src/lib.rs", large, &large.repeat(2));
    project
        .run(&["check"], 1)
        .says(&["`start::{async block}#2` is 3002 bytes, and was absent or under 1024"]);
}

#[test]
fn annotations_have_paths_from_the_repository_and_the_most_serious_come_first() {
    let project = Project::new();
    let fns = (1..=12).map(|index| holder(&format!("f{index}"), index * 1000));
    project
        .write(".git/HEAD", "")
        .package("rust/app", "app", "")
        .write(
            "rust/app/src/lib.rs",
            r#"#[path = "../../all.rs"] pub mod all;"#,
        )
        .write("rust/all.rs", &String::from_iter(fns));
    let manifest = "--manifest-path=rust/app/Cargo.toml";
    project.run(&["baseline", manifest], 0);
    project.edit("rust/all.rs", " 1000]", " 1400]");
    let output = project.run(&["check", manifest, "--max=2000", "--format=github"], 1);
    let errors = Vec::from_iter(
        output
            .stdout
            .lines()
            .filter(|it| it.starts_with("::error file=rust/all.rs,")),
    );
    assert_eq!(errors.len(), 12, "{}", output.stdout);
    assert!(
        errors[0].contains("f12` is") && errors[9].contains("f3` is"),
        "{errors:#?}"
    );
}

#[test]
fn a_ceiling_needs_no_baseline() {
    let project = chain();
    project.run(&["check", "--max=2004"], 0);
    project.run(&["check", "--max=2KiB"], 0);
    project
        .run(&["check", "--max=1KiB"], 1)
        .says(&["ceiling of 1024"]);
    project.run(&["check", "--max=lots"], 2).says(&["64KiB"]);
    project
        .run(&["check", "--max=2003"], 1)
        .says(&["`top` is 2004 bytes, 1 over the ceiling"]);
}

#[test]
fn nothing_to_check_is_an_error() {
    let project = chain();
    project
        .run(&["check"], 2)
        .says(&["nothing to check", "baseline", "--max"]);
    project
        .run(&["check", "--max=9999", "--baseline=typo.toml"], 2)
        .says(&["typo.toml"]);
    project.write("src/lib.rs", "");
    project
        .run(&["check", "--max=9999"], 2)
        .says(&["no futures"]);
}

#[test]
fn a_baseline_of_another_build_is_an_error_but_another_compiler_is_compared() {
    let project = recorded();
    project
        .run(&["check", "--release"], 2)
        .says(&["profile dev, and this is release"]);
    project.run(&["check", "--release", "--max=9999", "--no-baseline"], 0);
    project.package(".", "app", "[features]\ntls = []");
    project
        .run(&["check", "--features=tls"], 2)
        .says(&["features [], and this is [tls]"]);

    project.edit(FILE, "compiler = \"rustc 1.", "compiler = \"rustc 0.");
    project
        .run(&["check"], 0)
        .says(&["the baseline is from rustc 0."]);
    project.edit("src/lib.rs", "2000", "6000");
    project
        .run(&["check"], 1)
        .says(&["the baseline is from rustc 0."]);
}

#[test]
fn a_damaged_or_newer_file_is_left_as_it_is() {
    let project = chain();
    for (text, cause) in [("format = 99", "format 99"), ("<<<<<<< HEAD", "damaged")] {
        project.write(FILE, text);
        for args in [&["baseline"][..], &["check", "--max=9999"]] {
            project.run(args, 2).says(&[FILE, cause]);
            assert_eq!(project.read(FILE), text);
        }
    }
}

fn two_packages(settings: &str, settings_of_two: &str) -> Project {
    let project = Project::new();
    let workspace = format!("[workspace]\nresolver = '3'\nmembers = ['one', 'two']\n{settings}");
    project
        .write("Cargo.toml", &workspace)
        .package("one", "one", "")
        .write("one/src/lib.rs", &holder("run", 2000))
        .package("two", "two", settings_of_two)
        .write("two/src/lib.rs", &holder("run", 3000));
    project
}

#[test]
fn recording_one_package_keeps_the_others() {
    let project = two_packages("", "");
    project.run(&["baseline"], 0);
    project.edit("one/src/lib.rs", "2000", "5000");
    project.edit("two/src/lib.rs", "3000", "5000");
    project.run(&["baseline", "-p=one"], 0);
    project
        .run(&["check", "-p=one"], 0)
        .says(&["`two` is in the baseline, but is not selected"]);
    project
        .run(&["check"], 1)
        .says(&["`two::run` grew from 3002"]);

    let file = project.read(FILE);
    project
        .run(&["baseline", "-p=one", "--release"], 2)
        .says(&["[two]", "would be lost"]);
    assert_eq!(project.read(FILE), file);
}

#[test]
fn a_packages_settings_override_the_workspaces_and_a_flag_overrides_both() {
    let project = two_packages(
        "[workspace.metadata.future-size]\nmax = 2500\nmin = 2900",
        "[package.metadata.future-size]\nmax = 4000",
    );
    project.run(&["check"], 0).says(&["against the ceiling"]);
    project
        .run(&["check", "--max=2500"], 1)
        .says(&["`two::run`"]);
    project.run(&["baseline"], 0).says(&["largest 1 of 2"]);

    project.edit("two/Cargo.toml", "max = 4000", "exceptions.run = 3002");
    project.package(
        "one",
        "one",
        "[package.metadata.future-size]\nexceptions.run = 2002",
    );
    project.run(&["check"], 0);
    project.edit("two/Cargo.toml", "exceptions.run", "maximum");
    project
        .run(&["check"], 2)
        .says(&["Cargo.toml", "unknown field `maximum`", "`max`"]);
}
