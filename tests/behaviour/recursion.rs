//! A fn that plainly calls itself is boxed; one that only shares a name with its callee is not.

use future_size::auto_box;
use futures_lite::future::block_on;

fn sendable<F: Send>(future: F) -> F {
    future
}

struct Counter;

impl Counter {
    #[auto_box]
    async fn by_method(&self, n: u8) -> u8 {
        if n == 0 {
            0
        } else {
            self.by_method(n - 1).await + 1
        }
    }

    #[auto_box]
    async fn by_path(n: u8) -> u8 {
        if n == 0 {
            0
        } else {
            Self::by_path(n - 1).await + 1
        }
    }
}

#[auto_box]
impl Counter {
    async fn by_type(n: u8) -> u8 {
        if n == 0 {
            0
        } else {
            Counter::by_type(n - 1).await + 1
        }
    }
}

#[test]
fn a_fn_may_call_itself() {
    #[auto_box]
    async fn free(n: u8) -> u8 {
        if n == 0 {
            0
        } else {
            std::cmp::max(free(n - 1).await + 1, 0)
        }
    }
    assert_eq!(block_on(sendable(free(3))), 3);
    assert_eq!(block_on(sendable(Counter.by_method(3))), 3);
    assert_eq!(block_on(sendable(Counter::by_path(3))), 3);
    assert_eq!(block_on(sendable(Counter::by_type(3))), 3);
}

#[test]
fn one_always_breaks_a_cycle() {
    #[auto_box(always)]
    async fn is_even(n: u8) -> bool {
        n == 0 || is_odd(n - 1).await
    }
    #[auto_box]
    async fn is_odd(n: u8) -> bool {
        n != 0 && is_even(n - 1).await
    }
    assert!(block_on(sendable(is_odd(7))));
}

#[test]
fn a_callee_of_the_same_name_is_not_recursion() {
    mod other {
        pub(super) async fn by_path() {}
        pub(super) async fn imported() {}
    }
    #[auto_box]
    async fn by_path() {
        other::by_path().await;
    }
    #[auto_box]
    async fn imported() {
        use other::imported;
        imported().await;
    }
    #[auto_box]
    async fn nested() {
        nested();
        fn nested() {}
    }
    #[auto_box]
    async fn local() {
        let local = |_| ();
        local(0);
    }
    #[auto_box]
    async fn len() -> usize {
        "abc".len()
    }
    #[auto_box]
    async fn drop() {
        std::mem::drop(String::new());
    }
    struct Client;
    impl Client {
        #[auto_box]
        async fn local(_: u8) {
            local().await;
        }
    }
    let sizes = [
        size_of_val(&by_path()),
        size_of_val(&imported()),
        size_of_val(&nested()),
        size_of_val(&local()),
        size_of_val(&len()),
        size_of_val(&drop()),
        size_of_val(&Client::local(0)),
    ];
    assert_eq!(sizes, [2, 2, 1, 1, 1, 1, 3]);
}
