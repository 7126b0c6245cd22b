use std::hint::black_box;
use std::pin::pin;
use std::task::{Context, Waker};

use instructions::Service;

#[inline(never)]
fn repeat<F: Future>(calls: u64, make: impl Fn(u64) -> F) {
    let mut cx = Context::from_waker(Waker::noop());
    for input in 0..calls {
        let mut future = pin!(async { make(black_box(input)).await });
        while black_box(black_box(future.as_mut()).poll(&mut cx)).is_pending() {}
    }
}

fn main() {
    let [form, shape, calls] = [1, 2, 3].map(|at| std::env::args().nth(at).unwrap());
    let calls = calls.parse().unwrap();
    macro_rules! forms {
        ($($module:ident)*) => {$(
            let client = instructions::$module::Client(1);
            match (form == stringify!($module), shape.as_str()) {
                (false, _) => {}
                (_, "free") => repeat(calls, |input| instructions::$module::free(input, &client.0)),
                (_, "method") => repeat(calls, |input| client.method(input)),
                _ => repeat(calls, |input| client.serve(input)),
            }
        )*};
    }
    forms!(plain size_budget auto_box);
}
