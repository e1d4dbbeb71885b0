//! The JavaScript module for a file that a web project imports.

use std::path::Path;

use anyhow::Result;
use model::options::Language;
use publish::archives::{self, JsModule};
use registry::Built;

use crate::context::Context;
use crate::manifest::{self, Manifest};
use crate::package::{Package, existing};
use crate::pipeline::{self, Trace};

/// The package of the nearest manifest if the file is its entry. Any other file is a library by
/// itself, and takes from that manifest only the keys that name no declaration.
pub fn package_of(file: &Path, trace: &Trace) -> Result<Package> {
    let alone = Package::of_entry(file)?;
    let mut manifests =
        alone.root.ancestors().map(|folder| (folder, folder.join(manifest::FILE_NAME)));
    let nearest = manifests.find(|(_, path)| {
        trace.note_file(path.clone());
        path.exists()
    });
    let Some((folder, _)) = nearest else { return Ok(alone) };
    let package = Package::read(folder)?;
    if existing(&package.entry())? == alone.entry() {
        return Ok(package);
    }
    let Package { root, manifest: shared, .. } = package;
    let manifest = Manifest {
        entry: crate::package::path_from(&root, &alone.entry())?.into(),
        targets: shared.targets,
        prelude: shared.prelude,
        engine: shared.engine,
        include_dirs: shared.include_dirs,
        include_map: shared.include_map,
        defines: shared.defines,
        stated_hlsl_version: shared.stated_hlsl_version,
        macros: shared.macros,
        matrices: shared.matrices,
        uniforms: shared.uniforms,
        group: shared.group,
        prefix: shared.prefix,
        keep_going: shared.keep_going,
        ..alone.manifest
    };
    Ok(Package { root, manifest, ..alone })
}

/// The module that the npm archive holds as `shader.js`, and the build's warnings.
pub fn build(
    context: &Context,
    package: &Package,
    language: Language,
    trace: &Trace,
) -> Result<(JsModule, String)> {
    let Built { translation, warnings } =
        pipeline::traced(context, package, &pipeline::Options::of(language), trace)?;
    let edition = super::edition(package, translation)?;
    Ok((archives::shader_module(&super::about(package)?, &edition), warnings))
}
