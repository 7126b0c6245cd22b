use std::hint::black_box;
use std::pin::Pin;
use std::task::{Context, Poll};

use future_size::{auto_box, boxed, size_budget};
use futures_lite::future::{block_on, yield_now};
use support::allocator::allocations;
use support::poll_once;

use crate::holding;

const POINTER: usize = size_of::<usize>();

/// The size of the future, and the allocations in making and running it.
fn cost<F: Future>(make: impl FnOnce() -> F + Send) -> (usize, usize) {
    let run = || {
        let mut future = std::pin::pin!(make());
        while poll_once(future.as_mut()).is_pending() {}
    };
    (size_of::<F>(), allocations(run))
}

// An argument that is not used takes its own size, and the state one byte more.
#[test]
fn a_free_fn_is_boxed_from_one_byte_over() {
    #[auto_box]
    async fn at(_: [u8; 2047]) {}
    #[auto_box]
    async fn over(_: [u8; 2048]) {}
    #[size_budget(2048)]
    async fn budgeted(_: [u8; 2047]) {}
    assert_eq!(cost(|| at([0; 2047])), (2048, 0));
    assert_eq!(cost(|| over([0; 2048])), (POINTER, 1));
    assert_eq!(cost(|| budgeted([0; 2047])), (2048, 0));
}

#[test]
fn a_method_is_boxed_from_one_byte_over() {
    trait Service {
        async fn at(self, _: [u8; 99]);
        async fn over(self, _: [u8; 100]);
    }
    struct Client;
    impl Client {
        const LIMIT: usize = 50;
        #[auto_box(Self::LIMIT)]
        async fn at(self, _: [u8; 49]) {}
        #[auto_box(Self::LIMIT)]
        async fn over(self, _: [u8; 50]) {}
    }
    #[auto_box(100)]
    impl Service for Client {
        async fn at(self, _: [u8; 99]) {}
        async fn over(self, _: [u8; 100]) {}
    }
    assert_eq!(cost(|| Client.at([0; 49])), (50, 0));
    assert_eq!(cost(|| Client.over([0; 50])), (POINTER, 1));
    assert_eq!(cost(|| Service::at(Client, [0; 99])), (100, 0));
    assert_eq!(cost(|| Service::over(Client, [0; 100])), (POINTER, 1));
}

#[test]
fn a_small_method_that_delegates_to_its_namesake_allocates_nothing() {
    trait Send {
        async fn send(&self);
    }
    struct Inner;
    struct Outer {
        inner: Inner,
    }
    impl Inner {
        async fn send(&self) {}
    }
    impl Outer {
        #[auto_box]
        async fn send(&self) {
            self.inner.send().await;
            Inner::send(&self.inner).await;
        }
    }
    #[auto_box]
    impl Send for Outer {
        async fn send(&self) {
            self.send().await;
        }
    }
    let outer = Outer { inner: Inner };
    assert_eq!(cost(|| outer.send()).1, 0);
    assert_eq!(cost(|| Send::send(&outer)).1, 0);
}

#[test]
fn the_unmeasured_forms_allocate_once() {
    #[auto_box(always)]
    async fn always() {}
    #[auto_box]
    async fn generic<T>(_: T) {}
    #[auto_box(dyn)]
    async fn erased() {}
    assert_eq!(cost(always), (POINTER, 1));
    assert_eq!(cost(|| generic(0u8)), (POINTER, 1));
    assert_eq!(cost(erased), (2 * POINTER, 1));
}

#[test]
fn a_future_of_no_size_can_be_boxed() {
    struct Empty;
    impl Future for Empty {
        type Output = ();
        fn poll(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> {
            Poll::Ready(())
        }
    }
    assert_eq!(cost(|| boxed(|| Empty)), (POINTER, 1));
}

#[test]
fn inline_allocates_only_for_what_is_larger_or_more_aligned() {
    #[auto_box(inline = 64)]
    async fn leaf<T>(_: T) {}
    #[auto_box(inline = 0)]
    async fn roomless() {}
    #[repr(align(16))]
    struct Align16;
    #[repr(align(32))]
    struct Align32;
    assert_eq!(cost(|| leaf([0u8; 63])), (64, 0));
    assert_eq!(cost(|| leaf([0u8; 64])), (64, 1));
    assert_eq!(cost(|| leaf(Align16)), (64, 0));
    assert_eq!(cost(|| leaf(Align32)), (64, 1));
    assert_eq!(cost(roomless), (16, 1));
}

#[test]
fn a_megabyte_passes_through_five_callers_on_a_small_stack() {
    macro_rules! callers {
        ($($caller:ident -> $callee:ident),*) => {$(
            #[auto_box]
            async fn $caller() -> u8 { $callee().await + 1 }
        )*};
    }
    #[auto_box]
    async fn leaf() -> u8 {
        let buffer = [1u8; 1_000_000];
        yield_now().await;
        black_box(&buffer)[999_999]
    }
    callers!(a -> b, b -> c, c -> d, d -> e, e -> leaf);
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    assert_eq!(thread.spawn(|| block_on(a())).unwrap().join().unwrap(), 6);
}

#[test]
fn a_self_referential_future_stays_valid_when_its_handle_moves() {
    async fn sum() -> u32 {
        let mut values = [1u32; 1000];
        let borrowed = &mut values;
        holding::<1>().await;
        borrowed[0] = 2;
        holding::<1>().await;
        values.iter().sum()
    }
    let mut handles = vec![boxed(sum)];
    assert!(poll_once(Pin::new(&mut handles[0])).is_pending());
    let mut moved = Box::new(handles.remove(0));
    drop(handles);
    assert!(poll_once(Pin::new(&mut moved)).is_pending());
    assert_eq!(
        std::thread::spawn(|| block_on(*moved)).join().unwrap(),
        1001
    );
}

#[test]
fn a_future_may_be_borrowed_while_it_borrows_from_itself() {
    async fn count() -> u8 {
        let mut total = 0;
        let counter = &mut total;
        for _ in 0..3 {
            futures_lite::future::yield_now().await;
            *counter += 1;
        }
        total
    }
    #[auto_box(inline = 256)]
    async fn in_room() -> u8 {
        count().await
    }
    fn drive(future: impl Future<Output = u8>) -> u8 {
        let mut future = std::pin::pin!(future);
        loop {
            std::hint::black_box(&*future);
            if let std::task::Poll::Ready(total) = support::poll_once(future.as_mut()) {
                return total;
            }
        }
    }
    assert_eq!([drive(in_room()), drive(future_size::boxed(count))], [3, 3]);
}
