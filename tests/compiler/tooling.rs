//! What rustdoc, coverage and clippy make of annotated fns.

use std::fs;

use support::scratch::Crate;

fn without_tags(html: &str) -> String {
    html.split('<')
        .filter_map(|part| Some(part.split_once('>')?.1))
        .collect()
}

#[test]
fn rustdoc_shows_async_fns_with_their_docs_and_nothing_hidden() {
    let mut library = Crate::new("documented");
    library.library(
        "
        //! A library.
        #![deny(missing_docs)]
        use future_size::*;
        /// A client.
        pub struct Client;
        impl Client {
            /// Docs of measured.
            #[auto_box] pub async fn measured(&self, (a, b): (u8, u8)) -> u8 { a + b }
            /// Docs of budgeted.
            #[size_budget(64)] pub async fn budgeted(&self) {}
            /// Docs of nested.
            #[size_budget(64)] pub async fn nested() {}
            /// Docs of recursive.
            #[auto_box(always)] pub async fn recursive(&self) { self.recursive().await }
            /// Docs of erased.
            #[auto_box(dyn)] pub async fn erased<T: Send>(&self, _: T) {}
        }
        /// A service.
        #[allow(async_fn_in_trait)]
        pub trait Service {
            /// Calls.
            async fn call(&self);
        }
        #[auto_box] impl Service for Client {
            /// Docs of call.
            async fn call(&self) {}
        }
        ",
    );
    library
        .cargo("doc --no-deps --document-private-items")
        .clean();
    let page = library
        .target_folder()
        .join("doc/documented/struct.Client.html");
    let page = without_tags(&fs::read_to_string(page).unwrap());
    for name in ["measured", "budgeted", "nested", "recursive", "call"] {
        assert!(page.contains(&format!("async fn {name}(")), "{name}");
        assert_eq!(page.matches(&format!("Docs of {name}.")).count(), 1);
    }
    assert!(page.contains(") -&gt; Pin&lt;Box&lt;dyn Future&lt;Output = ()&gt; + Send + '"));
    assert!(!page.to_lowercase().contains("future_size") && !page.contains("FutureSize"));
}

const FORMS: [&str; 8] = [
    "compact",
    "size_budget(1024)",
    "auto_box",
    "auto_box(0)",
    "auto_box(always)",
    "auto_box(dyn)",
    "auto_box(inline = 64)",
    "auto_box(skip)",
];

#[test]
fn coverage_counts_each_line_of_the_body() {
    const BODY: &str = "{\n let a = n + 1; // counted\n if a > 2 {\n return 1; // counted\n }\n a * 2 // counted\n}\n";
    let source = String::from_iter(FORMS.iter().enumerate().map(|(at, form)| {
        format!(
            "#[future_size::{form}] pub async fn free{at}(n: u8) -> u8 {BODY}
            pub struct S{at};
            impl S{at} {{ #[future_size::{form}] pub async fn lone(&self, n: u8) -> u8 {BODY} }}\n"
        )
    })) + &format!(
        "#[future_size::size_budget(64)] impl S0 {{ pub async fn block(&self, n: u8) -> u8 {BODY} }}"
    );
    let mut library = Crate::new("covered");
    library.library(&source);
    library
        .cargo("rustc -- -C instrument-coverage --emit mir=covered.mir")
        .clean();

    let mir = fs::read_to_string(library.folder().join("covered.mir")).unwrap();
    let line_of = |place: &str| {
        place
            .trim()
            .split(':')
            .next()
            .unwrap()
            .parse::<usize>()
            .unwrap()
    };
    let regions = mir
        .lines()
        .filter(|line| line.trim().starts_with("coverage Code"));
    let regions = regions
        .filter_map(|line| line.split_once("src/lib.rs:"))
        .map(|(_, place)| {
            let end = place
                .split_once([' ', '-'])
                .unwrap()
                .1
                .trim_start_matches(['-', ' ']);
            line_of(place)..=line_of(end)
        });
    // A region that takes in a whole body would count its lines without their having run.
    let regions = Vec::from_iter(regions.filter(|lines| lines.end() - lines.start() < 4));
    for (_, number) in source
        .lines()
        .zip(1..)
        .filter(|(line, _)| line.contains("// counted"))
    {
        assert!(
            regions.iter().any(|lines| lines.contains(&number)),
            "line {number} of\n{source}"
        );
    }
}

#[test]
fn clippy_finds_the_users_lints_and_no_others() {
    const ITEMS: &str = "
        /// Adds.
        @ pub async fn add(left: &[u64], right: u64, _reserved: String) -> u64 { pause().await; left[0] + right }
        /// Parses.
        #[must_use]
        @ pub async fn parse(text: &Vec<u8>, (a, _): (u8, u8)) -> Result<u8, u8> { pause().await; let sum = text[0] + a + 0; return Ok(sum); }
        /// Defers.
        @ pub async fn deferred(value: u8) -> std::future::Ready<u8> { pause().await; std::future::ready(value) }
        /// A client.
        pub struct Client(u8);
        impl Client {
            /// Gets.
            @ pub async fn get(&self, by: &u8, mut log: Vec<u8>) -> u8 { pause().await; log.push(*by); log[0] + self.0 }
            /// Converts.
            @ pub async fn to_many(&self, a: u8, b: u8, c: u8, d: u8, e: u8, f: u8, g: u8) -> u8 { pause().await; self.0 + a + b + c + d + e + f + g }
        }
        /// A service.
        #[allow(async_fn_in_trait)]
        pub trait Service { /** Calls. */ async fn call(&self, log: &Vec<u8>) -> usize; /** Sums. */ async fn sum(&self, p1: u8, p2: u8, p3: u8, p4: u8, p5: u8, p6: u8, p7: &bool) -> Result<u8, ()>; }
        @@ impl Service for Client { async fn call(&self, log: &Vec<u8>) -> usize { log.len() }
            async fn sum(&self, p1: u8, p2: u8, p3: u8, p4: u8, p5: u8, p6: u8, _: &bool) -> Result<u8, ()> { Ok(p1 + p2 + p3 + p4 + p5 + p6) } }
        async fn pause() { std::future::ready(()).await; }
    ";
    let lints = |attribute: &str| {
        let on_impl = if attribute.contains("dyn") || attribute.contains("skip") {
            ""
        } else {
            attribute
        };
        let items = ITEMS.replace("@@", on_impl).replace('@', attribute);
        let mut library = Crate::new("linted");
        library.library(&format!(
            "//! A library.\n#![warn(missing_docs, clippy::pedantic, clippy::nursery)]\n{items}"
        ));
        let outcome = library.cargo("clippy --message-format short");
        assert!(outcome.success, "{}", outcome.stderr);
        // Columns move with the attribute's length.
        let lints = outcome
            .stderr
            .lines()
            .filter_map(|line| line.strip_prefix("src/lib.rs:"));
        let lints = lints.map(|line| Vec::from_iter(line.split(':').step_by(3).take(2)).join(":"));
        let mut lints = Vec::from_iter(lints);
        lints.sort();
        lints
    };
    let plain = lints("");
    assert!(
        plain.iter().any(|lint| lint.contains("writing `&Vec`")),
        "{plain:?}"
    );
    // These key on `async fn`, or on what it returns.
    let kept = |mut lints: Vec<String>| {
        lints.retain(|lint| {
            ![
                "`# Errors`",
                "unneeded `return`",
                "unused `async`",
                "already marked",
            ]
            .iter()
            .any(|text| lint.contains(text))
        });
        lints
    };
    for form in FORMS {
        let mut expected = kept(plain.clone());
        // Clippy does not follow an argument through staging.
        expected.retain(|lint| form != "compact" || !lint.starts_with("8: writing `&Vec`"));
        assert_eq!(
            kept(lints(&format!("#[future_size::{form}]"))),
            expected,
            "{form}"
        );
    }
}
