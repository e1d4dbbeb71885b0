//! A second run, in which each macro that the consumer may define has another value.

use anyhow::Result;
use model::Scalar;
use registry::OpenMacro;
use verify::{Finding, Report, Verdict};

use super::Request;
use crate::manifest::macro_name;

/// Adds the second run's findings. Every function runs, since one that wrongly relies on a default
/// no longer names its macro.
pub fn check_other_values(request: &Request, report: &mut Report) -> Result<()> {
    let (mut package, mut translation) = (request.package.clone(), request.translation.clone());
    let (defines, mut chosen) = (&mut package.manifest.defines, Vec::new());
    // A macro without a default of its own is computed from the others.
    for open in request.translation.library.macros.iter().filter(|open| !open.default.is_empty()) {
        let (name, Some(scalar)) = (&open.name, open.ty.scalar()) else { continue };
        let Some(width) = open.ty.width() else { continue };
        let components = other_value(open, scalar);
        // A scalar's value stands in plain brackets, and a vector's in a constructor.
        let types = [open.ty.hlsl(), open.ty.to_string()];
        let [hlsl, glsl] =
            types.map(|ty| format!("{}({components})", if width > 1 { &*ty } else { "" }));
        defines.retain(|define| macro_name(define) != name);
        defines.push(format!("{name}={hlsl}"));
        super::define(&mut translation, &format!("#define {name} {glsl}\n"));
        chosen.push(format!("{name}={hlsl}"));
    }
    if chosen.is_empty() {
        return Ok(());
    }

    let with = format!("with {}", chosen.join(", "));
    let request = Request { package: &package, translation: &translation, ..*request };
    let other = request.with_job(verify::run).map_err(|error| error.context(with.clone()))?;
    let known =
        report.functions.iter_mut().chain(&mut report.constants).chain(&mut report.programs);
    for (known, found) in known.zip([other.functions, other.constants, other.programs].concat()) {
        match found.verdict {
            _ if known.verdict >= found.verdict => {}
            Verdict::Differs => {
                *known = Finding { detail: format!("{with}: {}", found.detail), ..found }
            }
            Verdict::Unchecked => report.warnings.push(format!(
                "`{}` is unchecked with other values of its macros: {}",
                found.signature, found.detail
            )),
            Verdict::Exact | Verdict::Close => {}
        }
    }
    Ok(())
}

/// Spells a value near the default, so that the library still makes sense. Both languages read it alike.
fn other_value(open: &OpenMacro, scalar: Scalar) -> String {
    let component = |&default: &f64| match scalar {
        Scalar::Bool => (default == 0.0).to_string(),
        Scalar::Int if default < f64::from(i32::MAX) => format!("{}", default + 1.0),
        Scalar::Int => format!("{}", default - 1.0),
        Scalar::Uint => format!("{}u", default as u32 ^ 1),
        Scalar::Float if default == 0.0 => "0.25".to_owned(),
        Scalar::Float => format!("{:?}", 0.75 * default as f32),
    };
    open.default.iter().map(component).collect::<Vec<_>>().join(", ")
}
