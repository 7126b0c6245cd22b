//! Beside macros that copy a fn's attributes onto what they generate, or that remove `async`.

use support::scratch::Crate;

use crate::budgets::{assert_overruns, library};

const FORMS: [&str; 4] = [
    "compact",
    "size_budget(8192)",
    "auto_box",
    "auto_box(always)",
];

/// Each `@` in `items` is an attribute. All forms must build, and a low budget must fail for `fns`.
#[track_caller]
fn assert_works(name: &str, dependencies: &str, items: &str, fns: &str) {
    let check = |forms: &[&str]| {
        let modules = forms.iter().enumerate().map(|(at, form)| {
            let items = items.replace('@', &format!("#[{form}]"));
            // Exported names must differ.
            let items = items.replace('§', &at.to_string());
            format!("pub mod form{at} {{ use super::*; {items} }}")
        });
        library(name, &String::from_iter(modules))
            .depend(&format!("future-size = {{ path = CORE }}\n{dependencies}"))
            .cargo("check")
    };
    check(&FORMS).clean();
    assert_overruns(&check(&["size_budget(2048)"]), fns);
}

#[test]
fn wasm_bindgen_takes_every_placement() {
    assert_works(
        "wasm",
        "wasm-bindgen = '*'\nwasm-bindgen-futures = '*'",
        "
        use wasm_bindgen::prelude::*;
        @ #[wasm_bindgen] pub async fn above§(n: u8) -> u8 { large!(); n }
        #[wasm_bindgen] @ pub async fn below§(_text: &str) { large!() }
        #[wasm_bindgen] pub struct Page§;
        @ #[wasm_bindgen] impl Page§ { pub async fn block_above(&self) { large!() } }
        #[wasm_bindgen] @ impl Page§ { pub async fn block_below(&self) { large!() } pub fn plain(&self) {} }
        #[wasm_bindgen] impl Page§ {
            @ pub async fn method(&self) { large!() }
            @ #[wasm_bindgen(js_name = other)] pub async fn renamed(self) { large!() }
        }
        ",
        "above0 below0 block_above block_below method renamed",
    );
}

const EMBASSY: &str = "embassy-executor = '*'";

#[test]
fn embassy_takes_either_order() {
    assert_works(
        "embassy",
        EMBASSY,
        "
        use embassy_executor::task;
        @ #[embassy_executor::task] pub async fn above(_n: u8) { large!() }
        #[embassy_executor::task(pool_size = 2)] @ pub async fn below() -> ! { loop { large!() } }
        @ #[task] pub async fn imported() { large!() }
        ",
        "above below imported",
    );
}

#[test]
fn a_budget_adds_no_byte_to_a_task_or_a_main() {
    let mut library = library(
        "no_byte",
        "
        macro_rules! hold { ($a:ident) => {{ std::future::ready(()).await; std::hint::black_box(&$a); }} }
        #[embassy_executor::task] pub async fn plain(a: [u8; 512]) { hold!(a) }
        #[size_budget(SIZE)] #[embassy_executor::task] pub async fn above(a: [u8; 512]) { hold!(a) }
        #[embassy_executor::task] #[size_budget(SIZE)] pub async fn below(a: [u8; 512]) { hold!(a) }
        #[compact] #[embassy_executor::task] pub async fn compact_above(a: [u8; 512]) { hold!(a) }
        #[embassy_executor::task] #[compact] pub async fn compact_below(a: [u8; 512]) { hold!(a) }
        const _: () = assert!(size_of_future(&__compact_above_task) < 550 && size_of_future(&__compact_below_task) < 550);
        const SIZE: usize = size_of_future(&__plain_task);
        const _: () = assert!(size_of_future(&__above_task) == SIZE && size_of_future(&__below_task) == SIZE);
        #[size_budget(SIZE - 1)] #[embassy_executor::task] pub async fn task(a: [u8; 512]) { hold!(a) }

        async fn body() { large!() }
        #[size_budget(size_of_future(&body))] #[tokio::main] pub async fn exact() { large!() }
        #[size_budget(size_of_future(&body) - 1)] #[tokio::main] pub async fn main_above() { large!() }
        #[tokio::main] #[size_budget(size_of_future(&body) - 1)] pub async fn main_below() { large!() }

        // An unknown entry point keeps `async` and awaits the twin, and that is counted.
        use tokio::main as other_main;
        #[size_budget(size_of_future(&body))] #[other_main] pub async fn awaiting() { large!() }
        ",
    );
    library.depend(&format!(
        "future-size = {{ path = CORE }}\n{EMBASSY}\n\
         tokio = {{ version = '*', features = ['macros', 'rt-multi-thread'] }}"
    ));
    assert_overruns(
        &library.cargo("check"),
        "task main_above main_below awaiting",
    );
}

#[test]
fn a_macro_that_takes_the_body_away_is_an_error() {
    let mut program = Crate::new("embassy_main");
    program.depend(
        "future-size = { path = CORE }\n\
         embassy-executor = { version = '*', features = ['platform-spin', 'executor-thread'] }",
    );
    program.program(
        "#[embassy_executor::main] #[future_size::size_budget(64)]
        async fn main(_spawner: embassy_executor::Spawner) {}",
    );
    let outcome = program.cargo("check");
    assert!(
        matches!(outcome.errors()[..], [error] if error.ends_with("put `#[size_budget]` above that macro")),
        "{}",
        outcome.stderr
    );
}

#[test]
fn mockall_goes_above_an_attribute_on_the_block() {
    assert_works(
        "mocked",
        "mockall = '*'",
        "
        pub struct Store;
        #[mockall::automock] @ impl Store {
            pub async fn get(&self, key: u8) -> u8 { large!(); key }
            pub async fn open() { large!() }
            pub fn plain(&self) {}
        }
        pub fn mock() -> impl Future<Output = u8> {
            let mut mock = MockStore::new();
            mock.expect_get().returning(|key| key);
            async move { mock.get(1).await }
        }
        ",
        "get open",
    );
}

#[test]
fn maybe_async_leaves_nothing_to_measure_when_it_is_sync() {
    const ITEMS: &str = "
        use maybe_async::maybe_async;
        #[maybe_async] async fn pause() {}
        @ #[maybe_async] pub async fn above() { let b = [0u8; 4096]; pause().await; std::hint::black_box(&b); }
        #[maybe_async] @ pub async fn below() { let b = [0u8; 4096]; pause().await; std::hint::black_box(&b); }
        pub struct S;
        @ #[maybe_async] impl S { pub async fn block_above(&self, _: [u8; 4096]) {} }
        #[maybe_async] @ impl S { pub async fn block_below(&self, _: [u8; 4096]) {} }
        #[maybe_async] impl S { @ pub async fn method(&self, _: [u8; 4096]) {} }
    ";
    let all = "above below block_above block_below method";
    assert_works("maybe", "maybe-async = '*'", ITEMS, all);
    let blocking = "maybe-async = { version = '*', features = ['is_sync'] }";
    assert_works("maybe", blocking, ITEMS, "");
}
