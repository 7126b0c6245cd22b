//! Beside other crates' macros, in both orders. That budgets fire there is in `tests/compiler`.

use std::sync::Mutex;

use async_recursion::async_recursion;
use async_trait::async_trait;
use future_size::{auto_box, size_budget};
use futures_lite::future::{block_on, yield_now};
use support::events::{events, note};
use tower_service::Service;
use tracing::{Event, Metadata, Subscriber, instrument, span};

const POINTER: usize = size_of::<usize>();

/// Notes the name of a span each time it is entered.
#[derive(Default)]
struct Recorder(Mutex<Vec<&'static str>>);

impl Subscriber for Recorder {
    fn new_span(&self, span: &span::Attributes<'_>) -> span::Id {
        let mut names = self.0.lock().unwrap();
        names.push(span.metadata().name());
        span::Id::from_u64(names.len() as u64)
    }

    fn enter(&self, id: &span::Id) {
        note(self.0.lock().unwrap()[id.into_u64() as usize - 1]);
    }

    fn exit(&self, _: &span::Id) {
        note("exit");
    }

    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn record(&self, _: &span::Id, _: &span::Record<'_>) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn event(&self, _: &Event<'_>) {}
}

/// A module with a fn and a method named `work`, under some attributes.
macro_rules! traced {
    ($module:ident: $(#[$attribute:meta])*) => {
        mod $module {
            use super::*;

            $(#[$attribute])*
            pub(super) async fn work(id: u8) {
                note("first poll");
                yield_now().await;
                note("second poll");
            }

            pub(super) struct Worker;

            impl Worker {
                $(#[$attribute])*
                pub(super) async fn work(&self, id: u8) {
                    note("first poll");
                    yield_now().await;
                    note("second poll");
                }
            }

            impl std::fmt::Debug for Worker {
                fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                    Ok(())
                }
            }

            pub(super) fn trace() -> Vec<&'static str> {
                tracing::subscriber::with_default(Recorder::default(), || {
                    block_on(work(1));
                    block_on(Worker.work(1));
                });
                events()
            }
        }
    };
}

traced!(reference: #[instrument]);
traced!(budget_above: #[size_budget(4096)] #[instrument]);
traced!(budget_below: #[instrument] #[size_budget(4096)]);
traced!(box_above: #[auto_box(32)] #[instrument]);
traced!(box_below: #[instrument] #[auto_box(32)]);
traced!(around: #[size_budget(32)] #[instrument] #[auto_box]);
traced!(dyn_above: #[auto_box(dyn)] #[instrument]);

#[test]
fn a_span_keeps_the_fns_name_and_covers_every_poll() {
    let expected = reference::trace();
    assert_eq!(
        expected[..6],
        ["work", "first poll", "exit", "work", "second poll", "exit"]
    );
    for trace in [
        budget_above::trace,
        budget_below::trace,
        box_above::trace,
        box_below::trace,
        around::trace,
        dyn_above::trace,
    ] {
        assert_eq!(trace(), expected);
    }
}

#[test]
fn a_spans_bytes_count_toward_the_threshold() {
    assert_eq!(size_of_val(&box_above::work(1)), POINTER);
    assert_eq!(size_of_val(&box_below::work(1)), POINTER);
    assert_eq!(size_of_val(&around::Worker.work(1)), POINTER);
}

#[test]
fn async_trait_works_in_either_order() {
    #[auto_box]
    #[size_budget(1024)]
    #[async_trait]
    trait Job: Sync {
        async fn run(&self, by: &u8) -> u8;
        async fn twice(&self) -> u8 {
            self.run(&2).await
        }
    }
    #[async_trait]
    #[size_budget(1024)]
    #[auto_box]
    impl Job for u8 {
        #[instrument]
        async fn run(&self, by: &u8) -> u8 {
            self * by
        }
    }
    #[async_trait]
    impl Job for () {
        #[size_budget(1024)]
        #[auto_box(always)]
        async fn run(&self, by: &u8) -> u8 {
            *by
        }
    }
    assert_eq!(
        [&3u8 as &dyn Job, &()].map(|job| block_on(job.twice())),
        [6, 2]
    );
}

#[test]
fn async_recursion_works_in_either_order() {
    #[size_budget(1024)]
    #[auto_box]
    #[async_recursion]
    async fn above(n: u8) -> u8 {
        if n == 0 { 0 } else { below(n - 1).await + 1 }
    }
    #[async_recursion]
    #[size_budget(1024)]
    #[auto_box]
    async fn below(n: u8) -> u8 {
        if n == 0 { 0 } else { above(n - 1).await + 1 }
    }
    assert_eq!(block_on(above(5)), 5);
}

#[test]
fn an_entry_point_still_runs_its_body() {
    #[size_budget(1024)]
    #[tokio::main(flavor = "current_thread")]
    async fn budgeted() -> Result<u8, std::num::ParseIntError> {
        Ok("1".parse::<u8>()? + 1)
    }
    #[auto_box(always)]
    #[instrument]
    #[tokio::main(flavor = "current_thread")]
    async fn boxed(value: impl std::fmt::Debug) -> impl std::fmt::Display {
        format!("{value:?}")
    }
    assert_eq!(budgeted(), Ok(2));
    assert_eq!(boxed(3).to_string(), "3");
}

#[auto_box(0)]
#[cfg_attr(test, size_budget(1024))]
#[tokio::test]
#[should_panic = "the body ran"]
async fn a_tokio_test_runs() {
    yield_now().await;
    panic!("the body ran");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_future_can_be_spawned() {
    #[auto_box]
    async fn sum(bytes: [u8; 4096]) -> usize {
        yield_now().await;
        bytes.map(usize::from).iter().sum()
    }
    assert_eq!(tokio::spawn(sum([1; 4096])).await.unwrap(), 4096);
}

#[tokio::test]
async fn a_fn_can_be_an_axum_handler() {
    use axum::extract::{Path, Request, State};
    use axum::http::StatusCode;
    #[auto_box(0)]
    async fn boxed(State(base): State<u16>, Path(offset): Path<u16>) -> StatusCode {
        StatusCode::from_u16(base + offset).unwrap()
    }
    #[size_budget(64)]
    async fn budgeted() -> impl axum::response::IntoResponse {
        StatusCode::IM_A_TEAPOT
    }
    let mut router = axum::Router::new()
        .route("/{offset}", axum::routing::get(boxed))
        .route("/", axum::routing::get(budgeted))
        .with_state(200);
    for (path, status) in [("/2", 202), ("/", 418)] {
        let request = Request::get(path).body(String::new()).unwrap();
        assert_eq!(router.call(request).await.unwrap().status(), status);
    }
}
