//! One registry for all settings. Functions and uniforms say in which they exist. Of anything else
//! that settings describe differently, the default setting's account holds.

use std::collections::BTreeMap;

use registry::{Function, Library, Translation, Uniform};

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

    merged.uniforms = uniforms(space, translations);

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

/// A host must know each form that a uniform takes. The default setting's come first.
fn uniforms(space: &Space, translations: &[&Translation]) -> Vec<Uniform> {
    let (mut forms, all): (Vec<(&Uniform, Settings)>, _) = (Vec::new(), space.all());
    for setting in [space.default_setting()].into_iter().chain(all.iter().copied()) {
        for uniform in &translations[setting].library.uniforms {
            match forms.iter_mut().find(|(known, _)| *known == uniform) {
                Some((_, settings)) => _ = settings.insert(setting),
                None => forms.push((uniform, [setting].into())),
            }
        }
    }
    let conditional = |(uniform, settings): (&Uniform, Settings)| Uniform {
        condition: (settings != all).then(|| space.condition(&settings, &all)),
        ..uniform.clone()
    };
    forms.into_iter().map(conditional).collect()
}

fn add_new<T: Clone, K: Ord>(known: &mut Vec<T>, others: &[T], key: impl Fn(&T) -> K) {
    let keys: std::collections::BTreeSet<K> = known.iter().map(&key).collect();
    known.extend(others.iter().filter(|other| !keys.contains(&key(other))).cloned());
}

/// A function needs and does whatever it does in any setting.
fn add_needs(function: &mut Function, other: &Function) {
    add_new(&mut function.callees, &other.callees, String::clone);
    add_new(&mut function.uniforms, &other.uniforms, String::clone);
    function.effects |= other.effects;
}
