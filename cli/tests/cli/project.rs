//! A cargo project to run the subcommand in.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

pub(crate) type Sizes = BTreeMap<String, u64>;

pub(crate) struct Project {
    pub root: PathBuf,
    _temporary: Option<TempDir>,
}

pub(crate) struct Output {
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    /// An empty project, with a space in its path.
    pub(crate) fn new() -> Project {
        let directory = TempDir::with_prefix("future size ").unwrap();
        Project {
            root: directory.path().to_owned(),
            _temporary: Some(directory),
        }
    }

    /// A project that stays between runs, because its dependencies are slow to build.
    pub(crate) fn kept(name: &str) -> Project {
        Project {
            root: Path::new(env!("CARGO_TARGET_TMPDIR")).join(name),
            _temporary: None,
        }
    }

    /// The package `app`, with `source` as its library.
    pub(crate) fn library(source: &str) -> Project {
        let project = Project::new();
        project.package(".", "app", "").write("src/lib.rs", source);
        project
    }

    /// The library `base`, and the library `user` that depends on it.
    pub(crate) fn two_members(base: &str, user: &str) -> Project {
        let project = Project::new();
        project
            .write(
                "Cargo.toml",
                "[workspace]\nresolver = '3'\nmembers = ['base', 'user']",
            )
            .package("base", "base", "")
            .write("base/src/lib.rs", base)
            .package("user", "user", "[dependencies]\nbase.path = '../base'")
            .write("user/src/lib.rs", user);
        project
    }

    pub(crate) fn package(&self, directory: &str, name: &str, more: &str) -> &Project {
        let manifest = format!(
            "[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2024'\n\
             rust-version = '1.88'\n{more}"
        );
        self.write(&format!("{directory}/Cargo.toml"), &manifest)
    }

    pub(crate) fn write(&self, path: &str, text: &str) -> &Project {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        self
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// A file that the subcommand has written into the target directory.
    #[track_caller]
    pub(crate) fn find_built(&self, is_wanted: impl Fn(&str) -> bool) -> PathBuf {
        let mut entries = WalkDir::new(self.root.join("target")).into_iter().flatten();
        let found = entries.find(|entry| is_wanted(&entry.file_name().to_string_lossy()));
        found.unwrap().into_path()
    }

    pub(crate) fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "{from} is not in {path}");
        self.write(path, &text.replace(from, to));
    }

    /// Runs `program` in the project, with none of our own settings.
    pub(crate) fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.root);
        for name in [
            "CARGO_TARGET_DIR",
            "CARGO_TERM_COLOR",
            "GITHUB_WORKSPACE",
            "RUSTFLAGS",
        ] {
            command.env_remove(name);
        }
        command
    }

    pub(crate) fn tool(&self, name: &str, args: &[&str]) -> Command {
        let mut command = self.command(name);
        command.args(args);
        command
    }

    pub(crate) fn future_size(&self, args: &[&str]) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_cargo-future-size"));
        command.arg("future-size").args(args);
        command
    }

    /// Runs the subcommand, and asserts its exit code.
    #[track_caller]
    pub(crate) fn run(&self, args: &[&str], code: i32) -> Output {
        expect(&mut self.future_size(args), code)
    }

    #[track_caller]
    pub(crate) fn json(&self, args: &[&str]) -> Value {
        self.run(&[args, &["--format=json"]].concat(), 0).json()
    }

    /// Each reported future's size, by name.
    #[track_caller]
    pub(crate) fn sizes(&self, args: &[&str]) -> Sizes {
        by_name(&self.json(args), "size")
    }

    /// The sizes that the program `app` prints, each after a name.
    pub(crate) fn printed_sizes(&self, args: &[&str]) -> Sizes {
        let mut cargo = self.tool("cargo", &[&["run"], args].concat());
        let output = expect(cargo.env("FUTURE_SIZE_BUDGETS", "off"), 0);
        let lines = output
            .stdout
            .lines()
            .map(|line| line.rsplit_once(' ').unwrap());
        lines
            .map(|(name, size)| (format!("app::{name}"), size.parse().unwrap()))
            .collect()
    }
}

impl Output {
    /// Layouts differ between compilers, so a test that calls this is ignored by default.
    #[track_caller]
    pub(crate) fn assert_snapshot(&self, name: &str) {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/snapshots");
        let snapshot = snapbox::Data::read_from(&folder.join(name), None);
        snapbox::assert_data_eq!(&self.stdout, snapshot.raw());
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// Asserts that stdout or stderr has each of `phrases`.
    #[track_caller]
    pub(crate) fn says(&self, phrases: &[&str]) -> &Output {
        let all = format!("{}{}", self.stderr, self.stdout);
        for phrase in phrases {
            assert!(all.contains(phrase), "`{phrase}` is not in:\n{all}");
        }
        self
    }
}

#[track_caller]
pub(crate) fn expect(command: &mut Command, code: i32) -> Output {
    let output = command.output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(code), "{stderr}{stdout}");
    Output { stdout, stderr }
}

/// The number under `key` of each future in a report, which must not repeat a name.
#[track_caller]
pub(crate) fn by_name(report: &Value, key: &str) -> Sizes {
    let entry = |future: &Value| {
        (
            text(&future["name"]).to_owned(),
            future[key].as_u64().unwrap(),
        )
    };
    let sizes: Sizes = items(&report["futures"]).iter().map(entry).collect();
    assert_eq!(sizes.len(), items(&report["futures"]).len(), "{report:#}");
    sizes
}

#[track_caller]
pub(crate) fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap()
}

#[track_caller]
pub(crate) fn text(string: &Value) -> &str {
    string.as_str().unwrap()
}

pub(crate) fn names(array: &Value) -> Vec<&str> {
    items(array)
        .iter()
        .map(|item| text(&item["name"]))
        .collect()
}

/// The number of the first line of `source` that has `code`.
#[track_caller]
pub(crate) fn line_of(source: &str, code: &str) -> u64 {
    (1..)
        .zip(source.lines())
        .find(|(_, line)| line.contains(code))
        .unwrap()
        .0
}

/// An async fn whose future is two bytes larger than its buffer.
pub(crate) fn holder(name: &str, buffer: u64) -> String {
    format!(
        "pub async fn {name}() {{
            let buffer = [0u8; {buffer}];
            std::future::ready(()).await;
            std::hint::black_box(&buffer);
        }}\n"
    )
}

pub(crate) fn sizes<const N: usize>(entries: [(&str, u64); N]) -> Sizes {
    entries.map(|(name, size)| (name.to_owned(), size)).into()
}
