use std::fmt::{Debug, Display};

use futures_lite::future::{block_on, yield_now};

#[test]
fn borrows_need_not_be_related() {
    annotated! {
        async fn split<'a>(into: &mut Vec<&'a str>, text: &'a str, by: Option<&str>) -> &'a str {
            yield_now().await;
            into.extend(text.split(by.unwrap()));
            into[0]
        }
    }
    let (text, mut parts) = (String::from("a,b"), Vec::new());
    let first = block_on(split(&mut parts, &text, Some(&String::from(","))));
    assert_eq!((first, parts), ("a", vec!["a", "b"]));
}

#[test]
fn one_borrow_stays_higher_ranked() {
    async fn serve<T>(handler: impl AsyncFn(&str, T) -> usize, extra: T) -> usize {
        handler(&String::from("abc"), extra).await
    }
    annotated!(async fn concrete(request: &str, extra: u8) -> usize { request.len() + usize::from(extra) });
    annotated!(async fn generic<T>(request: &str, _: T) -> usize { request.len() });
    assert_eq!(block_on(serve(concrete, 1)), 4);
    assert_eq!(block_on(serve(generic, &String::new())), 3);
}

#[test]
fn type_and_const_parameters_can_be_given_or_inferred() {
    annotated!(async fn width<T, const N: usize>() -> usize { size_of::<T>() * N });
    annotated! {
        async fn show<T>(value: T, suffix: &(impl Display + ?Sized)) -> String where T: Display {
            format!("{value}{suffix}")
        }
    }
    assert_eq!(block_on(width::<u32, 2>()), 8);
    assert_eq!(block_on(show::<&str>(&String::from("a"), "b")), "ab");
}

#[test]
fn impl_trait_arguments_may_elide_lifetimes() {
    annotated! {
        async fn total(words: impl Iterator<Item = &str>, weigh: Option<impl Fn(&str) -> usize>) -> usize {
            words.map(weigh.unwrap()).sum()
        }
    }
    assert_eq!(block_on(total(String::from("ab c").split(' '), Some(str::len))), 3);
}

#[test]
fn fn_types_and_trait_objects_keep_their_own_lifetimes() {
    annotated! {
        async fn apply(
            first: fn(&str) -> &str,
            second: Box<dyn for<'x> Fn(&'x str) -> &'x str + '_>,
            shown: &mut dyn Debug,
        ) -> String {
            second(first(&format!(" {shown:?} "))).to_owned()
        }
    }
    assert_eq!(block_on(apply(str::trim_end, Box::new(str::trim_start), &mut 1)), "1");
}

#[test]
fn the_output_may_be_opaque() {
    annotated!(async fn cutter(at: usize) -> impl Fn(&str) -> &str { move |text| &text[at..] });
    annotated! {
        async fn evens<T: Copy + Into<u8>>(all: &[T]) -> Option<impl Iterator<Item = &T>> {
            all.first()?;
            Some(all.iter().filter(|&&value| value.into() & 1 == 0))
        }
    }
    assert_eq!(block_on(cutter(1))(&String::from("abc")), "bc");
    assert_eq!(block_on(evens(&[1u8, 2, 4])).unwrap().count(), 2);
}

#[test]
fn the_output_may_be_uninhabited() {
    annotated!(async fn forever() -> ! { loop { yield_now().await } });
    annotated!(async fn infallible() -> std::convert::Infallible { forever().await });
    assert!(support::poll_once(std::pin::pin!(infallible())).is_pending());
}

#[test]
fn parameters_may_be_any_pattern() {
    struct Point {
        x: u8,
        y: u8,
    }
    annotated! {
        async fn sum(
            Point { x, y: mut down }: Point,
            &[first, .., last]: &[u8; 3],
            (Ok(either) | Err(either)): Result<u8, u8>,
            whole @ (part, _): (u8, u8),
            (ref mut text,): (String,),
            r#type: u8,
        ) -> usize {
            down += 1;
            text.push('x');
            usize::from(x + down + first + last + either + whole.1 + part + r#type) + text.len()
        }
    }
    let future = sum(Point { x: 1, y: 1 }, &[1, 9, 1], Err(1), (1, 1), (String::new(),), 1);
    assert_eq!(block_on(future), 10);
}

#[test]
fn parameters_may_be_configured_out() {
    annotated! {
        async fn pick<#[cfg(any())] Gone: Missing>(
            #[cfg(any())] value: &Gone,
            #[cfg(test)] value: &u8,
            #[cfg_attr(test, cfg(any()), allow(unused))] indirect: Unknown,
            #[cfg_attr(test, expect(unused_variables))] spare: u8,
        ) -> &u8 {
            value
        }
    }
    assert_eq!(block_on(pick(&1, 2)), &1);
}

#[test]
fn an_unsafe_fn_stays_unsafe() {
    annotated! {
        async unsafe fn read(source: *const u8) -> u8 {
            // SAFETY: the caller's promise.
            unsafe { *source }
        }
    }
    // SAFETY: the pointer is valid while the future runs.
    assert_eq!(block_on(unsafe { read(&7) }), 7);
}

#[test]
fn there_is_no_limit_on_arguments() {
    annotated! {
        #[allow(clippy::too_many_arguments)]
        async fn r#last(
            _: u8, _: u8, _: u8, _: u8, _: u8, _: u8, _: u8, _: u8, _: u8,
            _: u8, _: u8, _: u8, _: u8, _: u8, _: u8, _: u8, _: u8, last: u8,
        ) -> u8 {
            last
        }
    }
    assert_eq!(block_on(last(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1)), 1);
}

#[test]
fn a_fn_may_have_an_abi() {
    annotated! {
        #[allow(improper_ctypes_definitions)]
        async extern "C" fn echo(value: u8) -> u8 { value }
    }
    assert_eq!(block_on(echo(1)), 1);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn the_body_has_the_fns_target_features() {
    annotated! {
        #[target_feature(enable = "sse2")]
        async unsafe fn zero() -> i32 {
            use std::arch::x86_64::{_mm_cvtsi128_si32, _mm_setzero_si128};
            #[allow(unused_unsafe)]
            // SAFETY: the feature is enabled.
            unsafe { _mm_cvtsi128_si32(_mm_setzero_si128()) }
        }
    }
    // SAFETY: every x86-64 processor has SSE2.
    assert_eq!(block_on(unsafe { zero() }), 0);
}
