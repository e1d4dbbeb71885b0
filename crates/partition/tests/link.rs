//! The link step on text of our own. Its work on real compiler output is tested through the binary.

use std::collections::BTreeMap;

use model::shard::{FunctionSymbol, Role, Symbols};
use model::source::{Digests, File, Function, Item, Kind, Parameter, Position, Source};
use partition::{CrossedShard, Error, Input, Linked, Options, PartOptions, link};
use proptest::prelude::*;

/// `first(x)` in `a.hlsl` and `second(x)` in `b.hlsl`, which the shard calls `f0` and `f1`. `s1` is a stub.
fn link_text(glsl: &str, owners: [Option<usize>; 2], needs: &[usize]) -> Result<Linked, Error> {
    let item = |name: &str, file| Item {
        name: name.into(),
        scope: Vec::new(),
        owner: None,
        at: Position { file, line: 1 },
        first_line: 1,
        last_line: 1,
        comments: Default::default(),
        template: Vec::new(),
        kind: Kind::Function(Function {
            parameters: vec![Parameter::default()],
            ..Function::default()
        }),
    };
    let files =
        ["a.hlsl", "b.hlsl"].map(|name| File { name: name.into(), ..File::default() }).into();
    let source = Source {
        files,
        items: vec![item("first", 0), item("second", 1)],
        written: vec![Default::default(); 2],
        digests: Digests { bodies: vec![Some(1), Some(2)], declarations: 3 },
        ..Source::default()
    };
    let roles = [("f0", Role::Definition(0)), ("f1", Role::Definition(1)), ("s1", Role::Stub(1))];
    let functions = roles
        .map(|(name, role)| (name.to_owned(), FunctionSymbol { role, arguments: Vec::new() }))
        .into();
    let symbols = Symbols {
        functions,
        locals: [("x".to_owned(), "x".to_owned())].into(),
        ..Symbols::default()
    };
    let parts = vec![
        PartOptions { name: "low".into(), ..PartOptions::default() },
        PartOptions { name: "high".into(), needs: needs.into(), ..PartOptions::default() },
    ];
    let options =
        Options { name: "demo".into(), parts, owners: owners.into(), ..Options::default() };
    let shards = &[CrossedShard { glsl, symbols: &symbols, slots: &[0, 1] }];
    let input = Input { source: &source, shards, refused: &BTreeMap::new(), options: &options };
    link(input, &Default::default(), &|| Box::new(glsl::Glsl::default()))
}

const BOTH: &str = "float s1(float x) { return x; } float f0(inout float x) { float t = s1(x); return t * 2.0; } float f1(float x) { return x + 7.0; }";

fn problem(result: Result<Linked, Error>) -> String {
    result.err().expect("it linked").to_string()
}

#[test]
fn each_function_goes_to_its_files_part_with_the_sources_directions() {
    let texts = link_text(BOTH, [Some(1), Some(0)], &[0]).unwrap().translation.texts;
    assert!(
        texts[0].contains("float second(float x)") && !texts[0].contains("first"),
        "{}",
        texts[0]
    );
    assert!(
        texts[1].contains("float first(float x)\n{\n    return second(x) * 2.0;\n}"),
        "{}",
        texts[1]
    );
}

#[test]
fn a_use_of_an_undeclared_part_names_both() {
    assert!(
        problem(link_text(BOTH, [Some(1), Some(0)], &[]))
            .contains("in part `high` uses `second` of part `low`")
    );
}

#[test]
fn text_of_unknown_origin_is_refused() {
    assert!(
        problem(link_text(BOTH, [Some(0), None], &[]))
            .contains("unknown origin: no part owns b.hlsl")
    );
    for stray in [
        "float g(float x) { return x; }",
        "struct S { int m0; };",
        "float k; float f1(float x) { return k; }",
    ] {
        assert!(problem(link_text(stray, [Some(0); 2], &[])).contains("unknown origin"), "{stray}");
    }
}

#[test]
fn a_duplicate_is_refused() {
    assert!(
        problem(link_text(&format!("{BOTH} float f1(float x) {{ return x; }}"), [Some(0); 2], &[]))
            .contains("duplicate of `second`")
    );
}

#[test]
fn a_function_that_no_shard_has_is_not_passed_over() {
    let linked = link_text("float f1(float x) { return x; }", [Some(0); 2], &[]).unwrap();
    assert!(matches!(&linked.refusals[..], [(0, refusal)] if refusal.message.contains("no code")));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_text_is_refused_or_wholly_accounted_for(at in 0..BOTH.len(), cut in 0..4usize, bytes in prop::collection::vec(prop_oneof![any::<u8>(), prop::sample::select(BOTH.as_bytes())], 0..4)) {
        let text = format!("{}{}{}", &BOTH[..at], String::from_utf8_lossy(&bytes), &BOTH[(at + cut).min(BOTH.len())..]);
        if let Ok(linked) = link_text(&text, [Some(0); 2], &[]) {
            for (id, function) in linked.translation.library.functions.iter().enumerate() {
                let is_printed = function.target_signature.as_ref().is_some_and(|signature| linked.translation.texts[0].contains(signature));
                prop_assert!(is_printed != linked.refusals.iter().any(|refusal| refusal.0 == id), "{text}");
            }
        }
    }
}
