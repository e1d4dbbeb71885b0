//! Merges each part's text, declaration by declaration.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use registry::{Snippet, Switch, Translation};

use crate::listing::FunctionIndices;
use crate::space::Space;
use crate::weave::{self, Run, align};

/// One setting's part, cut at its declarations.
struct CutPart<'t> {
    /// The text up to the include guard, which comes before any switch has its default.
    header: &'t str,
    blocks: Vec<TextBlock<'t>>,
    footer: &'t str,
}

struct TextBlock<'t> {
    follows_gap: bool,
    text: &'t str,
    /// The index of the block's snippet. A comment that stands alone has none.
    snippet: Option<usize>,
}

/// The index of the snippet with the switches' defaults, which every snippet with an `#if` uses.
const PREAMBLE: usize = 0;

pub fn merge(
    space: &Space,
    translations: &[&Translation],
    function_indices: &FunctionIndices,
) -> (Vec<String>, Vec<Snippet>) {
    let preamble = preamble(space);
    let cuts: Vec<Vec<CutPart>> = translations.iter().map(|translation| cut(translation)).collect();
    let all = space.all();
    let mut snippets = vec![Snippet { text: preamble.clone(), ..Snippet::default() }];
    let mut merged_index: HashMap<(usize, usize), usize> = HashMap::new();
    let mut texts = Vec::new();
    for (part, default) in cuts[space.default_setting()].iter().enumerate() {
        let keys = cuts.iter().zip(translations).map(|(parts, own)| keys(&parts[part], own));
        let (mut runs, mut is_switched) = (Vec::<Run>::new(), false);
        for strand in align(&keys.enumerate().collect()) {
            let blocks: BTreeMap<usize, &TextBlock> = (strand.places.iter())
                .map(|(&setting, &index)| (setting, &cuts[setting][part].blocks[index]))
                .collect();
            let versions: BTreeMap<usize, &str> =
                blocks.iter().map(|(&setting, block)| (setting, block.text)).collect();
            let follows_gap = blocks.values().any(|block| block.follows_gap);
            let run = weave::add_declaration(space, &mut runs, &versions, follows_gap);
            let varies = run.settings != all || versions.values().any(|text| *text != run.text);
            is_switched |= varies;
            if blocks.values().all(|block| block.snippet.is_some()) {
                for (&setting, block) in &blocks {
                    merged_index.extend(block.snippet.map(|own| ((setting, own), snippets.len())));
                }
                let text = weave::write(space, [run.clone()], &all);
                let uses = varies.then_some(PREAMBLE).into_iter().collect();
                snippets.push(Snippet { text, uses, ..Snippet::default() });
            }
        }
        let preamble = if is_switched { format!("\n{preamble}") } else { String::new() };
        texts.push(
            [default.header, &preamble, &weave::write(space, runs, &all), default.footer].concat(),
        );
    }
    link(&mut snippets, translations, &merged_index, function_indices);
    (texts, snippets)
}

/// Gives each merged snippet what it defines and uses in any setting.
fn link(
    snippets: &mut Vec<Snippet>,
    translations: &[&Translation],
    merged_index: &HashMap<(usize, usize), usize>,
    function_indices: &FunctionIndices,
) {
    let mut definitions: BTreeMap<usize, BTreeSet<usize>> = BTreeMap::new();
    for (setting, translation) in translations.iter().enumerate() {
        for (index, own) in translation.snippets.iter().enumerate() {
            let place = merged_index[&(setting, index)];
            let merged = &mut snippets[place];
            merged.name.clone_from(&own.name);
            merged.uses.extend(own.uses.iter().map(|&used| merged_index[&(setting, used)]));
            merged.uses.sort_unstable();
            merged.uses.dedup();
            if let Some(function) = own.function {
                definitions.entry(function_indices[setting][function]).or_default().insert(place);
            }
        }
    }
    // A text can define several of the registry's functions, and a function can have several texts.
    for (function, places) in definitions {
        match Vec::from_iter(places) {
            places if places.len() == 1 && snippets[places[0]].function.is_none() => {
                snippets[places[0]].function = Some(function)
            }
            uses => {
                let (name, function) = (snippets[uses[0]].name.clone(), Some(function));
                snippets.push(Snippet { text: String::new(), name, function, uses });
            }
        }
    }
}

/// A key for each block. Blocks of different settings with one key are versions of one declaration.
fn keys<'t>(part: &CutPart<'t>, translation: &'t Translation) -> Vec<&'t str> {
    let name = |block: &TextBlock| {
        let function = translation.snippets[block.snippet?].function?;
        translation.library.functions[function].target_name.as_deref()
    };
    let mut overloads: HashMap<&str, usize> = HashMap::new();
    for name in part.blocks.iter().filter_map(name) {
        *overloads.entry(name).or_default() += 1;
    }
    let key = |block: &TextBlock<'t>| {
        let head = block.text.lines().find(|line| !line.starts_with(['/', '#']));
        name(block).filter(|name| overloads[name] == 1).or(head).unwrap_or(block.text)
    };
    part.blocks.iter().map(key).collect()
}

/// Cuts each part's text into blocks. This relies on the snippets standing in the texts whole, and in order.
fn cut(translation: &Translation) -> Vec<CutPart<'_>> {
    let mut snippets = translation.snippets.iter().enumerate().peekable();
    let mut cuts = Vec::new();
    for text in &translation.texts {
        let guard = text.find("\n#define ").expect("a part has an include guard") + 1;
        let (header, rest) = text.split_at(guard + line_length(&text[guard..]));
        let (mut rest, footer) = rest.split_at(rest.len() - "\n#endif\n".len());
        let mut blocks = Vec::new();
        while !rest.is_empty() {
            let follows_gap = rest.starts_with('\n');
            rest = rest.trim_start_matches('\n');
            let snippet = snippets.next_if(|(_, snippet)| rest.starts_with(&snippet.text));
            let length =
                snippet.map_or_else(|| line_length(rest), |(_, snippet)| snippet.text.len());
            let (text, after) = rest.split_at(length);
            blocks.push(TextBlock { follows_gap, text, snippet: snippet.map(|(index, _)| index) });
            rest = after;
        }
        cuts.push(CutPart { header, blocks, footer });
    }
    cuts
}

fn line_length(text: &str) -> usize {
    text.split_inclusive('\n').next().map_or(0, str::len)
}

/// Each switch's default, and an error for any setting that was not translated.
pub fn preamble(space: &Space) -> String {
    let (sets, others): (Vec<&Switch>, Vec<&Switch>) =
        space.switches.iter().partition(|it| !it.keywords.is_empty());
    let keywords = (!sets.is_empty()).then(|| keywords_preamble(&sets));
    others.into_iter().map(macro_preamble).chain(keywords).collect::<Vec<_>>().join("\n")
}

fn keywords_preamble(sets: &[&Switch]) -> String {
    let mut text = "// Keywords: you may define one of each line before this point.\n".to_owned();
    text.extend(sets.iter().map(|set| format!("//   {}\n", set.keywords.join(" | "))));
    for set in sets.iter().filter(|set| set.keywords.len() > 1 || set.default_keyword.is_some()) {
        let tests: Vec<String> =
            set.keywords.iter().map(|name| format!("defined({name})")).collect();
        let (sum, names) = (tests.join(" + "), set.keywords.join(", "));
        text += &format!("#if {sum} > 1\n#error Define only one of {names}\n");
        if let Some(default) = &set.default_keyword {
            text += &format!("#elif !{}\n#define {default}\n", tests.join(" && !"));
        }
        text += "#endif\n";
    }
    text
}

fn macro_preamble(switch: &Switch) -> String {
    let Switch { name, values, default, rejects_zero, .. } = switch;
    if values.is_empty() {
        let mut text = format!(
            "// A switch: define {name} before including this file, or leave it undefined.\n"
        );
        if *rejects_zero {
            // With an empty definition the two minus signs cancel.
            text += &format!("#ifdef {name}\n#if -{name} - 1 == -1\n");
            text += &format!(
                "#error {name} is on when it is defined, so do not define it as 0\n#endif\n#endif\n"
            );
        }
        return text;
    }
    let list = values.iter().map(i32::to_string).collect::<Vec<_>>().join(", ");
    let is_other = values.iter().map(|value| format!("{name} != {value}")).collect::<Vec<_>>();
    let check =
        format!("#if {}\n#error {name} must be one of {list}\n#endif\n", is_other.join(" && "));
    let comment = format!("// A switch: you may define {name} before including this file.\n");
    match default {
        Some(default) => {
            format!("{comment}#ifndef {name}\n#define {name} {default}\n#endif\n{check}")
        }
        None => format!("{comment}#ifdef {name}\n{check}#endif\n"),
    }
}
