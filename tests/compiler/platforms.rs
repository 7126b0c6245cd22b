//! Editions, features and names under which the library is used.

use support::scratch::Crate;

const EVERY_SHAPE: &str = "
use sizes::{auto_box, compact, size_budget};
#[size_budget(64, crate = sizes)] pub async fn budgeted(a: &u8, b: &u8) -> u8 { a + b }
#[size_budget(64, crate = sizes)] pub async fn generic<T>(a: &T, _: &u8) -> *const T { a }
#[auto_box(crate = sizes)] #[size_budget(64, crate = sizes)] pub async fn both(a: &u8) -> &u8 { a }
#[auto_box(dyn, crate = ::sizes)] pub async fn erased(a: &u8, b: &u8) -> u8 { a + b }
#[auto_box(inline = 64, crate = sizes)] pub async fn inline(a: &u8) -> impl Copy { *a }
#[compact(crate = sizes)] pub async fn compacted(a: &u8, b: [u8; 99]) -> u8 { a + b[0] }
pub struct Client;
#[auto_box(crate = sizes)] impl Client { pub async fn get(&self, _: &u8) {} }
pub use sizes as reexported;
macro_rules! wrapper { ($item:item) => { #[auto_box(always, crate = $crate::reexported)] $item } }
wrapper!(pub async fn wrapped() {});
";

#[test]
fn every_edition_can_box_with_alloc_alone_under_another_name() {
    let mut library = Crate::new("editions");
    library.library(&format!("#![no_std]\n#![forbid(unsafe_code)]\n{EVERY_SHAPE}")).depend(
        "sizes = { package = 'future-size', path = CORE, default-features = false, features = ['alloc'] }",
    );
    for edition in ["2018", "2021", "2024"] {
        library.edition(edition).cargo("build").clean();
    }
}

#[test]
fn without_std_nothing_is_cached() {
    let mut program = Crate::new("uncached");
    program.depend("future-size = { path = CORE, default-features = false, features = ['alloc'] }");
    program.program(
        "
        use std::alloc::{GlobalAlloc, Layout, System};
        use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};
        static LIVE: AtomicIsize = AtomicIsize::new(0);
        #[global_allocator] static COUNTING: Counting = Counting;
        struct Counting;
        unsafe impl GlobalAlloc for Counting {
            unsafe fn alloc(&self, l: Layout) -> *mut u8 { LIVE.fetch_add(l.size() as _, Relaxed); unsafe { System.alloc(l) } }
            unsafe fn dealloc(&self, p: *mut u8, l: Layout) { LIVE.fetch_sub(l.size() as _, Relaxed); unsafe { System.dealloc(p, l) } }
        }
        #[future_size::auto_box] async fn large(_: [u8; 3000]) {}
        fn main() {
            let start = LIVE.load(Relaxed);
            let future = large([0; 3000]);
            let held = LIVE.load(Relaxed) - start;
            drop(future);
            let kept = LIVE.load(Relaxed) - start;
            future_size::clear_thread_cache();
            print!(\"{held} {kept}\");
        }
        ",
    );
    assert_eq!(program.cargo("run").clean(), "3001 0");
}

#[test]
fn without_an_allocator_budgets_and_compact_work_and_boxing_names_the_feature() {
    // A static library is linked, so this would fail if anything asked for an allocator.
    let link = "rustc --crate-type staticlib -- -C panic=abort";
    let firmware = |attributes: &str| {
        let mut library = Crate::new("firmware");
        library.depend("future-size = { path = CORE, default-features = false }");
        library.library(&format!(
            "#![no_std]
            #[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! {{ loop {{}} }}
            {attributes} pub async fn blink(_: [u8; 99]) {{}}"
        ));
        library.cargo(link)
    };
    firmware("#[future_size::size_budget(100)]").clean();
    assert!(
        firmware("#[future_size::size_budget(99)]")
            .stderr
            .contains("1 over its budget of 99")
    );
    firmware(
        "#[future_size::compact] async fn wrap(inner: impl Future) { inner.await; }
        #[future_size::size_budget(250)] pub async fn run() { wrap(wrap(wrap(wrap(blink([0; 99]))))).await }
        #[future_size::compact]",
    )
    .clean();
    let outcome = firmware("#[future_size::size_budget(100)] #[future_size::auto_box]");
    assert_eq!(
        outcome.errors(),
        [
            "error: `#[auto_box]` needs an allocator: enable the `alloc` or `std` feature of future-size"
        ]
    );
}

#[test]
#[ignore = "needs the standard library for wasm32-unknown-unknown"]
fn the_size_is_that_of_the_target() {
    let mut library = Crate::new("pointers");
    library.library(
        "
        #[future_size::auto_box] pub async fn table(_: [usize; 300]) {}
        pub const SIZE: usize = future_size::size_of_future(&table);
        #[cfg(target_pointer_width = \"64\")] const _: () = assert!(SIZE == 8);
        #[cfg(target_pointer_width = \"32\")] const _: () = assert!(SIZE == 1204);
        ",
    );
    library.cargo("check").clean();
    library
        .cargo("check --target wasm32-unknown-unknown")
        .clean();
}
