//! The heap that 10,000 idle tasks take when a branch that they rarely run is large.

use std::future::pending;
use std::hint::black_box;

use async_executor::Executor;
use future_size::auto_box;
use futures_lite::future::yield_now;
use support::allocator::{Checking, Ledger};

#[global_allocator]
static ALLOCATOR: Checking = Checking;

const TASKS: usize = 10_000;

macro_rules! rare {
    ($($(#[$attribute:meta])? $name:ident),*) => {$(
        $(#[$attribute])?
        async fn $name() {
            let buffer = [0u8; 16 * 1024];
            yield_now().await;
            black_box(&buffer);
        }
    )*};
}

rare!(
    plain,
    #[auto_box]
    annotated
);

/// One task in a hundred takes the rare branch, and then all of them wait.
async fn task<F: Future>(id: usize, rare: impl Fn() -> F) {
    if id < TASKS / 100 {
        rare().await;
    }
    pending::<()>().await;
}

fn report<F: Future + Send + 'static>(name: &str, rare: fn() -> F) {
    let bytes = support::on_new_thread(|| {
        let (ledger, executor) = (Ledger::new(), Executor::new());
        ledger.count(|| {
            (0..TASKS).for_each(|id| executor.spawn(task(id, rare)).detach());
            while executor.try_tick() {}
        });
        ledger.live_bytes()
    });
    println!("| {name} | {:.2} |", bytes as f64 / 1e6);
}

fn main() {
    println!("| heap of {TASKS} idle tasks | MB |\n|---|--:|");
    report("plain", plain);
    report("auto_box", annotated);
    report("Box::pin at the call", || Box::pin(plain()));
}
