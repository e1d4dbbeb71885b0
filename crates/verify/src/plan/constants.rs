//! The values of a library's constants and the first values of its statics, which the translator may
//! have worked out itself. No function need read them, so each is a case of its own that calls nothing.

use std::collections::HashSet;

use registry::{Constant, Function};

use super::case::Case;
use super::slots::{Slot, SlotRole, Values, is_reachable};
use crate::job::Job;
use crate::tokens::{DeclarationStyle, tokens};

/// Lists each constant that is a variable in both texts, with an entry like a function's to name its finding.
pub fn entries<'a>(
    job: &Job<'a>,
    syntax: &dyn DeclarationStyle,
    text: &str,
) -> Vec<(&'a Constant, Function)> {
    let library = job.library();
    let (Some(like), true) = (library.functions.first(), job.filters.is_empty()) else {
        return Vec::new();
    };
    let (tokens, mut variables) = (tokens(text), HashSet::new());
    for declaration in syntax.declarations(&tokens) {
        if syntax.function_name(declaration).is_none() && declaration[0].text != "struct" {
            variables.extend(declaration.iter().map(|it| it.text).take_while(|&it| it != "="));
        }
    }

    let mut entries = Vec::new();
    for constant in library.constants.iter().filter(|it| is_reachable(it, library)) {
        // A macro is gone from the HLSL. What is computed from uniforms has no value until it is needed.
        if !constant.is_macro
            && constant.function.is_none()
            && constant.target_name.as_deref().is_some_and(|it| variables.contains(it))
        {
            let entry = Function {
                hlsl_name: constant.hlsl_name.clone(),
                signature: constant.hlsl_name.clone(),
                target_signature: constant.target_name.clone(),
                file: constant.file.clone(),
                line: constant.line,
                namespace: Vec::new(),
                parameters: Vec::new(),
                callees: Vec::new(),
                ..like.clone()
            };
            entries.push((constant, entry));
        }
    }
    entries
}

/// Makes a case of each entry. Their indices follow the functions', and their ids start at `first_id`.
pub fn cases<'a>(
    job: &Job<'a>,
    entries: &'a [(&Constant, Function)],
    first_id: usize,
) -> Vec<Case<'a>> {
    let mut cases = Vec::new();
    for (number, (constant, entry)) in entries.iter().enumerate() {
        let (Some(ty), Some(target_name)) = (&constant.ty, constant.target_name.clone()) else {
            continue;
        };
        let Some(slot) = Slot::new(job, &constant.hlsl_name, SlotRole::Static, ty) else {
            continue;
        };
        let values = Values { slots: vec![Slot { target_name, ..slot }], ..Values::default() };
        if let Ok(case) = Case::new(entry, job, values) {
            let index = job.library().functions.len() + number;
            cases.push(Case { id: first_id + number, index, ..case });
        }
    }
    cases
}
