//! `Future` types and what plain fns return are measured too, and `--public` narrows them all.

use super::complete::over_the_ceiling;
use crate::project::{Project, by_name, line_of, names};

const VALUES: &str = include_str!("../../fixtures/values.rs");

#[test]
fn future_types_and_returned_combinators_have_their_real_sizes() {
    let project = Project::new();
    project.package(".", "app", "").write("src/main.rs", VALUES);
    for profile in [&[][..], &["--release"]] {
        assert_eq!(project.sizes(profile), project.printed_sizes(profile));
    }
    let lines = by_name(&project.json(&[]), "line");
    assert_eq!(lines["app::Large"], line_of(VALUES, "struct Large"));
    assert_eq!(lines["app::Store::both"], line_of(VALUES, "fn both"));

    let result = project
        .run(&["check", "--max=16384", "--format=json"], 1)
        .json();
    assert_eq!(
        names(&result["findings"])[..3],
        ["app::Large", "app::Unused<T>", "app::four"]
    );
    let chain = &project.json(&["explain", "app::four"])["chain"];
    assert_eq!(names(chain), ["app::four", "app::part"]);
    assert_eq!(
        project.json(&["explain", "Large"])["chain"][0]["holds"]["name"],
        "buffer"
    );
}

#[test]
fn generic_values_are_measured_in_the_crates_that_use_them() {
    let base = "mod imp {
            pub struct Hold<T>(pub T);
            impl<T> Future for Hold<T> {
                type Output = ();
                fn poll(self: std::pin::Pin<&mut Self>, _: &mut std::task::Context) -> std::task::Poll<()> { todo!() }
            }
        }
        pub use imp::Hold as Keep;
        pub fn now<T>(value: T) -> impl Future<Output = T> { std::future::ready(value) }";
    let user = "pub fn start() -> [std::pin::Pin<Box<dyn Future<Output = ()>>>; 1] {
        drop(Box::pin(base::now([0u8; 6000])));
        [Box::pin(base::Keep([0u8; 5000]))]
    }";
    let found = over_the_ceiling(&Project::two_members(base, user), &[]);
    assert_eq!(found, ["base::Keep<[u8; 5000]>", "base::now<[u8; 6000]>"]);
}

#[test]
fn public_keeps_only_what_callers_can_get() {
    let project = Project::library(
        "#![allow(warnings)]
        pub async fn open() { async {}.await }
        pub(crate) async fn inside() {}
        async fn private() { let big = [0u8; 5000]; async {}.await; drop(&big) }
        pub fn block() -> impl Future { async {} }
        pub fn ready() -> impl Future { std::future::ready(1u8) }
        fn hidden() -> impl Future { std::future::ready(1u8) }
        pub async fn generic<T>() {}
        async fn private_generic<T>() {}
        trait Go { async fn go(); }
        impl Go for u8 { async fn go() {} }",
    );
    let report = project.json(&["--public"]);
    let kept = Vec::from_iter(by_name(&report, "size").into_keys());
    assert_eq!(
        kept,
        [
            "app::<u8 as Go>::go",
            "app::block::{async block}",
            "app::open",
            "app::ready"
        ]
    );
    assert_eq!(names(&report["unmeasured"]), ["app::generic<T>"]);
    project.run(&["check", "--public", "--max=4096"], 0);
    project.run(&["baseline", "--public"], 0);
    project.run(&["check"], 2).says(&["selection [--public]"]);
}
