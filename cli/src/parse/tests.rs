use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::source::Source;
use super::{flow, layouts, outline};
use crate::span::Span;
use crate::ty::Type;

// What rustc 1.95 prints for `sample.rs` in that folder.
const SIZES: &str = include_str!("../../tests/fixtures/compiler-output/sizes.txt");
const DUMP: &str = include_str!("../../tests/fixtures/compiler-output/upload.mir");
// And rustc 1.88 and 1.98.
const OLDER_DUMP: &str = include_str!("../../tests/fixtures/compiler-output/upload-1.88.mir");
const NEWER_DUMP: &str = include_str!("../../tests/fixtures/compiler-output/upload-1.98.mir");

fn totals(text: &str) -> anyhow::Result<Vec<u64>> {
    let layouts = layouts::parse(text)?;
    let futures = layouts.iter().filter(|layout| layout.is_coroutine());
    Ok(futures.map(|layout| layout.size).collect())
}

#[test]
fn sizes_give_each_state_its_fields() {
    let layouts = layouts::parse(SIZES).unwrap();
    let upload = &layouts[0];
    assert_eq!((upload.size, upload.align), (1044, 4));
    let fields = upload.variants[1].fields.iter();
    let mut fields: Vec<_> = fields.map(|field| (field.name, field.size)).collect();
    fields.sort();
    assert_eq!(
        fields,
        [("__awaitee", 8), ("id", 4), ("kept", 30), ("scratch", 1000)]
    );
}

#[test]
fn what_a_macro_prints_among_the_sizes_is_passed_over() {
    let noisy = format!("expanding\r\nno end of line{}", SIZES.replace('\n', "\r\n"));
    assert_eq!(totals(&noisy).unwrap(), [1044]);
}

#[test]
fn an_unknown_line_among_the_sizes_is_an_error() {
    let error = totals(&SIZES.replace("upvar", "capture")).unwrap_err();
    assert!(error.to_string().contains("capture `.id`"), "{error}");
}

#[test]
fn a_dump_gives_saved_locals_their_names_types_and_lines() {
    for dump in [OLDER_DUMP, DUMP, NEWER_DUMP] {
        let outline = outline::parse(dump).unwrap();
        assert_eq!(outline.path.to_string(), "upload::{closure#0}");
        assert_eq!(outline.awaits, [[0, 1, 2]]);
        let saved = outline.saved.iter().map(|saved| {
            let (name, ty) = (saved.name.as_ref().unwrap(), saved.ty.as_ref().unwrap());
            format!("{name}: {} at {}", ty.short(), saved.span.line)
        });
        let expected = [
            "scratch: [u8; 1000] at 2",
            "kept: [u8; 30] at 3",
            "__awaitee: Ready<u32> at 5",
        ];
        assert_eq!(saved.collect::<Vec<_>>(), expected);
        assert_eq!(outline.captures[&0].name, "id");
    }
}

#[test]
fn types_lose_the_compilers_internals() {
    let cases = [
        ("&'{erased} mut std::vec::Vec<u8>", "&mut Vec<u8>"),
        ("a::View<'{erased}>", "View"),
        (
            "[u8; ValTree(Leaf(0x00000000000001f4): usize)]",
            "[u8; 500]",
        ),
        (
            "K<ValTree(Leaf(0xfd): i8), ValTree(Leaf(0x01): bool)>",
            "K<-3, true>",
        ),
        ("K<ValTree(Leaf(0x0000003e): char), N/#1>", "K<'>', N>"),
        (
            "std::boxed::Box<(dyn a::Tr + std::marker::Send + '{erased})>",
            "Box<(dyn Tr + Send)>",
        ),
        ("for<Region(BrAnon)> fn(&'^0 str) -> u8", "fn(&str) -> u8"),
        (
            "fn() -> Opaque(DefId(0:6 ~ b[8f53]::tick::{opaque#0}), []) {m::tick}",
            "{fn tick}",
        ),
        (
            "{f::{closure#1} closure_kind_ty=i8 upvar_tys=(u8,)}",
            "{closure}",
        ),
        (
            "{static m::<impl a::Tr for u8>::r#go::{closure#0} upvar_tys=()}",
            "{async <u8 as Tr>::go}",
        ),
        (
            "{static m::inner#1::{closure#0} upvar_tys=()}",
            "{async inner}",
        ),
    ];
    for (printed, shown) in cases {
        assert_eq!(Type::parse(printed).unwrap().short().to_string(), shown);
    }
}

#[test]
fn endless_nesting_is_refused() {
    assert_eq!(Type::parse(&"(".repeat(100_000)), None);
}

#[test]
fn a_path_can_have_spaces_and_a_drive() {
    let span = Span::parse(r"C:\My Code: new\lib.rs:3:5: 4:11").unwrap();
    assert_eq!(
        (&*span.file, span.line, span.end_line),
        (r"C:\My Code: new\lib.rs", 3, 4)
    );
}

#[test]
fn a_signature_is_found_from_its_body_or_its_attribute() {
    let text = "\u{feff}async fn a() { async {} }\r\n#[traced]\r\nasync fn b(\r\n) {}\r\n";
    let source = Source::parse(text);
    let at = |line, column| Span::parse(&format!("f:{line}:{column}: 9:9")).unwrap();
    let line_of = |name, span: &Span| Some(source.function(name, span)?.declaration.line);
    assert_eq!(line_of("b", &at(4, 3)), Some(3));
    assert_eq!(line_of("b", &at(2, 1)), Some(3));
    assert!(source.starts_async_block(&at(1, 16)));
    assert!(!source.starts_async_block(&at(1, 1)));
}

/// `text` with up to 40 characters replaced by others that mean something in it.
fn garbled(text: &'static str) -> impl Strategy<Value = String> {
    let fragments = [
        "",
        "9",
        "0",
        "99999999999999999999",
        "\n",
        "`",
        ": ",
        "{",
        ")",
        "<",
        "é",
        "'",
    ];
    (any::<Index>(), 0..40usize, select(fragments.to_vec())).prop_map(move |(at, cut, fragment)| {
        let start = at.index(text.len());
        let end = text.len().min(start + cut * cut / 40);
        format!("{}{fragment}{}", &text[..start], &text[end..])
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn truncated_sizes_are_an_error(length in 0..SIZES.trim_end().len()) {
        prop_assert!(totals(&SIZES[..length]).is_err());
    }

    #[test]
    fn garbled_sizes_are_an_error_or_right(text in garbled(SIZES)) {
        if let Ok(totals) = totals(&text) {
            prop_assert_eq!(totals, [1044]);
        }
    }

    #[test]
    fn a_total_that_its_parts_do_not_make_is_an_error(total in 0..3000u64) {
        let text = SIZES.replace("1044 bytes", &format!("{total} bytes"));
        prop_assert_eq!(totals(&text).is_ok(), total == 1044);
    }

    #[test]
    fn a_truncated_dump_has_no_flow(length in 0..DUMP.trim_end().len()) {
        prop_assert!(flow::parse(&DUMP[..length]).is_none());
    }

    #[test]
    fn a_garbled_dump_is_refused_or_consistent(text in prop_oneof![garbled(DUMP), garbled(NEWER_DUMP)]) {
        if let Some(outline) = outline::parse(&text) {
            prop_assert!(outline.awaits.concat().iter().all(|saved| *saved < outline.saved.len()));
        }
        if let Some(flow) = flow::parse(&text) {
            prop_assert!(flow.resumes.len() <= 1);
        }
    }

    #[test]
    fn any_text_is_a_type_that_prints_or_is_refused(
        text in r"(\{static |\{closure#0\}|ValTree\(Leaf\(0x|\): i8\)|for<| as |::|[a0<>(){}\[\];,'& é]){0,12}"
    ) {
        if let Some(ty) = Type::parse(&text) {
            let shown = ty.short().to_string();
            prop_assert!(!shown.contains("{static "), "{}", shown);
        }
    }
}

#[test]
fn a_fn_is_read_inside_impls_traits_and_macros() {
    let source = Source::parse(
        "impl<'a, T> Go<u8> for m::Store<'a, T> { fn go<const N: usize>() -> impl Future {} }
        pub(crate) fn inside() -> impl Send + futures::TryFuture { fn nested() {} }
        macro_rules! make { ($vis:vis $name:ident) => { $vis fn $name($($a: $t),*) -> impl Future {} } }
        gated! { pub async fn later() -> impl Future {} }",
    );
    let find = |name, line, column| {
        let span = Span::parse(&format!("f:{line}:{column}: 9:9")).unwrap();
        let found = source.function(name, &span).unwrap();
        (
            found.declaration.is_public,
            found.future_depth.is_some(),
            found.generics.join(" "),
        )
    };
    assert_eq!(find("go", 1, 70), (true, true, "T N".into()));
    assert_eq!(find("inside", 2, 35), (false, true, "".into()));
    assert_eq!(find("nested", 2, 75), (false, false, "".into()));
    assert_eq!(find("made", 3, 90), (true, true, "".into()));
    assert_eq!(find("later", 4, 45), (true, false, "".into()));
}

#[test]
fn a_last_name_is_found_without_parsing() {
    for path in [
        "get",
        "a::Store::<u8>::get::<fn() -> u8>",
        "<A<u8> as B>::f::get<[u8; 1]>",
        "m::r#get#1",
    ] {
        assert_eq!(super::scan::last_name(path), "get", "{path}");
    }
}

#[test]
fn what_is_nested_too_deeply_is_elided() {
    let ty = Type::parse(&format!("{}u8{}", "A<".repeat(450), ">".repeat(450)));
    assert!(ty.unwrap().to_string().contains("A<..>"));
}
