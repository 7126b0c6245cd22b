//! A compact future moves its arguments by hand, so each must be dropped once, whatever happens.

use std::hint::black_box;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::pin;
use std::task::Poll;

use future_size::compact;
use futures_lite::future::{block_on, yield_now};
use support::allocator::allocations;
use support::events::{Noisy, events, note};
use support::poll_once;

/// Large enough to be staged. It owns heap memory, so that valgrind sees a lost or a second drop.
struct Parcel<const BYTES: usize = 512> {
    _name: Noisy,
    text: String,
    bytes: [u8; BYTES],
}

fn parcel<const BYTES: usize>(name: &'static str) -> Parcel<BYTES> {
    Parcel {
        _name: Noisy(name),
        text: name.to_owned(),
        bytes: [7; BYTES],
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    AtOnce,
    Later,
}

macro_rules! journey {
    ($fault:ident, $first:ident) => {{
        note("poll");
        if $fault == Fault::AtOnce {
            resume_unwind(Box::new(()));
        }
        yield_now().await;
        note("poll");
        if $fault == Fault::Later {
            resume_unwind(Box::new(()));
        }
        $first.text.len() + $first.bytes.len()
    }};
}

async fn plain(first: Parcel, _second: Parcel, fault: Fault) -> usize {
    journey!(fault, first)
}

#[compact]
async fn measured(first: Parcel, _second: Parcel, fault: Fault) -> usize {
    journey!(fault, first)
}

#[compact]
async fn generic<T>(first: Parcel, _second: T, fault: Fault) -> usize {
    journey!(fault, first)
}

impl Parcel {
    #[compact]
    async fn by_value(self, _second: Parcel, fault: Fault) -> usize {
        let first = &self;
        journey!(fault, first)
    }
}

/// What happens in that many polls, even after the end, and then in the drop.
fn story<F: Future<Output = usize>>(
    start: fn(Parcel, Parcel, Fault) -> F,
    fault: Fault,
    polls: usize,
) -> (Vec<Option<Poll<usize>>>, Vec<&'static str>) {
    // It moves before it is pinned.
    let mut future = Box::pin(black_box(start(parcel("first"), parcel("second"), fault)));
    note("made");
    let mut poll = || catch_unwind(AssertUnwindSafe(|| poll_once(future.as_mut()))).ok();
    let results = Vec::from_iter((0..polls).map(|_| poll()));
    note("drop");
    drop(future);
    (results, events())
}

#[track_caller]
fn assert_story(fault: Fault, polls: usize, expected: &str) {
    let plain = story(plain, fault, polls);
    assert_eq!(plain.1.join(" "), expected);
    assert_eq!(story(measured, fault, polls), plain);
    assert_eq!(story(generic, fault, polls), plain);
    assert_eq!(story(Parcel::by_value, fault, polls), plain);
}

#[test]
fn unpolled() {
    assert_story(Fault::None, 0, "made drop first second");
}

#[test]
fn cancelled() {
    assert_story(Fault::None, 1, "made poll drop second first");
}

#[test]
fn finished_and_polled_again() {
    for polls in [2, 3] {
        assert_story(Fault::None, polls, "made poll poll second first drop");
    }
}

#[test]
fn panicking_in_the_first_poll_and_polled_again() {
    for polls in [1, 2] {
        assert_story(Fault::AtOnce, polls, "made poll second first drop");
    }
}

#[test]
fn panicking_in_a_later_poll() {
    assert_story(Fault::Later, 2, "made poll poll second first drop");
}

#[test]
fn an_argument_whose_drop_panics_does_not_keep_the_next_from_dropping() {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            resume_unwind(Box::new(()));
        }
    }
    #[compact]
    async fn hold<T>(_: Bomb, _: T) {}
    let future = hold(Bomb, parcel::<512>("next"));
    assert!(catch_unwind(AssertUnwindSafe(|| drop(future))).is_err());
    assert_eq!(events(), ["next"]);
}

#[test]
fn over_aligned_arguments_and_locals_are_aligned_and_may_be_borrowed_across_awaits() {
    #[repr(align(256))]
    struct Aligned([u8; 300]);
    async fn check(mut argument: Aligned) -> u8 {
        let local = Aligned([1; 300]);
        let (one, other) = (&mut argument, &local);
        for _ in 0..2 {
            assert_eq!(
                (&raw const *one).addr() % 256 + (&raw const *other).addr() % 256,
                0
            );
            yield_now().await;
            one.0[299] += other.0[0];
        }
        argument.0[299]
    }
    #[compact]
    async fn measured(_offset: u8, argument: Aligned) -> u8 {
        check(argument).await
    }
    #[compact]
    async fn wrap<F: Future>(_offset: u8, inner: F) -> F::Output {
        inner.await
    }
    assert_eq!(
        block_on(wrap(0, wrap(0, measured(0, Aligned([5; 300]))))),
        7
    );
}

#[test]
fn arguments_that_are_not_worth_staging_are_captured() {
    #[compact]
    async fn small(first: Box<u8>, _: Noisy, offset: u8) -> u8 {
        #[repr(align(64))]
        struct Line(u8);
        let line = Line(offset);
        yield_now().await;
        *first + black_box(&line).0
    }
    assert_eq!(size_of_val(&small(Box::new(1), Noisy("unpolled"), 2)), 128);
    assert_eq!(block_on(small(Box::new(1), Noisy("finished"), 2)), 3);
    assert_eq!(events(), ["unpolled", "finished"]);
}

#[test]
fn it_never_allocates_and_may_start_on_another_thread() {
    #[compact]
    async fn sum(bytes: [u8; 4096]) -> usize {
        bytes.len()
    }
    let future = sum([0; 4096]);
    let count = allocations(|| assert_eq!(poll_once(pin!(future)), Poll::Ready(4096)));
    assert_eq!(count, 0);
}
