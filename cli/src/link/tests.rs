//! Placing layouts among definitions, without a compiler or files.

use std::rc::Rc;

use super::crates::{Crate, Crates, Owner};
use super::definition::Definition;
use super::matching::Parameters;
use super::placement::{Definitions, Placement};
use super::sizes::Instance;
use crate::model::Location;
use crate::name::TargetKind;
use crate::parse::layouts::{Field, Layout, Variant};
use crate::parse::outline::{Outline, Saved};
use crate::span::Span;
use crate::ty::Type;

/// `app` uses `facade` and `tokio`, `facade` uses `base`, and `base` uses `tokio`.
const CRATES: [(&str, bool, &[usize]); 4] = [
    ("app", true, &[1, 3]),
    ("facade", false, &[2]),
    ("base", true, &[3]),
    ("tokio", false, &[]),
];

fn crates() -> Crates {
    let all = CRATES.map(|(name, is_selected, dependencies)| Crate {
        name: name.to_owned(),
        owner: is_selected.then(|| Owner {
            package: name.to_owned(),
            kind: TargetKind::Lib,
            crate_name: name.to_owned(),
        }),
        dependencies: dependencies.to_vec(),
    });
    Crates::new(all.into())
}

fn coroutine(path: &str) -> String {
    format!("{{static {path}::{{closure#0}} upvar_tys=()}}")
}

/// A body that holds the local `held` across one await. Its parameters have one letter.
fn definition(krate: usize, path: &str, held: &str) -> Rc<Definition> {
    let span = Span::parse("lib.rs:1:1: 1:1").unwrap();
    let header = path.to_owned();
    let path = Type::parse_coroutine(&coroutine(path)).unwrap().path;
    Rc::new(Definition {
        krate,
        dump: "".into(),
        is_recovered: false,
        parameters: Parameters::of(&path, |name| name.len() > 1),
        location: Location::from(&span),
        is_written_block: false,
        is_public: true,
        boxed_in: None,
        concrete_size: None.into(),
        outline: Outline {
            path,
            saved: vec![Saved {
                name: Some(held.to_owned()),
                ty: None,
                span: span.clone(),
            }],
            span,
            awaits: vec![vec![0]],
            captures: Default::default(),
            captured_types: Vec::new(),
            header,
        },
    })
}

/// Where a layout goes that `app` prints as `printed`, and that holds a local called `it`.
/// Each definition is a crate, a path and the name of its local.
fn place(defined: &[(&str, &str, &str)], printed: &str) -> String {
    let crates = &crates();
    let mut definitions = Definitions::new(crates);
    for (id, (name, is_selected, _)) in CRATES.into_iter().enumerate() {
        let own = defined.iter().filter(|(krate, ..)| *krate == name);
        let own = own.map(|(_, path, held)| definition(id, path, held));
        if is_selected {
            definitions.add_selected(id, own.collect());
            continue;
        }
        for definition in own {
            let name = definition.outline.path.last_name().unwrap().to_owned();
            definitions.add_dependency(id, name, || Some(definition));
        }
    }
    let field = Field {
        name: "it",
        is_captured: false,
        offset: 1,
        size: 1,
        ty: None,
    };
    let instance = Instance {
        ty: Type::parse_coroutine(&coroutine(printed)).unwrap(),
        block_size: None,
        layout: Layout {
            ty: "",
            size: 2,
            align: 1,
            fields: Vec::new(),
            variants: vec![Variant {
                name: "Suspend0",
                size: 2,
                fields: vec![field],
            }],
        },
    };
    match definitions.place(0, &instance) {
        Placement::Defined(found) => format!(
            "{}: {}",
            CRATES[found.definition.krate].0,
            found.path.item()
        ),
        Placement::Unplaced(krate) => format!("unplaced in {}", CRATES[krate].0),
        Placement::Dependency => "a dependency's".to_owned(),
    }
}

#[test]
fn without_a_definition_only_what_no_selected_crate_can_define_is_a_dependencys() {
    for (printed, expected) in [
        ("run<u8>", "unplaced in app"),
        ("base::run<u8>", "unplaced in base"),
        ("facade::run<u8>", "unplaced in base"),
        ("<(u8, Local) as tokio::Go>::go", "unplaced in app"),
        ("<u8 as tokio::Go<base::Id>>::go", "unplaced in base"),
        ("tokio::run<Local>", "a dependency's"),
        ("<std::vec::Vec<u8> as tokio::Go>::go", "a dependency's"),
    ] {
        assert_eq!(place(&[], printed), expected, "{printed}");
    }
}

#[test]
fn a_re_export_leads_to_the_crate_that_defines_it() {
    let defined = [
        ("base", "imp::ClientImpl<T>::get", "it"),
        ("base", "imp::fetch<T>", "it"),
        ("base", "imp::other<T>", "unlike"),
        ("tokio", "sync::Sender<T>::send", "it"),
    ];
    for (printed, expected) in [
        ("facade::Client<u8>::get", "base: imp::ClientImpl<u8>::get"),
        ("base::load<u8>", "base: imp::fetch<u8>"),
        ("base::Sender<u8>::send", "tokio: sync::Sender<u8>::send"),
        ("base::Client<u8>::put", "unplaced in base"),
        ("tokio::fetch<u8>", "a dependency's"),
    ] {
        assert_eq!(place(&defined, printed), expected, "{printed}");
    }
}

#[test]
fn a_tie_is_not_settled_by_a_guess() {
    let defined = [("base", "a::run<T>", "it"), ("base", "b::run<T>", "it")];
    assert_eq!(place(&defined, "base::b::run<u8>"), "base: b::run<u8>");
    assert_eq!(place(&defined, "base::run<u8>"), "unplaced in base");
}

#[test]
fn a_local_module_can_have_a_crates_name() {
    let defined = [("app", "tokio::run<T>", "it"), ("tokio", "run<T>", "it")];
    assert_eq!(place(&defined, "tokio::run<u8>"), "app: tokio::run<u8>");
    assert_eq!(place(&defined, "tokio::unknown<u8>"), "unplaced in app");
}

#[test]
fn an_impl_is_found_whichever_way_it_is_printed() {
    let defined = [
        ("app", "m::<impl Go for T>::go", "it"),
        ("base", "<&T as Run>::run", "it"),
        ("base", "<&mut T as Run>::run", "it"),
    ];
    for (printed, expected) in [
        ("m::<impl Go for u8>::go", "app: m::<u8 as Go>::go"),
        ("<m::Local as Go>::go", "app: m::<Local as Go>::go"),
        ("<&mut u8 as base::Run>::run", "base: <&mut u8 as Run>::run"),
        ("<&... as base::Run>::run", "base: <&.. as Run>::run"),
    ] {
        assert_eq!(place(&defined, printed), expected, "{printed}");
    }
}
