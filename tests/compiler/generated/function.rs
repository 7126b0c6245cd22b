//! A random async fn, as source. In the tables, `#` stands for a number that is unique in the fn.

use fastrand::Rng;

struct Parameter {
    declaration: &'static str,
    argument: &'static str,
    /// An expression for the `Noisy` that it binds, if any.
    binds: &'static str,
    generics: &'static str,
}

const fn parameter(
    declaration: &'static str,
    argument: &'static str,
    binds: &'static str,
) -> Parameter {
    Parameter {
        declaration,
        argument,
        binds,
        generics: "",
    }
}

const HOST: &str = "Host(Noisy(#))";
const PAIR: &str = "(Noisy(#), Noisy(10#))";

const RECEIVERS: &[Parameter] = &[
    parameter("self", HOST, "self.0"),
    parameter("mut self", HOST, "self.0"),
    parameter("&self", "&Host(Noisy(#))", "*&self.0"),
    parameter("&mut self", "&mut Host(Noisy(#))", "*&self.0"),
    parameter("self: Box<Self>", "Box::new(Host(Noisy(#)))", "self.0"),
    parameter("self: Rc<Self>", "Rc::new(Host(Noisy(#)))", "*&self.0"),
    parameter(
        "self: Pin<&mut Self>",
        "Pin::new(&mut Host(Noisy(#)))",
        "*&self.0",
    ),
];

const PARAMETERS: &[Parameter] = &[
    parameter("p#: Noisy", "Noisy(#)", "p#"),
    parameter("mut p#: Noisy", "Noisy(#)", "p#"),
    parameter("ref p#: Noisy", "Noisy(#)", "*p#"),
    parameter("_p#: Noisy", "Noisy(#)", ""),
    parameter("_: Noisy", "Noisy(#)", ""),
    parameter("(p#, _): (Noisy, Noisy)", PAIR, "p#"),
    parameter("(_, ref mut p#): (Noisy, Noisy)", PAIR, "*p#"),
    parameter("p#: (Noisy, Noisy)", PAIR, "p#.1"),
    parameter(
        "[_, p#, ..]: [Noisy; 3]",
        "[Noisy(#), Noisy(10#), Noisy(20#)]",
        "p#",
    ),
    parameter("p#: &Noisy", "&Noisy(#)", "*p#"),
    parameter(
        "(p#, _): &mut (Noisy, Noisy)",
        "&mut (Noisy(#), Noisy(10#))",
        "*p#",
    ),
    parameter("p#: impl Borrow<Noisy>", "&Noisy(#)", "*p#.borrow()"),
    parameter("p#: [u8; 70]", "[#; 70]", ""),
    parameter("p#: Aligned", "Aligned(Noisy(#))", "p#.0"),
    parameter("p#: (u64, u8)", "(#, #)", ""),
    Parameter {
        generics: "T#: Borrow<Noisy>,",
        ..parameter("p#: T#", "Noisy(#)", "*p#.borrow()")
    },
];

/// `@` stands for a `Noisy` in scope.
const STATEMENTS: &[&str] = &[
    "let local# = Noisy(#);",
    "let _ = Noisy(#);",
    "Pause(false).await;",
    "Pause(false).await;",
    "(@).touch();",
    "{ let borrowed = &@; Pause(false).await; borrowed.touch(); }",
    "{ let buffer = [1u8; 40]; Pause(false).await; (@).touch(); drop(buffer); }",
    "let aligned# = Aligned(Noisy(#));",
    "if exit == 1 { return Ok::<u32, u32>((@).touch()); }",
    "if exit == 2 { Err::<(), u32>(Noisy(#).touch())?; }",
    "if exit == 3 { std::panic::resume_unwind(Box::new(())); }",
];

const TAILS: &[&str] = &[
    "Ok::<u32, u32>(0)",
    "Ok::<u32, u32>(Noisy(99).touch() + (@).touch())",
    "Ok::<u32, u32>(Noisy(99).later().await)",
    "match Noisy(99).touch() { 0 => Err(0), _ => Ok::<u32, u32>((@).later().await) }",
    "return Ok::<u32, u32>(Noisy(99).touch());",
];

pub(super) struct Function {
    generics: String,
    declarations: String,
    arguments: String,
    output: &'static str,
    body: String,
}

impl Function {
    pub(super) fn random(rng: &mut Rng) -> Self {
        let receiver = rng.choice(RECEIVERS).filter(|_| rng.u8(..4) > 0);
        let others = Vec::from_iter((0..rng.u8(..5)).filter_map(|_| rng.choice(PARAMETERS)));
        let [mut generics, mut declarations, mut arguments, mut body] = Default::default();
        let mut values = Vec::new();
        for (id, parameter) in (1..).zip(receiver.into_iter().chain(others)) {
            let numbered = |text: &str| text.replace('#', &u8::to_string(&id));
            String::push_str(&mut generics, &numbered(parameter.generics));
            String::push_str(&mut declarations, &(numbered(parameter.declaration) + ", "));
            String::push_str(&mut arguments, &(numbered(parameter.argument) + ", "));
            values.extend(Some(numbered(parameter.binds)).filter(|binds| !binds.is_empty()));
        }
        for id in 10..rng.u8(10..18) {
            // What is not behind a reference can be moved out, on some paths or on all.
            let owned = values.iter().position(|value| !value.starts_with('*'));
            let statement = match owned
                .filter(|_| rng.u8(..5) == 0)
                .map(|at| values.remove(at))
            {
                Some(value) if rng.bool() => format!("if exit % 2 == 0 {{ drop({value}); }}"),
                Some(value) => format!("let local# = {value};"),
                None => fill(STATEMENTS, &values, rng),
            };
            String::push_str(&mut body, &statement.replace('#', &id.to_string()));
        }
        body += &fill(TAILS, &values, rng);
        let output = ["Result<u32, u32>", "impl Debug"][usize::from(rng.u8(..4) == 0)];
        Self {
            output,
            generics,
            declarations,
            arguments,
            body,
        }
    }

    pub(super) fn is_generic(&self) -> bool {
        !self.generics.is_empty() || self.declarations.contains("impl ")
    }

    pub(super) fn item(&self, name: &str) -> String {
        let Self {
            generics,
            declarations,
            output,
            body,
            ..
        } = self;
        format!("async fn {name}<{generics}>({declarations}exit: u8) -> {output} {{ {body} }}")
    }

    pub(super) fn call(&self, name: &str) -> String {
        format!("Host::{name}({}exit)", self.arguments)
    }
}

fn fill(templates: &[&str], values: &[String], rng: &mut Rng) -> String {
    let value = rng.choice(values).map_or("Noisy(98)", String::as_str);
    rng.choice(templates).unwrap().replace('@', value)
}
