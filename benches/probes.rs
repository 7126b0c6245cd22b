//! Ways to measure, for the programs that benchmarks compile on their own.

use std::hint::black_box;
use std::task::{Context, Waker};
use std::time::{Duration, Instant};

/// Creates a future, polls it to its end and drops it. A macro, as a fn would copy the future.
#[macro_export]
macro_rules! call {
    ($future:expr) => {
        $crate::finish(std::pin::pin!($future))
    };
}

#[inline(always)]
pub fn finish<F: Future>(mut future: std::pin::Pin<&mut F>) {
    let mut cx = Context::from_waker(Waker::noop());
    while black_box(black_box(future.as_mut()).poll(&mut cx)).is_pending() {}
}

/// Nanoseconds for each piece of work, as the fastest of many short turns. They take turns so that
/// a slow spell of the machine hits them all.
pub fn nanoseconds(contenders: &[fn(u32)]) -> Vec<f64> {
    let time = |repeat: fn(u32), count| {
        let start = Instant::now();
        repeat(count);
        start.elapsed()
    };
    let counts = (0..).map(|power| 1 << power);
    let mut counts =
        counts.skip_while(|&count| time(contenders[0], count) < Duration::from_micros(200));
    let count = counts.next().unwrap();
    let mut fastest = vec![f64::INFINITY; contenders.len()];
    for _ in 0..200 {
        for (repeat, fastest) in contenders.iter().zip(&mut fastest) {
            *fastest = fastest.min(time(*repeat, count).as_nanos() as f64 / f64::from(count));
        }
    }
    fastest
}

const DEPTH: usize = 16 << 20;
const PAINT: u8 = 0xa5;

/// Paints the stack below this frame, and returns the lowest painted address.
#[inline(never)]
fn paint() -> *const u8 {
    black_box(&mut [PAINT; DEPTH]).as_ptr()
}

/// How many bytes of paint `work` overwrites on a new thread's stack.
pub fn peak_stack(work: impl FnOnce() + Send + 'static) -> usize {
    #[inline(never)]
    fn run(work: impl FnOnce()) {
        work();
    }
    let measure = || {
        let bottom = paint();
        run(work);
        // The frame is gone, so this reads dead stack, which is what is being measured.
        let is_painted = |&at: &usize| unsafe { bottom.add(at).read_volatile() } == PAINT;
        DEPTH - (0..DEPTH).take_while(is_painted).count()
    };
    let thread = std::thread::Builder::new().stack_size(4 * DEPTH);
    thread.spawn(measure).unwrap().join().unwrap()
}
