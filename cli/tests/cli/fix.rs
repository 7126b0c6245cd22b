//! `fix` meets its target with few edits, and loses nothing.

use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;
use std::{fs, thread};

use serde_json::Value;

use crate::advice::{follow, line, replace};
use crate::explain::ADVICE;
use crate::project::{Project, by_name, expect, holder, items, text};

const OVERSIZED: &str = include_str!("../fixtures/oversized.rs");
const FIX: [&str; 2] = ["fix", "--allow-no-vcs"];

/// An empty package whose manifest has `library`, with `PATH` for where ours is. All these share a
/// target directory, so that the macros are built once.
fn package(name: &str, library: &str) -> Project {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let project = Project::kept(&format!("fix-{name}"));
    if project.root.exists() {
        fs::remove_dir_all(&project.root).unwrap();
    }
    let library = library.replace(
        "PATH",
        &format!("path = '{}'", workspace.join("core").display()),
    );
    let manifest = format!(
        "[workspace]\n[profile.dev]\ndebug = false\n[dependencies]\ndependency.path = 'dependency'\n{library}"
    );
    let target = Project::kept("fix").root;
    project
        .package(".", "app", &manifest)
        .package("dependency", "dependency", "")
        .write(
            "dependency/src/lib.rs",
            include_str!("../fixtures/dependency.rs"),
        )
        .write(
            "Cargo.lock",
            &fs::read_to_string(workspace.join("Cargo.lock")).unwrap(),
        )
        .write(
            ".cargo/config.toml",
            &format!("build.target-dir = '{}'", target.display()),
        );
    // Cargo would take packages of one name and version for the same, wherever they are.
    project.edit("Cargo.toml", "'0.1.0'", &format!("'0.1.0-{name}'"));
    project
}

fn library(name: &str, source: &str) -> Project {
    let project = package(name, "future-size = { PATH }");
    project.write("src/lib.rs", source);
    project
}

fn fix(project: &Project, args: &[&str], code: i32) -> Value {
    project
        .run(&[&FIX, args, &["--format=json"]].concat(), code)
        .json()
}

/// Each as its code, and the fn that it is on or in.
fn edits(outcome: &Value) -> Vec<String> {
    let edit = |edit: &Value| format!("{} {}", text(&edit["code"]), text(&edit["name"]));
    let edits = items(&outcome["edits"]).iter().map(edit);
    edits
        .map(|edit| edit.replace("future_size::", "").replace("app::", ""))
        .collect()
}

#[test]
fn the_target_is_met_and_the_program_does_the_same() {
    let project = package("program", "future-size = { PATH }");
    project.write("src/main.rs", OVERSIZED);
    let run = || expect(&mut project.tool("cargo", &["run", "-q"]), 0);
    let (before, sizes) = (run().stdout, by_name(&project.json(&[]), "returns"));

    assert_eq!(
        edits(&fix(&project, &["prepare"], 0)),
        ["#[auto_box] prepare"]
    );
    project.write("src/main.rs", OVERSIZED);

    let outcome = fix(&project, &[], 0);
    let expected = [
        "#[auto_box(always)] reconnect",
        "#[compact] configure",
        "#[auto_box] <u8 as Store>::put",
        "boxed(|| ..) look_up",
        "std::boxed::Box::pin(..) look_up",
        "boxed(|| ..) prefetch",
        "#[auto_box(always)] walk",
        "#[auto_box] prepare",
    ];
    assert_eq!(edits(&outcome), expected);
    assert_eq!(outcome["measurements"], 2);
    let fixed = project.read("src/main.rs");
    for edit in items(&outcome["edits"]) {
        let code = fixed.lines().nth(line(edit, "line") - 1).unwrap();
        assert!(
            code.contains(text(&edit["code"]).trim_end_matches("..)")),
            "{edit}"
        );
    }
    let after = run();
    assert_eq!((after.stdout, &*after.stderr), (before, ""));
    let now = by_name(&project.json(&[]), "returns");
    assert!(now.values().all(|size| *size <= 2048), "{now:?}");
    for future in items(&outcome["futures"]) {
        let name = text(&future["name"]);
        assert_eq!(
            (&future["before"], &future["after"]),
            (&sizes[name].into(), &now[name].into())
        );
    }

    project.run(&FIX, 0).says(&["Nothing was changed"]);
    assert_eq!(project.read("src/main.rs"), fixed);
}

#[test]
fn a_named_fn_gets_only_the_edits_that_it_needs() {
    let project = library("named", ADVICE);
    assert_eq!(
        edits(&fix(&project, &["ping", "--dry-run"], 0)),
        ["#[auto_box] lent_to_the_callee"]
    );
    // Boxing the cause would allocate twice, and boxing each arm is no rarer than boxing the fn.
    for name in ["layered", "either"] {
        assert_eq!(
            edits(&fix(&project, &[name, "--dry-run"], 0)),
            [format!("#[auto_box] {name}")]
        );
    }
    project
        .run(&["fix", "fetch", "--dry-run"], 2)
        .says(&["is a dependency's"]);
    project
        .run(&[&FIX[..], &["wrapped", "--to=5KiB"]].concat(), 0)
        .says(&[
            "#[future_size::compact] on `timed`",
            "stores `inner` once; needed for `wrapped`; costs nothing",
            "Made 1 edit",
        ]);
}

#[test]
fn advice_that_names_the_library_gives_the_predicted_size() {
    let project = library("advice", ADVICE);
    let annotate = |edit: &Value, lines: &mut Vec<String>| {
        lines[line(edit, "line")].insert_str(0, text(&edit["attribute"]))
    };
    follow(&project, "top", "box", annotate);
    follow(&project, "handed_down", "compact", annotate);
    follow(&project, "wrapped", "compact", annotate);
    follow(&project, "beside_a_small_one", "compact", annotate);
    follow(&project, "without_a_drop", "compact", annotate);
    project.write("src/lib.rs", ADVICE);
    assert_eq!(
        edits(&fix(&project, &["beside_a_small_one", "--dry-run"], 0)),
        ["#[compact] beside_a_small_one"]
    );
    let wrap = replace(
        "dependency::fetch(7u8)",
        "future_size::boxed(|| dependency::fetch(7u8))",
    );
    let said = follow(&project, "through_a_dependency", "box", wrap);
    assert!(said.contains("`future_size::boxed(|| ..)`"), "{said}");
}

#[test]
#[cfg(unix)]
fn a_file_keeps_its_line_ends_its_mark_its_indentation_its_mode_and_its_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let body = "{ let é = [0u8; 3000]; std::future::ready(()).await; std::hint::black_box(&é); }";
    let source = |first: &str, second: &str, third: &str, call: &str| {
        format!(
            "\u{feff}{first}pub async fn a() {body}\r\npub mod m {{\r\n{second}\tpub async fn b() {body}\r\n}}\r\n\
             /* é */ {third}pub async fn c() {body}\r\n\
             pub async fn d(é: bool) {{ if é {{ {call}.await; }} }}"
        )
    };
    let project = package("files", "future-size = { PATH }");
    project.write("src/real.rs", &source("", "", "", "dependency::fetch('é')"));
    let (real, link) = (
        project.root.join("src/real.rs"),
        project.root.join("src/lib.rs"),
    );
    symlink("real.rs", &link).unwrap();
    fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    fix(&project, &[], 0);
    let attribute = "#[future_size::auto_box]";
    let expected = source(
        &format!("{attribute}\r\n"),
        &format!("\t{attribute}\r\n"),
        &format!("{attribute} "),
        "future_size::boxed(|| dependency::fetch('é'))",
    );
    assert_eq!(project.read("src/real.rs"), expected);
    assert!(link.is_symlink());
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn work_that_version_control_does_not_have_is_not_put_at_risk() {
    let project = Project::library("pub async fn small() {}");
    project.write(".gitignore", "/target\n/Cargo.lock");
    project.run(&["fix"], 2).says(&["--allow-no-vcs"]);
    project.run(&["fix", "--dry-run"], 0);
    let git = |args: &[&str]| expect(project.command("git").args(args), 0);
    git(&["init"]);
    git(&["add", "."]);
    project
        .run(&["fix"], 2)
        .says(&["--allow-dirty", "src/lib.rs"]);
    project.run(&["fix", "--allow-dirty"], 0);
    git(&[
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
        "commit",
        "-m.",
    ]);
    project.run(&["fix"], 0);
}

#[test]
fn a_file_that_git_ignores_is_left_alone() {
    let project = library(
        "ignored",
        &format!("pub mod local;\n{}", holder("load", 3000)),
    );
    let local = holder("secret", 3000);
    project
        .write("src/local.rs", &local)
        .write(".gitignore", "local.rs");
    expect(project.command("git").arg("init"), 0);
    project
        .run(&["fix", "--allow-dirty"], 1)
        .says(&["Made 1 edit", "local.rs is left alone, as git ignores it"]);
    assert_eq!(project.read("src/local.rs"), local);
}

#[test]
fn macros_and_generated_code_are_left_alone_and_what_is_left_gets_advice() {
    let source = format!(
        "macro_rules! define {{ () => {{\n{}pub async fn calling() {{ dependency::fetch(1).await; }} }} }}
        define!();
        pub mod generated;
        include!(concat!(env!(\"OUT_DIR\"), \"/built.rs\"));
        pub async fn printing() {{ dbg!(dependency::fetch(1).await); }}",
        holder("defined", 9000)
    );
    let project = library("bounds", &source);
    let generated = format!("// @generated\n{}", holder("declared", 4000));
    let script = format!(
        "fn main() {{ std::fs::write(std::env::var(\"OUT_DIR\").unwrap() + \"/built.rs\", {:?}).unwrap() }}",
        holder("built", 3000)
    );
    project
        .write("src/generated.rs", &generated)
        .write("build.rs", &script);
    let outcome = fix(&project, &[], 1);
    assert_eq!(edits(&outcome), ["#[auto_box] printing"]);
    assert_eq!(project.read("src/generated.rs"), generated);
    assert_eq!(items(&outcome["left"]).len(), 4);
    project.run(&FIX, 1).says(&[
        "defined still returns 9002 bytes",
        "Move `buffer`",
        "Nothing was changed: 4 fns still over",
    ]);
}

#[test]
fn an_edit_that_breaks_a_test_target_is_replaced_and_old_warnings_are_no_obstacle() {
    let source = format!(
        "fn unused() {{}}
        pub mod inner {{\n#[cfg(test)] mod future_size {{}}\n{}}}
        pub async fn outer(rare: bool) {{ if rare {{ inner::load().await }} }}",
        holder("load", 3000)
    );
    let project = library("broken", &source);
    let outcome = fix(&project, &["outer"], 0);
    assert_eq!(edits(&outcome), ["#[auto_box] outer"]);
    assert!(
        text(&outcome["notes"][0]).contains("left out, as the compiler says"),
        "{outcome:#}"
    );
    expect(&mut project.tool("cargo", &["check", "--tests"]), 0);

    project
        .write("src/lib.rs", &holder("load", 3000))
        .write("tests/stale.rs", "use app::gone;");
    project
        .run(&FIX, 0)
        .says(&["Made 1 edit", "untried in the targets that fail"]);
}

#[test]
fn a_package_that_cannot_allocate_gets_no_box() {
    let code = holder("load", 3000)
        + "pub async fn take(page: [u8; 1500]) { core::future::ready(()).await; core::hint::black_box(&page); }";
    let code = code.replace("std::", "core::");
    let plan = |project: &Project, args: &[&str]| fix(project, &[args, &["--dry-run"]].concat(), 1);
    let project = library("firmware", &format!("#![no_std]\n{code}"));
    assert_eq!(edits(&plan(&project, &[])), ["#[compact] take"]);
    project.write("src/lib.rs", &code);
    let outcome = plan(&project, &["--no-alloc"]);
    assert_eq!(edits(&outcome), ["#[compact] take"]);
    assert_eq!(outcome["left"][0]["needs_box"], true);
    project
        .run(&[&FIX[..], &["load", "--no-alloc"]].concat(), 1)
        .says(&["It needs a box, which --no-alloc rules out"]);
    project.edit(
        "Cargo.toml",
        "future-size = {",
        "future-size = { default-features = false,",
    );
    let outcome = plan(&project, &[]);
    assert_eq!(edits(&outcome), ["#[compact] take"]);
    assert!(text(&outcome["notes"][0]).contains("without the feature `alloc`"));
}

#[test]
fn without_the_dependency_nothing_changes_but_a_dry_run_shows_the_diff() {
    let source = holder("load", 3000);
    let project = Project::library(&source);
    let line_to_add = concat!("future-size = \"", env!("CARGO_PKG_VERSION"), "\"");
    project
        .run(&FIX, 1)
        .says(&[line_to_add, "Nothing was changed"]);
    let diff = "--- a/src/lib.rs\n+++ b/src/lib.rs\n@@ -1,3 +1,4 @@\n+#[future_size::auto_box]\n pub async fn load";
    project
        .run(&["fix", "--dry-run"], 0)
        .says(&[diff, line_to_add]);
    assert_eq!(project.read("src/lib.rs"), source);
}

#[test]
fn a_renamed_dependency_is_followed() {
    let project = package(
        "renamed",
        "small-futures = { package = 'future-size', PATH }",
    );
    project.write("src/lib.rs", &holder("load", 3000));
    assert_eq!(
        edits(&fix(&project, &[], 0)),
        ["#[small_futures::auto_box(crate = small_futures)] load"]
    );
}

/// Starts `fix`, and returns while its edit is on trial. A build script waits there for `go`.
fn on_trial(name: &str) -> (Project, String, Child) {
    let source = holder("load", 3000);
    let project = library(name, &source);
    let script = r#"fn main() {
        println!("cargo::rerun-if-changed=src/lib.rs");
        if std::fs::read_to_string("src/lib.rs").unwrap().contains("auto_box") {
            std::fs::write("waiting", "").unwrap();
            for _ in (0..3000).take_while(|_| !std::fs::exists("go").unwrap()) {
                std::thread::sleep(std::time::Duration::from_millis(10));
            }
        }
    }"#;
    project.write("build.rs", script);
    let mut command = project.future_size(&FIX);
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    while !project.root.join("waiting").exists() {
        assert_eq!(child.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(10));
    }
    (project, source, child)
}

#[test]
#[cfg(unix)]
fn an_interrupt_takes_the_edits_back() {
    let (project, source, mut child) = on_trial("interrupt");
    expect(
        project
            .command("sh")
            .args(["-c", &format!("kill -INT {}", child.id())]),
        0,
    );
    let status = child.wait().unwrap();
    project.write("go", "");
    assert_eq!(
        (status.code(), project.read("src/lib.rs")),
        (Some(2), source)
    );
}

#[test]
fn a_change_made_meanwhile_is_kept_and_the_edits_are_not() {
    let (project, source, mut child) = on_trial("meanwhile");
    let change = |text: &str| format!("// A new first line.\n{}", text.replace("3000", "3001"));
    project
        .write("src/lib.rs", &change(&project.read("src/lib.rs")))
        .write("go", "");
    let status = child.wait().unwrap();
    assert_eq!(
        (status.code(), project.read("src/lib.rs")),
        (Some(2), change(&source))
    );
}

#[test]
fn the_command_in_a_budgets_error_explains_that_fn() {
    let method = |size| holder("r#type", size).replace("async fn", "async\nfn");
    let project = library(
        "budget",
        &format!(
            "pub struct A; impl A {{\n{}}}\npub struct B; impl B {{\n#[future_size::size_budget(100)]\n{}}}",
            method(5000),
            method(3000),
        ),
    );
    let error = expect(&mut project.tool("cargo", &["check"]), 101).stderr;
    let (_, hint) = error
        .split_once("`cargo future-size explain ")
        .expect(&error);
    let explanation = project.json(&["explain", hint.split('`').next().unwrap()]);
    assert_eq!(
        (&explanation["name"], &explanation["size"]),
        (&"app::B::type".into(), &3002.into())
    );
}
