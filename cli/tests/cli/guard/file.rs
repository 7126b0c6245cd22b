//! The baseline's file is never lost or passed over, whichever release wrote it.

use crate::project::{Project, holder};

const FILE: &str = "future-sizes.toml";

/// What the first release wrote for [`first_release_project`].
const FORMAT_1: &str = include_str!("../../fixtures/first-release/future-sizes.toml");

/// Has each kind of future that format 1 names differently or lacks.
fn first_release_project() -> Project {
    let project = Project::new();
    project
        .write(
            "Cargo.toml",
            "[workspace]\nresolver = '3'\nmembers = ['app', 'other']",
        )
        .package("app", "app", "")
        .write(
            "app/src/lib.rs",
            include_str!("../../fixtures/first-release/lib.rs"),
        )
        .write(
            "app/src/main.rs",
            include_str!("../../fixtures/first-release/main.rs"),
        )
        .write("app/src/shared.rs", &holder("both", 1500))
        .package("other", "other", "")
        .write("other/src/lib.rs", &holder("run", 2000));
    let report = project.json(&[]);
    let mut lines = Vec::from_iter(FORMAT_1.lines().map(str::to_owned));
    for key in ["compiler", "target"] {
        let line = lines.iter_mut().find(|line| line.starts_with(key)).unwrap();
        *line = format!("{key} = {}", report[key]);
    }
    project.write(FILE, &lines.join("\n"));
    project
}

#[test]
fn format_1_passes_unchanged_code_and_still_guards_it() {
    let project = first_release_project();
    let note = "held to the ceiling alone: 5 futures that a baseline of format 1 could not record";
    project.run(&["check"], 0).says(&[note]);
    project
        .run(&["check", "--max=20000"], 1)
        .says(&["`app::Large` is 30000 bytes"]);

    project.edit("app/src/main.rs", "hold!(2000)", "hold!(2600)");
    project.edit("app/src/lib.rs", "hold!(1200)", "hold!(2200)");
    project.edit(
        "other/src/lib.rs",
        "2000]",
        "2000]; drop(Box::pin(async { let new = [0u8; 4000]; async {}.await; drop(Some(&new)) }))",
    );
    let found = [
        "`app::serve@bin` grew from 2002",
        "`app::blink` grew from 1202",
        "`other::run::{async block}` is 4002",
    ];
    project.run(&["check"], 1).says(&found);
}

#[test]
fn recording_migrates_the_selected_packages_and_keeps_the_others_whole() {
    let project = first_release_project();
    project.run(&["baseline", "-p=other"], 0);
    assert!(project.read(FILE).contains("format = 2"));
    project
        .run(&["check"], 0)
        .says(&["5 futures that a baseline of format 1"]);

    project.run(&["baseline"], 0);
    assert!(!project.read(FILE).contains("format = 1"));
    assert!(!project.run(&["check"], 0).stdout.contains("ceiling alone"));
}

#[cfg(unix)]
#[test]
fn a_dangling_link_fails_the_check_and_is_written_through() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = Project::library(&holder("run", 2000));
    let link = project.root.join(FILE);
    symlink("src/sizes.toml", &link).unwrap();
    project
        .run(&["check", "--max=4096"], 2)
        .says(&[FILE, "does not exist"]);
    project.run(&["baseline"], 0);
    assert!(link.is_symlink() && project.read("src/sizes.toml").contains("app::run"));
    assert_eq!(link.metadata().unwrap().permissions().mode() & 0o111, 0);
    project.run(&["check"], 0);
}

#[test]
fn unchanged_code_passes_whichever_packages_are_selected() {
    let project = Project::two_members(
        "pub async fn put<T>(value: T, _: [u8; 2000]) { drop(value) }",
        "pub async fn call() { base::put([0u8; 3000], [0; 2000]).await }",
    );
    project.run(&["baseline"], 0);
    project.run(&["check", "-p", "base"], 0);
    project.run(&["baseline", "-p", "base"], 0);
    project.run(&["check"], 0);
    project.run(&["baseline"], 0);
    project.edit("base/src/lib.rs", "2000", "9000");
    project.run(&["check", "-p", "base"], 1);
}
