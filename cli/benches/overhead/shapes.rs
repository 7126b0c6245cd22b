//! Small libraries in which a careless step takes far more than linear time.

use std::fmt::Write;

use crate::Tool;

/// Each one's name and source, and the command to time on it.
pub(crate) fn all() -> [(&'static str, String, Tool); 6] {
    [
        (
            "8 layers of generic middleware",
            layers(8),
            Tool::FutureSize,
        ),
        (
            "9 layers of generic middleware",
            layers(9),
            Tool::FutureSize,
        ),
        (
            "250 locals, each across an await",
            locals(250),
            Tool::Explain,
        ),
        (
            "a future in 300 combinators",
            combinators(300),
            Tool::FutureSize,
        ),
        (
            "200 generic impls of one method",
            impls(200),
            Tool::FutureSize,
        ),
        (
            "2000 generic impls of one method",
            impls(2000),
            Tool::FutureSize,
        ),
    ]
}

/// Each layer's closure and block name all the earlier ones in their types, several times.
fn layers(count: usize) -> String {
    let signature = "<F: Fn() -> U, U: Future<Output = ()>>(f: F)";
    let mut source = format!("async fn l0{signature} {{ f().await }}\n");
    for layer in 1..=count {
        let body = format!("l{}(|| async {{ f().await; }}).await", layer - 1);
        writeln!(source, "async fn l{layer}{signature} {{ {body} }}").unwrap();
    }
    source + &format!("pub async fn top() {{ l{count}(|| async {{}}).await }}")
}

fn locals(count: usize) -> String {
    let body = "let a = [0u8; 200]; leaf().await; std::hint::black_box(&a);\n".repeat(count);
    format!("async fn leaf() {{}}\npub async fn top() {{\n{body}}}")
}

fn combinators(count: usize) -> String {
    let (open, close) = ("Wrap(".repeat(count), ", 0)".repeat(count));
    format!(
        "#![recursion_limit = \"2000\"]
        use std::{{pin::Pin, task::{{Context, Poll}}}};
        pub struct Wrap<F>(pub F, pub u8);
        impl<F: Future> Future for Wrap<F> {{
            type Output = F::Output;
            fn poll(self: Pin<&mut Self>, cx: &mut Context) -> Poll<F::Output> {{
                unsafe {{ self.map_unchecked_mut(|it| &mut it.0) }}.poll(cx)
            }}
        }}
        async fn leaf() {{}}
        pub async fn top() {{ {open}leaf(){close}.await }}"
    )
}

fn impls(count: usize) -> String {
    let mut source = "trait Go { async fn go(&self); }\n".to_owned();
    for index in 0..count {
        let item = format!(
            "pub struct S{index}<T>(T);
            impl<T> Go for S{index}<T> {{ async fn go(&self) {{}} }}
            pub async fn f{index}() {{ S{index}(1u8).go().await }}"
        );
        writeln!(source, "{item}").unwrap();
    }
    source
}
