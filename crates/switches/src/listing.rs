//! Merges the settings' registries. Each function and uniform gets the condition under which it exists.
//! Where settings describe anything else differently, the default setting's description is kept.

use std::collections::BTreeMap;

use model::program::Stage;
use registry::{Function, Library, Port, Program, Translation};

use crate::space::{Settings, Space};
use crate::weave::align;

/// For each setting, where each of its functions is in the merged registry.
pub type FunctionIndices = Vec<Vec<usize>>;

pub fn merge(space: &Space, translations: &[&Translation]) -> (Library, FunctionIndices) {
    let mut merged = translations[space.default_setting()].library.clone();
    merged.switches.clone_from(&space.switches);
    for Translation { library, .. } in translations {
        add_new(&mut merged.sources, &library.sources, |source| source.file.clone());
        add_new(&mut merged.capacities, &library.capacities, |capacity| capacity.name.clone());
        add_new(&mut merged.macros, &library.macros, |open| open.name.clone());
        merged.renamed.names.extend(library.renamed.names.clone());
        add_new(&mut merged.structs, &library.structs, |item| item.target_name.clone());
        add_new(&mut merged.constants, &library.constants, |item| item.hlsl_name.clone());
        for (part, own) in merged.parts.iter_mut().zip(&library.parts) {
            part.fragment_only |= own.fragment_only;
        }
    }

    merged.uniforms = forms(space, |it| &translations[it].library.uniforms, |it| &mut it.condition);
    for (index, program) in merged.programs.iter_mut().enumerate() {
        let of_setting: Vec<&Program> =
            translations.iter().map(|it| &it.library.programs[index]).collect();
        merge_program(space, program, &of_setting);
    }

    let identities = translations.iter().map(|translation| {
        let functions = translation.library.functions.iter();
        functions.map(|own| (&own.hlsl_name, &own.signature, &own.target_signature)).collect()
    });
    let identities: BTreeMap<usize, Vec<_>> = identities.enumerate().collect();
    let mut indices: FunctionIndices = identities.values().map(|own| vec![0; own.len()]).collect();
    merged.functions.clear();
    let mut settings_of = Vec::new();
    let mut known = BTreeMap::new();
    for strand in align(&identities) {
        for (&setting, &index) in &strand.places {
            let own = &translations[setting].library.functions[index];
            let place = *known.entry(strand.key).or_insert_with(|| {
                merged.functions.push(own.clone());
                settings_of.push(strand.settings());
                merged.functions.len() - 1
            });
            add_needs(&mut merged.functions[place], own);
            settings_of[place].insert(setting);
            indices[setting][index] = place;
        }
    }
    let all = space.all();
    for (function, settings) in merged.functions.iter_mut().zip(settings_of) {
        function.condition = (settings != all).then(|| space.condition(&settings, &all));
    }
    (merged, indices)
}

/// Lists each form that a uniform or a port takes in any setting, with its condition, for the host.
/// The default setting's forms come first.
fn forms<'t, T: Clone + PartialEq + 't>(
    space: &Space,
    of_setting: impl Fn(usize) -> &'t [T],
    condition: impl Fn(&mut T) -> &mut Option<String>,
) -> Vec<T> {
    let (mut forms, all): (Vec<(&T, Settings)>, _) = (Vec::new(), space.all());
    for setting in [space.default_setting()].into_iter().chain(all.iter().copied()) {
        for form in of_setting(setting) {
            match forms.iter_mut().find(|(known, _)| *known == form) {
                Some((_, settings)) => _ = settings.insert(setting),
                None => forms.push((form, [setting].into())),
            }
        }
    }
    let conditional = |(form, settings): (&T, Settings)| {
        let mut form = form.clone();
        *condition(&mut form) = (settings != all).then(|| space.condition(&settings, &all));
        form
    };
    forms.into_iter().map(conditional).collect()
}

/// Gives a program every port that it has, and every resource that it reads, in any setting.
fn merge_program(space: &Space, program: &mut Program, of_setting: &[&Program]) {
    let ports = |list: fn(&Program) -> &[Port]| {
        forms(space, |it| list(of_setting[it]), |port| &mut port.condition)
    };
    program.attributes = ports(|it| &it.attributes);
    program.varyings = ports(|it| &it.varyings);
    program.outputs = ports(|it| &it.outputs);
    for own in of_setting {
        program.target_height = program.target_height.take().or(own.target_height.clone());
        for read in &own.resources {
            match program.resources.iter_mut().find(|known| known.target_name == read.target_name) {
                Some(known) if read.stages.iter().all(|stage| known.stages.contains(stage)) => {}
                Some(known) => known.stages = vec![Stage::Vertex, Stage::Pixel],
                None => program.resources.push(read.clone()),
            }
        }
    }
}

fn add_new<T: Clone, K: Ord>(known: &mut Vec<T>, others: &[T], key: impl Fn(&T) -> K) {
    let keys: std::collections::BTreeSet<K> = known.iter().map(&key).collect();
    known.extend(others.iter().filter(|other| !keys.contains(&key(other))).cloned());
}

/// Adds the callees, uniforms and effects that the function has in another setting.
fn add_needs(function: &mut Function, other: &Function) {
    add_new(&mut function.callees, &other.callees, String::clone);
    add_new(&mut function.uniforms, &other.uniforms, String::clone);
    function.effects |= other.effects;
}
