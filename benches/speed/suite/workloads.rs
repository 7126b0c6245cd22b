//! Patterns of use that suit a cache of blocks less than one call in a loop does.

use std::hint::black_box;
use std::sync::mpsc;

use futures_lite::future::block_on;
use support::poll_once;

use super::timings::{Column, Place, Timings};
use super::{call, hold};

/// A way to box. `boxed` allocates as `#[auto_box]` does, and serves generic code.
trait Boxer: 'static {
    const NAME: &str;

    fn boxed<F: Future + Send>(
        make: impl FnOnce() -> F,
    ) -> impl Future<Output = F::Output> + Unpin + Send;
}

struct Standard;
struct Ours;

impl Boxer for Standard {
    const NAME: &str = "Box::pin";

    #[inline(always)]
    fn boxed<F: Future + Send>(
        make: impl FnOnce() -> F,
    ) -> impl Future<Output = F::Output> + Unpin + Send {
        Box::pin(make())
    }
}

impl Boxer for Ours {
    const NAME: &str = "auto_box";

    #[inline(always)]
    fn boxed<F: Future + Send>(
        make: impl FnOnce() -> F,
    ) -> impl Future<Output = F::Output> + Unpin + Send {
        future_size::boxed(make)
    }
}

async fn leaf<const BYTES: usize>(input: u32) -> u32 {
    hold!(BYTES, false, input)
}

fn call_leaf<B: Boxer, const BYTES: usize>() {
    call(|input| B::boxed(move || leaf::<BYTES>(input)));
}

/// Calls fns of these sizes in a random order.
macro_rules! mixed {
    ($boxer:ty: $($bytes:literal)*) => {{
        let calls: &[fn()] = &[$(call_leaf::<$boxer, $bytes>),*];
        let mut rng = fastrand::Rng::with_seed(1);
        let order = [(); 256].map(|()| calls[rng.usize(..calls.len())]);
        move |count| (0..count).for_each(|at| order[at as usize % 256]())
    }};
}

async fn around<B: Boxer, F: Future<Output = u32> + Send>(inner: impl FnOnce() -> F) -> u32 {
    let mut buffer = std::mem::MaybeUninit::<[u8; 4000]>::uninit();
    black_box(&mut buffer);
    let result = B::boxed(inner).await;
    black_box(&buffer);
    result
}

fn nested<B: Boxer>(count: u64) {
    let depth_two = |input| around::<B, _>(move || around::<B, _>(move || leaf::<9000>(input)));
    for _ in 0..count {
        call(|input| B::boxed(move || around::<B, _>(move || depth_two(input))));
    }
}

#[repr(align(128))]
struct CacheLine;

fn over_aligned<B: Boxer>(count: u64) {
    async fn aligned(input: u32) -> u32 {
        let line = CacheLine;
        let result = leaf::<5000>(input).await;
        black_box(&line);
        result
    }
    (0..count).for_each(|_| call(|input| B::boxed(move || aligned(input))));
}

const IN_FLIGHT: usize = 10_000;

/// All tasks start, and then all finish.
fn burst<B: Boxer>(count: u64) {
    let executor = async_executor::Executor::new();
    for _ in 0..count {
        let tasks =
            Vec::from_iter((0..IN_FLIGHT).map(|_| executor.spawn(B::boxed(|| leaf::<3000>(1)))));
        block_on(executor.run(async {
            for task in tasks {
                task.await;
            }
        }));
    }
}

/// The oldest of many waiting futures finishes, and a new one takes its place.
fn steady<B: Boxer>() -> impl FnMut(u64) {
    let start = || {
        let mut future = B::boxed(|| leaf::<3000>(1));
        _ = poll_once(std::pin::Pin::new(&mut future));
        future
    };
    let mut waiting = std::collections::VecDeque::from_iter((0..IN_FLIGHT).map(|_| start()));
    move |count| {
        for _ in 0..count {
            _ = waiting
                .pop_front()
                .map(|mut oldest| poll_once(std::pin::Pin::new(&mut oldest)));
            waiting.push_back(start());
        }
    }
}

/// One thread makes batches of 1,000 futures, and another runs and drops them.
fn handed_over<B: Boxer>(count: u64) {
    let (sender, receiver) = mpsc::sync_channel::<Vec<_>>(1);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            receiver
                .into_iter()
                .flatten()
                .for_each(|future| _ = block_on(future))
        });
        for _ in 0..count {
            sender
                .send(Vec::from_iter(
                    (0..1000).map(|_| B::boxed(|| leaf::<3000>(1))),
                ))
                .unwrap();
        }
        drop(sender);
    });
}

pub(super) fn measure(timings: &mut Timings) {
    macro_rules! both {
        ($name:literal, $boxer:ident => $work:expr) => {
            both!(@one Standard, $name, $boxer => $work);
            both!(@one Ours, $name, $boxer => $work);
        };
        (@one $which:ty, $name:literal, $boxer:ident => $work:expr) => {{
            type $boxer = $which;
            let place = Place { table: "workloads".into(), row: <$which>::NAME, column: Column::Workload($name) };
            timings.measure(place, &mut $work);
        }};
    }
    both!("mixed", B => mixed!(B: 2500 3100 4700 7000 12_000 19_000 33_000 70_000));
    both!("mixed, past the cache", B => mixed!(B: 2500 9000 40_000 60_000 90_000 120_000 150_000 200_000));
    both!("nested", B => nested::<B>);
    both!("over-aligned", B => over_aligned::<B>);
    both!("10,000 steady", B => steady::<B>());
    both!("10,000 at once", B => burst::<B>);
    both!("1,000 to another thread", B => handed_over::<B>);
}
