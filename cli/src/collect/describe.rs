//! The wrapper's part in measuring: checks one crate, and keeps what the compiler says of it.

use std::collections::HashSet;
use std::env;
use std::io::{self, BufReader, Write};
use std::path::Path;
use std::process::ExitStatus;

use anyhow::Result;
use walkdir::WalkDir;

use super::Output;
use super::call::Call;
use super::flags::{self, Interest, values};
use super::wrapper::{IS_SELECTED, WRAPPED_COMPILER};
use crate::parse::{digest, layouts};

/// How a message for the user starts, as opposed to one for cargo.
const DIAGNOSTIC: &[u8] = br#"{"$message_type":"diagnostic""#;

/// The extension of a dump that we took from the crate's listing, as rustc did not write it.
pub(crate) const RECOVERED: &str = "recovered";

pub(super) fn run(call: &Call) -> Result<ExitStatus> {
    let Some(output) = output_of(call) else {
        return Ok(call.unchanged().status()?);
    };
    if output.directory.exists() {
        fs_err::remove_dir_all(&output.directory)?;
    }
    fs_err::create_dir_all(output.scratch())?;
    let interest = interest_in(call);
    let args = flags::rewrite(&call.args, &output, interest, &env::var(WRAPPED_COMPILER)?);
    let mut rustc = call.with(&args)?;
    rustc.env("RUSTC_BOOTSTRAP", "1");
    if interest == Interest::Sizes {
        rustc.stdout(fs_err::File::create(output.sizes())?.into_file());
    }
    let result = rustc.output()?;
    if !result.status.success() {
        // Our flags fill messages with compiler internals, so get the ordinary ones if we can.
        let plain = call.unchanged().output()?;
        let failed = if plain.status.success() {
            result
        } else {
            plain
        };
        io::stderr().write_all(&failed.stderr)?;
        return Ok(failed.status);
    }
    if interest == Interest::Sizes {
        let mut sizes = fs_err::File::options().append(true).open(output.sizes())?;
        writeln!(sizes, "{}", layouts::END)?;
        digest_listing(&output)?;
    }
    fs_err::remove_dir_all(output.scratch())?;
    let externs = values(&call.args, "--extern").filter_map(|value| value.split_once('='));
    let dependencies = externs.map(|(_, file)| Output::beside(Path::new(file)).id());
    output.write_contents(dependencies.collect())?;
    // Warnings have those internals too, and `cargo check` is the place to read them.
    let lines = result.stderr.split_inclusive(|byte| *byte == b'\n');
    for line in lines.filter(|line| !line.starts_with(DIAGNOSTIC)) {
        io::stderr().write_all(line)?;
    }
    Ok(result.status)
}

/// Where the output goes, if this call checks a crate for cargo. Others are for code that runs at
/// compile time, or are a build script's probes, which must not find unstable features on.
fn output_of(call: &Call) -> Option<Output> {
    let value = |flag| values(&call.args, flag).next();
    value("--json")?;
    value("--emit").filter(|kinds| *kinds == "dep-info,metadata")?;
    if value("--crate-type") == Some("proc-macro") {
        return None;
    }
    let suffix = values(&call.args, "-C").find_map(|it| it.strip_prefix("extra-filename="))?;
    let rmeta = format!("lib{}{suffix}.rmeta", value("--crate-name")?);
    Some(Output::beside(&Path::new(value("--out-dir")?).join(rmeta)))
}

fn interest_in(call: &Call) -> Interest {
    if env::var_os(IS_SELECTED).is_some() {
        return Interest::Sizes;
    }
    let root = call.args.iter().map(Path::new).find(|path| is_rust(path));
    let folder = root.and_then(Path::parent);
    match folder.is_none_or(|folder| has_async_code(&Path::new(".").join(folder))) {
        true => Interest::Bodies,
        false => Interest::Nothing,
    }
}

fn is_rust(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rs")
}

/// A wrong no, as for generated code, costs source lines inside that dependency, and its futures
/// count for nothing in a lower bound unless something instantiates them.
fn has_async_code(folder: &Path) -> bool {
    let files = WalkDir::new(folder)
        .follow_links(true)
        .into_iter()
        .flatten();
    files.filter(|file| is_rust(file.path())).any(|file| {
        let text = fs_err::read_to_string(file.path()).unwrap_or_default();
        let mut code = text
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"));
        code.any(|line| line.contains("async "))
    })
}

/// Keeps the digest of the crate's listing, and each async body in it that has no dump: rustc
/// silently writes none whose file name would be too long.
fn digest_listing(output: &Output) -> Result<()> {
    let directory = output.dump_directory();
    fs_err::create_dir_all(&directory)?;
    let mut dumped = HashSet::new();
    for dump in fs_err::read_dir(&directory)? {
        let outline = Output::read_outline(&dump?.path())?;
        dumped.extend(
            outline
                .lines()
                .find_map(digest::async_body)
                .map(str::to_owned),
        );
    }
    let listing = BufReader::new(fs_err::File::open(output.listing())?);
    let (digest, missing) = digest::make(listing, &|body| dumped.contains(body))?;
    for (index, body) in missing.iter().enumerate() {
        fs_err::write(directory.join(format!("{index}.{RECOVERED}")), body)?;
    }
    Ok(fs_err::write(output.digest(), digest)?)
}
