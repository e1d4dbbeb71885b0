use model::Direction;
use model::source::{File, Item, Kind, Number, Storage};
use proptest::prelude::*;

use crate::{Preprocessed, Scan, ShardOptions, Unit};

/// Scans text as if it were its own preprocessed form; `original` supplies the comments and directives.
fn scan_with<'a>(text: &'a str, original: &str) -> Result<Scan<'a>, model::Refusal> {
    let preprocessed = Preprocessed::new(text, "");
    let files = preprocessed.files().iter().map(|name| File {
        name: name.clone(),
        text: original.into(),
        ..File::default()
    });
    let files = files.collect();
    Scan::new(preprocessed, files)
}

fn scan(text: &str) -> Scan<'_> {
    scan_with(text, text).unwrap()
}

fn item<'s>(scan: &'s Scan, name: &str) -> &'s Item {
    scan.source.items.iter().rfind(|item| item.qualified_name() == name).unwrap()
}

fn shard_of(scan: &Scan, name: &str) -> String {
    let id = scan.source.items.iter().rposition(|item| item.qualified_name() == name).unwrap();
    scan.shard(&[Unit::Item(id)], &ShardOptions::default()).text
}

#[test]
fn finds_every_form_of_definition() {
    let scan = scan(
        "static inline float a(float x) { return x; }
         [noinline] precise vector<float, 2>
         b(const in float x : TEXCOORD0) : SV_Target { return x; }
         namespace n { namespace m { void c(void) {} } struct S { float v; float d(); S operator+(S o) { return o; } }; }
         float n::S::d() { return v; }
         template <typename T, int N = 2> T e(T x) { return x; }
         typedef struct { int i; } Plain;
         cbuffer Frame : register(b0) { float time; };
         SamplerState state { Filter = MIN_MAG_MIP_LINEAR; };",
    );
    let functions = scan.source.items.iter().filter(|item| item.function().is_some());
    let names: Vec<String> = functions.map(Item::qualified_name).collect();
    assert_eq!(names, ["a", "b", "n::m::c", "n::S::operator+", "n::S::d", "e"]);
    assert_eq!(item(&scan, "b").function().unwrap().return_type, "vector<float, 2>");
    assert_eq!((item(&scan, "b").first_line, item(&scan, "b").at.line), (2, 3));
    assert!(item(&scan, "n::S::d").function().unwrap().has_self);
    assert_eq!(item(&scan, "e").template.len(), 2);
    assert!(matches!(item(&scan, "Plain").kind, Kind::Struct(_)));
    assert!(
        matches!(&item(&scan, "time").kind, Kind::Global(global) if global.storage == Storage::Uniform)
    );
}

#[test]
fn reads_directions_dimensions_and_a_prototypes_defaults() {
    let scan = scan(
        "void f(out float a, in out int b[2][3], float2 c = vector<float, 2>(1, 2), bool = 1 < 2);
                     void f(out float a, inout int b[2][3], float2 c, bool d) {}",
    );
    let parameters = &item(&scan, "f").function().unwrap().parameters;
    let directions: Vec<Direction> =
        parameters.iter().map(|parameter| parameter.direction).collect();
    assert_eq!(directions, [Direction::Out, Direction::InOut, Direction::In, Direction::In]);
    assert_eq!(parameters[1].dimensions, "[2][3]");
    assert_eq!(parameters[2].default.as_deref(), Some("vector<float, 2>(1, 2)"));
    assert_eq!(parameters[3].default.as_deref(), Some("1 < 2"));
}

#[test]
fn a_prototype_is_joined_only_to_a_definition_of_the_same_types() {
    for (announced, defined, is_same) in [
        ("Color c", "float3 c", true),
        ("Color c", "float c", false),
        ("float v[N]", "Two v", true),
        ("float v[3]", "float v[2]", false),
        ("unsigned int, vector<float, 2>", "uint a, float2 b", true),
        ("Half h", "float h", false),
        ("Unseen u, Color c", "Unseen u, float3 c", true),
        ("float v[max(1, 2)]", "float v[2]", true),
        ("Mode m", "int m", false),
        ("Texture2D t", "Texture2D<float4> t", true),
        ("Texture2D t", "Texture3D t", false),
    ] {
        let text = format!(
            "typedef float3 Color; typedef half Half; typedef float Two[2]; enum Mode {{ Add }};
             static const int N = 2; struct Unseen; void f({announced}, int k = 2);
             struct Unseen {{ float x; }}; void f({defined}, int k) {{}}"
        );
        let scan = scan(&text);
        let last = item(&scan, "f").parameters().last().unwrap();
        assert_eq!(last.default.is_some(), is_same, "{announced} and {defined}");
    }
}

#[test]
fn a_shard_has_its_callees_signatures_and_nothing_unrelated() {
    let scan = scan(
        "float deep() { return 41; } float near() { return deep() + 42; } float other() { return 43; } float top() { return near(); }",
    );
    let text = shard_of(&scan, "top");
    assert!(text.contains("float near()"), "{text}");
    for absent in ["deep", "42", "other"] {
        assert!(!text.contains(absent), "{text}");
    }
}

#[test]
fn a_constants_twin_is_used_only_where_no_constant_is_needed_and_no_local_hides_it() {
    let scan = scan(
        "static const int N = 2;
                     int uses(int i) { int a[N]; switch (i) { case N: return a[0] * N; } return 0; }
                     int hides() { int a, N; N += 1; return N; }",
    );
    let text = shard_of(&scan, "uses");
    assert!(
        text.contains("int a[N];") && text.contains("case N:") && text.contains("* N_spx;"),
        "{text}"
    );
    assert!(shard_of(&scan, "hides").contains("int a, N; N += 1; return N;"));
}

#[test]
fn line_markers_give_positions_and_unescaped_names() {
    let preprocessed = Preprocessed::new(
        "#line 1 \"a.hlsl\"\n#line 7 \"caf\\303\\251 \\\\b.h\"\n\nvoid f() {}",
        "a.hlsl",
    );
    assert_eq!(preprocessed.files(), ["a.hlsl", "café \\b.h"]);
    let scan = Scan::new(preprocessed, vec![File::default(), File::default()]).unwrap();
    assert_eq!((scan.source.items[0].at.file, scan.source.items[0].at.line), (1, 8));
}

#[test]
fn comments_find_their_declarations() {
    let original = "/*\n * Licence\n */\n\n// Family\n\n/// Adds.\nfloat f() { return 1; } // aside\n// Second family\n\nfloat g() { return 2; }";
    let scan =
        scan_with("\n\n\n\n\n\n\nfloat f() { return 1; }\n\n\nfloat g() { return 2; }", original)
            .unwrap();
    assert_eq!(scan.source.files[0].header, ["Licence", "Family"]);
    assert_eq!(
        (item(&scan, "f").comments.above.as_str(), item(&scan, "f").comments.trailing.as_str()),
        ("Adds.", "aside")
    );
    assert_eq!(item(&scan, "g").comments.detached, ["Second family"]);
}

#[test]
fn only_macros_of_certain_value_become_constants() {
    let original = "#ifndef G\n#define G\n#define A 3\n#define B (-0.5f)\n#ifndef C\n#define C 1\n#endif\n#if X\n#define D 1\n#endif\n#define E 1\n#undef E\n#define F A\n#endif";
    let scan = scan_with("", original).unwrap();
    let storage =
        |item: &Item| if let Kind::Global(global) = &item.kind { global.storage } else { panic!() };
    let found: Vec<_> =
        scan.source.items.iter().map(|item| (item.name.as_str(), storage(item))).collect();
    assert_eq!(
        found,
        [("A", Storage::Macro(Number::Int(3))), ("B", Storage::Macro(Number::Float(-0.5)))]
    );
}

#[test]
fn a_capacity_is_only_an_array_length() {
    let guard = "#ifndef M\n#define M (4 * 8)\n#endif\n";
    let mut good = scan_with("void f(float a[M], int b[251]) {}", guard).unwrap();
    good.add_capacity("M", None).unwrap();
    assert_eq!(good.source.capacities[0].default, 32);
    assert_eq!(good.sentinels([257])["M"], 263);
    for (code, directives) in [
        ("int f() { return M; }", ""),
        ("void f(float a[M + 1]) {}", ""),
        ("", "#if M > 2\n#endif"),
    ] {
        let refusal = scan_with(code, &format!("{guard}{directives}"))
            .unwrap()
            .add_capacity("M", None)
            .unwrap_err();
        assert!(refusal.message.contains("outside its guard"), "{refusal}");
    }
}

#[test]
fn deep_nesting_meets_a_limit() {
    let text = format!("float f() {{ return {}1{}; }}", "(".repeat(300), ")".repeat(300));
    assert!(scan_with(&text, "").err().unwrap().message.contains("limit"));
}

#[test]
fn a_whole_power_that_may_call_the_library_s_own_is_left_for_dxc_to_refuse() {
    let text =
        "float3 pow(float3 a, float3 b) { return a; } float3 f(float4 c) { return pow(c.rgb, 3); }";
    assert!(crate::with_fxc_meaning(text.into()).0.contains("put_the_base"));
}

#[test]
fn a_local_struct_stays_where_moving_it_would_change_what_a_name_means() {
    let text =
        "float k; float f(float k) { struct S { float m() { return k; } } s; return s.m(); }";
    assert_eq!(crate::respelled(text.into()), text);
}

fn exercise(text: &str) {
    crate::with_fxc_meaning(crate::respelled(text.into()));
    let Ok(scan) = scan_with(text, text) else { return };
    let covered: Vec<usize> = scan.chunks.iter().flat_map(|chunk| chunk.range.clone()).collect();
    assert_eq!(
        covered,
        (0..scan.tokens.all.len()).collect::<Vec<_>>(),
        "tokens lost or repeated in {text:?}"
    );
    scan.shard(&scan.units(), &ShardOptions::default());
    for unit in scan.units() {
        crate::explain(&scan, unit.item());
    }
}

fn fragments() -> impl Strategy<Value = String> {
    let pieces = "float|x|S|N|struct|enum|class|namespace|template|typedef|static|const|operator|using|cbuffer|out|case|for|if|else|do|pow|sampler|tex2D|.|1|<|>|::|:|,|;|;|=|+|float f()|float g(int a = 1)|struct S|static const int N|/*|*/|//|\n|#define ";
    let leaf = prop::sample::select(pieces.split('|').map(str::to_owned).collect::<Vec<_>>());
    let tree = leaf.prop_recursive(3, 24, 6, |inner| {
        let brackets = prop::sample::select(vec![("{", "}"), ("(", ")"), ("[", "]"), ("", ";")]);
        (brackets, prop::collection::vec(inner, 0..5))
            .prop_map(|((open, close), inside)| format!("{open}{}{close}", inside.join(" ")))
    });
    prop::collection::vec(tree, 0..7).prop_map(|pieces| pieces.join(" "))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_are_scanned_or_refused(bytes in prop::collection::vec(any::<u8>(), 0..60)) {
        exercise(&String::from_utf8_lossy(&bytes));
    }

    #[test]
    fn any_arrangement_of_hlsl_loses_no_token(text in fragments()) {
        exercise(&text);
    }
}
