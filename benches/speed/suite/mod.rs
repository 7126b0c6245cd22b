mod chart;
mod sizes;
mod timings;
mod workloads;

use std::hint::black_box;
use std::path::Path;
use std::pin::pin;

use support::poll_once;
use timings::Timings;

/// Unboxed megabyte futures need it.
const STACK: usize = 256 << 20;

pub(crate) fn run(allocator: &'static str) {
    let suite = move || {
        let mut timings = Timings::new(allocator);
        sizes::measure(&mut timings);
        workloads::measure(&mut timings);
        timings.print();
        let chart =
            Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("cost-by-size-{allocator}.svg"));
        chart::draw(&timings, &chart).unwrap();
        println!("\nchart: {}", chart.display());
    };
    let thread = std::thread::Builder::new().stack_size(STACK).spawn(suite);
    thread.unwrap().join().unwrap();
}

/// The body of every contender: a buffer held across one await.
macro_rules! hold {
    ($bytes:expr, $filled:expr, $input:expr) => {{
        let mut buffer = std::mem::MaybeUninit::<[u8; $bytes]>::uninit();
        if $filled {
            buffer.write([1; $bytes]);
        }
        std::hint::black_box(&mut buffer);
        futures_lite::future::yield_now().await;
        std::hint::black_box(&buffer);
        $input
    }};
}
use hold;

/// Creates a future, polls it to its end and drops it.
#[inline(always)]
fn call<F: Future>(make: impl Fn(u32) -> F) {
    let mut future = pin!(make(black_box(1)));
    while black_box(poll_once(black_box(future.as_mut()))).is_pending() {}
}
