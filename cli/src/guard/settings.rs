//! `[workspace.metadata.future-size]` and `[package.metadata.future-size]`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::Metadata;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::baseline::Baseline;
use crate::args::Bytes;

const TABLE: &str = "future-size";

const DEFAULT_MIN: u64 = 1024;
const DEFAULT_TOLERANCE_BYTES: u64 = 256;
const DEFAULT_TOLERANCE_PERCENT: f64 = 10.0;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Table {
    /// The ceiling for every future.
    #[serde(default, deserialize_with = "bytes")]
    pub max: Option<u64>,
    /// The smallest size that a baseline records.
    #[serde(default, deserialize_with = "bytes")]
    pub min: Option<u64>,
    #[serde(default, deserialize_with = "bytes")]
    pub tolerance_bytes: Option<u64>,
    pub tolerance_percent: Option<f64>,
    /// Futures by name, each with the size that it may reach whatever else applies.
    #[serde(default, deserialize_with = "bytes_by_name")]
    pub exceptions: BTreeMap<String, u64>,
    /// The limit for the stack that each root needs.
    pub max_stack: Option<Bytes>,
    /// Roots by name, each with a limit of its own. They need not have a known bound.
    #[serde(default)]
    pub stack_exceptions: BTreeMap<String, Bytes>,
}

#[derive(Debug, Default)]
pub(crate) struct Settings {
    pub workspace: Table,
    /// With the workspace's values filled in, except for its exceptions.
    pub packages: BTreeMap<String, Table>,
}

impl Settings {
    pub(crate) fn read(metadata: &Metadata) -> Result<Settings> {
        let root = metadata.workspace_root.join("Cargo.toml");
        let workspace = Table::read(&metadata.workspace_metadata)
            .with_context(|| format!("invalid [workspace.metadata.{TABLE}] in {root}"))?;
        let mut packages = BTreeMap::new();
        for package in &metadata.packages {
            let manifest = &package.manifest_path;
            let table = Table::read(&package.metadata)
                .with_context(|| format!("invalid [package.metadata.{TABLE}] in {manifest}"))?;
            packages.insert(package.name.to_string(), table.or(&workspace));
        }
        Ok(Settings {
            workspace,
            packages,
        })
    }

    /// Keeps the minimum of an earlier baseline where nothing sets another.
    pub(crate) fn continuing(mut self, earlier: Option<&Baseline>) -> Settings {
        for (name, table) in &mut self.packages {
            let recorded = earlier.and_then(|baseline| baseline.packages.get(name));
            table.min = table.min.or(recorded.map(|package| package.min));
        }
        self
    }

    pub(crate) fn of(&self, package: &str) -> &Table {
        self.packages.get(package).unwrap_or(&self.workspace)
    }

    /// The settings with a flag from the command line applied to every package.
    pub(crate) fn overridden(mut self, apply: impl Fn(&mut Table)) -> Settings {
        self.packages
            .values_mut()
            .chain([&mut self.workspace])
            .for_each(apply);
        self
    }
}

impl Table {
    pub(super) fn read(metadata: &Value) -> Result<Table> {
        let is_misspelt = |key: &&String| {
            *key != TABLE && strsim::levenshtein(key.trim_start_matches("cargo-"), TABLE) <= 2
        };
        if let Some(key) = metadata
            .as_object()
            .and_then(|all| all.keys().find(is_misspelt))
        {
            bail!("the table is named `{key}`; name it `{TABLE}`");
        }
        let Some(value) = metadata.get(TABLE) else {
            return Ok(Table::default());
        };
        let keys = value.as_object().context("expected a table")?;
        // Cargo passes `nan` and `inf` on as null, which would read as not set.
        if let Some((key, _)) = keys.iter().find(|(_, value)| value.is_null()) {
            bail!("{key}: expected a finite number");
        }
        let table: Table = serde_path_to_error::deserialize(value)?;
        let is_valid = table.tolerance_percent.is_none_or(|percent| percent >= 0.0);
        ensure!(
            is_valid,
            "tolerance-percent: expected a number that is not negative"
        );
        Ok(table)
    }

    fn or(self, fallback: &Table) -> Table {
        Table {
            max: self.max.or(fallback.max),
            min: self.min.or(fallback.min),
            tolerance_bytes: self.tolerance_bytes.or(fallback.tolerance_bytes),
            tolerance_percent: self.tolerance_percent.or(fallback.tolerance_percent),
            exceptions: self.exceptions,
            max_stack: self.max_stack.or(fallback.max_stack),
            stack_exceptions: self.stack_exceptions,
        }
    }

    pub(super) fn min(&self) -> u64 {
        self.min.unwrap_or(DEFAULT_MIN)
    }

    /// Growth is tolerated unless it is past both tolerances.
    pub(super) fn tolerates(&self, old: u64, new: u64) -> bool {
        let growth = new.saturating_sub(old);
        let percent = self.tolerance_percent.unwrap_or(DEFAULT_TOLERANCE_PERCENT);
        growth <= self.tolerance_bytes.unwrap_or(DEFAULT_TOLERANCE_BYTES)
            || growth as f64 * 100.0 <= old as f64 * percent
    }
}

fn bytes<'de, D: Deserializer<'de>>(value: D) -> Result<Option<u64>, D::Error> {
    Bytes::deserialize(value).map(|bytes| Some(bytes.0))
}

fn bytes_by_name<'de, D: Deserializer<'de>>(table: D) -> Result<BTreeMap<String, u64>, D::Error> {
    let table = BTreeMap::<String, Bytes>::deserialize(table)?;
    Ok(table
        .into_iter()
        .map(|(name, bytes)| (name, bytes.0))
        .collect())
}
