//! One HTML page that shows a library, beside the archives that it offers.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, bail};
use publish::Edition;
use publish::site::{PreviewDrawing, Site, Verdict};
use registry::Translation;

use super::Release;
use crate::context::Context;
use crate::exit::broken_tool;
use crate::tools::{Tool, Tools};
use crate::{output, verdicts};

const PAGE: &str = "index.html";

impl Release {
    pub fn write_site(&self, context: &Context, folder: &Path) -> Result<()> {
        let Release { about, editions, .. } = self;
        let drawings = compile_previews(context, self)?;
        let archives = self.pack().map(Vec::from).unwrap_or_else(|error| {
            eprintln!("warning: the page offers no archives, because {error}");
            Vec::new()
        });
        let verdicts: HashMap<_, _> = editions
            .iter()
            .map(|found| (found.language(), verdicts_of(&found.translation)))
            .collect();
        let site =
            Site { about, editions, drawings: &drawings, verdicts: &verdicts, archives: &archives };
        output::keep_unless_marked(&folder.join(PAGE), publish::site::MARK)?;
        let page = (PAGE.to_owned(), publish::site::page(&site).into_bytes());
        let archives = archives.into_iter().map(|archive| (archive.file_name, archive.bytes));
        self.write(context, folder, [page].into_iter().chain(archives))?;
        for language in editions.iter().map(Edition::language) {
            if verdicts[&language].is_empty() {
                let why = "`verify` has not run on this build";
                context.say(format_args!("it shows no verdicts for the {language}, because {why}"));
            }
        }
        Ok(())
    }
}

fn verdicts_of(translation: &Translation) -> HashMap<String, Verdict> {
    let findings = verdicts::current(translation).into_iter().flat_map(|report| report.functions);
    let shown = |finding: verify::Finding| {
        let word = serde_json::to_value(finding.verdict).ok()?.as_str()?.to_owned();
        Some((finding.target_signature?, Verdict { word, detail: finding.detail }))
    };
    findings.filter_map(shown).collect()
}

/// Compiles the manifest's previews. The error lists every one that does not compile.
fn compile_previews(context: &Context, release: &Release) -> Result<Vec<PreviewDrawing>> {
    let previews = &release.package.manifest.previews;
    if previews.is_empty() {
        return Ok(Vec::new());
    }
    let Some(glsl) = release.editions.iter().find(|found| found.dialect.runs_in_webgl()) else {
        eprintln!("warning: the page has no previews, because `targets` lacks \"glsl\"");
        return Ok(Vec::new());
    };
    let tools = Tools::ensure(context, &[Tool::Glslang])?;
    let scratch = context.scratch("The previews' shaders are in")?;
    let (mut drawings, mut failures) = (Vec::new(), Vec::new());
    for (index, preview) in previews.iter().enumerate() {
        let mut drawing = PreviewDrawing::new(preview, glsl);
        let file = format!("preview-{}.frag", index + 1);
        std::fs::write(scratch.path().join(&file), &drawing.shader)?;
        let output =
            tools.run(Tool::Glslang, scratch.path(), ["-i", &file]).map_err(broken_tool)?;
        let log = String::from_utf8_lossy(&output.stdout);
        if output.status.success() {
            drawing.read_calls(&log);
            drawings.push(drawing);
        } else {
            let title = &preview.title;
            failures.push(format!("preview {title:?} does not compile:\n{}", explain(&log)));
        }
    }
    if !failures.is_empty() {
        bail!("{}", failures.join("\n"));
    }
    Ok(drawings)
}

/// glslang's first complaint. The rest follow from it.
fn explain(log: &str) -> String {
    let complaint = log.lines().find_map(|line| line.strip_prefix("ERROR: ")).unwrap_or(log);
    let Some((line, message)) = complaint.strip_prefix("0:").and_then(|own| own.split_once(": "))
    else {
        return format!("  {}", complaint.trim_end());
    };
    if message.starts_with(&format!("'{}'", PreviewDrawing::TO_COLOUR)) {
        return "  its `glsl` must be a float, a vec3 or a vec4".to_owned();
    }
    format!("  line {line}: {}", message.trim_end())
}
