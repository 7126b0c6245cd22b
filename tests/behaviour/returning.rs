//! Plain fns that return `impl Future`.

use std::future::ready;
use std::panic::Location;

use future_size::{auto_box, size_budget};
use futures_lite::future::block_on;
use futures_lite::{Stream, StreamExt, stream};
use support::events::{Noisy, events, note};

const POINTER: usize = size_of::<usize>();

macro_rules! form {
    ($module:ident: $attribute:meta) => {
        #[allow(clippy::manual_async_fn)]
        mod $module {
            use super::*;

            struct Host(Noisy);

            #[$attribute]
            impl Host {
                fn method(
                    self,
                    _: Noisy,
                    (kept, _): (Noisy, Noisy),
                    early: bool,
                ) -> impl Future<Output = u8> + Send {
                    let _local = Noisy("local");
                    note(self.0.0);
                    if early {
                        return later(kept);
                    }
                    later(kept)
                }

                fn generic<T: Send>(
                    &mut self,
                    value: T,
                    _unused: Noisy,
                ) -> impl Future<Output = T> + Send {
                    note("call");
                    async move {
                        note(self.0.0);
                        value
                    }
                }

                fn detached(&self) -> impl Future<Output = u8> + Unpin + 'static {
                    ready(1)
                }

                #[track_caller]
                fn located(&self) -> impl Future<Output = u32> {
                    ready(Location::caller().line())
                }

                fn stream(&self) -> impl Stream<Item = u8> + Unpin {
                    stream::once(1)
                }

                fn cloned(&self) -> impl Future<Output = u8> + Clone {
                    ready(1)
                }
            }

            #[$attribute]
            fn free(bytes: &[u8]) -> impl Future<Output = Result<u8, u8>> + '_ {
                async { Ok(*bytes.first().ok_or(0u8)?) }
            }

            #[test]
            fn the_body_runs_at_the_call_and_drops_its_arguments_there() {
                for early in [false, true] {
                    let pair = (Noisy("kept"), Noisy("left"));
                    let future = Host(Noisy("self")).method(Noisy("wildcard"), pair, early);
                    assert_eq!(events(), ["self", "local", "left", "wildcard", "self"]);
                    assert_eq!((block_on(future), events()), (1, vec!["kept"]));
                }
                let mut host = Host(Noisy("self"));
                let future = host.generic(2, Noisy("unused"));
                assert_eq!(events(), ["call", "unused"]);
                assert_eq!((block_on(future), events()), (2, vec!["self"]));
            }

            #[test]
            fn the_signature_keeps_its_meaning() {
                let host = Host(Noisy(""));
                assert_eq!(block_on(host.located()), line!());
                assert_eq!(block_on(host.stream().next()), Some(1));
                assert_eq!(block_on(host.cloned().clone()), 1);
                assert_eq!(block_on(free(&[])), Err(0));
                let mut detached = host.detached();
                assert_eq!(block_on(&mut detached), 1);
            }
        }
    };
}

async fn later(_kept: Noisy) -> u8 {
    1
}

form!(plain: cfg(all()));
form!(budget: size_budget(64));
form!(unboxed: auto_box);
form!(boxed: auto_box(0));
form!(always: auto_box(always));
form!(inline: auto_box(inline = 16));
form!(erased: auto_box(dyn));

#[test]
fn a_threshold_decides_by_size() {
    #[auto_box]
    fn small() -> impl Future {
        ready([0u8; 100])
    }
    #[auto_box]
    fn large() -> impl Future {
        ready([0u8; 4096])
    }
    trait Job {
        fn run(&self) -> impl Future<Output = [u8; 4096]>;
    }
    #[auto_box]
    impl Job for () {
        fn run(&self) -> impl Future<Output = [u8; 4096]> {
            ready([0; 4096])
        }
    }
    let sizes = [
        size_of_val(&small()),
        size_of_val(&large()),
        size_of_val(&().run()),
    ];
    assert_eq!(sizes, [101, POINTER, POINTER]);
}
