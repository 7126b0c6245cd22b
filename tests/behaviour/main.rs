//! An annotated fn behaves as the plain one does.

#![deny(warnings)]

mod blocks;
mod compact;
mod dynamic;
mod helpers;
mod other_macros;
mod recursion;
mod returning;
mod surroundings;

/// Compiles and runs the files in `cases/` once for each form. In them, `annotated!` puts that
/// form's attributes on an item. The `plain` form shows that they hold without any.
macro_rules! form {
    ($name:ident: $(#[$attribute:meta])* except $($unable:meta)?) => {
        #[path = "cases"]
        #[allow(clippy::duplicate_mod)]
        mod $name {
            macro_rules! annotated {
                ($item:item) => { $(#[$attribute])* $item };
            }

            mod bodies;
            mod drop_order;
            mod hygiene;
            mod lints;
            mod receivers;
            mod signatures;
            $(#[$unable])?
            mod static_dispatch;
        }
    };
}

form!(plain: except);
form!(budget: #[::future_size::size_budget(1 << 20)] except);
form!(unboxed: #[::future_size::auto_box(1 << 20)] except);
form!(boxed: #[::future_size::auto_box(0)] #[::future_size::size_budget(8)] except);
form!(compacted: #[::future_size::compact] except);
form!(compact_boxed: #[::future_size::auto_box(0)] #[::future_size::compact] #[::future_size::size_budget(8)] except);
form!(always: #[::future_size::auto_box(always)] except);
form!(inline: #[::future_size::auto_box(inline = 48)] except);
form!(erased: #[::future_size::auto_box(dyn, ?Send)] except cfg(any()));
