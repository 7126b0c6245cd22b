//! The helpers in `core`.

use future_size::{assert_future_size, boxed, size_of_future, within_budget};
use futures_lite::future::block_on;

struct Client;

impl Client {
    async fn get<T>(&self, path: &str, _: T) -> usize {
        path.len()
    }
}

const LIMIT: usize = 32;
assert_future_size!(Client::get::<u8>, LIMIT);

#[test]
fn size_of_future_is_const_and_exact() {
    const SIZE: usize = size_of_future(&Client::get::<[u8; 100]>);
    assert_eq!(SIZE, size_of_val(&Client.get("", [0u8; 100])));
    assert_eq!(size_of_future(&|| async {}), 1);
}

#[test]
fn boxed_is_a_pointer_and_unpin_and_outlives_its_closure() {
    fn detached<F: Unpin + Send + 'static>(future: F) -> F {
        future
    }
    let path = String::from("abc");
    let future = detached(boxed(|| Client.get("", path.clone())));
    assert_eq!(size_of_val(&future), size_of::<usize>());
    assert_eq!(block_on(future), 0);
}

#[test]
fn within_budget_returns_its_future_and_keeps_its_temporaries() {
    let future = async { within_budget!(32, Client.get(&String::from("abc"), ())).await };
    assert_eq!(block_on(future), 3);
}
