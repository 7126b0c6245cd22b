use future_size::{auto_box, size_budget};

//~ `#[size_budget]` needs a budget in bytes: write `#[size_budget(2048)]`
#[size_budget]
async fn no_budget() {}

//~ unknown option `always`; write `#[size_budget(BYTES)]`
#[size_budget(always)]
async fn option_of_the_other() {}

//~ expected a size in bytes, such as `2048`
#[size_budget("2 KiB")]
async fn text() {}

//~ unexpected token; write `#[size_budget(BYTES)]`
#[size_budget(2 KiB)]
async fn unit() {}

//~ unknown option `alway`; write `#[auto_box]` alone or with one of
#[auto_box(alway)]
async fn typo() {}

//~ unknown option `threshold`
#[auto_box(threshold = 64)]
async fn unknown() {}

//~ this conflicts with the option before it
#[auto_box(64, always)]
async fn conflict() {}

//~ `?Send` goes only with `dyn`
#[auto_box(always, ?Send)]
async fn not_send() {}

//~ `inline` needs a size: write `inline = 256`
#[auto_box(inline)]
async fn no_room() {}

//~ write `crate = path::to::future_size`, without quotes
#[auto_box(crate = "future_size")]
async fn quoted() {}

//~ expected `?Send`
#[auto_box(dyn, ?Sync)]
async fn not_sync() {}

//~ `?Send` is given twice; remove one
#[auto_box(dyn, ?Send, ?Send)]
async fn not_send_twice() {}

//~ `crate` is given twice; remove one
#[auto_box(crate = future_size, crate = future_size)]
async fn crate_twice() {}

//~ this conflicts with another `#[auto_box]` on the same item; keep one
#[auto_box(always)]
#[auto_box(64)]
async fn twice() {}

// Each fn is still there.
//~ unexpected argument; write `#[compact]` or `#[compact(skip)]`
#[future_size::compact(64)]
pub async fn sized() {}

fn main() {
    let _ = (no_budget, option_of_the_other, text, unit, typo, unknown);
    let _ = (conflict, not_send, no_room, quoted, twice);
    let _ = (not_sync, not_send_twice, crate_twice);
}
