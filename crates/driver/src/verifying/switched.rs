//! Verifies a library with switches once in each setting.

use anyhow::{Context, Result};
use registry::{Function, Translation};
use switches::Space;
use verify::{Finding, Report};

use super::Request;
use crate::pipeline;

/// Gives one report, in which each function has its worst verdict in any setting.
pub fn check(request: &Request) -> Result<Report> {
    let Request { context, package, translation: merged, .. } = *request;
    let space = Space::new(merged.library.switches.clone());
    let mut whole: Option<Report> = None;
    // A port is read with the package's macros alone, which give the default setting.
    let settings =
        if request.against.is_some() { [space.default_setting()].into() } else { space.all() };
    for setting in settings {
        let package = pipeline::switches::in_setting(package, space.defines(setting));
        let own = pipeline::one_setting(context, &package)?;
        let functions = &own.library.functions;
        let is_selected = |function: &Function| verify::is_selected(function, request.filters);
        if !functions.iter().any(is_selected) && merged.library.functions.iter().any(is_selected) {
            continue;
        }
        let has =
            |functions: &[Function], name: &str| functions.iter().any(|f| f.hlsl_name == name);
        let mut settings = request.settings.clone();
        settings.retain(|name| has(functions, name) || !has(&merged.library.functions, name));

        // What runs is the merged text, as a consumer includes it.
        let defines =
            space.defines(setting).map(|(name, value)| format!("#define {name} {value}\n"));
        let mut texts = merged.texts.clone();
        texts[0].insert_str(0, &defines.collect::<String>());
        let translation = &Translation { texts, ..own };
        let mut report =
            Request { package: &package, translation, settings: &settings, ..*request }.check()?;
        for finding in report.functions.iter_mut().chain(&mut report.constants) {
            finding.detail += &format!(" (with {})", space.describe(setting));
        }
        match &mut whole {
            None => whole = Some(report),
            Some(whole) => {
                keep_worst(&mut whole.functions, report.functions);
                keep_worst(&mut whole.constants, report.constants);
                report.warnings.retain(|warning| !whole.warnings.contains(warning));
                whole.warnings.extend(report.warnings);
            }
        }
    }
    whole.context("no function is selected in the switches' default setting")
}

fn keep_worst(known: &mut Vec<Finding>, others: Vec<Finding>) {
    for other in others {
        let is_same = |own: &&mut Finding| {
            (&own.hlsl_name, &own.signature, &own.target_signature)
                == (&other.hlsl_name, &other.signature, &other.target_signature)
        };
        match known.iter_mut().find(is_same) {
            Some(own) if own.verdict < other.verdict => *own = other,
            Some(_) => {}
            None => known.push(other),
        }
    }
}
