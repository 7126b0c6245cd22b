//! The attributes on `impl` and `trait` blocks, and beside each other.

use future_size::{auto_box, size_budget};
use futures_lite::future::block_on;

const POINTER: usize = size_of::<usize>();

struct Client;

#[auto_box(64)]
#[size_budget(64)]
impl Client {
    #![allow(clippy::unused_async)]

    const ROOM: usize = { 100 + 100 };

    fn not_async<const N: usize>() -> Option<std::array::IntoIter<u8, { 1 + 1 }>> {
        None
    }

    async fn small(&self, _: [u8; 8]) {}

    async fn large(&self, _: [u8; 100]) {}

    async fn generic<T>(&self, _: T) {}

    #[auto_box(skip)]
    #[size_budget(skip)]
    async fn skipped(&self, _: [u8; 100]) {}

    #[cfg_attr(test, auto_box(Self::ROOM), size_budget(Self::ROOM))]
    async fn overridden(&self, _: [u8; 100]) {}

    #[cfg_attr(not(test), auto_box(skip))]
    async fn not_overridden(&self, _: [u8; 100]) {}

    #[cfg(any())]
    async fn absent(&self, _: Missing) {}
}

#[test]
fn a_block_covers_each_async_fn() {
    assert_eq!(size_of_val(&Client.small([0; 8])), 24);
    assert_eq!(size_of_val(&Client.large([0; 100])), POINTER);
    assert_eq!(size_of_val(&Client.generic(())), POINTER);
    assert!(Client::not_async::<0>().is_none());
}

#[test]
fn a_fns_own_attribute_overrides_its_blocks() {
    assert!(size_of_val(&Client.skipped([0; 100])) > 100);
    assert!(size_of_val(&Client.overridden([0; 100])) > 100);
    assert_eq!(size_of_val(&Client.not_overridden([0; 100])), POINTER);
}

#[test]
fn a_bare_auto_box_takes_the_budget_as_its_threshold_in_either_order() {
    #[auto_box]
    #[size_budget(101)]
    async fn fits(_: [u8; 100]) {}
    #[auto_box]
    #[size_budget(100)]
    async fn box_first(_: [u8; 100]) {}
    #[size_budget(100)]
    #[auto_box]
    async fn budget_first(_: [u8; 100]) {}
    #[size_budget(4096)]
    #[auto_box]
    async fn above_the_default(_: [u8; 3000]) {}
    assert_eq!(size_of_val(&fits([0; 100])), 101);
    assert_eq!(size_of_val(&box_first([0; 100])), POINTER);
    assert_eq!(size_of_val(&budget_first([0; 100])), POINTER);
    assert_eq!(size_of_val(&above_the_default([0; 3000])), 3001);
}

#[test]
fn renamed_attributes_still_work_together() {
    use future_size::{auto_box as shrink, size_budget as limit};
    #[limit(100)]
    #[shrink]
    async fn large(_: [u8; 100]) {}
    assert_eq!(size_of_val(&large([0; 100])), POINTER);
}

#[test]
fn a_block_covers_fns_that_arrive_as_fragments() {
    macro_rules! service {
        ($name:ty, $body:block, $($item:item)*) => {
            #[auto_box(always)]
            impl $name {
                async fn first() -> u8 $body
                $(#[inline] $item)*
            }
        };
    }
    struct Service;
    service! { Service, { 1 }, async fn second() -> u8 { 2 } async fn third() -> u8 { 3 } }
    assert_eq!(block_on(Service::first()) + block_on(Service::second()), 3);
    assert_eq!(size_of_val(&Service::first()), POINTER);
    assert_eq!(size_of_val(&Service::third()), POINTER);
}

#[test]
fn a_budget_may_be_a_const_of_a_trait_that_is_out_of_scope() {
    mod api {
        pub(super) trait Job {
            const LIMIT: usize = 64;
            async fn run(&self) -> u8;
        }
    }
    #[size_budget(Self::LIMIT)]
    impl api::Job for Client {
        async fn run(&self) -> u8 {
            1
        }
    }
    assert_eq!(block_on(api::Job::run(&Client)), 1);
}

#[test]
fn a_const_that_only_an_attribute_names_is_not_dead_code() {
    const BUDGET: usize = 8;
    const THRESHOLD: usize = 0;
    #[size_budget(BUDGET)]
    async fn budgeted() {}
    #[auto_box(THRESHOLD)]
    async fn boxed() {}
    assert_eq!(
        (size_of_val(&budgeted()), size_of_val(&boxed())),
        (1, POINTER)
    );
}
