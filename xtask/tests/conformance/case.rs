//! A case's `expect.toml`, and what it says about the command's exit status and messages.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use libtest_mimic::Failed;
use model::options::Language;
use regex_lite::{Captures, Regex};
use serde::Deserialize;

use crate::support::{Project, workspace};

const CASES: &str = "xtask/tests/cases";
const TOLERANCE: f64 = 1e-5;
/// SwiftShader approximates the sine and its kin, which a compiler folds precisely.
const RUN_TIME_TOLERANCE: f64 = 5e-4;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    #[serde(skip)]
    pub name: String,
    outcome: Due,
    needs_dxc: Option<String>,
    #[serde(default)]
    pub wrong_in_dxil: Vec<String>,
    #[serde(default)]
    pub false_alarms: Vec<String>,
    /// The functions and constants that `verify` cannot check, each with the reason that it gives.
    #[serde(default)]
    pub unchecked: BTreeMap<String, String>,
    #[serde(default)]
    flags: Vec<String>,
    mentions: Option<Mentions>,
    #[serde(default)]
    pub present: Vec<String>,
    #[serde(default)]
    pub absent: Vec<String>,
    #[serde(default)]
    pub prelude: String,
    pub vertex: Option<String>,
    #[serde(default, rename = "call")]
    pub calls: Vec<Call>,
    #[serde(default)]
    pub wgsl: Wgsl,
}

/// What holds for the WGSL in place of the keys of the same names.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Wgsl {
    outcome: Option<Due>,
    mentions: Option<Mentions>,
    pub present: Vec<String>,
    pub absent: Vec<String>,
    pub prelude: String,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Due {
    Translates,
    Refused,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Mentions {
    Text(String),
    Names(Vec<String>),
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    #[serde(default)]
    pub defines: String,
    #[serde(default)]
    pub uniforms: BTreeMap<String, Vec<f32>>,
    #[serde(default)]
    pub setup: String,
    pub glsl: String,
    /// The setup and the expression in HLSL, where respelling the GLSL does not give them.
    pub hlsl: Option<String>,
    /// Why the call says nothing about the WGSL.
    pub glsl_only: Option<String>,
    pub value: Vec<f64>,
    #[serde(skip)]
    is_at_run_time: bool,
}

impl Case {
    pub fn all() -> &'static [Case] {
        let mut cases = Vec::new();
        for entry in std::fs::read_dir(workspace().join(CASES)).unwrap() {
            let folder = entry.unwrap().path();
            if !folder.is_dir() {
                continue;
            }
            let name = folder.file_name().unwrap().to_str().unwrap().to_owned();
            let text = std::fs::read_to_string(folder.join("expect.toml")).unwrap();
            let case: Case =
                toml::from_str(&text).unwrap_or_else(|error| panic!("{name}: {error}"));
            if case.outcome == Due::Refused {
                assert!(case.calls.is_empty(), "{name}: a refused library has no calls");
                assert!(case.mentions.is_some(), "{name}: a refusal must name its reason");
            }
            for call in &case.calls {
                assert!((1..=4).contains(&call.value.len()), "{name}: give one to four values");
            }
            cases.push(Case { name, ..case });
        }
        cases.sort_by(|a, b| a.name.cmp(&b.name));
        cases.leak()
    }

    /// A scratch copy of the case's folder.
    pub fn project(&self) -> Project {
        Project::copy_of(&format!("{CASES}/{}", self.name))
    }

    pub fn due(&self, language: Language) -> Due {
        self.wgsl.outcome.filter(|_| language == Language::Wgsl).unwrap_or(self.outcome)
    }

    /// Calls are written for the GLSL, and some need its matrices by rows. The WGSL, whose calls are
    /// HLSL, goes without that flag, and so covers the default.
    pub fn flags(&self, language: Language) -> impl Iterator<Item = &String> {
        let rows = self.flags.windows(2).position(|pair| pair == ["--matrices", "rows"]);
        let dropped = rows.filter(|_| language == Language::Wgsl).map_or(0..0, |at| at..at + 2);
        self.flags.iter().enumerate().filter(move |(at, _)| !dropped.contains(at)).map(|(_, it)| it)
    }

    /// Whether the case says anything about a refusal or a message.
    pub fn has_messages(&self, language: Language) -> bool {
        self.due(language) == Due::Refused
            || self.needs_dxc.is_some()
            || self.mentions(language).is_some()
    }

    /// A refusal's reason holds for both targets. So does a warning, unless the WGSL has its own.
    fn mentions(&self, language: Language) -> Option<&Mentions> {
        let own = self.wgsl.mentions.as_ref().filter(|_| language == Language::Wgsl);
        let is_shared = self.outcome == Due::Translates || self.due(language) == Due::Refused;
        own.or(self.mentions.as_ref().filter(|_| is_shared))
    }

    /// Runs the command line, and checks how it ends. Returns false if it was rightly refused.
    pub fn translates(&self, project: &Project, language: Language) -> Result<bool, Failed> {
        let target = language.extension();
        let mut args = vec![target, target, "--entry", "lib.hlsl"];
        args.extend(self.flags(language).map(String::as_str));
        let outcome = project.run(&args);
        let said = Regex::new(r"(?m)^ *\d+ \|.*$").unwrap().replace_all(&outcome.said, "");

        let newer_dxc = (self.needs_dxc.as_ref())
            .filter(|needed| outcome.status == Some(1) && dxc_is_older(project, needed))
            .map(|needed| Mentions::Text(format!("dxc {needed}")));
        let is_refused = newer_dxc.is_some() || self.due(language) == Due::Refused;
        if outcome.status != Some(i32::from(is_refused)) {
            return Err(format!("wrong exit status {:?}:\n{}", outcome.status, outcome.said).into());
        }
        if let Some(mentions) = newer_dxc.as_ref().or(self.mentions(language))
            && let Some(absent) = mentions.absent_from(&said)
        {
            return Err(format!("the output does not mention {absent}:\n{said}").into());
        }
        if is_refused && !said.contains("lib.hlsl:") {
            return Err(format!("the refusal names no line of lib.hlsl:\n{said}").into());
        }
        if is_refused && project.path(&format!("{target}/lib.{target}")).exists() {
            return Err(format!("a refused build wrote lib.{target}").into());
        }
        Ok(!is_refused)
    }
}

pub fn check_patterns(text: &str, present: &[String], absent: &[String]) -> Result<(), Failed> {
    for (patterns, is_due) in [(present, true), (absent, false)] {
        for pattern in patterns {
            if Regex::new(pattern)?.is_match(text) != is_due {
                let verb = if is_due { "lacks" } else { "holds" };
                return Err(format!("the text {verb} {pattern}:\n{text}").into());
            }
        }
    }
    Ok(())
}

fn dxc_is_older(project: &Project, needed: &str) -> bool {
    let version = |text: &str| -> Vec<u32> {
        text.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).take(2).collect()
    };
    version(&project.run(&["tools", "dxc"]).exits(0).stdout) < version(needed)
}

impl Mentions {
    fn absent_from(&self, said: &str) -> Option<&String> {
        match self {
            Mentions::Text(text) => (!said.contains(text)).then_some(text),
            Mentions::Names(names) => {
                names.iter().find(|name| model::source::words(said).all(|word| word != *name))
            }
        }
    }
}

impl Call {
    /// The same call with a uniform added to each literal, so that no compiler can fold it.
    pub fn at_run_time(&self) -> Call {
        // What stands in square brackets may be an array's length, which must stay constant.
        static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(
            r"\[[^\]]*\]|<[\w, ]+>|\b(?:(?<float>\d+\.\d*(?:e[+-]?\d+)?|\d+e[+-]?\d+)|(?<uint>(?:0x[0-9a-fA-F]+|\d+)u)|(?<int>0x[0-9a-fA-F]+|\d+)|(?<bool>true|false)\b)",
        ).unwrap()
        });
        let unfold = |found: &Captures| match found {
            _ if found.name("float").is_some() => format!("({} + shaderport_zero)", &found[0]),
            _ if found.name("uint").is_some() => format!("({} + uint(shaderport_zero))", &found[0]),
            _ if found.name("int").is_some() => format!("({} + int(shaderport_zero))", &found[0]),
            _ if found.name("bool").is_some() => {
                format!("({} != bool(shaderport_zero))", &found[0])
            }
            _ => found[0].to_owned(),
        };
        Call {
            setup: LITERAL.replace_all(&self.setup, unfold).into_owned(),
            glsl: LITERAL.replace_all(&self.glsl, unfold).into_owned(),
            hlsl: self.hlsl.as_ref().map(|hlsl| LITERAL.replace_all(hlsl, unfold).into_owned()),
            is_at_run_time: true,
            ..self.clone()
        }
    }

    pub fn judge(&self, got: &[f32]) -> Result<(), Failed> {
        let tolerance = if self.is_at_run_time { RUN_TIME_TOLERANCE } else { TOLERANCE };
        let is_close = |(&got, &due): (&f32, &f64)| {
            let got = f64::from(got);
            got == due || (due.is_finite() && (got - due).abs() <= tolerance * due.abs())
        };
        let got = &got[..self.value.len()];
        match got.iter().zip(&self.value).all(is_close) {
            true => Ok(()),
            false => Err(format!("{} is {got:?}, not {:?}", self.glsl, self.value).into()),
        }
    }
}
