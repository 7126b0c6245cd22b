use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::Pin;

use future_size::boxed;
use support::allocator::{Ledger, allocations};
use support::{on_new_thread, poll_once};

use crate::holding;

const CAPACITY: isize = 256 * 1024;

/// Runs `work` on a new thread, and asserts that all it allocated is freed when that has ended.
fn without_leak(work: impl FnOnce(&'static Ledger) + Send) {
    let ledger = Ledger::new();
    on_new_thread(|| ledger.count(|| work(ledger)));
    assert!(ledger.allocations() > 0);
    assert_eq!(ledger.live_bytes(), 0);
}

#[test]
fn a_freed_block_serves_the_next_future_of_about_its_size() {
    let count = allocations(|| {
        for _ in 0..100 {
            drop(boxed(holding::<10_000>));
            drop(boxed(holding::<10_100>));
        }
    });
    assert_eq!(count, 1);
}

#[test]
fn nested_calls_each_get_a_block_of_their_own_and_reuse_it() {
    let count = allocations(|| {
        for _ in 0..100 {
            drop([(); 8].map(|()| boxed(holding::<3000>)));
        }
    });
    assert_eq!(count, 8);
}

#[test]
fn a_thread_keeps_at_most_the_capacity_and_frees_it_at_its_end() {
    without_leak(|ledger| {
        drop([(); 100].map(|()| (boxed(holding::<3000>), boxed(holding::<30_000>))));
        drop(boxed(holding::<300_000>));
        assert!((CAPACITY / 2..=CAPACITY).contains(&ledger.live_bytes()));
    });
}

#[test]
fn sizes_no_longer_in_use_give_way() {
    without_leak(|ledger| {
        drop([(); 100].map(|()| boxed(holding::<3000>)));
        (0..1000).for_each(|_| drop(boxed(holding::<100_000>)));
        let settled = ledger.allocations();
        (0..1000).for_each(|_| drop(boxed(holding::<100_000>)));
        assert_eq!(ledger.allocations(), settled);
    });
}

#[test]
fn a_block_is_freed_by_the_thread_that_drops_it() {
    let ledger = Ledger::new();
    let future = on_new_thread(|| ledger.count(|| boxed(holding::<5000>)));
    assert!(ledger.live_bytes() >= 5000);
    on_new_thread(|| drop(future));
    assert_eq!(ledger.live_bytes(), 0);
}

#[test]
fn a_thread_local_may_box_and_drop_futures_as_it_is_destroyed() {
    struct Late(&'static Ledger, Option<Box<dyn Future<Output = ()>>>);
    impl Drop for Late {
        fn drop(&mut self) {
            drop(self.1.take());
            self.0.count(|| drop(boxed(holding::<7000>)));
        }
    }
    thread_local!(static LATE: RefCell<Option<Late>> = const { RefCell::new(None) });
    let warm_cache = || drop(boxed(holding::<5000>));
    // The cache is first used before the thread-local, after it, or only by its destructor.
    for (before, after) in [(true, false), (false, true), (false, false)] {
        without_leak(|ledger| {
            before.then(warm_cache);
            LATE.set(Some(Late(ledger, Some(Box::new(boxed(holding::<5000>))))));
            after.then(warm_cache);
        });
    }
}

#[test]
fn a_panic_in_make_poll_or_drop_leaks_nothing() {
    fn fail() -> u8 {
        resume_unwind(Box::new(()))
    }
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            fail();
        }
    }
    async fn keep<T>(_: T, _: [u8; 5000], fails: bool) {
        fails.then(fail);
    }
    let scenarios: [fn(); 3] = [
        || drop(boxed(|| keep(fail(), [0; 5000], false))),
        || _ = poll_once(Pin::new(&mut boxed(|| keep((), [0; 5000], true)))),
        || drop(boxed(|| keep(Bomb, [0; 5000], false))),
    ];
    for scenario in scenarios {
        without_leak(|_| assert!(catch_unwind(AssertUnwindSafe(scenario)).is_err()));
    }
}

#[test]
fn clearing_frees_every_block_and_the_cache_goes_on_working() {
    without_leak(|ledger| {
        for round in 1..=2 {
            for _ in 0..3 {
                drop((boxed(holding::<3000>), boxed(holding::<200_000>)));
            }
            assert!(ledger.live_bytes() > 203_000);
            future_size::clear_thread_cache();
            assert_eq!((ledger.live_bytes(), ledger.allocations()), (0, 2 * round));
        }
    });
}
