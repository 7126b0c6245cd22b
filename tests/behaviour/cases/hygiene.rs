use futures_lite::future::block_on;

#[test]
fn prelude_and_crate_names_may_be_shadowed() {
    #[no_implicit_prelude]
    #[allow(dead_code, non_camel_case_types, non_upper_case_globals)]
    mod hostile {
        pub(super) struct Box(pub u8);
        struct Pin;
        struct Future;
        struct usize;
        mod core {}
        mod future_size {}
        const future: u8 = 1;
        annotated!(pub(super) async fn open(parcel: Box, _: &u8) -> u8 { parcel.0 + future });
    }
    assert_eq!(block_on(hostile::open(hostile::Box(1), &0)), 2);
}

#[test]
fn the_users_names_may_look_generated() {
    struct Scale<'fut>(&'fut u8);
    impl<'fut> Scale<'fut> {
        annotated! {
            async fn apply<'__life, '__fut>(&self, __future_size_arg1: &'__life u8, (b,): (&'__fut u8,), c: &'fut u8) -> (&'__life u8, &'__fut u8, u8) {
                (__future_size_arg1, b, self.0 * c)
            }
        }
    }
    assert_eq!(block_on(Scale(&2).apply(&3, (&4,), &5)), (&3, &4, 10));
}

#[test]
fn macro_rules_may_write_any_part() {
    struct Account(u32);
    macro_rules! method {
        ($vis:vis $name:ident($this:ident, $outside:ident, $pattern:pat => $ty:ty) $body:block) => {
            annotated! { $vis async fn $name($this, amount: u32, $outside: u32, $pattern: $ty) -> u32 { amount * 100 + $body } }
        };
        ($name:ident -> $output:ty $body:block) => {
            annotated! { async fn $name() -> $output $body }
        };
    }
    impl Account {
        // Two parameters, both spelled `amount`.
        method!(pub(crate) total(self, amount, (extra, _) => (u32, u32)) { self.0 + amount * 10 + extra });
        method!(open -> Self { Self(1000) });
    }
    assert_eq!(block_on(block_on(Account::open()).total(1, 2, (3, 0))), 1123);
}

#[test]
fn self_in_a_nested_item_does_not_make_a_method() {
    annotated! {
        async fn half(of: u8) -> u8 {
            struct Number<const N: usize>(u8);
            impl Number<{ 1 + 1 }> {
                fn halved<'a>(&'a self, _: &'a u8) -> Self { Self(self.0 / 2) }
            }
            type Borrowed<'b> = &'b u8;
            let of: u8 = *(&of as Borrowed<'_>);
            let identity: for<'x, 'y> fn(&'x u8, &'y u8) -> &'x u8 = |x, _| x;
            *identity(&Number(of).halved(&0).0, &0)
        }
    }
    assert_eq!(block_on(half(8)), 4);
}

#[test]
fn the_body_may_shadow_its_impls_type_and_use_self_in_macros() {
    struct Error(u8);
    annotated! {
        impl Error {
            const UNIT: &str = "m";
            async fn show(&self) -> String {
                use std::error::Error;
                let source = std::fmt::Error.source().is_some();
                format!("{}{} {source} {}", self.0, Self::UNIT, stringify!(self))
            }
        }
    }
    assert_eq!(block_on(Error(1).show()), "1m false self");
}

#[test]
fn an_associated_fn_reaches_the_free_fn_of_its_name() {
    async fn connect() -> u8 {
        1
    }
    struct Client;
    impl Client {
        annotated!(async fn connect() -> u8 { connect().await + 1 });
    }
    assert_eq!(block_on(Client::connect()), 2);
}
