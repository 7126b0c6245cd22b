//! Each way to box, at each size: awaited directly, and spawned on two executors.

use async_executor::Executor;
use futures_lite::future::block_on;
use tokio::runtime::{Builder, Runtime};

use super::timings::{Column, Place, Timings};
use super::{STACK, call, hold};

/// The room of the contenders that keep small futures inline.
const ROOM: usize = 256;

pub(super) const CHARTED: &str = "call, unfilled";

struct Bench<'a> {
    timings: &'a mut Timings,
    tokio: Runtime,
    bytes: usize,
    filled: bool,
}

impl Bench<'_> {
    fn contender<F>(
        &mut self,
        row: &'static str,
        make: impl Fn(u32) -> F + Copy + Send + Sync + 'static,
    ) where
        F: Future<Output = u32> + Send + 'static,
    {
        let (buffer, column) = (
            if self.filled { "filled" } else { "unfilled" },
            Column::Bytes(self.bytes),
        );
        let place = |how| Place {
            table: format!("{how}, {buffer}"),
            row,
            column,
        };
        self.timings.measure(place("call"), &mut |count| {
            (0..count).for_each(|_| call(make))
        });

        let executor = Executor::new();
        self.timings.measure(place("async-executor"), &mut |count| {
            block_on(executor.run(async {
                for _ in 0..count {
                    executor.spawn(make(1)).await;
                }
            }));
        });

        self.timings.measure(place("tokio"), &mut |count| {
            let spawner = self.tokio.spawn(async move {
                for _ in 0..count {
                    let task = tokio::spawn(make(1));
                    task.await.unwrap();
                }
            });
            block_on(spawner).unwrap();
        });
    }
}

/// The fns are written out for each size, as `#[auto_box]` boxes a generic fn whatever its size.
macro_rules! contenders {
    ($bench:ident, $bytes:literal, $filled:literal) => {{
        async fn plain(input: u32) -> u32 {
            hold!($bytes, $filled, input)
        }
        #[future_size::auto_box]
        async fn auto(input: u32) -> u32 {
            hold!($bytes, $filled, input)
        }
        #[future_size::auto_box(inline = ROOM)]
        async fn inline(input: u32) -> u32 {
            hold!($bytes, $filled, input)
        }
        #[future_size::auto_box(dyn)]
        async fn erased(input: u32) -> u32 {
            hold!($bytes, $filled, input)
        }
        #[async_recursion::async_recursion]
        async fn recursion(input: u32) -> u32 {
            hold!($bytes, $filled, input)
        }
        #[async_trait::async_trait]
        trait Job {
            async fn run(&self, input: u32) -> u32 {
                hold!($bytes, $filled, input)
            }
        }
        impl Job for () {}

        ($bench.bytes, $bench.filled) = ($bytes, $filled);
        $bench.contender("plain", plain);
        $bench.contender("auto_box", auto);
        $bench.contender("boxed", |input| future_size::boxed(|| plain(input)));
        $bench.contender("auto_box(inline)", inline);
        $bench.contender("auto_box(dyn)", erased);
        $bench.contender("Box::pin", |input| Box::pin(plain(input)));
        $bench.contender("async-recursion", recursion);
        $bench.contender("async-trait", |input| ().run(input));
        $bench.contender("stackfuture", |input| {
            stackfuture::StackFuture::<u32, ROOM>::from_or_box(plain(input))
        });
        $bench.contender("smallbox", |input| {
            let small: smallbox::SmallBox<dyn Future<Output = u32> + Send, [u64; ROOM / 8]> =
                smallbox::smallbox!(plain(input));
            small
        });
    }};
}

pub(super) fn measure(timings: &mut Timings) {
    let tokio = Builder::new_multi_thread()
        .worker_threads(2)
        .thread_stack_size(STACK)
        .build();
    let mut bench = Bench {
        timings,
        tokio: tokio.unwrap(),
        bytes: 0,
        filled: false,
    };
    macro_rules! sizes {
        ($($bytes:literal)*) => {
            $(contenders!(bench, $bytes, false);)*
            $(contenders!(bench, $bytes, true);)*
        };
    }
    sizes!(64 1000 3000 10_000 100_000 1_000_000);
}
