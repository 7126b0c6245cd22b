//! The answer is complete or an error, and the user's own build is left alone.

mod cargo;

use std::fs;

use crate::project::{Project, expect, holder, sizes};

fn two_fns() -> Project {
    Project::library(&(holder("one", 100) + &holder("two", 200)))
}

#[test]
fn the_answer_is_whole_cold_warm_and_after_an_edit() {
    let project = two_fns();
    project.write(
        ".cargo/config.toml",
        "build.incremental = true\nbuild.rustflags = ['-C', 'incremental=cache']",
    );
    let before = sizes([("app::one", 102), ("app::two", 202)]);
    assert_eq!(project.sizes(&[]), before);
    assert!(!project.run(&[], 0).stderr.contains("Checking"));
    assert_eq!(project.sizes(&[]), before);

    project.write("src/lib.rs", &(holder("one", 100) + &holder("three", 300)));
    assert_eq!(
        project.sizes(&[]),
        sizes([("app::one", 102), ("app::three", 302)])
    );
}

#[test]
fn code_that_does_not_compile_gets_the_compilers_ordinary_message() {
    let project = two_fns();
    project.run(&[], 0);
    project.write("src/lib.rs", "pub fn wrong(text: &String) -> u8 { text }");
    for args in [&[][..], &["check", "--max=4096"], &["baseline"]] {
        let output = project.run(args, 2);
        output.says(&["expected `u8`, found `&String`", "does not build"]);
        assert_eq!(output.stdout, "");
    }
}

#[test]
fn warnings_are_left_to_cargo_check() {
    let project = Project::library("async fn unused() {}");
    assert_eq!(project.run(&["--quiet"], 0).stderr, "");
}

#[test]
fn sizes_that_are_lost_are_measured_again() {
    let project = two_fns();
    let before = project.sizes(&[]);
    let path = project.find_built(|name| name == "sizes.txt");
    fs::write(&path, &fs::read(&path).unwrap()[..100]).unwrap();
    assert_eq!(project.sizes(&[]), before);
    fs::remove_dir_all(path.parent().unwrap()).unwrap();
    assert_eq!(project.sizes(&[]), before);
}

#[test]
fn unreadable_sizes_are_an_error() {
    let project = two_fns();
    project.run(&[], 0);
    let path = project.find_built(|name| name == "sizes.txt");
    let text = fs::read_to_string(&path).unwrap();
    let damages = [
        (text.replace("end of", "xxx of"), "cut short"),
        (text.replace("202 bytes", "102 bytes"), "do not add up"),
        (text.replace("{static ", "{future "), "unexpected type"),
        (
            text.replace("print-type-size", "print-some-size"),
            "is not among them",
        ),
    ];
    for (damaged, cause) in damages {
        fs::write(&path, damaged).unwrap();
        project.run(&[], 2).says(&["cannot read the sizes", cause]);
    }
}

#[test]
fn the_users_build_stays_fresh_in_its_configured_directory() {
    let project = two_fns();
    project.write(".cargo/config.toml", "build.target-dir = 'my builds'");
    let check = || expect(&mut project.tool("cargo", &["check"]), 0).stderr;
    assert!(check().contains("Checking"));
    project.run(&[], 0).says(&["Checking app"]);
    assert!(!check().contains("Checking"));
    assert!(project.root.join("my builds/future-size").exists());
    assert!(!project.root.join("target").exists());
}

#[test]
fn a_build_scripts_probe_finds_the_compiler_as_it_is() {
    let project = two_fns();
    project.write("probe.rs", "#![feature(never_type)]").write(
        "build.rs",
        r#"fn main() {
            let var = |name| std::env::var_os(name).unwrap();
            let probe = |command: &mut std::process::Command| {
                command.args(["--crate-name", "probe", "--crate-type=lib", "--emit=dep-info,metadata"]);
                command.arg("probe.rs").arg("--out-dir").arg(var("OUT_DIR")).status().unwrap()
            };
            let wrapped = probe(std::process::Command::new(var("RUSTC_WRAPPER")).arg(var("RUSTC")));
            assert_eq!(wrapped, probe(&mut std::process::Command::new(var("RUSTC"))));
        }"#,
    );
    project.run(&[], 0).says(&["2 futures"]);
}

#[test]
fn a_missing_manifest_or_target_is_an_error() {
    Project::new().run(&[], 2).says(&["Cargo.toml"]);
    two_fns()
        .run(&["--target=no-such-target"], 2)
        .says(&["no-such-target"]);
}
