use future_size::{auto_box, size_budget};

#[size_budget(64)]
async fn budgeted() -> u8 {
    //~ expected `u8`, found `&str`
    "one"
}

#[auto_box]
async fn measured() -> u16 {
    //~ expected `u16`, found `&str`
    "one"
}

#[auto_box(always)]
async fn boxed(early: bool) -> u32 {
    if early {
        //~ expected `u32`, found `&str`
        return "one";
    }
    1
}

struct Client;

#[size_budget(64)]
impl Client {
    async fn get(&self) {
        //~ no field `missing`
        self.missing;
    }
}

fn main() {}
