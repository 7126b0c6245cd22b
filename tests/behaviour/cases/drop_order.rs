use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use futures_lite::future::{block_on, yield_now};
use support::events::{Noisy, events, note};
use support::poll_once;

struct Host(Noisy);

impl Host {
    annotated! {
        async fn run(self, _: Noisy, (kept, _): (Noisy, Noisy), _unused: Noisy, fail: bool) {
            let _local = Noisy("local");
            note(self.0.0);
            note(kept.0);
            yield_now().await;
            if fail {
                resume_unwind(Box::new(()));
            }
        }
    }
}

fn start(fail: bool) -> impl Future<Output = ()> {
    let pair = (Noisy("kept"), Noisy("left"));
    Host(Noisy("self")).run(Noisy("wildcard"), pair, Noisy("unused"), fail)
}

const STARTED: [&str; 6] = ["local", "unused", "kept", "left", "wildcard", "self"];

#[test]
fn an_unpolled_future_runs_nothing_and_drops_its_arguments_first_to_last() {
    let future = start(false);
    assert!(events().is_empty());
    drop(future);
    assert_eq!(events(), ["self", "wildcard", "kept", "left", "unused"]);
}

#[test]
fn a_started_future_drops_locals_and_then_arguments_last_to_first() {
    for (fail, polls) in [(false, 0), (false, 1), (true, 1)] {
        let mut future = Box::pin(start(fail));
        assert!(poll_once(future.as_mut()).is_pending());
        assert_eq!(events(), ["self", "kept"]);
        if polls == 0 {
            drop(future);
        } else {
            let poll = catch_unwind(AssertUnwindSafe(|| poll_once(future.as_mut())));
            assert_eq!(poll.is_err(), fail);
        }
        assert_eq!(events(), STARTED);
    }
}

#[test]
fn tail_temporaries_drop_before_the_arguments() {
    annotated! {
        async fn length(_argument: Noisy, cell: RefCell<String>) -> usize {
            let _local = Noisy("local");
            yield_now().await;
            cell.borrow().len() + Noisy("temporary").0.len()
        }
    }
    assert_eq!(block_on(length(Noisy("argument"), RefCell::default())), 9);
    assert_eq!(events(), ["temporary", "local", "argument"]);
}

#[test]
fn a_unit_struct_pattern_keeps_its_argument_alive() {
    struct Token;
    impl Drop for Token {
        fn drop(&mut self) {
            note("token");
        }
    }
    annotated!(async fn spend(Token: Token) { note("body") });
    block_on(spend(Token));
    assert_eq!(events(), ["body", "token"]);
}
