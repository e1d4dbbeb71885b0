//! `verify` on a case, and on the wrong GLSL that it once yielded.

use std::path::PathBuf;

use libtest_mimic::Failed;
use verify::{Report, Verdict};

use crate::case::Case;
use crate::support::{Project, workspace};

/// Nothing differs, once the functions that `verify` names are made exact.
pub fn check(case: &Case) -> Result<(), Failed> {
    let project = case.project();
    if !case.translates(&project)? {
        return Ok(());
    }
    let mut report = run(case, &project, &[])?;
    let suggested = report.functions.iter().filter(|finding| finding.needs_exact);
    let exact: Vec<String> = suggested.map(|it| format!("--exact={}", it.hlsl_name)).collect();
    if !exact.is_empty() {
        report = run(case, &project, &exact.iter().map(String::as_str).collect::<Vec<_>>())?;
    }
    // Whether the DXIL has those faults depends on dxc's version.
    report.functions.retain(|finding| !case.wrong_in_dxil.contains(&finding.hlsl_name));
    expect_differing(&report, &[])
}

pub fn miscompiled(case: &Case) -> PathBuf {
    workspace().join(format!("xtask/tests/miscompiled/{}.glsl", case.name))
}

pub fn check_miscompiled(case: &Case) -> Result<(), Failed> {
    let (project, wrong) = (case.project(), std::fs::read_to_string(miscompiled(case))?);
    let listed = wrong.lines().next().and_then(|line| line.strip_prefix("// Wrong: "));
    let names: Vec<&str> = listed.ok_or("its first line lists nothing")?.split(' ').collect();
    project.write("wrong.glsl", &wrong);
    expect_differing(&run(case, &project, &["--against", "wrong.glsl"])?, &names)?;

    case.translates(&project)?;
    let right = run(case, &project, &["--against", "out/lib.glsl"])?;
    if right.count(Verdict::Unchecked) > 0 {
        return Err(format!("something is unchecked: {right:#?}").into());
    }
    expect_differing(&right, &[])
}

fn run(case: &Case, project: &Project, more: &[&str]) -> Result<Report, Failed> {
    let mut args =
        vec!["verify", "--entry", "lib.hlsl", "--samples", "256", "--json", "report.json"];
    args.extend(case.flags.iter().map(String::as_str).chain(more.iter().copied()));
    project.write("report.json", "");
    let outcome = project.run(&args);
    serde_json::from_str(&project.read("report.json")).map_err(|_| outcome.said.into())
}

fn expect_differing(report: &Report, names: &[&str]) -> Result<(), Failed> {
    let findings = report.functions.iter().chain(&report.constants);
    let differing: Vec<_> = findings.filter(|it| it.verdict == Verdict::Differs).collect();
    if !differing.iter().map(|it| &it.hlsl_name).eq(names) {
        return Err(format!("{names:?} should differ, but these do: {differing:#?}").into());
    }
    Ok(())
}
