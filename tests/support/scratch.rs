//! Throwaway crates that depend on future-size, for what only a real build can show.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const WORKSPACE: &str = env!("CARGO_MANIFEST_DIR");

pub struct Crate {
    name: String,
    edition: &'static str,
    dependencies: String,
    environment: Vec<(&'static str, String)>,
}

pub struct Outcome {
    pub success: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Crate {
    /// `name` must be unique among the tests, which run at the same time.
    pub fn new(name: &str) -> Self {
        let mut scratch = Self {
            name: name.to_owned(),
            edition: "2024",
            dependencies: String::new(),
            environment: Vec::new(),
        };
        scratch.clear();
        scratch.depend("future-size = { path = CORE }");
        scratch
    }

    fn clear(&self) {
        let sources = self.folder().join("src");
        if sources.exists() {
            fs::remove_dir_all(&sources).unwrap();
        }
        fs::create_dir_all(sources).unwrap();
        // The versions that the workspace has already fetched.
        fs::copy(
            Path::new(WORKSPACE).join("Cargo.lock"),
            self.folder().join("Cargo.lock"),
        )
        .unwrap();
    }

    pub fn edition(&mut self, edition: &'static str) -> &mut Self {
        self.edition = edition;
        self
    }

    /// Sets all dependencies. `CORE` stands for the library's path.
    pub fn depend(&mut self, lines: &str) -> &mut Self {
        let core = Path::new(WORKSPACE).join("core");
        self.dependencies = lines.replace("CORE", &format!("{core:?}"));
        self
    }

    pub fn env(&mut self, name: &'static str, value: &str) -> &mut Self {
        self.environment.push((name, value.to_owned()));
        self
    }

    pub fn library(&mut self, source: &str) -> &mut Self {
        self.source("lib.rs", source)
    }

    pub fn program(&mut self, source: &str) -> &mut Self {
        self.source("main.rs", source)
    }

    fn source(&mut self, file: &str, source: &str) -> &mut Self {
        fs::write(self.folder().join("src").join(file), source).unwrap();
        self
    }

    pub fn folder(&self) -> PathBuf {
        root().join(&self.name)
    }

    /// Shared, so that the macros are built once.
    pub fn target_folder(&self) -> PathBuf {
        root().join("target")
    }

    pub fn command(&self, arguments: &str) -> Command {
        let Self {
            name,
            edition,
            dependencies,
            ..
        } = self;
        let manifest = format!(
            "[package]\nname = '{name}'\nedition = '{edition}'\n[workspace]\nresolver = '3'\n\
             [profile.dev]\ndebug = false\nincremental = false\n[dependencies]\n{dependencies}\n"
        );
        fs::write(self.folder().join("Cargo.toml"), manifest).unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(arguments.split(' ')).current_dir(self.folder());
        cargo
            .env("CARGO_TARGET_DIR", self.target_folder())
            .env("CARGO_TERM_COLOR", "never");
        for inherited in ["FUTURE_SIZE_BUDGETS", "RUSTFLAGS", "RUSTDOCFLAGS"] {
            cargo.env_remove(inherited);
        }
        cargo.envs(self.environment.iter().cloned());
        cargo
    }

    pub fn cargo(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        Outcome {
            success: output.status.success(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

impl Outcome {
    /// Asserts success without a warning, and returns what was printed.
    #[track_caller]
    pub fn clean(self) -> String {
        assert!(
            self.success && !self.stderr.contains("warning"),
            "{}",
            self.stderr
        );
        self.stdout
    }

    /// The first line of each of the compiler's errors.
    pub fn errors(&self) -> Vec<&str> {
        let is_error =
            |line: &&str| line.starts_with("error") && !line.contains("could not compile");
        self.stderr.lines().filter(is_error).collect()
    }
}

fn root() -> PathBuf {
    // Tests and benchmarks run from `<target>/<profile>/deps`.
    let executable = std::env::current_exe().unwrap();
    executable.ancestors().nth(3).unwrap().join("scratch")
}
