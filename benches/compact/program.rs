use std::hint::black_box;
use std::pin::Pin;
use std::task::{Context, Poll};

use compact::{call, nanoseconds, peak_stack};
use futures_lite::future::yield_now;

/// What people write today: the limit for a wrapper.
#[pin_project::pin_project]
struct ByHand<F> {
    #[pin]
    inner: F,
    extra: u64,
}

impl<F: Future<Output = u64>> Future for ByHand<F> {
    type Output = u64;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<u64> {
        let this = self.project();
        this.inner.poll(cx).map(|output| output + *this.extra)
    }
}

fn by_hand<F>(inner: F, extra: u64) -> ByHand<F> {
    ByHand { inner, extra }
}

macro_rules! form {
    ($module:ident, $attribute:meta, $bytes:literal) => {
        mod $module {
            use super::*;

            #[$attribute]
            pub async fn wrap(inner: impl Future<Output = u64>, extra: u64) -> u64 {
                inner.await + extra
            }

            #[$attribute]
            pub async fn hold(argument: [u8; $bytes]) {
                yield_now().await;
                black_box(&argument);
            }

            #[$attribute]
            async fn middle(argument: [u8; $bytes]) {
                hold(argument).await;
            }

            #[$attribute]
            pub async fn hand_down(argument: [u8; $bytes]) {
                middle(argument).await;
            }
        }
    };
}

struct Contender {
    size: usize,
    repeat: fn(u32),
}

macro_rules! contender {
    ($future:expr) => {
        Contender {
            size: future_size::size_of_future(&|| $future),
            repeat: |count| {
                for _ in 0..count {
                    call!($future);
                }
            },
        }
    };
}

/// Each case has the plain fn, the compact one, and any hand-written one.
macro_rules! cases {
    ($($bytes:literal)*) => {[$({
        form!(plain, cfg(all()), $bytes);
        form!(compact, future_size::compact, $bytes);
        static ARGUMENT: [u8; $bytes] = [1; $bytes];
        async fn work() -> u64 {
            let buffer = *black_box(&ARGUMENT);
            yield_now().await;
            black_box(&buffer)[0].into()
        }
        macro_rules! wrapped {
            ($wrap:path) => { contender!($wrap($wrap($wrap($wrap(work(), 1), 2), 3), 4)) };
        }
        macro_rules! passed {
            ($function:path) => { contender!($function(*black_box(&ARGUMENT))) };
        }
        [
            ("an argument", $bytes, vec![passed!(plain::hold), passed!(compact::hold)]),
            ("handed down three levels", $bytes, vec![passed!(plain::hand_down), passed!(compact::hand_down)]),
            ("four wrappers", $bytes, vec![wrapped!(plain::wrap), wrapped!(compact::wrap), wrapped!(by_hand)]),
        ]
    }),*]};
}

fn report() {
    let mut cases = Vec::from_iter(cases!(8 64 512 4096 20_000 65_536).into_iter().flatten());
    cases.sort_by_key(|(name, ..)| *name);
    for measure in std::env::args().skip(1) {
        println!("\n| {measure} | bytes | plain | compact | by hand | compact / plain |");
        println!("|---|--:|--:|--:|--:|--:|");
        for (name, bytes, contenders) in &cases {
            let repeats = Vec::from_iter(contenders.iter().map(|it| it.repeat));
            let figures = match measure.as_str() {
                "size" => Vec::from_iter(contenders.iter().map(|it| it.size as f64)),
                "time" => nanoseconds(&repeats),
                _ => Vec::from_iter(
                    repeats
                        .into_iter()
                        .map(|it| peak_stack(move || it(1)) as f64),
                ),
            };
            let by_hand = figures
                .get(2)
                .map_or(String::new(), |it| format!("{it:.0}"));
            let (plain, compact) = (figures[0], figures[1]);
            let ratio = compact / plain;
            println!("| {name} | {bytes} | {plain:.0} | {compact:.0} | {by_hand} | {ratio:.2} |");
        }
    }
}

fn main() {
    let thread = std::thread::Builder::new().stack_size(256 << 20);
    thread.spawn(report).unwrap().join().unwrap();
}
