//! What only a run of the compiler can show.

mod budgets;
mod diagnostics;
mod editor;
mod expansions;
mod generated;
mod other_macros;
mod platforms;
mod tooling;
