//! What only a run of the compiler can show.

mod budgets;
mod diagnostics;
mod generated;
mod platforms;
mod tooling;
