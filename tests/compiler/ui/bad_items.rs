use future_size::{auto_box, size_budget};

//~ `#[size_budget]` goes on an `async fn`, on a fn that returns `impl Future`, or on an `impl` or `trait` block
#[size_budget(64)]
pub struct Client;

//~ `#[auto_box]` goes on an `async fn`
#[auto_box]
const CALLBACK: fn() = || ();

//~ `#[auto_box]` needs an `async fn`, or a fn that returns `impl Future`
#[auto_box]
fn not_async() {}

//~ `#[size_budget]` covers no fn in this block
#[size_budget(64)]
impl Client {
    fn new() {}

    #[size_budget(skip)]
    async fn skipped() {}
}

//~ `skip` goes on a fn in a block that has `#[auto_box]`
#[auto_box(skip)]
impl Client {
    async fn run() {}
}

//~ not a trait's impls
#[size_budget(64)]
trait Required {
    async fn get(&self);
}

trait Declared {
    //~ `#[size_budget]` has no body to work on here: put it on the impls of `put`
    #[size_budget(64)]
    async fn put(&self);
}

//~ cannot find the `async` block that another macro has boxed
#[size_budget(64)]
fn boxed_elsewhere() -> ::core::pin::Pin<Box<dyn Future<Output = ()>>> {
    Box::pin(Client::run())
}

//~ not in a box
#[size_budget(64)]
fn boxed() -> std::pin::Pin<Box<dyn Future<Output = ()>>> {
    Box::pin(async {})
}

//~ cannot box a future that must be `Clone`
#[auto_box]
fn cloned() -> impl Future + Clone {
    std::future::ready(())
}

trait Stream {}
impl Stream for () {}

//~ cannot box a stream
#[auto_box]
fn items() -> impl Stream {}

fn main() {
    let _ = (CALLBACK, not_async, Client::new, Client::skipped, boxed_elsewhere, boxed, cloned, items);
}
