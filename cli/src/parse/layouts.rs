//! Reads the output of `-Zprint-type-sizes`.
//!
//! Every line is checked, and so is the arithmetic of every type, so that a change in the format
//! is an error rather than a wrong size.

use anyhow::{Context, Result, bail, ensure};

use super::instances;

/// The line that we add once the compiler has printed everything.
pub(crate) const END: &str = "end of type sizes";

const PREFIX: &str = "print-type-size ";

#[derive(Debug)]
pub(crate) struct Layout<'a> {
    pub ty: &'a str,
    pub size: u64,
    pub align: u64,
    /// A struct's.
    pub fields: Vec<Field<'a>>,
    /// Empty for a struct.
    pub variants: Vec<Variant<'a>>,
}

#[derive(Debug)]
pub(crate) struct Variant<'a> {
    pub name: &'a str,
    /// The bytes that it needs, with the discriminant.
    pub size: u64,
    pub fields: Vec<Field<'a>>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Field<'a> {
    pub name: &'a str,
    pub is_captured: bool,
    pub offset: u64,
    pub size: u64,
    /// Printed only for temporaries and awaited futures.
    pub ty: Option<&'a str>,
}

impl Layout<'_> {
    /// Judged by the states as well as the name, so that a change in either cannot hide a future.
    pub(crate) fn is_coroutine(&self) -> bool {
        let first_state = self.variants.first().map(|variant| variant.name);
        self.ty.starts_with("{static ")
            || (self.ty.starts_with('{') && first_state == Some("Unresumed"))
    }
}

pub(crate) fn parse(text: &str) -> Result<Vec<Layout<'_>>> {
    ensure!(text.trim_end().ends_with(END), "the list is cut short");
    let mut layouts = Vec::new();
    let mut current: Option<Reader> = None;
    // Procedural macros can print to the same stream, with or without ending their line.
    let lines = text
        .lines()
        .filter(|line| !line.starts_with(instances::PREFIX));
    for (_, line) in lines.filter_map(|line| line.split_once(PREFIX)) {
        let unexpected = || format!("unexpected line `{PREFIX}{line:.200}`");
        if let Some(header) = line.strip_prefix("type: `") {
            let next = Reader::start(header).with_context(unexpected)?;
            layouts.extend(current.replace(next).map(Reader::finish).transpose()?);
        } else {
            let reader = current.as_mut().with_context(unexpected)?;
            reader.read(line.trim_start()).with_context(unexpected)?;
        }
    }
    layouts.extend(current.map(Reader::finish).transpose()?);
    Ok(layouts)
}

struct Reader<'a> {
    layout: Layout<'a>,
    discriminant: u64,
    end_padding: u64,
    /// Where the next field starts, unless its line says otherwise.
    offset: u64,
    /// The end of the furthest field so far.
    extent: u64,
}

impl<'a> Reader<'a> {
    fn start(header: &'a str) -> Option<Self> {
        let (ty, rest) = header.rsplit_once("`: ")?;
        let (size, rest) = bytes(rest)?;
        let (align, _) = bytes(rest.strip_prefix(", alignment: ")?)?;
        (align.is_power_of_two() && size % align == 0).then_some(Reader {
            layout: Layout {
                ty,
                size,
                align,
                fields: Vec::new(),
                variants: Vec::new(),
            },
            discriminant: 0,
            end_padding: 0,
            offset: 0,
            extent: 0,
        })
    }

    fn read(&mut self, line: &'a str) -> Option<()> {
        let (label, rest) = line.split_once(": ")?;
        let (size, rest) = bytes(rest)?;
        match label.split_once(" `") {
            None if label == "discriminant" => self.discriminant = size,
            None if label == "padding" => self.offset = self.offset.checked_add(size)?,
            None if label == "end padding" => self.end_padding = size,
            Some(("variant", name)) => {
                self.offset = self.discriminant;
                self.layout.variants.push(Variant {
                    name: name.strip_suffix('`')?,
                    size: size.checked_add(self.discriminant)?,
                    fields: Vec::new(),
                });
            }
            Some((kind @ ("field" | "upvar" | "local"), name)) => {
                let offset = match rest.strip_prefix(", offset: ") {
                    Some(rest) => bytes(rest)?.0,
                    None => self.offset,
                };
                self.offset = offset.checked_add(size)?;
                self.extent = self.extent.max(self.offset);
                let fields = match self.layout.variants.last_mut() {
                    Some(variant) => &mut variant.fields,
                    None => &mut self.layout.fields,
                };
                fields.push(Field {
                    name: name.strip_prefix('.')?.strip_suffix('`')?,
                    is_captured: kind == "upvar",
                    offset,
                    size,
                    ty: rest.split_once(", type: ").map(|(_, ty)| ty),
                });
            }
            _ => return None,
        }
        Some(())
    }

    fn finish(self) -> Result<Layout<'a>> {
        let Layout { ty, size, .. } = self.layout;
        let largest = self
            .layout
            .variants
            .iter()
            .map(|variant| variant.size)
            .max();
        let adds_up = match largest {
            Some(largest) => {
                self.extent <= size
                    && size.checked_sub(self.end_padding) == Some(largest.max(self.discriminant))
            }
            // rustc counts a struct's bytes in ways of its own, and we use only its total.
            None => !self.layout.is_coroutine() || size == self.end_padding,
        };
        if !adds_up {
            bail!("the parts of `{ty:.200}` do not add up to its {size} bytes");
        }
        Ok(self.layout)
    }
}

/// Splits `12 bytes` off the front.
fn bytes(text: &str) -> Option<(u64, &str)> {
    let (number, rest) = text.split_once(" bytes")?;
    Some((number.parse().ok()?, rest))
}
