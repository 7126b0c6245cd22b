//! What a trait object cannot keep: auto traits that follow the body, and a trait's own signatures.

use std::panic::UnwindSafe;
use std::rc::Rc;

use futures_lite::future::{block_on, yield_now};

/// Whether an expression's type has a trait: the inherent method wins where its bound holds.
macro_rules! is {
    ($value:expr, $bound:path) => {{
        struct Probe<T>(T);
        #[allow(dead_code)]
        trait Otherwise {
            fn holds(&self) -> bool {
                false
            }
        }
        impl<T> Otherwise for Probe<T> {}
        #[allow(dead_code)]
        impl<T: $bound> Probe<T> {
            fn holds(&self) -> bool {
                true
            }
        }
        Probe($value).holds()
    }};
}

#[test]
fn auto_traits_follow_the_body() {
    annotated!(async fn echo<T>(value: T) -> T { yield_now().await; value });
    annotated!(async fn made_late() -> Rc<u8> { yield_now().await; Rc::new(1) });
    annotated!(async fn counts(cell: std::cell::Cell<u8>) -> u8 { cell.get() });
    assert!(is!(echo(1), Send) && is!(echo(1), Sync) && is!(made_late(), Send));
    assert!(!is!(echo(Rc::new(1)), Send));
    assert!(is!(counts(1.into()), Send) && !is!(counts(1.into()), Sync));
    assert!(is!(counts(1.into()), UnwindSafe));
    assert!(!is!(echo(1), Unpin) && !is!(made_late(), Unpin));
}

mod store {
    pub(super) trait Keyed {
        type Key;
    }

    annotated! {
        pub(super) trait Store<Query>: Keyed {
            type Value;
            const LIMIT: usize = 4;
            async fn get(&self, query: Query) -> Option<Self::Value>;
            fn count(&self, key: Self::Key) -> impl Future<Output = usize> + Send;
            async fn open() -> Option<Self> where Self: Sized;
            async fn has(&self, query: Query) -> bool { self.get(query).await.is_some() }
        }
    }
}

struct Words<'a>(&'a [&'a str]);

impl store::Keyed for Words<'_> {
    type Key = char;
}

annotated! {
    // The trait is not in scope, and its header elides lifetimes.
    impl store::Store<&str> for Words<'_> {
        type Value = usize;
        async fn get(&self, query: &str) -> Option<Self::Value> {
            self.0.iter().take(Self::LIMIT).position(|word| *word == query)
        }
        async fn count(&self, key: Self::Key) -> usize {
            usize::from(self.has(&key.to_string()).await)
        }
        async fn open() -> Option<Self> { Some(Self(&["a", "b"])) }
    }
}

#[test]
fn traits_and_their_impls_work() {
    use store::Store;
    let words = block_on(Words::open()).unwrap();
    assert_eq!(block_on(words.get("b")), Some(1));
    assert_eq!((block_on(words.count('a')), block_on(words.count('c'))), (1, 0));
}

#[test]
fn methods_of_one_name_reach_their_own_impls() {
    trait Handle<M> {
        async fn handle(&self, message: M) -> String;
    }
    struct Actor;
    annotated!(impl Actor { async fn handle(&self) -> &str { "inherent" } });
    annotated!(impl Handle<u8> for Actor { async fn handle(&self, n: u8) -> String { format!("{n} {}", self.handle().await) } });
    annotated!(impl Handle<bool> for Actor { async fn handle(&self, b: bool) -> String { format!("{b} {}", Handle::handle(self, 1u8).await) } });
    annotated!(impl<T: ToString> Handle<T> for [u8] { async fn handle(&self, any: T) -> String { any.to_string() } });
    assert_eq!(block_on(Handle::handle(&Actor, true)), "true 1 inherent");
    assert_eq!(block_on([0u8].handle('x')), "x");
}

#[test]
fn a_deep_chain_stays_within_the_recursion_limit() {
    macro_rules! chain {
        ($last:ident) => { async fn $last() -> u32 { 0 } };
        ($name:ident $next:ident $($rest:ident)*) => {
            annotated!(async fn $name() -> u32 { $next().await + 1 });
            chain!($next $($rest)*);
        };
    }
    chain!(a b c d e f g h i j k l m n o p q r s t u v w x end);
    assert!(is!(a(), Send));
    assert_eq!(block_on(a()), 24);
}

#[test]
fn an_impl_matches_its_traits_lifetimes() {
    trait Count {
        async fn words(&self, all: impl Iterator<Item = &str>) -> usize;
        async fn label<'a>(&self) -> &'a str;
        async fn pick<'a, 'b: 'a>(self, long: &'b u8, short: &'a u8) -> &'a u8;
        async unsafe fn raw(&self, other: Option<Self>) -> impl Copy
        where
            Self: Sized;
    }
    annotated! {
        impl Count for &u8 {
            async fn words(&self, all: impl Iterator<Item = &str>) -> usize { all.count() }
            async fn label<'a>(&self) -> &'a str { "label" }
            async fn pick<'a, 'b: 'a>(self, long: &'b u8, short: &'a u8) -> &'a u8 { long.max(short) }
            async unsafe fn raw(&self, other: Option<Self>) -> impl Copy { other.is_some() }
        }
    }
    let one = &1;
    assert_eq!(block_on(one.words("a b".split(' '))), 2);
    assert_eq!((block_on(one.label()), block_on(one.pick(&1, &2))), ("label", &2));
    // SAFETY: it asks nothing of its caller.
    assert_eq!(size_of_val(&block_on(unsafe { one.raw(None) })), 1);
}

#[test]
fn a_trait_may_have_bounds_beyond_its_supertraits() {
    trait Message {}
    trait Handler<M>
    where
        M: Message,
        Self::Reply: Clone,
    {
        type Reply;
        async fn handle(&self, message: M) -> Self::Reply;
    }
    impl Message for bool {}
    annotated! {
        impl Handler<bool> for u8 {
            type Reply = u8;
            async fn handle(&self, message: bool) -> Self::Reply { self + u8::from(message) }
        }
    }
    assert_eq!(block_on(1.handle(true)), 2);
}

#[test]
fn an_output_may_list_what_it_captures() {
    annotated! {
        async fn letters<'a>(text: &'a str, _: &u8, _owned: String) -> impl Iterator<Item = char> + use<'a> {
            text.chars()
        }
    }
    let letters = block_on(letters("ab", &u8::default(), String::new()));
    assert_eq!(letters.count(), 2);
}
