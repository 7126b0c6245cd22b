//! Each instantiation of a fn that returns `impl Future` gets its own size, and no other's.

use crate::project::{Project, items, sizes};

fn library(source: &str) -> Project {
    Project::library(&format!("use std::future::{{poll_fn, ready}};\n{source}"))
}

#[test]
fn a_combinator_over_an_associated_type_has_its_exact_size() {
    let project = library(
        "pub trait Service {
            type Input;
            fn call(&self) -> impl Future;
            fn echo(&self, input: Self::Input) -> impl Future { ready(input) }
        }
        pub struct Small;
        pub struct Large;
        impl Service for Small {
            type Input = u8;
            fn call(&self) -> impl Future { ready(1u8) }
        }
        impl Service for Large {
            type Input = [u8; 5000];
            fn call(&self) -> impl Future { ready([0u8; 1500]) }
        }
        fn twice<T: Service>(it: &T) -> impl Future { ready((it.call(), it.call())) }
        fn forward<T: Service>(it: &T) -> impl Future { it.call() }
        fn next<T: Iterator>(mut it: T) -> impl Future { ready((it.next(), 0u8)) }
        pub fn all() {
            let _ = (Small.echo(1), Large.echo([0; 5000]));
            let _ = (twice(&Small), twice(&Large), forward(&Large));
            let _ = next(std::iter::once([0u8; 6000]));
        }",
    );
    let expected = sizes([
        ("app::<Small as Service>::call", 2),
        ("app::<Large as Service>::call", 1501),
        ("app::<Small as Service>::echo", 2),
        ("app::<Large as Service>::echo", 5001),
        ("app::twice<Small>", 4),
        ("app::twice<Large>", 3002),
        ("app::forward<Large>", 1501),
        ("app::next<Once<[u8; 6000]>>", 6002),
    ]);
    assert_eq!(project.sizes(&[]), expected);
    assert!(items(&project.json(&[])["unmeasured"]).is_empty());
    project.run(&["check", "--max=2000"], 1);
}

#[test]
fn an_associated_type_behind_a_generic_caller_cannot_pass() {
    let project = library(
        "pub trait Source { type Item; fn get() -> Self::Item; }
        impl Source for u8 { type Item = [u8; 5000]; fn get() -> [u8; 5000] { [0; 5000] } }
        fn get<T: Source>() -> impl Future { ready(T::get()) }
        fn caller<T: Source>() { let _ = get::<T>(); }
        pub fn all() { caller::<u8>(); let _ = ready(1u8); }",
    );
    assert_eq!(project.sizes(&[]), sizes([("app::get<u8>", 5001)]));
    project.run(&["check", "--max=2000"], 1);
}

#[test]
fn a_fn_does_not_get_the_size_of_an_unrelated_future() {
    let project = library(
        "fn two<T>(make: impl Fn() -> T) -> impl Future { ready((make(), make())) }
        fn keep<T>(it: T) -> impl Future {
            poll_fn(move |_| { let _it = &it; std::task::Poll::Ready(()) })
        }
        fn any(it: impl Sized) -> impl Future { ready(it) }
        mod other { pub fn any<T>(it: T) -> impl Future { std::future::ready(it) } }
        struct Holder<T>(T);
        impl<T> Holder<T> {
            fn take(self) -> impl Future {
                fn inner<T>(it: T) -> impl Future { ready(it) }
                let _ = inner([0u8; 30]);
                ready(self.0)
            }
        }
        fn caller<T: Copy>(it: T) {
            let _ = (two(|| it), keep(it), any(it), Holder(it).take());
        }
        pub fn all() {
            caller([0u8; 10]);
            let _ = (two(|| 1u8), keep([0u8; 5600]), other::any([0u8; 20]));
            let _ = ready((1u8, [0u8; 5000]));
        }",
    );
    let expected = sizes([
        ("app::two<u8, {closure}>", 3),
        ("app::two<[u8; 10], {closure}>", 21),
        ("app::keep<[u8; 10]>", 10),
        ("app::keep<[u8; 5600]>", 5600),
        ("app::any<[u8; 10]>", 11),
        ("app::other::any<[u8; 20]>", 21),
        ("app::Holder<[u8; 10]>::take", 11),
        ("app::take::inner<[u8; 30]>", 31),
    ]);
    assert_eq!(project.sizes(&[]), expected);
}

#[test]
fn re_exported_namesakes_are_told_apart() {
    let project = Project::two_members(
        "mod i {
            pub async fn f<T>(_t: T) {}
            pub async fn h<T>(_t: T) {}
            pub async fn k() {}
            pub fn r<T>(t: T) -> impl Future { std::future::ready(t) }
            pub struct Inner<T>(pub T);
            impl<T> Inner<T> {
                pub fn take(self) -> impl Future { std::future::ready(self.0) }
            }
        }
        mod j {
            pub async fn f<T>(_t: T, _u: [u8; 500]) {}
            pub fn r<T>(t: T) -> impl Future { std::future::ready((t, [0u8; 500])) }
        }
        pub async fn h<T>(_t: T, _u: [u8; 100]) {}
        pub use i::{Inner as Outer, f as g, h as renamed, k, r as s};
        pub use j::*;",
        "pub fn all() {
            let _ = (base::g(1u8), base::f([0u8; 4200], [0; 500]));
            let _ = (base::renamed([0u8; 10]), base::h([0u8; 20], [0; 100]));
            let _ = (base::s([0u8; 30]), base::r([0u8; 30]));
            let _ = base::Outer([0u8; 40]).take();
        }",
    );
    let expected = sizes([
        ("base::i::f<u8>", 2),
        ("base::j::f<[u8; 4200]>", 4701),
        ("base::i::h<[u8; 10]>", 11),
        ("base::h<[u8; 20]>", 121),
        ("base::i::k", 1),
        ("base::i::r<[u8; 30]>", 31),
        ("base::j::r<[u8; 30]>", 531),
        ("base::i::Inner<[u8; 40]>::take", 41),
    ]);
    assert_eq!(project.sizes(&["--workspace"]), expected);
}

#[test]
fn a_generic_caller_hides_no_instantiation() {
    let project = library(
        "pub trait Service {
            type Fut: Future;
            fn call(&self) -> impl Future;
            fn start(&self) -> Self::Fut;
            fn other(&self) -> impl Future { ready(self.start()) }
        }
        pub struct Large;
        impl Service for Large {
            type Fut = std::future::Ready<[u8; 3000]>;
            async fn call(&self) {}
            fn start(&self) -> Self::Fut { ready([0; 3000]) }
            async fn other(&self) {}
        }
        pub trait Take { fn take(self) -> impl Future; }
        impl<T: Copy> Take for &T { fn take(self) -> impl Future { ready(*self) } }
        pub struct Holder<T>(T);
        type Alias<T> = Holder<T>;
        impl<T> Alias<T> { fn get(self) -> impl Future { ready((self.0, [0u8; 7])) } }
        fn start<T: Service>(it: &T) -> impl Future { it.start() }
        fn caller<T: Service, U: Copy>(it: &T, value: U) {
            let _ = (it.other(), Take::take(&value), Holder(value).get());
            let context = &mut std::task::Context::from_waker(std::task::Waker::noop());
            let _ = std::pin::pin!(start(it)).poll(context);
        }
        pub fn all() { caller(&Large, [0u8; 4000]); }",
    );
    let expected = sizes([
        ("app::<Large as Service>::call", 16),
        ("app::<Large as Service>::other", 16),
        ("app::<&[u8; 4000] as Take>::take", 4001),
        ("app::Holder<[u8; 4000]>::get", 4008),
        ("app::start<Large>", 3001),
    ]);
    assert_eq!(project.sizes(&[]), expected);
}

#[test]
fn a_future_in_a_result_or_an_option_has_a_row() {
    let project = library(
        "pub fn result() -> std::io::Result<impl Future> { Ok(ready([0u8; 5000])) }
        fn both<T>(it: T) -> Result<Option<impl Future>, ()> { Ok(Some(ready(it))) }
        pub fn all() { let _ = both([0u8; 5100]); }",
    );
    let expected = sizes([("app::result", 5001), ("app::both<[u8; 5100]>", 5101)]);
    assert_eq!(project.sizes(&[]), expected);
}

#[test]
fn a_generic_future_type_has_a_row_though_it_is_never_polled() {
    let project = library(
        "use std::task::{Context, Poll};
        pub struct Hand<T>(T);
        impl<T> Future for Hand<T> {
            type Output = ();
            fn poll(self: std::pin::Pin<&mut Self>, _: &mut Context) -> Poll<()> { Poll::Pending }
        }
        pub fn all(context: &mut Context) {
            let _ = std::pin::pin!(Hand(1u8)).poll(context);
            std::hint::black_box(Hand([0u8; 6000]));
        }",
    );
    let expected = sizes([("app::Hand<u8>", 1), ("app::Hand<[u8; 6000]>", 6000)]);
    assert_eq!(project.sizes(&[]), expected);
}

#[test]
fn a_second_fn_called_r_is_no_raw_identifier() {
    let project = library(
        "pub fn all() {
            { fn r() -> impl Future { ready(1u8) } let _ = r(); }
            { fn r() -> impl Future { ready([0u8; 5100]) } let _ = r(); }
        }",
    );
    let expected = sizes([("app::all::r", 5101), ("app::all::r#2", 2)]);
    assert_eq!(project.sizes(&[]), expected);
}
