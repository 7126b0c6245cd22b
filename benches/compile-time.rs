//! The CPU time that each attribute adds to `cargo check` of one fn, from scratch.

use std::fmt::Write;

use support::scratch::Crate;
use wait4::Wait4;

const ATTRIBUTES: [(&str, &str); 8] = [
    ("plain", ""),
    ("instrument", "#[tracing::instrument]"),
    ("size_budget", "#[future_size::size_budget(4096)]"),
    ("auto_box", "#[future_size::auto_box]"),
    ("auto_box(always)", "#[future_size::auto_box(always)]"),
    ("compact", "#[future_size::compact]"),
    // It parses the fn and reads the source, and then changes nothing.
    ("compact(skip)", "#[future_size::compact(skip)]"),
    ("async-recursion", "#[async_recursion::async_recursion]"),
];

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Free,
    /// Free fns that take a `String`, and so have something to make compact.
    Owning,
    /// Methods, with the attribute on each.
    Method,
    /// Methods, with our attributes on the impl blocks.
    Block,
}

/// `count` fns of a dozen lines, ten to a module. Every fourth is oversized.
fn source(shape: Shape, attribute: &str, count: usize) -> String {
    let on_block =
        shape == Shape::Block && attribute.contains("future_size") && !attribute.contains("skip");
    let (on_block, on_fn) = if on_block {
        (attribute, "")
    } else {
        ("", attribute)
    };
    let is_method = matches!(shape, Shape::Method | Shape::Block);
    let receiver = if is_method { "&self, " } else { "" };
    let text = if shape == Shape::Owning {
        "String"
    } else {
        "&str"
    };
    let mut source = String::from("async fn pause(id: u64) -> Result<u64, String> { Ok(id) }\n");
    for module in 0..count / 10 {
        let mut fns = String::new();
        for at in 0..10 {
            let bytes = if (module * 10 + at) % 4 == 0 {
                3000
            } else {
                100
            };
            writeln!(
                fns,
                "/// Handles a request.
                {on_fn} pub async fn f{at}({receiver}id: u64, name: {text}) -> Result<usize, String> {{
                    let mut buffer = [0u8; {bytes}];
                    let first = super::pause(id).await?;
                    if name.is_empty() {{
                        return Err(format!(\"no name for {{first}}\"));
                    }}
                    for (slot, byte) in buffer.iter_mut().zip(name.bytes()) {{
                        *slot = byte;
                    }}
                    let second = super::pause(first + 1).await?;
                    Ok(buffer.len() + second as usize)
                }}"
            )
            .unwrap();
        }
        if is_method {
            fns = format!("#[derive(Debug)] pub struct Client; {on_block} impl Client {{ {fns} }}");
        }
        writeln!(source, "pub mod m{module} {{ {fns} }}").unwrap();
    }
    source
}

fn main() {
    let mut library = Crate::new("compile_time");
    library.depend("future-size = { path = CORE }\nasync-recursion = '*'\ntracing = '*'");
    let columns = [
        ("400 free fns", Shape::Free, 400, 3),
        ("400 that own an argument", Shape::Owning, 400, 3),
        ("400 methods", Shape::Method, 400, 3),
        ("400 in blocks", Shape::Block, 400, 3),
        ("4,000 free fns", Shape::Free, 4000, 1),
    ];
    let milliseconds = columns.map(|(_, shape, count, rounds)| {
        let mut fastest = ATTRIBUTES.map(|_| f64::INFINITY);
        // The attributes take turns, so that a slow spell of the machine hits them all.
        for _ in 0..rounds {
            for ((_, attribute), fastest) in ATTRIBUTES.iter().zip(&mut fastest) {
                library.library(&source(shape, attribute, count));
                let run = library
                    .command("check -q")
                    .spawn()
                    .unwrap()
                    .wait4()
                    .unwrap();
                assert!(run.status.success());
                let time = run.rusage.utime + run.rusage.stime;
                *fastest = fastest.min(time.as_secs_f64() * 1e3 / count as f64);
            }
        }
        fastest
    });
    let header = columns.map(|(name, ..)| name).join(" | ");
    println!("| ms added to a fn (share of instrument's) | {header} |\n|---|--:|--:|--:|--:|--:|");
    for (row, (name, _)) in ATTRIBUTES.iter().enumerate().skip(1) {
        let cells = milliseconds.map(|times| {
            let (added, instrument) = (times[row] - times[0], times[1] - times[0]);
            format!("{added:.2} ({:.2})", added / instrument)
        });
        println!("| {name} | {} |", cells.join(" | "));
    }
}
