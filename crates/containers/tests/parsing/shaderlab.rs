use containers::shaderlab::parse;
use containers::{NESTING_LIMIT, PASS_LIMIT, pragmas};
use model::RefusalKind;
use model::program::{OtherStage, PropertyKind, Setting};
use proptest::prelude::*;

use crate::{damaged, gap, laid_out, spelled};

const GLASS: &str = include_str!("samples/Glass.shader");

#[test]
fn properties_have_their_defaults_ranges_and_attributes() {
    let properties = parse(GLASS, "Glass").unwrap().properties;
    let [tint, gloss, bumps, sky, cull] = &properties[..] else { panic!("{properties:?}") };
    assert_eq!((tint.kind, &tint.default[..]), (PropertyKind::Color, &[1.0, 0.5, 0.25, 1.0][..]));
    assert_eq!(tint.attributes, ["HDR", "Header(Colour and light)"]);
    assert_eq!(gloss.range, Some([-1.0, 20.0]));
    assert_eq!(bumps.default_texture.as_deref(), Some("bump"));
    assert_eq!(
        (sky.kind, sky.default_texture.as_deref()),
        (PropertyKind::TextureCube, Some("gray"))
    );
    assert_eq!((cull.kind, &cull.default[..]), (PropertyKind::Float, &[2.0][..]));
}

#[test]
fn a_pass_inherits_state_and_include_blocks() {
    let shader = parse(GLASS, "Glass").unwrap();
    let [first, second] = &shader.subshaders[0].passes[..] else { panic!("{shader:?}") };
    assert_eq!(
        spelled(&first.state),
        "blend=true blendDstAlpha=zero blendDstColor=one-minus-src-alpha blendOpAlpha=reverse-subtract \
         blendOpColor=reverse-subtract blendSrcAlpha=one blendSrcColor=src-alpha colorMask.1=gb \
         cullMode=[_Cull] depthBias=2 depthBiasSlopeScale=-1 depthWrite=false queue=3001 stencil=true \
         stencilCompareFront=equal stencilDepthFail=increment-clamp stencilRef=3 tag.RenderType=Transparent"
    );
    assert_eq!([&first.name, &second.name], ["Glass", "Glass_Back_light"]);
    assert!(spelled(&second.state).starts_with("depthCompare=always depthWrite=true"));
    assert_eq!(second.purpose_macro().as_deref(), Some("UNITY_PASS_FORWARDADD"));

    let excerpt = first.excerpt(GLASS);
    let lines = (1..).zip(excerpt.lines()).filter(|(_, line)| !line.trim().is_empty());
    assert_eq!(lines.map(|(number, _)| number).collect::<Vec<_>>(), [1, 26, 27, 28, 41]);
    let program = first.program(&shader, &pragmas::find(&excerpt)).unwrap();
    assert_eq!((&*program.vertex, &*program.pixel, program.line), ("place", "paint", Some(26)));

    let own = pragmas::find(&second.excerpt(GLASS));
    assert!(second.program(&shader, &own).unwrap_err().message.contains("#pragma vertex"));
    let all = [pragmas::find(&excerpt), own].concat();
    let stages = second.program(&shader, &all).unwrap().other_stages;
    assert_eq!(stages, [(OtherStage::Geometry, "spread".to_owned())]);

    let omitted = shader.subshaders.iter().flat_map(|subshader| &subshader.omitted);
    assert_eq!(omitted.map(|refusal| refusal.at.line).collect::<Vec<_>>(), [19, 45]);
}

#[test]
fn a_fault_is_refused_at_its_line() {
    for (good, bad, line, words) in [
        ("Offset", "Ofset", 23, "`Ofset` is not a command"),
        ("RevSub", "HSLHue", 23, "after `BlendOp`, but found `HSLHue`"),
        ("Transparent+1", "Late", 17, "not a queue"),
        ("CUBE", "Sphere", 9, "not a type of property"),
        ("shared_value;\n            ENDCG", "", 40, "no `ENDCG`"),
        ("Fallback Off\n}", "", 3, "never closed"),
    ] {
        let refusal = parse(&GLASS.replace("\r\n", "\n").replace(good, bad), "Glass").unwrap_err();
        assert!(refusal.message.contains(words) && refusal.at.line == line, "{refusal:?}");
    }
}

#[test]
fn depth_and_the_number_of_passes_have_limits() {
    let deep = "Category {".repeat(NESTING_LIMIT * 50);
    let skipped = format!("Fog {}", "{".repeat(NESTING_LIMIT * 50));
    let many = format!("SubShader {{ {} }}", "Pass {} ".repeat(PASS_LIMIT + 1));
    for body in [deep, skipped, many] {
        let refusal = parse(&format!("Shader \"\" {{ {body} }}"), "").unwrap_err();
        assert_eq!(refusal.kind, RefusalKind::Limit, "{refusal}");
    }
}

proptest! {
    #[test]
    fn layout_and_letter_case_change_nothing(
        defaults in prop::collection::vec(-1e6..1e6, 0..4),
        passes in prop::collection::vec((0..256u32, "[a-z]{1,8}"), 1..5),
        gaps in prop::collection::vec(gap(), 1..20),
        is_upper: bool,
    ) {
        let cased = |words: &str| laid_out(&if is_upper { words.to_uppercase() } else { words.to_owned() }, &gaps);
        let mut text = cased("Shader \"s\" { Properties {");
        text.extend(defaults.iter().map(|value: &f64| cased(&format!("_P ( \"p\" , Float ) = {value:e}"))));
        text += &cased("} SubShader {");
        let mut lines = Vec::new();
        for (reference, word) in &passes {
            text += &cased(&format!("Pass {{ Stencil {{ Ref {reference} }} HLSLPROGRAM"));
            lines.push(text.matches('\n').count());
            text += &format!("float x_{word};\nENDHLSL }} ");
        }
        text += "} }";

        let shader = parse(&text, "s").unwrap();
        let read: Vec<f64> = shader.properties.iter().map(|property| property.default[0]).collect();
        prop_assert_eq!(read, defaults);
        prop_assert_eq!(shader.subshaders[0].passes.len(), passes.len());
        for ((pass, (reference, word)), line) in shader.subshaders[0].passes.iter().zip(&passes).zip(lines) {
            prop_assert_eq!(&pass.state["stencilRef"], &Setting::Number(f64::from(*reference)));
            let (excerpt, code) = (pass.excerpt(&text), format!("float x_{word};"));
            prop_assert!(excerpt.lines().nth(line).unwrap().ends_with(&code));
            prop_assert_eq!(excerpt.matches("float").count(), 1);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(3000))]
    #[test]
    fn a_damaged_file_is_read_or_refused_at_one_of_its_lines(text in damaged(GLASS)) {
        match parse(&text, "Glass") {
            Ok(shader) => for pass in shader.subshaders.iter().flat_map(|subshader| &subshader.passes) {
                let excerpt = pass.excerpt(&text);
                containers::keywords::sets(&pragmas::find(&excerpt));
                prop_assert!(excerpt.lines().zip(text.lines()).all(|(own, whole)| own.len() <= whole.len()));
            },
            Err(refusal) => prop_assert!((1..=text.lines().count().max(1)).contains(&(refusal.at.line as usize))),
        }
    }
}
