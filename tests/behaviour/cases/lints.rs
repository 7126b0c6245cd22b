//! Warnings are denied, so each `#[expect]` here fails the build if its lint is lost.

#![forbid(unsafe_code, unused_braces, unused_parens)]
#![deny(single_use_lifetimes, unused_lifetimes, unused_qualifications, unused_results)]
#![deny(clippy::pedantic, clippy::shadow_same)]

use futures_lite::future::{block_on, yield_now};

struct Service;

annotated! {
    #[expect(dead_code)]
    async fn never_called() { yield_now().await }
}

impl Service {
    annotated! {
        #[expect(dead_code, unused_variables, reason = "one for the name, one for the body")]
        async fn never_called(&self, spare: u8) { yield_now().await }
    }
}

annotated! {
    impl Service {
        #[expect(dead_code)]
        async fn never_called_either(&self) { yield_now().await }

        #[deprecated]
        async fn legacy(&self, _reserved: String) -> u8 {
            yield_now().await;
            1
        }
    }
}

#[test]
fn deprecation_warns_only_the_caller() {
    #[expect(deprecated)]
    let future = Service.legacy(String::new());
    assert_eq!(block_on(future), 1);
}

#[test]
fn a_future_that_is_not_awaited_is_reported() {
    annotated!(async fn fail() { yield_now().await; panic!("must not start") });
    #[expect(unused_must_use)]
    {
        fail();
    }
}

#[test]
fn parameters_keep_their_lints_and_levels() {
    annotated! {
        async fn first(#[expect(unused_mut)] mut used: u8, #[expect(unused_variables)] spare: u8) -> u8 {
            yield_now().await;
            used
        }
    }
    assert_eq!(block_on(first(1, 2)), 1);
}

#[test]
fn inner_attributes_cover_the_whole_fn() {
    annotated! {
        async fn Triple(Value: u8) -> u8 {
            //! Multiplies by three.
            #![allow(non_snake_case)]
            yield_now().await;
            Value * 3
        }
    }
    assert_eq!(block_on(Triple(2)), 6);
}

#[test]
fn a_field_that_only_drop_reads_is_not_an_unused_assignment() {
    struct Transaction(u8);
    impl Drop for Transaction {
        fn drop(&mut self) {
            assert_eq!(self.0, 1);
        }
    }
    impl Transaction {
        annotated!(async fn commit(mut self) { yield_now().await; self.0 = 1; });
        annotated!(async fn count(mut self) { yield_now().await; self.0 += 1; });
        annotated! {
            #[expect(unused_mut)]
            async fn finished(mut self) -> bool { yield_now().await; self.0 >= 1 }
        }
    }
    block_on(Transaction(0).commit());
    block_on(Transaction(0).count());
    assert!(block_on(Transaction(1).finished()));
}
