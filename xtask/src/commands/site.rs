//! `site`: one HTML page that shows a library.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, bail};
use model::library::Translation;
use publish::Preview;
use publish::site::Verdict;

use crate::context::Context;
use crate::exit::broken_tool;
use crate::package::PackageArgs;
use crate::tools::{Tool, Tools};
use crate::{files, pipeline, verdicts};

#[derive(clap::Args)]
pub struct Args {
    /// Where index.html goes
    #[arg(default_value = "target/site")]
    outdir: PathBuf,
    #[command(flatten)]
    package: PackageArgs,
}

pub fn run(context: &Context, args: Args) -> Result<()> {
    let package = args.package.load()?;
    let translation = pipeline::build(context, &package, &pipeline::Options::default())?;
    let previews = &package.manifest.previews;
    compile_previews(context, &translation, previews)?;
    let verdicts = current_verdicts(&translation);
    let page = publish::site::page(&package.manifest.about(), &translation, previews, &verdicts);
    let path = args.outdir.join("index.html");
    files::replace_all(&[(path.clone(), page)])?;
    context.say(format_args!("wrote {}", path.display()));
    if verdicts.is_empty() {
        context.say("it shows no verdicts, because `verify` has not run on this build");
    }
    Ok(())
}

fn current_verdicts(translation: &Translation) -> HashMap<String, Verdict> {
    let findings = verdicts::current(translation).into_iter().flat_map(|report| report.functions);
    let shown = |finding: verify::Finding| {
        let word = format!("{:?}", finding.verdict).to_lowercase();
        Some((finding.glsl_signature?, Verdict { word, detail: finding.detail }))
    };
    findings.filter_map(shown).collect()
}

/// Fails with every preview that does not compile.
fn compile_previews(
    context: &Context,
    translation: &Translation,
    previews: &[Preview],
) -> Result<()> {
    if previews.is_empty() {
        return Ok(());
    }
    let tools = Tools::ensure(context, &[Tool::Glslang])?;
    let scratch = process::Scratch::new()?;
    if context.keep_temps {
        eprintln!("The previews' shaders are in {}", scratch.keep().display());
    }
    let mut failures = Vec::new();
    for (index, preview) in previews.iter().enumerate() {
        let file = format!("preview-{}.frag", index + 1);
        std::fs::write(scratch.path().join(&file), preview.shader(translation))?;
        let output = tools.run(Tool::Glslang, scratch.path(), [&file]).map_err(broken_tool)?;
        if !output.status.success() {
            let log = String::from_utf8_lossy(&output.stdout);
            failures.push(format!(
                "preview {:?} does not compile:\n{}",
                preview.title,
                explain(&log)
            ));
        }
    }
    if !failures.is_empty() {
        bail!("{}", failures.join("\n"));
    }
    Ok(())
}

/// glslang's first complaint. The rest follow from it.
fn explain(log: &str) -> String {
    let Some((line, message)) =
        log.lines().find_map(|line| line.strip_prefix("ERROR: 0:")?.split_once(": "))
    else {
        return log.trim_end().to_owned();
    };
    if message.starts_with(&format!("'{}'", Preview::TO_COLOUR)) {
        return "  its `glsl` must be a float, a vec3 or a vec4".to_owned();
    }
    format!("  line {line}: {}", message.trim_end())
}
