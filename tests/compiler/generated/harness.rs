// The start of each generated program.
#![allow(unused, dropping_copy_types)]

use future_size::{auto_box, compact, size_budget};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::{Context, Poll, Waker};
use std::{borrow::Borrow, cell::RefCell, fmt::Debug, future::Future, pin::Pin, rc::Rc};

thread_local!(static EVENTS: RefCell<Vec<String>> = RefCell::default());

fn note(event: String) {
    EVENTS.with_borrow_mut(|events| events.push(event));
}

pub struct Noisy(u32);

impl Noisy {
    fn touch(&self) -> u32 {
        note(format!("touch {}", self.0));
        self.0
    }

    async fn later(&self) -> u32 {
        Pause(false).await;
        self.touch()
    }
}

impl Drop for Noisy {
    fn drop(&mut self) {
        note(format!("drop {}", self.0));
    }
}

#[repr(align(64))]
pub struct Aligned(Noisy);

struct Pause(bool);

impl Future for Pause {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> {
        match std::mem::replace(&mut self.0, true) {
            true => Poll::Ready(()),
            false => Poll::Pending,
        }
    }
}

pub struct Run {
    size: usize,
    align: usize,
    events: Vec<String>,
}

/// Polls at most `polls` times, and drops the future.
fn drive<F: Future<Output = T>, T: Debug>(future: F, polls: u8) -> Run {
    drive_erased(Box::pin(future), polls);
    Run {
        size: size_of::<F>(),
        align: align_of::<F>(),
        events: EVENTS.take(),
    }
}

fn drive_erased<T: Debug>(mut future: Pin<Box<dyn Future<Output = T> + '_>>, polls: u8) {
    note("created".into());
    for _ in 0..polls {
        let poll = || {
            future
                .as_mut()
                .poll(&mut Context::from_waker(Waker::noop()))
        };
        let poll = catch_unwind(AssertUnwindSafe(poll)).ok();
        note(format!("{:?}", poll));
        if !matches!(poll, Some(Poll::Pending)) {
            break;
        }
    }
}

/// How much larger than the plain future the annotated one may be.
enum Growth {
    None,
    Staging,
    Any,
}

fn compare(name: &str, plain: fn(u8, u8) -> Run, annotated: fn(u8, u8) -> Run, growth: Growth) {
    for exit in 0..4 {
        for polls in 0..10 {
            let [plain, annotated] = [plain, annotated].map(|run| {
                EVENTS.take();
                run(exit, polls)
            });
            assert_eq!(
                annotated.events, plain.events,
                "{name}, exit {exit}, {polls} polls"
            );
            let most = match growth {
                Growth::None => plain.size,
                Growth::Staging => plain.size + plain.align.max(24),
                Growth::Any => usize::MAX,
            };
            assert!(
                annotated.size <= most,
                "{} is {} bytes",
                name,
                annotated.size
            );
        }
    }
}
