use std::hint::black_box;
use std::pin::pin;
use std::task::{Context, Waker};

use futures_lite::future::yield_now;

/// A module of 8 fns under an attribute, each of which passes its call of the next to `$wrap!`.
macro_rules! nest {
    ($module:ident, $attribute:meta, $wrap:ident) => {
        mod $module {
            use super::*;
            nest!(@ $attribute, $wrap, f1 f2 f3 f4 f5 f6 f7 f8 yield_now);

            pub fn start() {
                let mut future = pin!($wrap!(f1()));
                while future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() {}
            }
        }
    };
    (@ $attribute:meta, $wrap:ident, $last:ident) => {};
    (@ $attribute:meta, $wrap:ident, $name:ident $next:ident $($rest:ident)*) => {
        #[$attribute]
        async fn $name() {
            let mut buffer = [0u8; 64 * 1024];
            black_box(&mut buffer);
            $wrap!($next()).await;
            black_box(&buffer);
        }
        nest!(@ $attribute, $wrap, $next $($rest)*);
    };
}

macro_rules! bare {
    ($call:expr) => {
        $call
    };
}
macro_rules! pinned {
    ($call:expr) => {
        Box::pin($call)
    };
}
macro_rules! boxed {
    ($call:expr) => {
        future_size::boxed(|| $call)
    };
}

nest!(plain, cfg(all()), bare);
nest!(budget, future_size::size_budget(1 << 20), bare);
nest!(auto, future_size::auto_box, bare);
nest!(always, future_size::auto_box(always), bare);
nest!(inline, future_size::auto_box(inline = 256), bare);
nest!(erased, future_size::auto_box(dyn ), bare);
nest!(helper, cfg(all()), boxed);
nest!(box_pin, cfg(all()), pinned);
nest!(recursion, async_recursion::async_recursion, bare);

const DEPTH: usize = 16 << 20;
const PAINT: u8 = 0xa5;

/// Paints the stack below this frame, and returns the lowest painted address.
#[inline(never)]
fn paint() -> *const u8 {
    black_box(&mut [PAINT; DEPTH]).as_ptr()
}

/// How far down `work` overwrote the paint.
fn peak(work: fn()) -> usize {
    let bottom = paint();
    black_box(work)();
    // The frame is gone, so this reads dead stack, which is what is being measured.
    let untouched = (0..DEPTH).take_while(|&at| unsafe { bottom.add(at).read_volatile() } == PAINT);
    DEPTH - untouched.count()
}

fn main() {
    let contenders: [(&str, fn()); 9] = [
        ("plain", plain::start),
        ("size_budget", budget::start),
        ("auto_box", auto::start),
        ("auto_box(always)", always::start),
        ("auto_box(inline)", inline::start),
        ("auto_box(dyn)", erased::start),
        ("boxed at calls", helper::start),
        ("Box::pin at calls", box_pin::start),
        ("async-recursion", recursion::start),
    ];
    for (name, work) in contenders {
        let thread = std::thread::Builder::new().stack_size(4 * DEPTH);
        let bytes = thread.spawn(move || peak(work)).unwrap().join().unwrap();
        println!("{name} | {:.1}", bytes as f64 / 1024.0);
    }
}
