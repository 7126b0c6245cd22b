//! Cargo's selection flags select what they do in cargo.

use crate::project::{Project, by_name, expect, holder, items, sizes, text};

const WASM: &str = "wasm32-unknown-unknown";

/// `server` and the proc macro `derive` use `base`, and so does `server`'s build script.
fn workspace() -> Project {
    let project = Project::new();
    let base = holder("run", 100)
        + "mod inner { pub struct Cell<T>(pub T);
            impl<T> Cell<T> { pub async fn into_inner(self) -> T { self.0 } } }
        pub use inner::Cell;
        #[cfg(feature = \"extra\")] pub async fn extra() {}";
    let uses_base = "[dependencies]\nbase.path = '../base crate'\n";
    project
        .write(
            "Cargo.toml",
            "[workspace]\nresolver = '3'\nmembers = ['base crate', 'derive', 'server']",
        )
        .package("base crate", "base", "[features]\nextra = []")
        .write("base crate/src/lib.rs", &base)
        .package(
            "derive",
            "derive",
            &format!("{uses_base}[lib]\nproc-macro = true"),
        )
        .write("derive/src/lib.rs", "")
        .package(
            "server",
            "server",
            &format!("{uses_base}[build-dependencies]\nbase.path = '../base crate'"),
        )
        .write(
            "server/build.rs",
            &(holder("at_build_time", 1) + "fn main() {}"),
        )
        .write(
            "server/src/lib.rs",
            "pub async fn run() { base::run().await; base::Cell(1u8).into_inner().await; }",
        )
        .write("server/src/main.rs", &(holder("run", 300) + "fn main() {}"));
    project
}

#[test]
fn a_workspace_has_each_future_once_under_its_own_crate() {
    let project = workspace();
    let expected = sizes([
        ("base::run", 102),
        ("base::inner::Cell<u8>::into_inner", 2),
        ("server::run@bin", 302),
        ("server::run@lib", 103),
    ]);
    assert_eq!(project.sizes(&[]), expected);
    let report = project.json(&["--workspace", "--all-targets"]);
    assert_eq!(by_name(&report, "size"), expected);
    assert!(items(&report["unmeasured"]).is_empty());
    project
        .run(&["explain", "run"], 2)
        .says(&["base::run", "server::run"]);
}

#[test]
fn a_package_first_checked_as_a_dependency_can_then_be_selected() {
    let project = workspace();
    let base = sizes([("base::run", 102)]);
    assert_eq!(
        project.sizes(&["-p=server", "--lib"]),
        sizes([("server::run", 103)])
    );
    assert_eq!(project.sizes(&["-p=base"]), base);
    assert_eq!(project.sizes(&["-p=base@0.1.0"]), base);
    assert_eq!(project.sizes(&["-p=b*"]), base);
    assert_eq!(
        project.sizes(&["--workspace", "--exclude=server", "--exclude=gone"]),
        base
    );
    assert_eq!(
        project.sizes(&["--manifest-path=base crate/Cargo.toml"]),
        base
    );
    assert!(
        project
            .sizes(&["-p=base", "--features=extra"])
            .contains_key("base::extra")
    );
    project.run(&["-p=missing"], 2).says(&["missing"]);
}

#[test]
fn crates_of_one_name_stay_apart() {
    let project = Project::new();
    project.write(
        "Cargo.toml",
        "[workspace]\nresolver = '3'\nmembers = ['one', 'two']",
    );
    for (package, buffer) in [("one", 100), ("two", 200)] {
        project
            .package(package, package, "[lib]\nname = 'same'")
            .write(&format!("{package}/src/lib.rs"), &holder("run", buffer));
    }
    let report = project.json(&[]);
    let futures = items(&report["futures"]).iter();
    let found: Vec<_> = futures
        .map(|f| (text(&f["package"]), f["size"].as_u64().unwrap()))
        .collect();
    assert_eq!(found, [("two", 202), ("one", 102)]);
    project
        .run(&["explain", "same::run"], 2)
        .says(&["FILE:LINE"]);
    assert_eq!(project.json(&["explain", "one/src/lib.rs:1"])["size"], 102);
}

/// Uses wasm32 where its standard library is installed, and otherwise names the host.
#[test]
fn a_target_has_its_own_sizes() {
    let project = workspace();
    project.write("base crate/src/lib.rs", "pub async fn run(_: usize) {}");
    let print = |args| {
        expect(&mut project.tool("rustc", args), 0)
            .stdout
            .trim()
            .to_owned()
    };
    let wasm_std = print(&["--print=target-libdir", "--target", WASM]);
    let (target, pointer) = match std::path::Path::new(&wasm_std).exists() {
        true => (WASM.to_owned(), 4),
        false => (print(&["--print=host-tuple"]), size_of::<usize>() as u64),
    };
    let expected = sizes([("base::run", 2 * pointer)]);
    assert_eq!(
        project.sizes(&["-p=base", "-p=derive", "--target", &target]),
        expected
    );

    project.write(".cargo/config.toml", &format!("build.target = '{target}'"));
    let report = project.json(&["-p=base"]);
    assert_eq!(
        (text(&report["target"]), by_name(&report, "size")),
        (&*target, expected)
    );
}
