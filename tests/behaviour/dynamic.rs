//! `#[auto_box(dyn)]`.

use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;

use future_size::auto_box;
use futures_lite::future::{block_on, yield_now};

type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

#[test]
fn the_lifetime_is_static_or_the_one_borrows_own() {
    #[auto_box(dyn)]
    async fn owned(text: String, _: &'static str) -> usize {
        text.len()
    }
    #[auto_box(dyn)]
    async fn borrowed(words: &mut [&str], _: u8) -> usize {
        words.len()
    }
    let owned: fn(String, &'static str) -> BoxFuture<'static, usize> = owned;
    let borrowed: for<'a> fn(&'a mut [&str], u8) -> BoxFuture<'a, usize> = borrowed;
    assert_eq!(block_on(owned("ab".into(), "")), 2);
    assert_eq!(block_on(borrowed(&mut ["a"], 0)), 1);
}

#[test]
fn without_send_the_body_may_hold_anything() {
    #[auto_box(dyn, ?Send)]
    async fn local() -> u8 {
        let shared = Rc::new(1);
        yield_now().await;
        *shared
    }
    let future: Pin<Box<dyn Future<Output = u8>>> = local();
    assert_eq!(block_on(future), 1);
}

#[auto_box(dyn)]
trait Store<Key: Send> {
    type Value: Send;

    async fn get(&self, key: Key) -> Option<Self::Value>;
    async fn put(&mut self, label: &str, value: Self::Value);
    async fn close(self: Box<Self>) -> usize;
    async fn open(key: Key) -> Self
    where
        Self: Sized;

    async fn has(&self, key: Key) -> bool {
        self.get(key).await.is_some()
    }

    async fn put_unlabelled(&mut self, value: Self::Value) {
        self.put("", value).await;
    }

    async fn owners(self: Arc<Self>) -> usize {
        Arc::strong_count(&self)
    }
}

// Its signatures have `usize` and `T` where the trait's have `Key` and `Self::Value`.
#[auto_box(dyn)]
impl<T: Copy + Send + Sync> Store<usize> for Vec<T> {
    type Value = T;

    async fn get(&self, key: usize) -> Option<T> {
        self[..].get(key).copied()
    }

    async fn put(&mut self, _: &str, value: T) {
        self.push(value);
    }

    async fn close(self: Box<Self>) -> usize {
        self.len()
    }

    async fn open(capacity: usize) -> Self {
        Self::with_capacity(capacity)
    }
}

#[test]
fn a_trait_becomes_usable_as_a_trait_object() {
    let text = String::from("short-lived");
    let words: Vec<&str> = block_on(Store::open(1));
    let mut store: Box<dyn Store<usize, Value = &str> + Send + Sync> = Box::new(words);
    block_on(store.put_unlabelled(&text));
    assert_eq!(block_on(store.get(0)), Some("short-lived"));
    assert!(!block_on(store.has(1)));
    assert_eq!(block_on(store.close()), 1);
    assert_eq!(block_on(Arc::new(vec![0]).owners()), 1);
}

#[test]
fn the_attribute_may_go_on_each_method_instead() {
    trait Greet {
        #[auto_box(dyn)]
        async fn name(&self, fallback: &str) -> String;

        #[auto_box(dyn)]
        async fn greet(&self) -> String {
            format!("hello {}", self.name("you").await)
        }
    }
    impl Greet for () {
        #[auto_box(dyn)]
        async fn name(&self, fallback: &str) -> String {
            fallback.to_owned()
        }
    }
    assert_eq!(block_on((&() as &(dyn Greet + Sync)).greet()), "hello you");
}

#[test]
fn it_implements_a_trait_that_spells_out_its_box() {
    trait Task {
        fn run(&self, times: u8) -> BoxFuture<'_, u8>;
    }
    #[auto_box(dyn)]
    impl Task for u8 {
        async fn run(&self, times: u8) -> u8 {
            self * times
        }
    }
    assert_eq!(block_on(2.run(3)), 6);
}
