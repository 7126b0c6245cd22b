//! `--max` passes only what is known to fit.

use super::*;

const FITS: &str = "fn main() { under::<100_000>(|| 1); }";

fn set(project: &Project, settings: &str) {
    project.package(
        ".",
        "app",
        &format!("[package.metadata.future-size]\n{settings}"),
    );
}

#[test]
fn the_limit_comes_from_the_flag_or_the_settings() {
    let project = program(FITS);
    let need = bytes(&project.root(&["main"]));
    project
        .run(&["stack", "--max", &need.to_string()], 0)
        .says(&["ok: checked"]);
    project
        .run(&["stack", "--max", &(need - 1).to_string()], 1)
        .says(&["`main` needs", "over the limit"]);

    set(&project, "max-stack = '64KiB'");
    let result = project.run(&["stack", "--format=json"], 1).json();
    assert_eq!(
        (&result["passed"], &result["roots"][0]["failure"]),
        (&false.into(), &"over".into())
    );
    project
        .run(&["stack", "--format=github"], 1)
        .says(&["::error file=src/main.rs,line=1,title=Too much stack::`main` needs"]);
    project.run(&["stack", "--max", "1MiB"], 0);
    project.run(&["stack", "pause"], 0);

    set(
        &project,
        "max-stack = 65536\nstack-exceptions = { main = '128KiB', gone = 1 }",
    );
    project
        .run(&["stack"], 0)
        .says(&["the exception `gone` names no root"]);
    set(&project, "stack-exceptions = { main = 1000 }");
    project.run(&["stack"], 1).says(&["over its exception"]);
    set(&project, "max-stack = 'plenty'");
    project.run(&["stack"], 2).says(&["max-stack", "64KiB"]);
}

#[test]
fn recursion_through_the_users_fns_fails_unless_excepted() {
    let source = "
        fn walk(depth: u64) -> u64 { let page = [1; 10_000]; if depth == 0 { 0 } else { read(&page) + step(depth) + read(&page) } }
        fn step(depth: u64) -> u64 { walk(depth - 1) }
        pub async fn direct() -> u64 { under::<50_000>(|| 1) + walk(black_box(3)) }

        pub async fn pinned(depth: u64) -> u64 { if depth == 0 { 0 } else { Box::pin(pinned(depth - 1)).await + 1 } }
        pub fn erased(depth: u64) -> Boxed { Box::pin(async move { if depth == 0 { 0 } else { erased(depth - 1).await + 1 } }) }

        pub trait Node { fn eval(&self, scale: u8) -> u64; }
        struct Leaf;
        struct Sum(Box<dyn Node>, Box<dyn Node>);
        impl Node for Leaf { fn eval(&self, _: u8) -> u64 { 1 } }
        impl Node for Sum { fn eval(&self, by: u8) -> u64 { self.0.eval(by) * self.1.eval(by) } }
        pub async fn virtually() -> u64 { black_box(&Sum(Box::new(Leaf), Box::new(Leaf)) as &dyn Node).eval(1) }

        pub struct Tree(Vec<Tree>);
        fn size(tree: &Tree) -> u64 { 1 + tree.0.iter().map(size).sum::<u64>() }
        pub async fn iterated(tree: &Tree) -> u64 { size(tree) }
        pub async fn dropped(_tree: Tree) {}
        pub async fn erases(tree: Tree) -> Box<dyn Send> { Box::new(tree) }

        pub async fn nested() -> u64 { block_on(first()) + first().await + WAKER.with(|it| it.data() as u64) }
        use std::task::{RawWaker, RawWakerVTable};
        fn raw(data: *const ()) -> RawWaker { RawWaker::new(data, &TABLE) }
        static TABLE: RawWakerVTable = RawWakerVTable::new(raw, drop, drop, drop);
        thread_local!(static WAKER: Waker = unsafe { Waker::from_raw(raw(std::ptr::null())) });
        fn first() -> Boxed { Box::pin(async { second().await }) }
        fn second() -> Boxed { Box::pin(async { 2 }) }";
    let project = Project::library(&with_prelude(source));
    let recursive = [
        "direct",
        "dropped",
        "erased",
        "iterated",
        "pinned",
        "virtually",
    ];
    for profile in ["dev", "release"] {
        let result = project
            .run(
                &["stack", "--max=8MiB", "--profile", profile, "--format=json"],
                1,
            )
            .json();
        for name in recursive {
            let root = named(&result, &format!("app::{name}"));
            assert_eq!(
                (&root["recursive"], &root["failure"]),
                (&true.into(), &"recursive".into()),
                "{root:#}"
            );
        }
        assert_eq!(named(&result, "app::nested")["failure"], Value::Null);
        let level = named(&result, "app::direct")["level"].as_u64().unwrap();
        assert!((10_000..10_500).contains(&level), "{level}");
    }
    project.run(&["stack", "direct"], 0).says(&[
        "can recurse through `walk` (src/lib.rs:2), at 9.",
        "a level",
    ]);
    project.run(&["stack", "pinned"], 0).says(&["recursive, "]);

    set(
        &project,
        "[package.metadata.future-size.stack-exceptions]\ndirect = '1MiB'",
    );
    project.run(&["stack", "direct", "--max=8MiB"], 0);
    project
        .run(&["stack", "pinned", "--max=8MiB"], 1)
        .says(&["has no known bound"]);
    set(&project, "stack-exceptions = { '*' = '1MiB' }");
    project.run(&["stack", "--max=8MiB"], 0);
}

#[test]
fn a_method_with_the_signature_of_poll_is_not_taken_for_it() {
    let project = program(
        "trait Log { fn enabled(&self, level: &u8) -> bool; }
        impl Log for () { fn enabled(&self, _: &u8) -> bool { true } }
        fn log(logger: &dyn Log) { logger.enabled(&1); }
        fn main() {
            let body = pin!(async { under::<100_000>(|| { log(black_box(&())); 1 }); });
            block_on::<Pin<&mut dyn Future<Output = ()>>>(body);
        }",
    );
    assert_eq!(bytes(&project.root(&["main", "--max=128KiB"])) / 1000, 100);
}

#[test]
fn code_that_cannot_be_measured_fails() {
    let source = r#"
        unsafe extern "C" { safe fn decompress(level: u8) -> u64; }
        pub async fn foreign() -> u64 { decompress(1) }
        #[unsafe(naked)] extern "C" fn bare() { std::arch::naked_asm!("ret") }
        pub async fn assembled() { bare() }
        pub async fn handed(future: Pin<Box<dyn Future<Output = [u64; 9]>>>) -> u64 { future.await[0] }
        pub async fn generic<T>(_: T) {}"#;
    Project::library(&with_prelude(source))
        .run(&["stack", "--max=8MiB"], 1)
        .says(&[
            "`foreign` has no known bound: it calls `decompress`, which has no frame sizes",
            "`handed` has no known bound: it calls a pointer under `handed`",
            "`generic` has no known bound: it is generic",
            "`assembled` has no known bound: it calls `app::bare`",
            "failed: 4 of 5 roots",
        ]);
}

#[test]
fn a_precompiled_impl_supplies_only_the_calls_that_it_fits() {
    let project = Project::library(&with_prelude(
        "fn emit(out: &mut dyn std::io::Write) { out.write_all(b\"line\").unwrap() }
        pub async fn printed() { emit(&mut std::io::stdout()) }
        pub trait Store { fn get(&self, key: u16) -> u32; }
        fn fetch(store: &dyn Store) -> u32 { store.get(1) }
        pub async fn handed(store: &dyn Store) -> u32 { fetch(store) }",
    ));
    project.run(&["stack", "printed", "--max=1MiB"], 0);
    project
        .run(&["stack", "handed", "--max=1MiB"], 1)
        .says(&["calls a pointer under `fetch` (src/lib.rs:4)"]);
}

#[test]
fn recursive_formatting_fails_only_the_roots_that_make_its_pointer() {
    let project = Project::library(&with_prelude(
        r#"#[derive(Debug)] pub struct List(pub Option<&'static List>);
        pub async fn listed(list: &List) { println!("{list:?}") }
        pub async fn counted(count: u8) { println!("{count}") }"#,
    ));
    project.run(&["stack", "listed", "--max=1MiB"], 1);
    project.run(&["stack", "counted", "--max=1MiB"], 0);
}

#[test]
fn a_future_without_an_async_block_is_guarded() {
    let project = Project::library(&with_prelude(
        "pub fn polled() -> impl Future { std::future::poll_fn(|_| Poll::Ready(under::<100_000>(|| 1))) }
        pub async fn generic<T>(_: T) {}",
    ));
    project
        .run(&["stack", "--max=64KiB"], 1)
        .says(&["`polled` needs"]);
    assert_eq!(bytes(&project.root(&["polled"])) / 1000, 100);
    project
        .run(&["stack", "generic"], 2)
        .says(&["nothing instantiates it"]);
}

#[test]
fn nothing_to_measure_is_no_pass() {
    let project = Project::library("pub fn plain() {}");
    project
        .run(&["stack", "--max=1MiB"], 2)
        .says(&["no main, test or future"]);
    project.write("src/lib.rs", "pub async fn broken() -> u8 {}");
    project
        .run(&["stack", "--max=1MiB"], 2)
        .says(&["mismatched types", "does not build"]);
}
