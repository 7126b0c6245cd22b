//! What `#[compact]` saves, alone and beside the other attributes.

use std::future::ready;
use std::hint::black_box;
use std::pin::pin;

use future_size::{auto_box, compact, size_budget};
use futures_lite::future::{block_on, yield_now};

type Page = [u8; 4096];

async fn work() -> u8 {
    let buffer = [3u8; 4000];
    yield_now().await;
    black_box(&buffer)[0]
}

#[compact]
async fn wrap<F: Future>(inner: F) -> F::Output {
    inner.await
}

#[test]
fn each_wrapper_adds_a_few_bytes() {
    let future = wrap(wrap(wrap(wrap(work()))));
    assert_eq!(size_of_val(&work()), 4002);
    assert!(size_of_val(&future) <= 4002 + 4 * 32);
    assert_eq!(block_on(future), 3);
}

#[test]
fn an_argument_that_is_handed_down_is_stored_once() {
    struct Link;
    trait Connect {
        async fn connect(&self, page: Page) -> u8;
    }
    #[compact]
    impl Connect for Link {
        async fn connect(&self, page: Page) -> u8 {
            yield_now().await;
            black_box(&page)[0]
        }
    }
    impl Link {
        #[compact]
        async fn retry(&self, page: Page, attempts: u8) -> u8 {
            self.connect(page).await + attempts
        }
    }
    #[compact]
    async fn open(page: Page) -> u8 {
        Link.retry(page, 2).await
    }
    assert!(size_of_val(&open([1; 4096])) <= 4250);
    assert_eq!(block_on(open([1; 4096])), 3);
}

#[test]
fn self_by_value_is_stored_once_unless_a_macro_might_see_its_name() {
    #[compact]
    trait Extension: Future + Sized {
        async fn within(self, limit: u8) -> (Self::Output, u8) {
            (self.await, limit)
        }
        async fn pinned(self) -> Self::Output {
            pin!(self).await
        }
        async fn named(self) -> &'static str {
            self.await;
            stringify!(self)
        }
        #[compact(skip)]
        async fn skipped(self) {
            self.await;
        }
    }
    impl<F: Future> Extension for F {}
    assert!(size_of_val(&work().within(1).pinned()) < 4100);
    assert!(size_of_val(&work().skipped()) > 8000);
    assert_eq!(block_on(work().within(1).pinned()), (3, 1));
    assert_eq!(block_on(ready(()).named()), "self");
}

#[test]
fn only_the_receiver_is_renamed() {
    #[derive(Debug)]
    struct Text(String);
    #[compact]
    impl Text {
        async fn captured(self) -> String {
            format!("{self:?}") + &self.0
        }
        async fn nested(self) -> usize {
            use std::fmt::{self};
            struct Inner(usize);
            impl Inner {
                fn get(self) -> usize {
                    self.0
                }
            }
            let _: fmt::Result = Ok(());
            Inner(self.0.len()).get() + usize::from(self::work().await)
        }
        #[expect(unused_variables)]
        async fn shadowed(self, self_: Self) -> String {
            self.0
        }
    }
    let text = |text: &str| Text(text.to_owned());
    assert_eq!(block_on(text("a").captured()), "Text(\"a\")a");
    assert_eq!(block_on(text("ab").nested()), 5);
    assert_eq!(block_on(text("a").shadowed(text("b"))), "a");
}

#[test]
fn fns_may_call_each_other() {
    #[compact]
    async fn even(page: Page, n: u8) -> bool {
        n == 0 || Box::pin(odd(page, n - 1)).await
    }
    #[compact]
    async fn odd(page: Page, n: u8) -> bool {
        n != 0 && even(page, n - 1).await
    }
    fn sendable<F: Send>(future: F) -> F {
        future
    }
    assert!(size_of_val(&odd([0; 4096], 0)) < 4200);
    assert!(block_on(sendable(odd([0; 4096], 3))));
}

#[test]
fn it_acts_first_in_any_order() {
    macro_rules! assert_once {
        ($($(#[$attribute:meta])+;)*) => {$({
            $(#[$attribute])*
            async fn store(page: Page) -> u8 {
                yield_now().await;
                black_box(&page)[0]
            }
            assert!(matches!(size_of_val(&store([0; 4096])), 4096..4800));
            assert_eq!(block_on(store([1; 4096])), 1);
        })*};
    }
    assert_once! {
        #[compact] #[size_budget(4200)];
        #[size_budget(4200)] #[compact];
        #[compact] #[auto_box(4200)];
        #[auto_box] #[size_budget(4200)] #[compact];
        #[auto_box(inline = 4200)] #[compact];
    }
}

#[test]
fn a_span_holds_its_own_copy_and_no_more() {
    #[tracing::instrument(skip(page))]
    async fn plain(page: Page) -> u8 {
        yield_now().await;
        page[0]
    }
    #[compact]
    #[tracing::instrument(skip(page))]
    async fn above(page: Page) -> u8 {
        yield_now().await;
        page[0]
    }
    #[tracing::instrument(skip(page))]
    #[compact]
    async fn below(page: Page) -> u8 {
        yield_now().await;
        page[0]
    }
    let page = [1; 4096];
    assert_eq!(size_of_val(&above(page)), size_of_val(&below(page)));
    assert!(size_of_val(&above(page)) + 4000 < size_of_val(&plain(page)));
    assert_eq!(block_on(above(page)) + block_on(below(page)), 2);
}

#[test]
fn a_macros_method_takes_it_beside_a_budget() {
    macro_rules! method {
        () => {
            #[compact]
            #[size_budget(4200)]
            async fn store(&self, page: Page) -> u8 {
                yield_now().await;
                black_box(&page)[0]
            }
        };
    }
    struct Disk;
    impl Disk {
        method!();
    }
    assert_eq!(block_on(Disk.store([1; 4096])), 1);
}
