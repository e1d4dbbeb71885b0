//! What `verify` prints, and whether that is a failure.

use anyhow::{Result, bail};
use model::options::{Language, NamePattern};
use verify::{Fate, Finding, Mutant, Report, Tolerance, Verdict};

use driver::context::Context;
use driver::package::Package;

pub fn report(package: &Package, report: &Report) -> Result<()> {
    let here = std::env::current_dir()?;
    let target = report.target.to_string();
    let heading = |finding: &Finding| {
        let file = package.root.join(&finding.file);
        let file = file.strip_prefix(&here).unwrap_or(&file).display().to_string();
        let mut text =
            format!("{file}:{}: {}\n    {}", finding.line, finding.signature, finding.detail);
        if let Some(Tolerance { within, reason }) = &finding.tolerance {
            text += &format!("\n    its tolerance is {within:e}: {reason}");
        }
        text
    };
    for warning in &report.warnings {
        eprintln!("warning: {warning}");
    }
    let with = |verdict| report.functions.iter().filter(move |found| found.verdict == verdict);
    for finding in report.functions.iter().filter(|found| found.verdict <= Verdict::Close) {
        if finding.tolerance.is_some() {
            println!("tolerated: {}", heading(finding));
        }
    }
    let all = report.functions.iter().chain(&report.constants).chain(&report.programs);
    for finding in all.clone().filter(|found| found.verdict == Verdict::Unchecked) {
        println!("{}: {}", if finding.missing { "missing" } else { "unchecked" }, heading(finding));
    }
    for finding in all.filter(|found| found.verdict == Verdict::Differs) {
        println!("differs: {}", heading(finding));
        if let Some(example) = &finding.example {
            let sides =
                [("input", &example.input), ("HLSL", &example.hlsl), (&target, &example.glsl)];
            for (side, values) in sides.iter().filter(|(_, values)| !values.is_empty()) {
                println!("    {side:5}  {}", values.join(", "));
            }
        }
        for picture in &finding.pictures {
            println!("    wrote  {}", picture.file);
        }
    }
    suggest_exact(package, report);

    let subject = format!("{}{}", report.library, in_language(report.target));
    let missing = match with(Verdict::Unchecked).filter(|finding| finding.missing).count() {
        0 => String::new(),
        count => format!(", of which {count} missing"),
    };
    println!(
        "{subject}: {}{missing} (seed {}, {} samples each)",
        counts(&report.functions),
        report.seed,
        report.samples
    );
    if !report.programs.is_empty() {
        println!("programs of {subject}: {}", counts(&report.programs));
    }
    report.failure().map_or(Ok(()), |why| bail!(why))
}

fn counts(findings: &[Finding]) -> String {
    let [exact, close, differs, unchecked] =
        [Verdict::Exact, Verdict::Close, Verdict::Differs, Verdict::Unchecked]
            .map(|verdict| findings.iter().filter(|finding| finding.verdict == verdict).count());
    format!("{exact} exact, {close} close, {differs} differ, {unchecked} unchecked")
}

fn in_language(language: Language) -> String {
    language.qualifier().map_or(String::new(), |_| format!(" in {language}"))
}

/// Prints the whole `exact` line, so that it can take the place of the manifest's own.
fn suggest_exact(package: &Package, report: &Report) {
    let mut names: Vec<&str> = package.manifest.exact.iter().map(NamePattern::as_str).collect();
    let known = names.len();
    for finding in report.functions.iter().filter(|finding| finding.needs_exact) {
        if !names.contains(&finding.hlsl_name.as_str()) {
            names.push(&finding.hlsl_name);
        }
    }
    if names.len() > known {
        println!(
            "To keep HLSL's results where the causes above apply, put this line in the manifest:"
        );
        println!("exact = {}", toml::Value::from(names));
    }
}

pub fn mutants(context: &Context, language: Language, mutants: &[Mutant]) -> Result<()> {
    let with = |fate| mutants.iter().filter(move |mutant| mutant.fate == fate);
    for Mutant { target_signature, line, change, .. } in with(Fate::Missed) {
        context.say(format!("missed: {target_signature}\n    {change}: {line}"));
    }
    let [caught, missed, equivalent, unchecked] =
        [Fate::Caught, Fate::Missed, Fate::Equivalent, Fate::Unchecked].map(|f| with(f).count());
    let changing = caught + missed + unchecked;
    if changing == 0 {
        bail!("nothing was measured: no mutant changes an output");
    }
    println!(
        "caught {caught} of {changing} mutants{} that change an output ({:.1}%): \
         {missed} missed, {unchecked} timed out or crashed; {equivalent} more change none",
        in_language(language),
        100.0 * caught as f64 / changing as f64
    );
    Ok(())
}
