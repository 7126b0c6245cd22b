//! Whatever cargo can build can be measured, with the same configuration.

use std::env::consts::EXE_SUFFIX;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::thread;

use crate::project::{Project, expect, holder, sizes, text};

#[test]
fn a_command_line_too_long_for_the_system_goes_through_a_file() {
    let project = Project::library(&format!("#[cfg(last)] {}", holder("run", 100)));
    // Linux takes no argument of over 128 KiB.
    let flags = format!(
        "build.rustflags = ['--cfg=long=\"{}\"', '--cfg=last']",
        "x".repeat(140_000)
    );
    project.write(".cargo/config.toml", &flags);
    assert_eq!(project.sizes(&[]), sizes([("app::run", 102)]));
}

#[test]
fn the_users_wrapper_is_found_wherever_cargo_finds_it() {
    let project = Project::library(&format!("#[cfg(wrapped)] {}", holder("run", 100)));
    let wrapper = "fn main() {
        let args: Vec<_> = std::env::args().skip(1).collect();
        let status = std::process::Command::new(&args[0]).args(&args[1..]).arg(\"--cfg=wrapped\").status();
        std::process::exit(status.unwrap().code().unwrap());
    }";
    project.write("wrapper.rs", wrapper);
    expect(&mut project.tool("rustc", &["wrapper.rs"]), 0);
    let setting = format!("build.rustc-wrapper = './wrapper{EXE_SUFFIX}'");

    let mut command = project.future_size(&["--target-dir=from-variable"]);
    let path = project.root.join(format!("wrapper{EXE_SUFFIX}"));
    expect(command.env("RUSTC_WRAPPER", path), 0).says(&["1 future"]);
    project
        .run(&["--target-dir=from-flag", "--config", &setting], 0)
        .says(&["1 future"]);
    project.write(".cargo/config.toml", &setting);
    let mut command = project.future_size(&["--target-dir=../from-file"]);
    expect(command.current_dir(project.root.join("src")), 0).says(&["1 future"]);

    // Older versions of cargo pass over an `include`, and then so must we.
    project
        .write(".cargo/config.toml", "include = ['more.toml']")
        .write(".cargo/more.toml", &setting);
    let built = expect(&mut project.tool("cargo", &["check", "-v"]), 0).stderr;
    let is_included = built.contains(&format!("wrapper{EXE_SUFFIX}"));
    assert_eq!(project.json(&[])["total"], u8::from(is_included));
}

#[test]
fn the_target_is_the_one_that_cargo_builds_for() {
    let project = Project::library("pub async fn run() {}");
    let host = text(&project.json(&[])["target"]).to_owned();
    let unknown = "build.target = 'no-such-target'";
    project
        .run(&["--config", unknown], 2)
        .says(&["does not know the target no-such-target"]);

    project
        .write(".cargo/config.toml", "include = ['more.toml']")
        .write(".cargo/more.toml", unknown);
    let is_included = !project
        .tool("cargo", &["check"])
        .output()
        .unwrap()
        .status
        .success();
    let output = project.run(&[], if is_included { 2 } else { 0 });
    output.says(&[if is_included {
        "does not know the target"
    } else {
        &host
    }]);
    project
        .run(&["--target", &host, "--keep-going", "-j", "-1"], 0)
        .says(&[&host]);
}

#[test]
fn a_path_can_have_braces() {
    let project = Project::new();
    project
        .package("{a}", "app", "")
        .write("{a}/src/lib.rs", &holder("run", 100));
    for config in ["", "build.build-dir = 'elsewhere'"] {
        project.write(".cargo/config.toml", config);
        let mut command = project.future_size(&[]);
        expect(command.current_dir(project.root.join("{a}")), 0).says(&["102", "lib.rs:1"]);
        assert!(!project.root.join("elsewhere/debug").exists());
    }
}

#[test]
fn runs_at_once_wait_for_each_other() {
    let project = Project::two_members("", "pub async fn run() { base::run().await }");
    for round in 0..3 {
        project.write("base/src/lib.rs", &holder("run", 100 + round));
        thread::scope(|scope| {
            for (selection, name, more) in [
                ("-p=user", "user", 3),
                ("-p=base", "base", 2),
                ("--workspace", "base", 2),
            ] {
                let project = &project;
                scope.spawn(move || {
                    assert_eq!(
                        project.sizes(&[selection])[&format!("{name}::run")],
                        100 + round + more
                    )
                });
            }
        });
    }

    let lock = File::open(project.find_built(|name| name == ".future-size-lock")).unwrap();
    fs4::FileExt::lock(&lock).unwrap();
    let mut command = project.future_size(&[]);
    let mut run = command
        .stderr(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut first = String::new();
    BufReader::new(run.stderr.as_mut().unwrap())
        .read_line(&mut first)
        .unwrap();
    assert!(first.contains("waiting for another run"), "{first}");
    drop(lock);
    assert!(run.wait_with_output().unwrap().status.success());
}

#[test]
fn a_type_that_doubles_with_each_layer_is_printed_in_bounded_room() {
    let bounds = "<F: Fn() -> U, U: Future<Output = ()>>(f: F)";
    let mut source = format!(
        "async fn l0{bounds} {{ f().await }}\npub async fn top() {{ l9(|| async {{}}).await }}\n"
    );
    for layer in 1..10 {
        source += &format!(
            "async fn l{layer}{bounds} {{ l{}(|| async {{ f().await; }}).await }}\n",
            layer - 1
        );
    }
    source += "fn main() { println!(\"top {}\", size_of_val(&top())) }";
    let project = Project::new();
    // Debug information would spell the types out.
    project
        .package(".", "app", "[profile.dev]\ndebug = false")
        .write("src/main.rs", &source);
    let measured = project.sizes(&[]);
    assert_eq!(measured["app::top"], project.printed_sizes(&[])["app::top"]);
    assert_eq!(measured.len(), 21, "{measured:?}");
    let printed = project.find_built(|name| name == "sizes.txt");
    assert!(printed.metadata().unwrap().len() < 50_000_000);
}

#[test]
fn remapped_paths_change_nothing() {
    let project = Project::library("pub fn now() -> impl Future { std::future::ready([0u8; 99]) }");
    project.write(
        ".cargo/config.toml",
        "build.rustflags = ['--remap-path-prefix=src=/elsewhere']",
    );
    assert_eq!(project.sizes(&[]), sizes([("app::now", 100)]));
}
