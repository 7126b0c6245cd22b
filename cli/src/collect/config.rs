//! Cargo's configuration, as cargo itself reads it: with `include`, `--config` and variables.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::args::CargoArgs;

/// One value of a key.
pub(super) struct Setting {
    pub value: String,
    /// The file that sets it, unless a flag or a variable does.
    file: Option<PathBuf>,
}

impl Setting {
    /// The values of `key`: none, one, or those of a list.
    pub(super) fn get(args: &CargoArgs, key: &str) -> Result<Vec<Setting>> {
        let mut cargo = args.cargo_alone("config");
        cargo.args(["get", key, "--show-origin", "-Zunstable-options"]);
        let output = cargo.env("RUSTC_BOOTSTRAP", "1").output()?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success() || stderr.contains("is not set"),
            "cannot read `{key}` in cargo's configuration: {stderr}"
        );
        let stdout = String::from_utf8_lossy(&output.stdout);
        let lines = stdout.lines().filter_map(|line| line.split_once(" # "));
        let settings = lines.map(|(code, origin)| {
            let value = code.strip_prefix(key).unwrap_or(code);
            let value: toml::Value = value.trim_matches([' ', '=', ',']).parse().ok()?;
            Some(Setting {
                value: value.as_str()?.to_owned(),
                file: Some(PathBuf::from(origin)).filter(|file| file.is_file()),
            })
        });
        let settings: Option<_> = settings.collect();
        settings.with_context(|| format!("`{key}` in cargo's configuration is not a string"))
    }

    /// The program that `variable` names, or else `key`. An empty name stands for none.
    pub(super) fn program(args: &CargoArgs, variable: &str, key: &str) -> Result<Option<PathBuf>> {
        let setting = match env::var(variable) {
            Ok(value) => Some(Setting { value, file: None }),
            Err(_) => Setting::get(args, key)?.pop(),
        };
        let setting = setting.filter(|setting| !setting.value.is_empty());
        let program = |setting: Setting| match setting.value.contains(std::path::is_separator) {
            true => setting.path(),
            false => Ok(setting.value.into()),
        };
        setting.map(program).transpose()
    }

    /// A path in a file starts from above the file's folder.
    pub(super) fn path(&self) -> Result<PathBuf> {
        let base = self.file.as_ref().and_then(|file| file.ancestors().nth(2));
        let path = base.unwrap_or(Path::new("")).join(&self.value);
        Ok(std::path::absolute(path)?)
    }
}
