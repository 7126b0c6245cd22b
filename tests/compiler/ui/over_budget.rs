use future_size::{assert_future_size, size_budget};

//~ the future of `upload` is 4097 bytes, 2049 over its budget of 2048
#[size_budget(2048)]
pub async fn upload(_: [u8; 4096]) {}

pub struct Client;

#[size_budget(64)]
impl Client {
    //~ the future of `get` is 101 bytes, 37 over its budget of 64
    pub async fn get(self, _: [u8; 100]) {}
}

//~ shrink it, or run `cargo future-size explain cured@
#[future_size::compact]
#[future_size::auto_box(always)]
#[size_budget(1)]
pub async fn cured() {}

async fn send<T>(_: T) {}

//~ run `cargo future-size explain send`
assert_future_size!(send::<[u8; 100]>, 64);

//~ is not a safe fn of at most 16 arguments that returns a future
assert_future_size!(send(0), 64);

fn main() {}
