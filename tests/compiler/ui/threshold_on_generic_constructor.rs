// Several errors, of which one names the fix.
//~ put it on the impl block or trait, or write `#[auto_box(always)]`
struct Pool<T>(T);

impl<T> Pool<T> {
    #[future_size::auto_box]
    async fn open(_: T) {}
}

fn main() {}
