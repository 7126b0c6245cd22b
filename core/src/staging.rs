//! Chooses at compile time whether a compact future stages its arguments. Staging costs a pointer
//! and a tag, so few or small arguments are better captured.

/// A type that makes the choice. A fn that can be measured declares one of its own.
pub trait Choice {
    /// What it has chosen.
    type Staging: Chosen;
}

/// The outcome of a choice, which also serves as a choice that is already made.
pub struct Staging<const IS_STAGED: bool>;

/// A choice that is made only to measure its outcome.
pub struct Trial<const IS_STAGED: bool>;

/// Only [`Staging`] has it, so that the const and the type agree.
pub trait Chosen {
    const IS_STAGED: bool;
    type Pick<IfStaged, Otherwise>;
}

pub(crate) type Pick<C, IfStaged, Otherwise> =
    <<C as Choice>::Staging as Chosen>::Pick<IfStaged, Otherwise>;

pub(crate) const fn is_staged<C: Choice>() -> bool {
    C::Staging::IS_STAGED
}

impl Chosen for Staging<true> {
    const IS_STAGED: bool = true;
    type Pick<IfStaged, Otherwise> = IfStaged;
}

impl Chosen for Staging<false> {
    const IS_STAGED: bool = false;
    type Pick<IfStaged, Otherwise> = Otherwise;
}

impl<const IS_STAGED: bool> Choice for Staging<IS_STAGED>
where
    Self: Chosen,
{
    type Staging = Self;
}

impl<const IS_STAGED: bool> Choice for Trial<IS_STAGED>
where
    Staging<IS_STAGED>: Chosen,
{
    type Staging = Staging<IS_STAGED>;
}
