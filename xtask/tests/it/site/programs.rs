//! The programs that the page draws, and their controls.

use super::Page;
use crate::support::Project;

const SHADER: &str = r#"Shader "Tinted" {
Properties {
    _Color ("Colour", Color) = (1, 0, 0, 1)
    _Blue ("How <b>blue", Range(0, 2)) = 0.2
    [Toggle(SWAP)] _Swap ("Swap", Float) = 0
    _Image ("Image", 2D) = "white" {}
}
SubShader { Pass {
CGPROGRAM
#pragma vertex vert
#pragma fragment frag
#pragma shader_feature SWAP
float4 _Color; float _Blue; sampler2D _Image;
float4 vert(float4 p : POSITION) : SV_POSITION { return UnityObjectToClipPos(p); }
float4 frag() : SV_Target {
    float4 color = (_Color + float4(0, 0, _Blue, 0)) * tex2D(_Image, 0.5);
#ifdef SWAP
    color = color.bgra;
#endif
    return color;
}
ENDCG
} } }"#;

/// The colour at the middle of the canvas, after one control has been set.
fn after_setting(page: &mut Page, control: usize, value: &str) -> String {
    let colour = page.ask(&format!(
        "{{
            const control = document.querySelectorAll('#program-controls label')[{control}].querySelector('input, select');
            control.value = {value:?};
            for (const event of ['input', 'change']) control.dispatchEvent(new Event(event));
            const flat = new OffscreenCanvas(480, 480).getContext('2d');
            flat.drawImage(document.getElementById('program-canvas'), 0, 0);
            flat.getImageData(240, 240, 1, 1).data.slice(0, 3).join();
        }}"
    ));
    colour.as_str().unwrap().to_owned()
}

#[test]
fn each_property_has_a_control_that_changes_the_picture() {
    let project = Project::new();
    project.write("Tinted.shader", SHADER);
    project.run(&["site", "--entry", "Tinted.shader"]).exits(0);
    let mut page = Page::open(&project);
    let labels = page.texts("#program-controls label > :first-child");
    assert_eq!(labels, ["Colour", "How <b>blue", "Swap", "Image"]);
    assert_eq!(after_setting(&mut page, 3, "white"), "255,0,51");
    assert_eq!(after_setting(&mut page, 1, "0.4"), "255,0,102");
    assert_eq!(after_setting(&mut page, 0, "#00ff00"), "0,255,102");
    assert_eq!(after_setting(&mut page, 2, "1"), "102,255,0");
    assert_eq!(after_setting(&mut page, 3, "black"), "0,0,0");
    page.has_no_console_error();
}
