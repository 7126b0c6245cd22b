//! A generic fn that nothing instantiates is guarded by a bound that no instantiation is below.

use fastrand::Rng;

use crate::project::{Project, items, names, text};

#[test]
fn an_uninstantiated_fn_is_ranked_explained_and_guarded() {
    let project = Project::library(
        "pub async fn put<K: AsRef<str>>(key: K) {
            let buffer = [0u8; 16384];
            std::future::ready(()).await;
            std::hint::black_box((&buffer, key));
        }
        pub async fn put_twice<K: AsRef<str> + Copy>(key: K) { put(key).await; put(key).await }
        pub fn start<T>() -> Box<dyn Future<Output = ()>> {
            Box::new(async { let big = [0u8; 3000]; put_nothing().await; drop(Some(&big)) })
        }
        async fn put_nothing() {}",
    );
    let report = project.json(&[]);
    assert_eq!(names(&report["futures"]), ["app::put_nothing"]);
    let expected = [
        "app::put_twice<K>",
        "app::put<K>",
        "app::start<T>::{async block}",
    ];
    assert_eq!(names(&report["unmeasured"]), expected);
    assert_eq!(report["unmeasured"][1]["at_least"], 16386);
    project.run(&[], 0).says(&[">= 16386"]);
    let chain = &project.json(&["explain", "put_twice"])["chain"];
    assert_eq!(
        (names(chain), &chain[1]["holds"]["name"]),
        (expected[..2].to_vec(), &"buffer".into())
    );

    let output = project.run(&["check", "--max=2048"], 1);
    output.says(&[
        "error: `put<K>` is at least 16386 bytes",
        "so: `put_twice<K>`",
        "3 of 4 futures",
    ]);
    project.run(&["baseline"], 0);
    project.run(&["check"], 0);
    project.edit("src/lib.rs", "16384", "30000");
    project
        .run(&["check"], 1)
        .says(&["`put<K>` grew from 16386 to at least 30002"]);
}

const FNS: usize = 60;

const PRELUDE: &str = "#![allow(warnings)]
use std::hint::black_box;
fn any<T>() -> T { todo!() }
async fn tick<T>(_: T) {}
async fn fixed() { let held = [0u32; 25]; tick(1u8).await; black_box(&held); }
struct T([u8; 900]);
pub fn moves() { black_box(any::<T>()); }
pub struct Plain(u64, [u8; 150]);
pub struct Tagged<T> { value: T, tag: [u16; 40] }
#[repr(C, packed)] pub struct Packed<T>(T, Plain);
pub enum Choice<T> { One(T), Other([u8; 70]) }
pub fn shadowing<T>(value: T) -> Choice<T> { Choice::One(value) }
pub fn pack<U>(value: U, plain: Plain) -> Packed<U> { Packed(value, plain) }
pub fn build<U>(value: U, tag: [u16; 40], other: [u8; 70]) -> (Tagged<U>, Choice<U>) {
    (Tagged { value, tag }, Choice::Other(other))
}
";

/// A type in terms of `T` and `N`.
fn some_type(random: &mut Rng, depth: u8) -> String {
    let leaves = [
        "T",
        "T",
        "u8",
        "u64",
        "u128",
        "usize",
        "String",
        "Plain",
        "[u8; N]",
        "[u8; 200]",
        "&'static str",
        "std::convert::Infallible",
    ];
    let shapes = [
        "_",
        "Option<_>",
        "Result<_, _>",
        "(_, _)",
        "[_; 3]",
        "[_; 0]",
        "Vec<_>",
        "Box<_>",
        "*const _",
        "Tagged<_>",
        "Packed<_>",
        "Choice<_>",
        "std::marker::PhantomData<_>",
    ];
    if depth == 0 {
        return random.choice(leaves).unwrap().to_owned();
    }
    let mut parts = random.choice(shapes).unwrap().split('_');
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |ty, part| ty + &some_type(random, depth - 1) + part)
}

/// Statements that hold values across awaits, some of which are of the `earlier` fns.
fn some_body(random: &mut Rng, earlier: usize, depth: u8) -> String {
    let ty = some_type(random, 2);
    let awaited = match random.u8(..5) {
        0 => "fixed()".to_owned(),
        1 => format!("tick(any::<{ty}>())"),
        2 if depth > 0 => format!("async {{ {} }}", some_body(random, earlier, depth - 1)),
        _ if earlier > 0 => format!(
            "f{}::<{}, N>(any(), any())",
            random.usize(..earlier.min(8)),
            some_type(random, 0)
        ),
        _ => "std::future::ready(any::<T>())".to_owned(),
    };
    let (ty, form) = (some_type(random, 1), random.u8(..4));
    let rest = depth
        .checked_sub(1)
        .map(|depth| some_body(random, earlier, depth));
    let (local, rest) = (
        format!("let local = any::<{ty}>();"),
        rest.unwrap_or_default(),
    );
    match form {
        0 => format!("{local} {awaited}.await; {{ {rest} }} black_box(&local);"),
        1 => format!("{{ {local} {awaited}.await; black_box(&local); }} {rest}"),
        2 => format!("if any() {{ {local} {awaited}.await; drop(local); }} else {{ {rest} }}"),
        _ => format!(
            "match any::<Option<{ty}>>() {{ Some(ref it) => {{ {awaited}.await; black_box(it); }} None => {{ {rest} }} }}"
        ),
    }
}

#[test]
fn a_bound_is_never_above_an_instantiation_and_most_are_near_the_smallest() {
    let random = &mut Rng::with_seed(1);
    let mut library = PRELUDE.to_owned();
    let mut main = "fn size<A, B, F>(_: fn(A, B) -> F) -> usize { size_of::<F>() }
        #[repr(align(64))] struct Aligned;
        fn main() {"
        .to_owned();
    for index in 0..FNS {
        let (ty, body) = (some_type(random, 1), some_body(random, index, 2));
        library += &format!(
            "pub async fn f{index}<T, const N: usize>(first: T, second: {ty}) {{ {body} }}\n"
        );
        let arguments = [
            "(), 0",
            "u8, 1",
            "bool, 0",
            "std::convert::Infallible, 0",
            "Aligned, 2",
            "String, 9",
        ];
        let sizes = arguments
            .map(|it| format!("size(app::f{index}::<{it}>)"))
            .join(", ");
        main += &format!("println!(\"f{index}<T,N> {{}}\", [{sizes}].iter().min().unwrap());");
    }
    let project = Project::library(&library);
    project.write("src/main.rs", &(main + "}"));
    let smallest = project.printed_sizes(&[]);
    let report = project.json(&["--lib"]);
    let mut shares = Vec::new();
    for bound in items(&report["unmeasured"]) {
        if let Some(real) = smallest.get(&text(&bound["name"]).replace(' ', "")) {
            let at_least = bound["at_least"].as_u64().unwrap();
            assert!(at_least <= *real, "{bound} is above {real}");
            shares.push(at_least * 100 / real);
        }
    }
    shares.sort();
    assert_eq!(shares.len(), FNS);
    assert!(shares[FNS / 10] >= 67, "{shares:?}");
}

#[test]
fn a_type_that_only_generic_code_uses_still_counts() {
    let base = "mod imp { pub struct Shared { pub bytes: [u8; 5000] } } pub use imp::*;";
    let user = "pub struct Given { pub bytes: [u8; 3000] }
        struct Built { bytes: [u8; 4000] }
        pub async fn given<T>(_: Given) {}
        pub async fn built<T>(bytes: &[u8; 4000]) { let it = Built { bytes: *bytes }; async {}.await; drop(Some(&it.bytes)) }
        pub async fn imported<T>(_: base::Shared) {}";
    let project = Project::two_members(base, user);
    let report = project.json(&[]);
    let bounds = items(&report["unmeasured"]).iter();
    assert_eq!(
        Vec::from_iter(bounds.map(|it| it["at_least"].as_u64().unwrap() / 1000)),
        [5, 4, 3]
    );
}
