use containers::{keywords, pragmas};

/// Each set's keywords, after a `*` if the engine chooses among them.
fn sets(text: &str) -> Vec<String> {
    let spelled = |set: keywords::KeywordSet| {
        if set.is_engines { "*" } else { "" }.to_owned() + &set.keywords.join(" ")
    };
    keywords::sets(&pragmas::find(text)).into_iter().map(spelled).collect()
}

#[test]
fn a_set_starts_with_its_default() {
    let text = "#pragma multi_compile SOFT HARD\n#  pragma shader_feature_local_fragment WET // DRY\n\
                #pragma multi_compile ___ A \\\n B\n#pragma multi_compile_fog\n#pragma multi_compile _ LIGHTMAP_ON\n\
                #pragma skip_variants FOG_EXP\n#pragma shader_feature WET\n#pragma multi_compile_unknown C D";
    assert_eq!(
        sets(text),
        ["SOFT HARD", "_ WET", "_ A B", "*_ FOG_LINEAR FOG_EXP2", "*_ LIGHTMAP_ON"]
    );
}

#[test]
fn a_pragma_that_is_switched_off_declares_nothing() {
    let text = "/*\n#pragma multi_compile A B\n*/\n#if 0\n#ifdef X\n#else\n#pragma multi_compile C D\n#endif\n\
                #else\n#pragma multi_compile E F\n#endif";
    assert_eq!(sets(text), ["E F"]);
}
