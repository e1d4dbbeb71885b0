//! Merges each program's complete shaders, declaration by declaration.

use registry::{ShaderFile, Translation};

use crate::parts::preamble;
use crate::space::Space;
use crate::weave::{self, align};

/// Stands for a shader that one setting lacks, because its program was left out there.
const MISSING: &str = "\n#error This setting of the switches is not translated.\n";

pub fn merge(space: &Space, translations: &[&Translation]) -> Vec<ShaderFile> {
    let merge_one = |default: &ShaderFile| {
        let blocks = translations.iter().map(|own| {
            let shader = own.shaders.iter().find(|shader| shader.file == default.file);
            shader.map_or(vec![MISSING], blocks)
        });
        let header = &default.text[..default.starts.first().copied().unwrap_or(0)];
        let body = woven(space, &blocks.collect::<Vec<_>>());
        let text = match body == default.text[header.len()..] {
            true => default.text.clone(),
            false => format!("{header}\n{}{body}", preamble(space)),
        };
        ShaderFile { file: default.file.clone(), text, starts: vec![header.len()] }
    };
    translations[space.default_setting()].shaders.iter().map(merge_one).collect()
}

fn blocks(shader: &ShaderFile) -> Vec<&str> {
    let ends = shader.starts.iter().copied().skip(1).chain([shader.text.len()]);
    shader.starts.iter().zip(ends).map(|(&start, end)| &shader.text[start..end]).collect()
}

/// Joins the settings' blocks into one text with `#if`s. `settings` has the blocks of each setting.
fn woven(space: &Space, settings: &[Vec<&str>]) -> String {
    // The versions of one declaration start alike, below their comments.
    fn head<'t>(block: &&'t str) -> &'t str {
        block.lines().find(|line| !line.is_empty() && !line.starts_with('/')).unwrap_or(block)
    }
    let keys = settings.iter().map(|blocks| blocks.iter().map(head).collect());
    let mut runs = Vec::new();
    for strand in align(&keys.enumerate().collect()) {
        let blocks =
            strand.places.iter().map(|(&setting, &index)| (setting, settings[setting][index]));
        let follows_gap = blocks.clone().any(|(_, block)| block.starts_with('\n'));
        let versions = blocks.map(|(setting, block)| (setting, block.trim_start_matches('\n')));
        weave::add_declaration(space, &mut runs, &versions.collect(), follows_gap);
    }
    weave::write(space, runs, &space.all())
}
