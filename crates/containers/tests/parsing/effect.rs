use containers::effect::parse;
use containers::{NESTING_LIMIT, PASS_LIMIT};
use model::RefusalKind;
use proptest::prelude::*;

use crate::{damaged, gap, laid_out, spelled};

const LIT: &str = include_str!("samples/Lit.fx");

#[test]
fn each_pass_is_a_program_with_its_state() {
    let effect = parse(LIT, "Lit").unwrap();
    let programs: Vec<String> = (effect.programs.iter())
        .map(|it| format!("{} {} {}: {}", it.name, it.vertex, it.pixel, spelled(&it.state)))
        .collect();
    assert_eq!(
        programs,
        [
            "Old SpriteVertexShader Shade_Old: blendSrcAlpha=one blendSrcColor=one cullMode=back depthWrite=[IsOpaque]",
            "Old_2 Place Shade_Old: colorMask=ra effect.FillMode=Solid",
            "New Place Shade_New: blend=true blendDstColor=one-minus-src-alpha blendSrcColor=src-alpha colorMask.1=rb",
        ]
    );
    assert_eq!([effect.notes[0].at.line, effect.omitted[0].at.line], [13, 25]);
    let [gain] = &effect.programs[0].properties[..] else { panic!("{effect:?}") };
    assert_eq!((&*gain.name, &*gain.label), ("Gain", "The gain"));
    assert_eq!((gain.range, &gain.default[..]), (Some([0.0, 4.0]), &[1.5][..]));
}

#[test]
fn only_hlsl_is_left_and_it_keeps_its_lines() {
    let hlsl = parse(LIT, "Lit").unwrap().hlsl;
    let lines: Vec<String> =
        hlsl.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(
        lines[..4],
        ["#line 1 \"Lit.fx\"", "", "float Gain : GAIN = 1.5f;", "float4 Tint ;"]
    );
    assert_eq!(lines[4], "Texture2D<unorm float4> Image;");
    assert!(
        lines[12]
            .ends_with("Shade_Old(float2 uv : TEXCOORD0) : COLOR { return Shade(uv, 2, false); }")
    );
    assert!(lines[17].ends_with("{ return Shade(uv, 3, true); }"));
    assert!(
        ["technique", "State", "compile", "pass"].iter().all(|word| !hlsl.contains(word)),
        "{hlsl}"
    );
}

#[test]
fn a_fault_is_refused_at_its_line() {
    for (good, bad, line, words) in [
        ("CCW", "Sideways", 13, "`CullMode` cannot be `Sideways`"),
        ("(Adding,", "(Missing,", 23, "no block of state"),
        ("(3, true)", "()", 22, "needs a value for `uniform int count`"),
        ("Shade(3", "Shape(3", 22, "no function called `Shape`"),
        ("pass Empty", "Empty", 25, "expected `pass`"),
    ] {
        let refusal = parse(&LIT.replace(good, bad), "Lit").unwrap_err();
        assert!(refusal.message.contains(words) && refusal.at.line == line, "{refusal:?}");
    }
    let omitted = parse(&LIT.replace("(Placing)", "(All[i])"), "Lit").unwrap().omitted;
    assert!(omitted[0].message.contains("one function"), "{omitted:?}");
}

#[test]
fn depth_and_the_number_of_passes_have_limits() {
    let deep = format!("float x = {};", "(".repeat(NESTING_LIMIT * 50));
    let many = format!("technique {{ {} }}", "pass {} ".repeat(PASS_LIMIT + 1));
    for text in [deep, many] {
        assert_eq!(parse(&text, "").unwrap_err().kind, RefusalKind::Limit);
    }
}

proptest! {
    #[test]
    fn every_pass_gets_its_functions_and_a_name_of_its_own(
        techniques in prop::collection::vec(("[tT]?", prop::collection::vec(("[pP]?", any::<bool>()), 1..4)), 1..4),
        gaps in prop::collection::vec(gap(), 1..20),
    ) {
        let (mut words, mut functions) = ("float before;".to_owned(), Vec::new());
        for (name, passes) in &techniques {
            words += &format!(" technique {name} {{");
            for (name, is_old) in passes {
                let (vertex, pixel) = (format!("V{}", functions.len()), format!("P{}", functions.len()));
                words += &match is_old {
                    true => format!(" pass {name} {{ PixelShader = compile ps_2_0 {pixel} ( ) ; vertexshader = compile vs_2_0 {vertex} ( ) ; }}"),
                    false => format!(" pass {name} {{ SetVertexShader ( CompileShader ( vs_5_0 , {vertex} ( ) ) ) ; SetPixelShader ( CompileShader ( ps_5_0 , {pixel} ( ) ) ) ; }}"),
                };
                functions.push((vertex, pixel));
            }
            words += " }";
        }
        words.extend(functions.iter().map(|(vertex, pixel)| format!(" void {vertex} ( ) {{ }} void {pixel} ( ) {{ }}")));
        let text = laid_out(&words, &gaps) + "float after;";

        let effect = parse(&text, "t").unwrap();
        let read: Vec<_> = effect.programs.iter().map(|it| (it.vertex.clone(), it.pixel.clone())).collect();
        let names: std::collections::HashSet<_> = effect.programs.iter().map(|it| it.name.to_lowercase()).collect();
        prop_assert_eq!(names.len(), functions.len());
        prop_assert_eq!(read, functions);
        prop_assert_eq!(effect.hlsl.lines().count(), text.lines().count());
        prop_assert!(effect.hlsl.ends_with("float after;") && !effect.hlsl.contains("technique"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(3000))]
    #[test]
    fn a_damaged_file_is_read_or_refused_at_one_of_its_lines(text in damaged(LIT)) {
        match parse(&text, "Lit") {
            Ok(effect) => prop_assert_eq!(effect.hlsl.matches('\n').count(), text.matches('\n').count()),
            Err(refusal) => prop_assert!((1..=text.lines().count().max(1)).contains(&(refusal.at.line as usize))),
        }
    }
}
