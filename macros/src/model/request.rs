//! One use of an attribute: its arguments, parsed and checked.

use std::fmt::{self, Display};

use proc_macro2::{Group, Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Error, Expr, Ident, Lit, Path, Result, Token};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    SizeBudget,
    AutoBox,
    Compact,
}

pub(crate) struct Request {
    pub(crate) kind: Kind,
    pub(crate) action: Action,
    pub(crate) runtime: Runtime,
    /// The arguments as the user wrote them.
    pub(crate) arguments: TokenStream,
    /// Whether this macro wrote the attribute, putting `@{ header }` before the arguments.
    pub(crate) relayed: bool,
    /// The header of the block that the attribute was written on, if it was.
    pub(crate) header: Option<TokenStream>,
}

pub(crate) enum Action {
    Skip,
    Budget(TokenStream),
    Box(Boxing),
    Compact,
}

#[derive(Clone)]
pub(crate) enum Boxing {
    /// Above this threshold, or the default one.
    Above(Option<TokenStream>),
    Always,
    Inline(TokenStream),
    Dyn {
        send: bool,
    },
}

/// The path of the `future-size` crate, if it is not the usual one.
#[derive(Clone, Default)]
pub(crate) struct Runtime(Option<Path>);

impl Runtime {
    pub(crate) fn root(&self, span: Span) -> TokenStream {
        match &self.0 {
            Some(path) => path.to_token_stream(),
            None => quote_spanned!(span=> ::future_size),
        }
    }

    /// The module that generated code calls.
    pub(crate) fn private(&self, span: Span) -> TokenStream {
        let root = self.root(span);
        quote_spanned!(span=> #root::__private)
    }

    pub(crate) fn is_given(&self) -> bool {
        self.0.is_some()
    }
}

impl Request {
    pub(crate) fn parse(kind: Kind, arguments: TokenStream) -> Result<Self> {
        let parse = |input: ParseStream| {
            let relayed = input.parse::<Option<Token![@]>>()?.is_some();
            let header = relayed.then(|| input.parse::<Group>()).transpose()?;
            let arguments = input.cursor().token_stream();
            let mut options = Options::default();
            while !input.is_empty() {
                options.parse_one(kind, input)?;
                if !input.is_empty() && input.parse::<Token![,]>().is_err() {
                    return Err(input.error(format!("unexpected token; {}", kind.usage())));
                }
            }
            Ok(Self {
                kind,
                runtime: Runtime(options.runtime.take()),
                action: options.into_action(kind)?,
                arguments,
                relayed,
                header: header
                    .map(|header| header.stream())
                    .filter(|header| !header.is_empty()),
            })
        };
        parse.parse2(arguments)
    }
}

#[derive(Default)]
struct Options {
    action: Option<Action>,
    not_send: Option<Span>,
    runtime: Option<Path>,
}

impl Options {
    fn parse_one(&mut self, kind: Kind, input: ParseStream) -> Result<()> {
        let span = input.span();
        let conflict = |what| Error::new(span, format!("{what}; {}", kind.usage()));
        if input.peek(Token![crate]) && !input.peek2(Token![::]) {
            input.parse::<Token![crate]>()?;
            let path = input
                .parse::<Token![=]>()
                .and_then(|_| input.call(Path::parse_mod_style));
            let path = path.map_err(|error| {
                Error::new(
                    error.span(),
                    "write `crate = path::to::future_size`, without quotes",
                )
            })?;
            if self.runtime.replace(path).is_some() {
                return Err(Error::new(span, "`crate` is given twice; remove one"));
            }
        } else if kind == Kind::AutoBox && input.parse::<Option<Token![?]>>()?.is_some() {
            if !input.parse::<Ident>().is_ok_and(|name| name == "Send") {
                return Err(conflict("expected `?Send`"));
            }
            if self.not_send.replace(span).is_some() {
                return Err(Error::new(span, "`?Send` is given twice; remove one"));
            }
        } else if self.action.replace(parse_action(kind, input)?).is_some() {
            return Err(conflict("this conflicts with the option before it"));
        }
        Ok(())
    }

    fn into_action(self, kind: Kind) -> Result<Action> {
        match (self.action, self.not_send) {
            (Some(Action::Box(Boxing::Dyn { .. })), Some(_)) => {
                Ok(Action::Box(Boxing::Dyn { send: false }))
            }
            (_, Some(span)) => Err(Error::new(
                span,
                "`?Send` goes only with `dyn`: write `#[auto_box(dyn, ?Send)]`, or remove it, \
                 as the other forms are `Send` whenever the plain fn is",
            )),
            (Some(action), None) => Ok(action),
            (None, None) => kind.bare_action(),
        }
    }
}

fn parse_action(kind: Kind, input: ParseStream) -> Result<Action> {
    // A lower-case word on its own is an option. Constants are upper case, or have a path.
    let is_option = input.cursor().ident().is_some_and(|(word, rest)| {
        let alone = rest.eof()
            || rest
                .punct()
                .is_some_and(|(next, _)| ",=".contains(next.as_char()));
        alone && word.to_string().starts_with(char::is_lowercase)
    });
    if !is_option {
        return match kind {
            Kind::SizeBudget => parse_bytes(kind, input).map(Action::Budget),
            Kind::AutoBox => Ok(Action::Box(Boxing::Above(Some(parse_bytes(kind, input)?)))),
            Kind::Compact => Err(input.error(format!("unexpected argument; {}", kind.usage()))),
        };
    }
    let word = input.call(Ident::parse_any)?;
    let problem = match (kind, word.to_string().as_str()) {
        (_, "skip") => return Ok(Action::Skip),
        (Kind::AutoBox, "always") => return Ok(Action::Box(Boxing::Always)),
        (Kind::AutoBox, "dyn") => return Ok(Action::Box(Boxing::Dyn { send: true })),
        (Kind::AutoBox, "inline") if input.parse::<Token![=]>().is_ok() => {
            return Ok(Action::Box(Boxing::Inline(parse_bytes(kind, input)?)));
        }
        (Kind::AutoBox, "inline") => "`inline` needs a size: write `inline = 256`".to_owned(),
        _ => format!("unknown option `{word}`; {}", kind.usage()),
    };
    Err(Error::new(word.span(), problem))
}

fn parse_bytes(kind: Kind, input: ParseStream) -> Result<TokenStream> {
    let span = input.span();
    let is_number =
        |literal: &Lit| matches!(literal, Lit::Int(n) if matches!(n.suffix(), "" | "usize"));
    match input.parse() {
        Ok(Expr::Lit(literal)) if !is_number(&literal.lit) => {}
        Ok(Expr::Assign(_)) | Err(_) => {}
        Ok(bytes) => return Ok(bytes.into_token_stream()),
    }
    let problem = "expected a size in bytes, such as `2048` or `2 * 1024`";
    Err(Error::new(span, format!("{problem}; {}", kind.usage())))
}

impl Kind {
    pub(crate) const ALL: [Self; 3] = [Self::SizeBudget, Self::AutoBox, Self::Compact];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::SizeBudget => "size_budget",
            Self::AutoBox => "auto_box",
            Self::Compact => "compact",
        }
    }

    /// What the attribute means without arguments.
    fn bare_action(self) -> Result<Action> {
        match self {
            Self::SizeBudget => Err(Error::new(
                Span::call_site(),
                "`#[size_budget]` needs a budget in bytes: write `#[size_budget(2048)]`",
            )),
            Self::AutoBox => Ok(Action::Box(Boxing::Above(None))),
            Self::Compact => Ok(Action::Compact),
        }
    }

    fn usage(self) -> &'static str {
        match self {
            Self::SizeBudget => "write `#[size_budget(BYTES)]` or `#[size_budget(skip)]`",
            Self::Compact => "write `#[compact]` or `#[compact(skip)]`",
            Self::AutoBox => {
                "write `#[auto_box]` alone or with one of \
                 `BYTES`, `always`, `dyn`, `dyn, ?Send`, `inline = BYTES` and `skip`"
            }
        }
    }
}

impl Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
