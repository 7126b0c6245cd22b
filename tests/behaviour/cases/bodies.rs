use std::fmt::Debug;
use std::panic::Location;

use futures_lite::future::{block_on, yield_now};

#[test]
fn returns_and_the_tail_coerce_to_the_output() {
    annotated! {
        async fn pick(choice: u8) -> Result<Box<dyn Debug>, Box<dyn std::error::Error>> {
            if choice == 0 {
                return Ok(Box::new("zero"));
            }
            "7".repeat(choice.into()).parse::<u8>()?;
            Ok(match choice {
                1 => Box::new([1]),
                _ => Box::new(choice),
            })
        }
    }
    annotated!(async fn text(owned: &mut String) -> &str { owned.push('.'); owned });
    let shown = [0, 1, 2, 3].map(|choice| format!("{:?}", block_on(pick(choice)).ok()));
    assert_eq!(shown, ["Some(\"zero\")", "Some([1])", "Some(2)", "None"]);
    assert_eq!(block_on(text(&mut String::new())), ".");
}

#[test]
fn a_body_may_be_empty_or_diverge() {
    annotated!(async fn nothing() {});
    annotated! {
        async fn count(mut left: u8) -> impl Debug {
            'counting: loop {
                left -= 1;
                if left > 0 { continue 'counting }
                return left;
            }
        }
    }
    block_on(nothing());
    assert_eq!(format!("{:?}", block_on(count(3))), "0");
}

#[test]
fn caller_locations_are_the_bodys_own() {
    annotated! {
        #[allow(ungated_async_fn_track_caller)]
        #[track_caller]
        async fn file() -> u32 { Location::caller().line() }
    }
    let call = line!();
    assert!(block_on(file()) < call);
}

#[test]
fn over_aligned_state_stays_in_place() {
    #[repr(align(512))]
    struct Page(u8);
    annotated! {
        async fn addresses() -> (usize, usize) {
            let page = Page(1);
            let before = (&raw const page.0).addr();
            yield_now().await;
            (before, (&raw const page.0).addr())
        }
    }
    for future in [addresses(), addresses(), addresses()] {
        let (before, after) = block_on(future);
        assert_eq!((after, after % 512), (before, 0));
    }
}

#[test]
fn an_item_in_the_body_exists_once() {
    trait Marked {
        const MARK: u8;
    }
    annotated! {
        #[allow(non_local_definitions)]
        async fn next() -> usize {
            static CALLS: std::sync::atomic::AtomicUsize = std::sync::atomic::AtomicUsize::new(0);
            impl Marked for () { const MARK: u8 = 1; }
            CALLS.fetch_add(1, std::sync::atomic::Ordering::Relaxed)
        }
    }
    assert_eq!((block_on(next()), block_on(next()), <()>::MARK), (0, 1, 1));
}
