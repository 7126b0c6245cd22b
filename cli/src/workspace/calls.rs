//! Reads the expression at a span. On its own, so that it can be among a macro's arguments.

use syn::Expr;
use syn::spanned::Spanned;

use super::SourceFile;
use crate::analysis::code::CallSite;
use crate::span::Span;

fn expression(file: &SourceFile, span: &Span) -> Option<Expr> {
    syn::parse_str(&file.text[file.range(span)?]).ok()
}

pub(super) fn is_expression(file: &SourceFile, span: &Span) -> bool {
    expression(file, span).is_some_and(|it| !matches!(it, Expr::Macro(_)))
}

pub(super) fn call(file: &SourceFile, span: &Span) -> Option<CallSite> {
    let call = match expression(file, span)? {
        Expr::Await(awaited) => *awaited.base,
        other => other,
    };
    let (callee, fits_a_closure) = match &call {
        Expr::Call(call) => {
            let Expr::Path(callee) = &*call.func else {
                return None;
            };
            let name = &callee.path.segments.last()?.ident;
            (Some(name), call.args.iter().all(is_simple))
        }
        Expr::MethodCall(call) => {
            let mut operands = call.args.iter().chain([&*call.receiver]);
            (Some(&call.method), operands.all(is_simple))
        }
        Expr::Async(_) => (None, false),
        _ => return None,
    };
    let end = call.span().end();
    let first_column = if end.line == 1 { span.column } else { 1 };
    Some(CallSite {
        span: Span {
            end_line: span.line + end.line - 1,
            end_column: first_column + end.column,
            ..span.clone()
        },
        callee: callee.map(ToString::to_string),
        fits_a_closure,
    })
}

/// A field by value is not simple: before edition 2021, a closure would take all of its owner.
fn is_simple(operand: &Expr) -> bool {
    match operand {
        Expr::Lit(_) | Expr::Path(_) => true,
        Expr::Reference(reference) => is_variable_or_field(&reference.expr),
        _ => false,
    }
}

fn is_variable_or_field(place: &Expr) -> bool {
    match place {
        Expr::Field(field) => is_variable_or_field(&field.base),
        Expr::Path(path) => {
            let name = path.path.get_ident().map(ToString::to_string);
            name.is_some_and(|name| !name.starts_with(char::is_uppercase))
        }
        _ => false,
    }
}
