//! The attributes of [`future-size`](https://docs.rs/future-size). Depend on that crate instead.
//!
//! An attribute on a block hands itself to each fn in it (`cover`). On a fn it lets other macros
//! go first (`relay`), has the compiler settle any `#[cfg]` in the signature (`configure`), finds
//! where the fn stands (`site`), refuses what cannot be done (`validate`), picks an expansion
//! (`plan`) and writes it (`expand`).

mod configure;
mod cover;
mod expand;
mod model;
mod plan;
mod relay;
mod scan;
mod site;
mod source;
mod tokens;
mod validate;

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::{Error, Result};

use model::{Action, Function, Item, Kind, Request, Wishes};
use site::Site;

/// Fails the build when the future of an `async fn` is larger than a budget in bytes.
///
/// ```
/// # use future_size::size_budget;
/// #[size_budget(2048)]
/// async fn upload(path: &str) {}
/// ```
///
/// The budget is any `usize` constant expression. It costs nothing at run time. It also goes on a fn
/// that returns `impl Future` or `impl Stream`. On an `impl` or `trait` block it covers each such fn
/// in the block, except those with a budget of their own or `#[size_budget(skip)]`. Add
/// `crate = path` if the library is renamed or re-exported.
///
/// The error comes in `cargo check` and every build. For a generic fn it comes in any build of an
/// instantiation, and for one that another macro boxes or places, in builds only.
///
/// `FUTURE_SIZE_BUDGETS=off` in the build's environment switches every budget off.
#[proc_macro_attribute]
pub fn size_budget(
    arguments: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    run(Request::parse(Kind::SizeBudget, arguments.into()), item)
}

/// Boxes the future of an `async fn` when it is oversized, so that callers hold only a pointer.
///
/// ```
/// # use future_size::auto_box;
/// #[auto_box]
/// async fn checksum() -> usize {
///     let buffer = [0u8; 100_000];
///     std::future::ready(()).await;
///     buffer.len()
/// }
///
/// assert_eq!(size_of_val(&checksum()), size_of::<usize>());
/// ```
///
/// The threshold is 2048 bytes, unless one is given. The crate's front page has
/// [the table of forms](https://docs.rs/future-size#the-attributes). With a threshold, a generic fn
/// and one that calls itself are always boxed. It also goes on a fn that returns `impl Future`. On an
/// `impl` or `trait` block it covers each such fn in the block, except those with one of their own or
/// `#[auto_box(skip)]`. Add `crate = path` if the library is renamed or re-exported.
#[proc_macro_attribute]
pub fn auto_box(
    arguments: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    run(Request::parse(Kind::AutoBox, arguments.into()), item)
}

/// Shrinks the future of an `async fn` without allocating, by storing its arguments once.
///
/// ```
/// # use future_size::compact;
/// async fn plain(inner: impl Future) {
///     inner.await;
/// }
///
/// #[compact]
/// async fn wrapper(inner: impl Future) {
///     inner.await;
/// }
///
/// let inner = || std::future::ready([0u8; 4000]);
/// assert!(size_of_val(&plain(inner())) > 8000);
/// assert!(size_of_val(&wrapper(inner())) < 4100);
/// ```
///
/// It needs no feature, and the fn behaves as the plain one. Beside the other attributes it acts
/// first. On an `impl` or `trait` block it covers each async fn in the block, except those with
/// `#[compact(skip)]`. Add `crate = path` if the library is renamed or re-exported.
#[proc_macro_attribute]
pub fn compact(
    arguments: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    run(Request::parse(Kind::Compact, arguments.into()), item)
}

/// Boxes oversized futures, which needs the `alloc` feature. Without it, as here, it is an error.
#[proc_macro_attribute]
pub fn auto_box_without_alloc(
    arguments: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    let request = Request::parse(Kind::AutoBox, arguments.into());
    let allowed = request.and_then(|request| match request.action {
        Action::Skip => Ok(request),
        _ => Err(Error::new(
            Span::call_site(),
            "`#[auto_box]` needs an allocator: enable the `alloc` or `std` feature of future-size",
        )),
    });
    run(allowed, item)
}

fn run(request: Result<Request>, item: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let item = TokenStream::from(item);
    let expanded = request.and_then(|request| apply(request, item.clone()));
    expanded.unwrap_or_else(|error| beside(error, item)).into()
}

/// The item stays beside an error, so that one mistake is one message.
fn beside(error: Error, item: impl ToTokens) -> TokenStream {
    TokenStream::from_iter([error.into_compile_error(), item.into_token_stream()])
}

fn apply(request: Request, item: TokenStream) -> Result<TokenStream> {
    let mut function = match Item::parse(item.clone(), request.kind)? {
        Item::Bystander => return Ok(item),
        Item::Block(block) => return cover::cover(&request, block),
        Item::Function(function) => function,
    };
    if relay::must_wait(&request, &function) {
        relay::hand_to(&mut function, &request, request.header.as_ref());
        return Ok(function.into_token_stream());
    }
    if let Some(split) = configure::split_on_cfg(&request, &function) {
        return Ok(split);
    }
    let requests = relay::gather(request, &mut function)?;
    // From here on the other attributes are off the fn, so they cannot repeat an error.
    Ok(rewrite(&requests, &function).unwrap_or_else(|error| beside(error, function)))
}

fn rewrite(requests: &[Request], function: &Function) -> Result<TokenStream> {
    let wishes = Wishes::merge(requests)?;
    let (site, form) = (Site::of(function, &wishes)?, function.form());
    validate::validate(function, form, &site, &wishes)?;
    let plan = plan::plan(function, form, &site.surroundings, &wishes);
    expand::expand(function, form, &site, &wishes, &plan)
}
