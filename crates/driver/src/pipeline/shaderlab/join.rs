//! Lists the builds of a shader's passes in one registry. Their parts stay apart: no two of them can
//! be included together, and a name may mean one thing in each.

use model::source::File;
use registry::{Built, Translation, sha256};

use super::Passes;
use crate::package::Package;

pub fn join(package: &Package, file: &File, Passes { builds, warnings }: Passes) -> Built {
    let (translations, notes): (Vec<_>, Vec<_>) =
        builds.into_iter().map(|(_, built)| (built.translation, built.warnings)).unzip();
    let mut translation =
        translations.into_iter().reduce(append).expect("a shader that builds has a pass");
    translation.library.name.clone_from(&package.manifest.name);
    // Each pass has seen only its own lines of the file.
    translation.library.sources[0].sha256 = sha256(&file.text);
    Built { translation, warnings: each_once(notes.iter().chain(&warnings)) }
}

fn append(mut all: Translation, own: Translation) -> Translation {
    let (functions, snippets) = (all.library.functions.len(), all.snippets.len());
    all.texts.extend(own.texts);
    all.shaders.extend(own.shaders);
    for mut snippet in own.snippets {
        snippet.function = snippet.function.map(|index| index + functions);
        snippet.uses.iter_mut().for_each(|index| *index += snippets);
        all.snippets.push(snippet);
    }
    let (library, own) = (&mut all.library, own.library);
    library.parts.extend(own.parts);
    library.capacities.extend(own.capacities);
    library.macros.extend(own.macros);
    library.structs.extend(own.structs);
    library.constants.extend(own.constants);
    library.uniforms.extend(own.uniforms);
    library.functions.extend(own.functions);
    library.programs.extend(own.programs);
    library.renamed.names.extend(own.renamed.names);
    add_new(&mut library.switches, own.switches);
    add_new(&mut library.sources, own.sources.into_iter().skip(1));
    all
}

fn add_new<T: PartialEq>(known: &mut Vec<T>, others: impl IntoIterator<Item = T>) {
    for other in others {
        if !known.contains(&other) {
            known.push(other);
        }
    }
}

/// Joins the passes' warnings and gives each once, since most are the same in every pass.
fn each_once<'t>(texts: impl Iterator<Item = &'t String>) -> String {
    let mut diagnostics: Vec<String> = Vec::new();
    for text in texts {
        let lines: Vec<&str> = text.lines().filter(|line| !line.is_empty()).collect();
        let continues = |before: &&str, line: &&str| {
            before.starts_with("Where ")
                || !["warning: ", "note: ", "Where "].iter().any(|it| line.starts_with(it))
        };
        add_new(&mut diagnostics, lines.chunk_by(continues).map(|lines| lines.join("\n")));
    }
    diagnostics
        .iter()
        .map(|text| format!("{text}{}", if text.contains('\n') { "\n\n" } else { "\n" }))
        .collect()
}
