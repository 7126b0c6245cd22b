//! Stand-ins for the libraries that older compilers want before they generate a test's code.
//!
//! Rust 1.85 insists on an rlib for each dependency even if it links nothing, and `cargo check`
//! makes only metadata files. An archive that holds just the metadata satisfies it.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

/// Whether the compiler's messages ask for rlibs.
pub(super) fn are_wanted(stderr: &[u8]) -> bool {
    String::from_utf8_lossy(stderr).contains("required to be available in rlib format")
}

/// Writes an rlib into `directory` for each dependency of a call, and gives the flags to use them.
pub(super) fn provide(args: &[OsString], directory: &Path) -> io::Result<Vec<String>> {
    let rlib_for = |rmeta: &Path| -> Option<PathBuf> {
        let rlib = directory.join(rmeta.file_name()?).with_extension("rlib");
        (rmeta.extension()? == "rmeta").then_some(rlib)
    };
    let mut flags = vec![format!("-Ldependency={}", directory.display())];
    for pair in args.windows(2) {
        let Some((name, path)) = pair[1].to_str().and_then(|value| value.split_once('=')) else {
            continue;
        };
        if pair[0] == "--extern" {
            let rlib = rlib_for(Path::new(path));
            flags.extend(rlib.map(|rlib| format!("--extern={name}={}", rlib.display())));
        } else if pair[0] == "-L" && name == "dependency" {
            for entry in fs_err::read_dir(path)? {
                let rmeta = entry?.path();
                if let Some(rlib) =
                    rlib_for(&rmeta).filter(|_| !rmeta.with_extension("rlib").exists())
                {
                    archive(&rmeta, &rlib)?;
                }
            }
        }
    }
    Ok(flags)
}

fn archive(rmeta: &Path, rlib: &Path) -> io::Result<()> {
    // Another crate's file can vanish while that crate is compiled. It is no dependency of ours.
    let Ok(metadata) = fs_err::read(rmeta) else {
        return Ok(());
    };
    let name = b"lib.rmeta".to_vec();
    let header = ar::Header::new(name.clone(), metadata.len() as u64);
    ar::GnuBuilder::new(fs_err::File::create(rlib)?, vec![name]).append(&header, &metadata[..])
}
