//! A million random steps with boxed futures of many layouts.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::Pin;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use fastrand::Rng;
use future_size::{auto_box, boxed};
use futures_lite::future::yield_now;
use support::allocator::Ledger;
use support::poll_once;

const ROUNDS: usize = 50;
const THREADS: usize = 2;
const STEPS: usize = 1_000_000 / ROUNDS / THREADS;

type Task<'a> = Pin<Box<dyn Future<Output = ()> + Send + 'a>>;

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    InPoll,
    InDrop,
}

/// Counts its drops.
struct Token<'a> {
    drops: &'a AtomicU8,
    stamp: u8,
    fault: Fault,
}

impl Drop for Token<'_> {
    fn drop(&mut self) {
        self.drops.fetch_add(1, Relaxed);
        if self.fault == Fault::InDrop {
            resume_unwind(Box::new(Fault::InDrop));
        }
    }
}

/// Checks after each poll that it is aligned, and that no other future has written over it.
async fn work<Align: Default, const N: usize>(token: Token<'_>) {
    let (align, mut buffer) = (
        Align::default(),
        [const { std::mem::MaybeUninit::uninit() }; N],
    );
    let [first, .., last] = &mut buffer[..] else {
        unreachable!()
    };
    let (first, last) = (first.write(token.stamp), last.write(token.stamp));
    for _ in 0..2 {
        yield_now().await;
        assert_eq!((*first, *last), (token.stamp, token.stamp));
        assert!(std::hint::black_box(&raw const align).is_aligned());
        if token.fault == Fault::InPoll {
            resume_unwind(Box::new(Fault::InPoll));
        }
    }
}

#[auto_box(inline = 512)]
async fn in_room<Align: Default, const N: usize>(token: Token<'_>) {
    work::<Align, N>(token).await;
}

#[auto_box(dyn)]
async fn erased<Align: Default + Send + 'static, const N: usize>(token: Token<'_>) {
    work::<Align, N>(token).await;
}

#[auto_box]
async fn nested(token: Token<'_>) {
    let inner = boxed(|| boxed(|| work::<u8, 2500>(token)));
    inner.await;
}

macro_rules! aligned {
    ($($name:ident $bytes:literal)*) => {$(
        #[derive(Default)]
        #[repr(align($bytes))]
        struct $name;
    )*};
}

aligned!(A32 32 A128 128 A512 512 A4096 4096);

macro_rules! makers {
    ($($align:ty),*) => {
        [$(
            |token| Box::pin(boxed(|| work::<$align, 2>(token))),
            |token| Box::pin(boxed(|| work::<$align, 500>(token))),
            |token| Box::pin(boxed(|| work::<$align, 2500>(token))),
            |token| Box::pin(boxed(|| work::<$align, 12_000>(token))),
            |token| Box::pin(boxed(|| work::<$align, 60_000>(token))),
            |token| Box::pin(in_room::<$align, 100>(token)),
            |token| Box::pin(in_room::<$align, 600>(token)),
            |token| erased::<$align, 2500>(token),
        )*
            |token| Box::pin(boxed(|| work::<u8, 270_000>(token))),
            |token| Box::pin(nested(token)),
        ]
    };
}

const MAKERS: &[fn(Token<'_>) -> Task<'_>] = &makers!(u8, A32, A128, A512, A4096);

/// Runs a step that may panic on purpose. Any other panic is a failed assertion.
fn survive<T>(step: impl FnOnce() -> T) -> Option<T> {
    match catch_unwind(AssertUnwindSafe(step)) {
        Err(panic) if !panic.is::<Fault>() => resume_unwind(panic),
        result => result.ok(),
    }
}

/// Returns how many of the `counters` it gave to futures.
fn steps<'a>(seed: u64, counters: &'a [AtomicU8], exchange: &Mutex<Vec<Task<'a>>>) -> usize {
    let mut rng = Rng::with_seed(seed);
    let (mut tasks, mut created) = (Vec::<Task>::new(), 0);
    for _ in 0..STEPS {
        let pick = rng.usize(..tasks.len().max(1));
        match rng.u8(..10) {
            roll if tasks.is_empty() || (roll < 3 && tasks.len() < 64) => {
                let fault = match rng.u8(..40) {
                    0 => Fault::InPoll,
                    1 => Fault::InDrop,
                    _ => Fault::None,
                };
                let token = Token {
                    drops: &counters[created],
                    stamp: rng.u8(..),
                    fault,
                };
                tasks.push(MAKERS[rng.usize(..MAKERS.len())](token));
                created += 1;
            }
            3 => _ = survive(|| drop(tasks.swap_remove(pick))),
            4 => exchange.lock().unwrap().push(tasks.swap_remove(pick)),
            5 => tasks.extend(exchange.lock().unwrap().pop()),
            _ => {
                if survive(|| poll_once(tasks[pick].as_mut()).is_pending()) != Some(true) {
                    drop(tasks.swap_remove(pick));
                }
            }
        }
    }
    tasks
        .into_iter()
        .for_each(|task| _ = survive(|| drop(task)));
    created
}

#[test]
fn every_value_drops_once_and_every_block_is_freed_with_its_layout() {
    let ledger = Ledger::new();
    for round in 0..ROUNDS {
        let counters = [(); THREADS].map(|()| Vec::from_iter((0..STEPS).map(|_| AtomicU8::new(0))));
        let exchange = Mutex::new(Vec::new());
        let created = std::thread::scope(|scope| {
            let threads: [_; THREADS] = std::array::from_fn(|thread| {
                let (seed, counters, exchange) = (
                    (round * THREADS + thread) as u64,
                    &counters[thread],
                    &exchange,
                );
                scope.spawn(move || ledger.count(|| steps(seed, counters, exchange)))
            });
            threads.map(|thread| thread.join().unwrap())
        });
        support::on_new_thread(|| {
            for task in exchange.into_inner().unwrap() {
                survive(|| drop(task));
            }
        });
        for (counters, created) in counters.iter().zip(created) {
            assert!(created > STEPS / 10);
            assert!(
                counters[..created]
                    .iter()
                    .all(|drops| drops.load(Relaxed) == 1)
            );
        }
        assert_eq!(ledger.live_bytes(), 0, "round {round}");
    }
}
