//! The four commands: each measures, analyses and renders.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::analysis::{culprits, explain, lookup};
use crate::args::{CheckArgs, Cli, Command, Format};
use crate::collect::{Build, Project, Toolchain};
use crate::guard::baseline::{self, Baseline};
use crate::guard::check;
use crate::guard::record::Setup;
use crate::guard::settings::Settings;
use crate::link::link;
use crate::model::{Future, Program};
use crate::parse::flow;
use crate::render::check::Outcome;
use crate::render::report::Report;
use crate::render::text::{WARNING, count, paint};
use crate::render::{self, json};

/// With the culprits and the rest, this many futures fit one screen.
const DEFAULT_TOP: usize = 10;

/// What a command has to say.
pub(crate) struct Answer {
    pub lines: Vec<String>,
    pub has_passed: bool,
}

impl From<Vec<String>> for Answer {
    fn from(lines: Vec<String>) -> Answer {
        let has_passed = true;
        Answer { lines, has_passed }
    }
}

pub(crate) fn run(cli: &Cli) -> Result<Answer> {
    cli.validate()?;
    let project = Project::load(&cli.cargo)?;
    let settings = Settings::read(&project.metadata)?;
    match &cli.command {
        None => report(cli, &project).map(Answer::from),
        Some(Command::Explain { name }) => explain(&project, name, cli.format).map(Answer::from),
        Some(Command::Baseline { min, baseline }) => {
            let settings = settings.overridden(|table| table.min = min.or(table.min));
            let path = baseline_path(&project, baseline.as_deref());
            record(&project, settings, &path, cli.format).map(Answer::from)
        }
        Some(Command::Check(args)) => {
            let settings = settings.overridden(|table| table.max = args.max.or(table.max));
            check(&project, &settings, args, cli.format)
        }
    }
}

fn measure(project: &Project) -> Result<(Program, Setup)> {
    let toolchain = Toolchain::detect(&project.args.build)?;
    let build = Build::run(project, &toolchain)?;
    let program = link(&build.units, project.root(), toolchain.pointer_size)?;
    for name in &program.undescribed {
        anstream::eprintln!(
            "{}: cannot read all of the compiler's MIR dumps for `{name}`: \
             the sizes are right, but some source lines and types are missing",
            paint(WARNING, "warning"),
        );
    }
    let setup = Setup {
        compiler: toolchain.compiler,
        target: toolchain.target,
        profile: project.args.build.profile().to_owned(),
        selection: project.args.targets.flags(),
        features: build.features,
    };
    Ok((program, setup))
}

fn report(cli: &Cli, project: &Project) -> Result<Vec<String>> {
    let (program, setup) = &measure(project)?;
    let mut futures = program.listed();
    let total = futures.len();
    futures.retain(|future| cli.min.is_none_or(|min| future.size >= min));
    let is_for_screen = cli.format == Format::Text && cli.min.is_none();
    futures.truncate(
        cli.top
            .unwrap_or(if is_for_screen { DEFAULT_TOP } else { total }),
    );
    let report = Report {
        program,
        setup,
        total,
        futures,
        culprits: culprits::rank(program),
    };
    Ok(match cli.format {
        Format::Json => json::render(setup, json::report(&report)),
        _ => render::report::render(&report),
    })
}

fn explain(project: &Project, name: &str, format: Format) -> Result<Vec<String>> {
    let (program, setup) = &measure(project)?;
    let flow_of =
        |future: &Future| flow::parse(&fs_err::read_to_string(future.dump.as_ref()?).ok()?);
    let explanation = explain::explain(program, lookup::find(program, name)?, &flow_of);
    Ok(match format {
        Format::Json => json::render(setup, json::explanation(program, &explanation)),
        Format::Mermaid => render::mermaid::render(program, &explanation),
        _ => render::explain::render(program, &explanation),
    })
}

fn baseline_path(project: &Project, given: Option<&Path>) -> PathBuf {
    given.map_or_else(|| project.root().join(baseline::FILE_NAME), Path::to_owned)
}

fn record(
    project: &Project,
    settings: Settings,
    path: &Path,
    format: Format,
) -> Result<Vec<String>> {
    let old = Baseline::load(path)?;
    let settings = &settings.continuing(old.as_ref());
    let (program, setup) = &measure(project)?;
    let total = ensure_futures(program)?;
    let mut baseline = Baseline::record(program, setup, settings);
    let recorded = baseline
        .packages
        .values()
        .map(|package| package.futures.len())
        .sum();
    if let Some(old) = old {
        baseline.keep_others(old, |name| settings.packages.contains_key(name))?;
    }
    baseline.save(path)?;
    Ok(match format {
        Format::Json => json::render(setup, json::recorded(path, recorded)),
        _ => vec![format!(
            "Recorded the largest {recorded} of {} in {}",
            count(total, "future"),
            path.display()
        )],
    })
}

fn check(
    project: &Project,
    settings: &Settings,
    args: &CheckArgs,
    format: Format,
) -> Result<Answer> {
    let path = baseline_path(project, args.baseline.as_deref());
    let baseline = if args.no_baseline {
        None
    } else {
        Baseline::load(&path)?
    };
    if baseline.is_none() {
        ensure!(
            args.baseline.is_none(),
            "there is no baseline at {}",
            path.display()
        );
        for package in project.selected()?.values() {
            ensure!(
                settings.of(package).max.is_some(),
                "there is nothing to check `{package}` against: run `cargo future-size baseline` \
                 to write {}, or set a ceiling with --max BYTES",
                baseline::FILE_NAME,
            );
        }
    }
    let (program, setup) = &measure(project)?;
    if let Some(baseline) = &baseline {
        let current = Baseline::record(program, setup, settings);
        baseline.ensure_comparable(&current).with_context(|| {
            format!(
                "cannot compare with {}; pass the flags that it was recorded with, record it \
                 again, or name another file with --baseline",
                path.display()
            )
        })?;
    }
    ensure_futures(program)?;

    let verdict = check::check(program, settings, baseline.as_ref())?;
    let outcome = Outcome::new(program, setup, baseline.as_ref(), verdict);
    let lines = match format {
        Format::Json => json::render(setup, json::outcome(&outcome)),
        Format::Github => render::github::render(&outcome, &path_in_repository(project)),
        _ => render::check::render(&outcome),
    };
    let has_passed = outcome.verdict.findings.is_empty();
    Ok(Answer { lines, has_passed })
}

/// How many futures there are. A guard over none would always pass.
fn ensure_futures(program: &Program) -> Result<usize> {
    match program.listed().len() {
        0 => bail!(
            "the selected packages have no futures to guard; try --workspace or --all-targets"
        ),
        total => Ok(total),
    }
}

/// Where the workspace is in the repository that GitHub Actions checked out.
fn path_in_repository(project: &Project) -> PathBuf {
    let inside = || {
        let repository = Path::new(&env::var_os("GITHUB_WORKSPACE")?)
            .canonicalize()
            .ok()?;
        let root = project.root().canonicalize().ok()?;
        Some(root.strip_prefix(repository).ok()?.to_owned())
    };
    inside().unwrap_or_default()
}
