//! No future escapes `check`, however it is named and wherever it is instantiated.

use crate::project::{Project, by_name, holder, items, names, sizes, text};

/// The body of an async fn that holds `bytes` across an await.
fn holding(bytes: u64) -> String {
    format!(
        "{{ let buffer = [0u8; {bytes}]; std::future::ready(()).await; std::hint::black_box(&buffer); }}"
    )
}

/// The names of the futures over 4096 bytes, with which `check` must fail.
#[track_caller]
pub(super) fn over_the_ceiling(project: &Project, args: &[&str]) -> Vec<String> {
    let args = [&["check", "--max=4096", "--format=json"], args].concat();
    let result = project.run(&args, 1).json();
    let mut found = Vec::from_iter(names(&result["findings"]).into_iter().map(str::to_owned));
    found.sort();
    found
}

#[test]
fn a_renamed_re_export_is_its_definitions() {
    let base = format!(
        "mod imp {{
            pub struct ClientImpl<T>(pub T);
            impl<T> ClientImpl<T> {{ pub async fn get(&self) {} }}
            pub async fn fetch<T>(_: T) {}
        }}
        pub use imp::{{ClientImpl as Client, fetch as load}};",
        holding(40000),
        holding(30000)
    );
    let calls = "drop(Box::pin(base::Client(1u8).get())); drop(Box::pin(base::load(1u16)));";
    let project = Project::two_members(&base, &format!("pub fn start() {{ {calls} }}"));
    project.write("base/tests/it.rs", &format!("#[test] fn t() {{ {calls} }}"));
    for args in [&["--workspace"][..], &["-p=base", "--all-targets"]] {
        let expected = ["base::imp::ClientImpl<u8>::get", "base::imp::fetch<u16>"];
        assert_eq!(over_the_ceiling(&project, args), expected);
        let report = project.json(args);
        assert_eq!(by_name(&report, "line")[expected[0]], 3);
        assert!(items(&report["unmeasured"]).is_empty());
    }
}

#[test]
fn a_path_too_long_for_a_dump_is_measured_and_bounded() {
    let long = "x".repeat(230);
    let base = format!(
        "pub async fn used_{long}<T>(_: T) {0}\npub async fn unused_{long}<T>(_: T) {0}",
        holding(50000)
    );
    let user = format!("pub fn start() {{ drop(Box::pin(base::used_{long}(1u8))) }}");
    let project = Project::two_members(&base, &user);
    let expected = [
        format!("base::unused_{long}<T>"),
        format!("base::used_{long}<u8>"),
    ];
    assert_eq!(over_the_ceiling(&project, &[]), expected);
    assert_eq!(project.json(&[])["futures"][0]["line"], 1);
}

#[test]
fn a_lost_or_damaged_dump_changes_no_verdict() {
    let base = format!("pub async fn get<T>(_: T) {}", holding(50000));
    let project = Project::two_members(&base, "pub fn start() { drop(Box::pin(base::get(1u8))) }");
    let before = project.json(&[]);
    let dump = || project.find_built(|name| name.starts_with("base.get"));
    let whole = std::fs::read(dump()).unwrap();

    std::fs::remove_file(dump()).unwrap();
    assert_eq!(over_the_ceiling(&project, &[]), ["base::get<u8>"]);
    std::fs::write(dump(), &whole[..whole.len() / 2]).unwrap();
    assert_eq!(project.json(&[]), before);

    std::fs::write(dump(), vec![b'?'; whole.len()]).unwrap();
    let output = project.run(&["--format=json"], 0);
    assert_eq!(
        by_name(&output.says(&["warning"]).json(), "size"),
        by_name(&before, "size")
    );
    project
        .run(&["check", "--max=99999"], 2)
        .says(&["MIR dumps"]);
}

/// The package `app`, with a `run` in its library and one in its binary.
fn two_runs(library: u64, binary: u64, then: &str) -> Project {
    let project = Project::library(&holder("run", library));
    let main = holder("run", binary).replace("std::future::ready(())", then) + "fn main() {}";
    project.write("src/main.rs", &main);
    project
}

#[test]
fn a_fn_that_its_namesake_awaits_is_guarded() {
    let project = two_runs(3000, 50000, "app::run()");
    let expected = sizes([("app::run@lib", 3002), ("app::run@bin", 53003)]);
    assert_eq!(project.sizes(&[]), expected);
    project.run(&["baseline"], 0);
    project.edit("src/lib.rs", "3000", "8000");
    project
        .run(&["check"], 1)
        .says(&["`run@lib` grew from 3002 to 8002"]);
    assert_eq!(project.json(&["explain", "run@lib"])["size"], 8002);
}

#[test]
fn namesakes_are_compared_each_with_its_own_entry() {
    let project = two_runs(50000, 100, "std::future::ready(())");
    project.run(&["baseline"], 0);
    project.edit("src/lib.rs", "50000", "100");
    project.edit("src/main.rs", "100", "50000");
    project
        .run(&["check"], 1)
        .says(&["`run@bin` is 50002 bytes"]);

    let ids = |a, b| {
        format!(
            "mod a {{ pub struct Id(pub [u8; {a}]); }} mod b {{ pub struct Id(pub [u8; {b}]); }}
            async fn hold<T>(_: T) {{}}
            pub fn start() {{ drop((hold(a::Id([0; {a}])), hold(b::Id([0; {b}])))) }}"
        )
    };
    let project = Project::library(&ids(9000, 2000));
    project.run(&["baseline"], 0);
    project.write("src/lib.rs", &ids(2000, 9000));
    project
        .run(&["check"], 1)
        .says(&["`hold<Id>` grew from 2001 to 9001"]);
}

#[test]
fn an_exception_covers_one_fn_of_one_target() {
    let project = Project::two_members("", "");
    let setup = holder("setup", 5000);
    project
        .write("base/tests/it.rs", &setup)
        .write("user/tests/it.rs", &setup);
    project.edit(
        "Cargo.toml",
        "[workspace]",
        "[workspace]\nmetadata.future-size.exceptions.setup = 9000",
    );
    let check = ["check", "--max=4096", "--all-targets"];
    project
        .run(&check, 2)
        .says(&["it::setup@test in `base`", "it::setup@test in `user`"]);

    let project = two_runs(5000, 6000, "std::future::ready(())");
    project.package(".", "app", "metadata.future-size.exceptions.run = 9000");
    project
        .run(&check, 2)
        .says(&["app::run@lib", "app::run@bin"]);
    project.edit("Cargo.toml", ".run", ".'run@bin'");
    assert_eq!(over_the_ceiling(&project, &[]), ["app::run@lib"]);
}

#[test]
fn each_impl_of_a_trait_has_its_own_line_in_another_crate() {
    let types = [
        "(A, B)", "[A]", "*const A", "*mut A", "&mut A", "&A", "[A; 2]",
    ];
    let impls = types.map(|ty| {
        let generics = if ty.contains('B') { "A, B" } else { "A" };
        format!("impl<{generics}> Go for {ty} {{ async fn go(&self) {{}} }}\n")
    });
    let base = format!(
        "#[allow(async_fn_in_trait)] pub trait Go {{ async fn go(&self); }}\n{}",
        impls.concat()
    );
    let used = types.map(|ty| ty.replace(['A', 'B'], "u8"));
    let calls = used
        .iter()
        .zip(0..)
        .map(|(ty, at)| format!("pub fn f{at}(it: &{ty}) {{ drop(<{ty} as base::Go>::go(it)) }}"));
    let lines = by_name(
        &Project::two_members(&base, &String::from_iter(calls)).json(&[]),
        "line",
    );
    for (ty, line) in used.iter().zip(2..) {
        assert_eq!(lines[&format!("base::<{ty} as Go>::go")], line, "{ty}");
    }
}

#[test]
fn a_module_named_like_a_dependency_is_the_users() {
    let user = format!(
        "mod base {{ pub async fn get<T>(_: T) {} }}
        pub async fn both() {{ Box::pin(base::get(1u8)).await; ::base::get(1u16).await }}",
        holding(5000)
    );
    let project = Project::two_members("pub async fn get<T>(_: T) {}", &user);
    assert_eq!(
        over_the_ceiling(&project, &["-p=user"]),
        ["user::base::get<u8>"]
    );
    assert_eq!(
        names(&project.json(&["-p=user"])["dependency_futures"]),
        ["base::get<u16>"]
    );
}

#[test]
fn a_fn_that_its_own_block_awaits_has_a_row() {
    let source = "pub async fn again() { drop(Box::pin(async { again().await })) }";
    let expected = sizes([("app::again", 1), ("app::again::{async block}", 2)]);
    assert_eq!(Project::library(source).sizes(&[]), expected);
}

#[test]
fn a_local_with_a_macros_name_is_not_a_box() {
    let source = "pub async fn run() { let __ret = 1u8; let __self = &__ret; async {}.await; drop(Some(__self)) }";
    assert_eq!(
        Project::library(source).json(&[])["futures"][0]["boxed"],
        false
    );
}

#[test]
fn a_chain_goes_into_a_future_that_a_closure_captured() {
    let source = holder("leaf", 3000)
        + "pub async fn top() {
            let inner = leaf();
            let later = move || drop(inner);
            std::future::ready(()).await;
            later();
        }";
    let chain = &Project::library(&source).json(&["explain", "top"])["chain"];
    assert_eq!(names(chain), ["app::top", "app::leaf"]);
}

#[test]
fn check_names_the_targets_that_lack_a_feature() {
    let project = Project::library(&holder("run", 100));
    let manifest = "[features]\ncli = []
        [[bin]]\nname = 'tool'\npath = 'main.rs'\nrequired-features = ['cli']
        [[example]]\nname = 'demo'\npath = 'main.rs'\nrequired-features = ['cli']";
    project
        .package(".", "app", manifest)
        .write("main.rs", "fn main() {}");
    let left_out = |args: &[&str]| -> Vec<String> {
        let result = project.json(&[&["check", "--max=4096"], args].concat());
        items(&result["notes"])
            .iter()
            .map(|it| text(it).to_owned())
            .collect()
    };
    assert_eq!(
        left_out(&[]),
        ["not checked: the bin `tool` of `app`, which needs --features cli"]
    );
    assert_eq!(left_out(&["--all-targets"]).len(), 2);
    assert!(left_out(&["--lib"]).is_empty());
    assert!(left_out(&["--all-targets", "--features=cli"]).is_empty());
}
