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
        let bytes = stack::peak_stack(work);
        println!("{name} | {:.1}", bytes as f64 / 1024.0);
    }
}
