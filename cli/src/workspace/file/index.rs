//! Finds the fns and macros in a file's syntax.

use proc_macro2::LineColumn;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, Block, Expr, ReturnType, Stmt, Type, Visibility};

use super::{FnItem, SourceFile};
use crate::analysis::code::Signature;
use crate::workspace::allocator::arguments;

/// The macros that are known only to run the futures that they are given. Another might print or
/// match on their code.
const TRANSPARENT_MACROS: [&str; 6] = [
    "join",
    "pin",
    "pin_mut",
    "select",
    "select_biased",
    "try_join",
];

/// The attributes that make an async fn a program, a test or a task.
const ENTRY_POINTS: [&str; 3] = ["main", "task", "test"];

pub(super) fn index(file: &mut SourceFile, syntax: &syn::File) {
    let is_of_trait = false;
    Indexer { file, is_of_trait }.visit_file(syntax);
}

struct Indexer<'a> {
    file: &'a mut SourceFile,
    is_of_trait: bool,
}

impl Indexer<'_> {
    fn offset(&self, at: LineColumn) -> usize {
        self.file
            .offset(at.line, at.column)
            .unwrap_or(self.file.text.len())
    }

    fn add(
        &mut self,
        attributes: &[Attribute],
        visibility: &Visibility,
        sig: &syn::Signature,
        body: &Block,
        is_of_trait: bool,
    ) {
        let returns_impl =
            matches!(&sig.output, ReturnType::Type(_, ty) if matches!(**ty, Type::ImplTrait(_)));
        if sig.asyncness.is_none() && !returns_impl {
            return;
        }
        let metas = attributes.iter().flat_map(|it| {
            arguments(it, "cfg_attr")
                .into_iter()
                .skip(1)
                .chain([it.meta.clone()])
        });
        let names: Vec<String> = metas
            .filter_map(|meta| Some(meta.path().segments.last()?.ident.to_string()))
            .collect();
        let has = |name: &str| names.iter().any(|it| it == name);
        let start = match visibility {
            Visibility::Inherited => sig.span().start(),
            visibility => visibility.span().start(),
        };
        let first_line = attributes
            .first()
            .map_or(start, |it| it.span().start())
            .line
            .min(start.line);
        self.file.fns.push(FnItem {
            name: sig.ident.unraw().to_string(),
            lines: first_line..=body.brace_token.span.close().end().line,
            start: self.offset(start),
            returned_block: match body.stmts.last() {
                Some(Stmt::Expr(Expr::Async(block), None)) if sig.asyncness.is_none() => {
                    Some(block.async_token.span.start().line)
                }
                _ => None,
            },
            signature: Signature {
                line: sig.ident.span().start().line,
                is_async: sig.asyncness.is_some(),
                is_of_trait,
                is_entry_point: ENTRY_POINTS.into_iter().any(has),
                has_auto_box: has("auto_box"),
                has_compact: has("compact"),
                has_budget: has("size_budget"),
            },
        });
    }
}

impl Visit<'_> for Indexer<'_> {
    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        self.add(&item.attrs, &item.vis, &item.sig, &item.block, false);
        visit::visit_item_fn(self, item);
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        let outer = std::mem::replace(&mut self.is_of_trait, item.trait_.is_some());
        visit::visit_item_impl(self, item);
        self.is_of_trait = outer;
    }

    fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
        self.add(
            &item.attrs,
            &item.vis,
            &item.sig,
            &item.block,
            self.is_of_trait,
        );
        visit::visit_impl_item_fn(self, item);
    }

    fn visit_trait_item_fn(&mut self, item: &syn::TraitItemFn) {
        if let Some(body) = &item.default {
            self.add(&item.attrs, &Visibility::Inherited, &item.sig, body, true);
        }
        visit::visit_trait_item_fn(self, item);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let name = call
            .path
            .segments
            .last()
            .map(|it| it.ident.to_string())
            .unwrap_or_default();
        let items = call
            .parse_body::<syn::File>()
            .ok()
            .filter(|_| name != "macro_rules");
        if let Some(items) = items {
            self.visit_file(&items);
        } else if !TRANSPARENT_MACROS.contains(&&*name) {
            let span = call.delimiter.span().join();
            self.file
                .opaque
                .push(self.offset(span.start())..self.offset(span.end()));
        }
    }
}
