//! When a budget fires, and that it measures the right future.

use std::collections::BTreeSet;

use support::scratch::{Crate, Outcome};

const PRELUDE: &str = "
#![allow(async_fn_in_trait, dead_code, unused_imports, unused_macros)]
use future_size::*;
macro_rules! large { () => {{ let b = [0u8; 4096]; std::future::ready(()).await; std::hint::black_box(&b); }} }
";

const BUILDS: [&str; 3] = ["check", "build", "build --release"];

pub(crate) fn library(name: &str, source: &str) -> Crate {
    let mut library = Crate::new(name);
    library.library(&format!("{PRELUDE}{source}"));
    library
}

/// Asserts one error for each of the fns, and no other.
#[track_caller]
pub(crate) fn assert_overruns(outcome: &Outcome, expected: &str) {
    let expected: Vec<_> = expected.split_whitespace().collect();
    let names = outcome.stderr.split("the future of `").skip(1);
    let names: BTreeSet<_> = names.map(|rest| rest.split('`').next().unwrap()).collect();
    assert_eq!(
        names,
        BTreeSet::from_iter(expected.clone()),
        "{}",
        outcome.stderr
    );
    assert_eq!(outcome.errors().len(), expected.len(), "{}", outcome.stderr);
    assert_eq!(outcome.success, expected.is_empty());
}

#[test]
fn a_free_fn_fails_every_build_used_or_not() {
    let library = library(
        "free_fns",
        "
        #[size_budget(2048)] pub async fn exported() { large!() }
        #[size_budget(2048)] async fn unused<'a>(_: &'a u8, _: &str) { large!() }
        #[size_budget(2048)] pub async unsafe fn risky() { large!() }
        #[size_budget(2048)] async fn recursive() { Box::pin(recursive()).await; large!() }
        #[size_budget(2048)] async fn with_items() { struct S; impl S { fn s() -> Self { Self } } 'l: loop { large!(); break 'l } }
        #[size_budget(2048)] async fn configured<#[cfg(any())] T>() { large!() }
        #[size_budget(8192)] #[size_budget(2048)] async fn twice() { large!() }
        #[size_budget(2048)] #[auto_box(8192)] async fn unboxed() { large!() }
        #[size_budget(4)] #[auto_box] async fn boxed() { large!() }
        #[size_budget(4)] #[auto_box(always)] async fn always() {}
        #[size_budget(4)] #[auto_box(dyn)] async fn erased() {}
        #[size_budget(64)] #[auto_box(inline = 65)] async fn inline() {}
        #[cfg_attr(all(), size_budget(2048))] async fn conditional() { large!() }
        pub async fn generic<T>() { large!() }
        assert_future_size!(generic::<u8>, 2048);

        async fn namesake() {}
        pub struct Client;
        impl Client { #[size_budget(2048)] pub async fn namesake() { large!() } }
        ",
    );
    for build in BUILDS {
        assert_overruns(
            &library.cargo(build),
            "exported unused risky recursive with_items configured twice unboxed boxed always \
             erased inline conditional generic::<u8> namesake",
        );
    }
}

#[test]
fn an_impl_block_fails_every_build_for_its_non_generic_fns() {
    let library = library(
        "impl_blocks",
        "
        pub struct Client<'a>(&'a u8);
        async fn open() {}
        #[size_budget(2048)]
        impl<'a> Client<'a> {
            const LIMIT: usize = 8;
            pub async fn open() { large!() }
            pub async fn get(&self, _: &'a str) { large!() }
            pub async fn handle(&self) {}
            #[size_budget(Self::LIMIT)] pub async fn stricter(&self) {}
            #[size_budget(8192)] pub async fn laxer(&self) { large!() }
            #[size_budget(skip)] pub async fn skipped(&self) { large!() }
            #[cfg_attr(all(), size_budget(skip))] pub async fn skipped_here(&self) { large!() }
            #[cfg_attr(any(), size_budget(skip))] pub async fn skipped_elsewhere(&self) { large!() }
            #[auto_box(8192)] pub async fn unboxed(&self) { large!() }
            #[cfg(any())] pub async fn absent(&self) { large!() }
        }
        pub trait Handler<M> { async fn handle(&self); }
        #[size_budget(2048)] impl Handler<u8> for Client<'_> { async fn handle(&self) { large!() } }
        #[size_budget(2048)] impl Handler<u16> for Client<'_> { async fn handle(&self) {} }
        ",
    );
    for build in BUILDS {
        assert_overruns(
            &library.cargo(build),
            "open get stricter skipped_elsewhere unboxed handle",
        );
    }
}

#[test]
fn a_method_fails_every_build_used_or_not() {
    let source = "
        pub struct Client;
        impl Client {
            #[size_budget(2048)] pub async fn method(&self) { large!() }
            #[size_budget(2048)] async fn unused() -> Self { large!(); Self }
            #[size_budget(2048)] pub async fn handle(&self) {}
        }
        pub trait Handler { async fn handle(&self); }
        impl Handler for Client { #[size_budget(2048)] async fn handle(&self) { large!() } }
        pub struct Parser<'a>(&'a u8);
        impl<'a> Parser<'a> { /* é */ #[size_budget(2048)] pub async fn borrowing(&self) -> &'a u8 { large!(); self.0 } }
        pub struct Pool<T>(T);
        impl Pool<u8> { #[size_budget(2048)] pub async fn concrete(&self) { large!() } }
        impl Pool<u16> { #[size_budget(2048)] pub async fn concrete(&self) {} }
        const N: usize = 1;
        #[size_budget(2048)] pub async fn lettered(_: [u8; N]) { large!() }
        macro_rules! same { ($($item:item)*) => { $($item)* } }
        same! { impl Client { #[size_budget(2048)] pub async fn passed_through(&self) { large!() } } }
    ";
    let all = "method unused handle borrowing concrete lettered passed_through";
    let mut library = library("methods", source);
    for build in BUILDS {
        assert_overruns(&library.cargo(build), all);
    }
    library.library(&format!("\u{feff}{PRELUDE}{source}").replace('\n', "\r\n"));
    assert_overruns(
        &library.cargo("rustc --profile check -- --remap-path-prefix=src=elsewhere"),
        all,
    );
}

#[test]
fn a_fn_that_returns_a_future_or_a_stream_is_measured() {
    let mut library = library(
        "returning",
        "
        use futures_lite::{Stream, stream};
        #[size_budget(2048)] pub fn free() -> impl Future<Output = ()> { async { large!() } }
        #[size_budget(2048)] pub fn small() -> impl Future<Output = ()> { async {} }
        #[size_budget(2048)] pub fn items() -> impl Stream<Item = [u8; 4096]> { stream::once([0; 4096]) }
        pub struct Client;
        impl Client { #[size_budget(2048)] pub fn lone(&self) -> impl Future + Send + '_ { async { large!() } } }
        #[size_budget(2048)] impl Client {
            pub fn covered(&self) -> impl std::future::Future { async { large!() } }
            pub fn covered_items(&self) -> impl Stream { stream::once([0u8; 4096]) }
        }
        ",
    );
    library.depend("future-size = { path = CORE }\nfutures-lite = '*'");
    assert_overruns(
        &library.cargo("check"),
        "free items lone covered covered_items",
    );
}

#[test]
fn a_fn_whose_surroundings_cannot_be_read_fails_a_librarys_release_build() {
    let library = library(
        "unreadable",
        "
        macro_rules! method { ($name:ident) => { #[size_budget(2048)] #[inline] async fn $name(&self) { large!() } } }
        macro_rules! client { ($ty:ident) => { impl $ty { #[size_budget(2048)] pub async fn inherent(&self) { large!() } } } }
        pub struct Client;
        client!(Client);
        pub trait Handler { async fn handle(&self); }
        impl Handler for Client { method!(handle); }
        ",
    );
    for build in ["build", "build --release"] {
        assert_overruns(&library.cargo(build), "inherent handle");
    }
}

#[test]
fn a_wrong_reading_is_an_error() {
    let library = library(
        "misread",
        "
        pub struct Small;
        impl Small { pub async fn get(&self) {} }
        pub struct Large;
        macro_rules! retarget { (impl $_:ident $items:tt) => { impl Large $items } }
        retarget! { impl Small { #[size_budget(2048)] pub async fn get(&self) { large!() } } }
        ",
    );
    assert_eq!(
        library.cargo("check").errors(),
        ["error[E0277]: a macro has moved this fn from an impl for `Small` to one for `Large`"]
    );
}

#[test]
fn a_generic_fn_fails_the_builds_that_instantiate_it() {
    let library = library(
        "generic_fns",
        "
        pub struct Client;
        #[size_budget(2048)] pub fn returning<T>(value: T) -> impl Future { return std::future::ready(value) }
        #[size_budget(2048)] pub trait Greet { async fn default(&self) { large!() } }
        impl Greet for Client {}
        pub struct Pool<T>(T);
        #[size_budget(2048)] impl<T> Pool<T> { pub async fn member(self) {} }
        #[size_budget(2048)] pub async fn generic<T>(_: T) {}
        #[size_budget(2048)] pub async fn small_instances<T>(_: T) {}
        #[size_budget(2048)] pub async fn opaque<T>(_: T) -> impl Sized { large!() }
        #[size_budget(4)] #[auto_box] pub async fn boxed<T>(_: T) {}

        #[inline(never)]
        pub fn uses() {
            std::hint::black_box((
                (returning([0u8; 4096]), Client.default(), opaque(0), boxed(0)),
                (Pool([0u8; 4096]).member(), generic([0u8; 4096]), generic(0), small_instances(0)),
            ));
        }
        ",
    );
    assert_overruns(&library.cargo("check"), "");
    for build in ["build", "build --release"] {
        assert_overruns(
            &library.cargo(build),
            "returning default member generic opaque boxed",
        );
    }
}

#[test]
fn under_another_macro_it_measures_the_users_state_machine() {
    let mut library = library(
        "under_macros",
        "
        use async_trait::async_trait;
        use async_recursion::async_recursion;
        macro_rules! traits { ($($t:ident $f:ident)*) => {$(#[async_trait] pub trait $t { async fn $f(&self); })*} }
        traits!(A block_above B block_below C on_method D traced E small);
        #[size_budget(2048)] #[async_trait] impl A for u8 { async fn block_above(&self) { large!() } }
        #[async_trait] #[size_budget(2048)] impl B for u8 { async fn block_below(&self) { large!() } }
        #[async_trait] impl C for u8 { #[size_budget(2048)] #[auto_box] async fn on_method(&self) { large!() } }
        #[async_trait] #[size_budget(2048)] impl D for u8 { #[tracing::instrument] async fn traced(&self) { large!() } }
        #[async_trait] #[size_budget(2048)] impl E for u8 { async fn small(&self) {} }
        #[size_budget(2048)] #[async_recursion] pub async fn recursion_above() { large!() }
        #[async_recursion] #[size_budget(2048)] pub async fn recursion_below(_: &u8) { large!() }
        #[size_budget(2048)] #[tokio::main] pub async fn entry() { large!() }
        #[size_budget(16)] #[tracing::instrument] pub async fn span_above() {}
        #[tracing::instrument] #[size_budget(16)] pub async fn span_below() {}
        #[size_budget(2048)] #[tokio::main] pub async fn with_argument(_: u8) { large!() }
        pub struct App;
        #[size_budget(2048)] impl App { #[tokio::main] pub async fn entry_in_block() { large!() } }
        ",
    );
    library.depend(
        "future-size = { path = CORE }\nasync-trait = '*'\nasync-recursion = '*'\ntracing = '*'\n\
         tokio = { version = '*', features = ['macros', 'rt-multi-thread'] }",
    );
    let in_check = "entry entry_in_block span_above span_below";
    assert_overruns(&library.cargo("check"), in_check);
    // Errors from `cargo check` end a build before any code is generated.
    let source = std::fs::read_to_string(library.folder().join("src/lib.rs")).unwrap();
    let is_later = |line: &&str| {
        !in_check
            .split(' ')
            .any(|name| line.contains(&format!("fn {name}(")))
    };
    library.library(&Vec::from_iter(source.lines().filter(is_later)).join("\n"));
    for build in ["build", "build --release"] {
        assert_overruns(
            &library.cargo(build),
            "block_above block_below on_method traced recursion_above recursion_below with_argument",
        );
    }
}

#[test]
fn the_boundary_is_exact_and_the_text_says_what_to_do() {
    let library = library(
        "boundary",
        "
        #[size_budget(2048)] async fn at(_: [u8; 2047]) {}
        #[size_budget(2048)] async fn over(_: [u8; 2048]) {}
        ",
    );
    let outcome = library.cargo("check");
    assert_overruns(&outcome, "over");
    assert!(outcome.stderr.contains(
        "the future of `over` is 2049 bytes, 1 over its budget of 2048; \
         shrink it, add #[compact] or #[auto_box], or run `cargo future-size explain over@src/lib.rs:7`"
    ));
}

#[test]
fn the_environment_switches_budgets_off_but_not_boxing() {
    let mut program = Crate::new("switch");
    // Another value rebuilds the library, which the other tests must not see.
    let target = program.folder().join("target");
    program.env("CARGO_TARGET_DIR", target.to_str().unwrap());
    program.program(&format!(
        "{PRELUDE}
        #[size_budget(8)] async fn over() {{ large!() }}
        #[size_budget(64)] #[auto_box] async fn boxed() {{ large!() }}
        fn main() {{ print!(\"{{}}\", size_of_val(&within_budget!(64, boxed())) == size_of::<usize>()) }}
        "
    ));
    assert_overruns(&program.cargo("run"), "over");
    assert_eq!(
        program
            .env("FUTURE_SIZE_BUDGETS", "off")
            .cargo("run")
            .clean(),
        "true"
    );
    assert_overruns(
        &program.env("FUTURE_SIZE_BUDGETS", "on").cargo("run"),
        "over",
    );
}
