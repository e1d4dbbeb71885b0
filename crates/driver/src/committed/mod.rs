//! The GLSL or WGSL that a package commits: writing it, and telling whether it is still current.

mod lock;

use std::path::PathBuf;

use anyhow::{Result, bail};
use model::options::Language;
use registry::Translation;

use crate::context::Context;
use crate::exit::usage;
use crate::package::Package;
use crate::pipeline::read_text;
use crate::{files, manifest, output};
use lock::Lock;
pub use lock::file_name as lock_name;

fn remedy(language: Language) -> String {
    format!("run `shaderport {} --bless`, and commit the result", language.extension())
}

/// A committed part or shader, with the text that this build gives it.
struct Committed<'a> {
    /// The file's path, as the manifest spells it.
    name: String,
    path: PathBuf,
    built: &'a str,
}

/// Writes the committed parts and the lock.
pub fn bless(context: &Context, package: &Package, translation: &Translation) -> Result<()> {
    let parts = committed_parts(package, translation)?;
    let language = translation.library.language;
    let lock = Lock::of(package, &translation.library, &parts)?.text(language)?;
    let _lock = output::lock(context, &package.root)?;
    // Blessing is the cure for a damaged lock.
    let recorded = Lock::read(package, &translation.library).ok().flatten();
    for Committed { name, path, built } in &parts {
        let digest =
            recorded.as_ref().and_then(|lock| lock.committed.get(name)).map(String::as_str);
        output::keep_if_foreign(context, package, path, built.as_bytes(), digest)?;
    }
    let mut files: Vec<_> = parts.iter().map(|part| (part.path.clone(), part.built)).collect();
    files.push((package.root.join(lock_name(language)), &lock));
    files::replace_all(&files)?;
    if let Some(recorded) = &recorded {
        let current: Vec<PathBuf> = parts.iter().map(|part| part.path.clone()).collect();
        let earlier =
            recorded.committed.iter().map(|(name, digest)| (package.root.join(name), &**digest));
        output::remove_old(context, package, &translation.library, &current, earlier)?;
        if !recorded.has_places()
            && translation.library.uniforms.iter().any(|it| it.binding.is_some())
        {
            eprintln!(
                "warning: buffers now hold Direct3D's bytes, so offsets and binding numbers may have moved; {} lists them",
                lock_name(language)
            );
        }
    }
    let names: Vec<&str> = parts.iter().map(|part| part.name.as_str()).collect();
    context.say(format!("blessed {} and {}", names.join(", "), lock_name(language)));
    if !package.manifest.languages().contains(&language) {
        let target = language.extension();
        let note = format!(
            "note: `verify`, `package` and `site` leave the {language} out until `targets` has \"{target}\"\n"
        );
        context.report(&package.root.join(lock_name(language)), &note)?;
    }
    Ok(())
}

/// Fails, with a diff, if the committed parts are stale or were edited.
pub fn check(context: &Context, package: &Package, translation: &Translation) -> Result<()> {
    let parts = committed_parts(package, translation)?;
    let language = translation.library.language;
    let remedy = remedy(language);
    let current = Lock::of(package, &translation.library, &parts)?;
    let Some(recorded) = Lock::read(package, &translation.library)? else {
        bail!("there is no {} beside the manifest: {remedy}", lock_name(language));
    };
    let other_versions = recorded.version_differences(&current);
    let same_toolchain = other_versions.is_empty();
    let mut problems = recorded.stale_inputs(&current);
    let is_stale = !problems.is_empty();

    let mut diffs = String::new();
    for Committed { name, path, built } in &parts {
        let text = match read_text(path) {
            Ok(text) => text,
            Err(error) => {
                problems.push(format!("cannot read {name}: {error}"));
                continue;
            }
        };
        let digest = recorded.committed.get(name);
        let is_edited = digest != Some(&registry::sha256(&text));
        let differs = text != *built;
        if is_edited && differs && digest.is_some() {
            problems.push(format!("{name} was edited after it was generated"));
        } else if is_edited {
            problems.push(format!("{} does not record {name} as it is", lock_name(language)));
        } else if differs && same_toolchain {
            problems.push(format!("{name} is not what the build gives"));
        }
        if differs && (is_edited || is_stale || same_toolchain) {
            diffs += &diff(name, &text, built);
        }
    }
    if !recorded.interface_is_kept(&current) {
        problems.push("the interface changed".into());
        if !same_toolchain || diffs.is_empty() {
            diffs += &diff("interface", &recorded.interface_text(), &current.interface_text());
        }
    }

    let method = if same_toolchain {
        "compared it byte for byte".into()
    } else {
        format!(
            "compared only the digests and the interface, because it was made with another toolchain ({})",
            other_versions.join("; ")
        )
    };
    if problems.is_empty() {
        context.say(format!("the committed {language} is current: {method}"));
        if !same_toolchain {
            let command = language.extension();
            context.say(format!("`shaderport {command} --bless` would refresh the text"));
        }
        return Ok(());
    }
    print!("{diffs}");
    let problems = problems.join("\n  ");
    bail!("the committed {language} is not current ({method}):\n  {problems}\n{remedy}")
}

/// Warns of each committed file that is not what an archive of this translation would hold.
pub fn warn_if_other(package: &Package, translation: &Translation) {
    let language = translation.library.language;
    for Committed { name, path, built } in committed_parts(package, translation).unwrap_or_default()
    {
        if read_text(&path).is_ok_and(|text| text != built) {
            eprintln!(
                "warning: this build is used, and it differs from the committed {name}: {}",
                remedy(language)
            );
        }
    }
}

fn committed_parts<'a>(
    package: &Package,
    translation: &'a Translation,
) -> Result<Vec<Committed<'a>>> {
    let mut files = Vec::new();
    for part in &package.manifest.parts {
        let Some(path) = part.committed_path(translation.library.language) else { continue };
        let name = path.display().to_string();
        let built = translation.text(&part.name).expect("a build yields every part");
        files.push(Committed { name, path: package.root.join(&path), built });
        // A program's shaders stand beside the part that has its pixel function.
        let programs = translation.library.programs.iter().filter(|it| it.part == part.name);
        let names: Vec<_> =
            programs.flat_map(|it| [&it.vertex.file, &it.pixel.file]).flatten().collect();
        for shader in translation.shaders.iter().filter(|it| names.contains(&&it.file)) {
            let path = path.with_file_name(&shader.file);
            let name = path.display().to_string().replace(std::path::MAIN_SEPARATOR, "/");
            files.push(Committed { name, path: package.root.join(path), built: &shader.text });
        }
    }
    if files.is_empty() {
        return Err(usage(format!("no part has a `committed` path in a {}", manifest::FILE_NAME)));
    }
    output::spare_inputs(package, &translation.library, files.iter().map(|file| &file.path))?;
    Ok(files)
}

fn diff(name: &str, committed: &str, built: &str) -> String {
    let diff = similar::TextDiff::from_lines(committed, built);
    diff.unified_diff()
        .header(&format!("{name} (committed)"), &format!("{name} (built)"))
        .to_string()
}
