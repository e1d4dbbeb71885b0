//! Effects and Unity's shader files, from the command line. `stages/` draws with some.

use serde_json::{Value, json};

use crate::support::{Outcome, Project, workspace};

const VERT: &str = "float4 vert(float4 p : POSITION) : SV_POSITION { return p; }";
const PRAGMAS: &str = "#pragma vertex vert\n#pragma fragment frag";

fn build(project: &Project, target: &str, entry: &str, flags: &[&str]) -> Outcome {
    project.run(&[&[target, target, "--entry", entry], flags].concat())
}

fn registry(project: &Project, target: &str) -> Value {
    serde_json::from_str(&project.read(&format!("{target}/registry.json"))).unwrap()
}

fn programs(project: &Project, target: &str) -> Vec<String> {
    let registry = registry(project, target);
    let names = registry["programs"].as_array().unwrap().iter().map(|it| it["name"].as_str());
    names.map(|name| name.unwrap().to_owned()).collect()
}

/// A file whose one pass has this code, which starts on line 5.
fn one_pass(code: &str) -> Project {
    let project = Project::new();
    let text = format!(
        "Shader \"S\" {{ SubShader {{ Pass {{ CGPROGRAM\n{PRAGMAS}\n{VERT}\n{code}\nENDCG }} }} }}"
    );
    project.write("S.shader", text);
    project
}

#[test]
fn passes_are_texts_of_their_own_in_the_first_subshader_that_builds() {
    let project = Project::new();
    let pass =
        |head: &str, code: &str| format!("Pass {{ {head} CGPROGRAM\n{PRAGMAS}\n{code}\nENDCG }}\n");
    let passes = [
        pass("Cull Off", "float4 frag() : SV_Target { return _Tint * late(); }"),
        pass("", "#pragma geometry grow"),
        pass("Name \"Rim\"", "half3 frag() : COLOR { return 7; }"),
        pass("Tags { \"LightMode\" = \"Meta\" }", "#include \"UnityMetaPass.cginc\""),
    ];
    let text = format!(
        "\u{feff}Shader \"W\" {{ Properties {{ _Tint (\"Tint\", Color) = (1, 0, 0, 1) }}\n\
         SubShader {{ Pass {{ Color (1, 1, 1, 1) }} }}\nSubShader {{ {}\
         CGINCLUDE\nfloat4 _Tint;\n{VERT}\nfloat late() {{ return 5; }}\nENDCG }} }}",
        passes.concat()
    );
    project.write("Deep water.shader", text.replace('\n', "\r\n"));
    build(&project, "glsl", "Deep water.shader", &[])
        .exits(0)
        .says("SubShader 2 of 2 is translated")
        .says("fixed-function")
        .says("`grow` is a geometry shader")
        .says("water.shader:11:")
        .says("`Deep water_4` is left out");
    assert_eq!(programs(&project, "glsl"), ["Deep water", "Deep water_Rim"]);
    let first = &registry(&project, "glsl")["programs"][0];
    assert_eq!(first["state"], json!({ "cullMode": "none" }));
    assert_eq!(first["properties"][0]["default"], json!([1.0, 0.0, 0.0, 1.0]));
    let [first, rim] =
        ["", "_Rim"].map(|ending| project.read(&format!("glsl/Deep water{ending}.frag")));
    assert!(first.contains("_Tint * late()") && rim.contains("vec3(7.0)") && !rim.contains("late"));
}

#[test]
fn keywords_are_switches_in_glsl_and_programs_in_wgsl() {
    let project = one_pass(
        "#include_with_pragmas \"sets.hlsl\"\n#pragma shader_feature BROKEN\n#pragma multi_compile_fog\n\
         #pragma shader_feature IDLE\n#ifdef IDLE\nfloat spare() { return 1; }\n#endif\n\
         float4 frag() : SV_Target {\n#if BROKEN\nreturn missing;\n#elif FOG_EXP\nreturn 4;\n#elif SOFT\nreturn 2;\n\
         #elif HARD\nreturn 3;\n#endif\n}",
    );
    project.write(
        "sets.hlsl",
        "#pragma multi_compile SOFT HARD\n#if 1 > 2\n#pragma fragment spare\n#endif\n",
    );
    build(&project, "glsl", "S.shader", &[])
        .exits(0)
        .says("BROKEN is left out")
        .says("S.shader:14:");
    let switches = &registry(&project, "glsl")["switches"];
    assert_eq!((&switches[0]["keywords"], &switches[1]), (&json!(["SOFT", "HARD"]), &Value::Null));
    let shader = project.read("glsl/S.frag");
    for due in [
        "#elif !defined(SOFT) && !defined(HARD)\n#define SOFT\n",
        "#if defined(SOFT)\n    return vec4(2.0);\n#else\n    return vec4(3.0);\n#endif\n",
    ] {
        assert!(shader.contains(due), "{shader}");
    }

    build(&project, "wgsl", "S.shader", &["-D", "NO_BROKEN"]).exits(0).never_says("left out");
    assert_eq!(programs(&project, "wgsl"), ["S", "S.HARD"]);
    assert_eq!(
        registry(&project, "wgsl")["programs"][0]["variant"],
        json!({ "of": "S", "keywords": ["SOFT"] })
    );
    assert!(
        project.read("wgsl/S.wgsl").contains("(2")
            && project.read("wgsl/S.HARD.wgsl").contains("(3")
    );

    let flags = ["-D", "NO_BROKEN", "-D", "NO_IDLE", "-D", "HARD", "--switch", "FOG_EXP"];
    build(&project, "glsl", "S.shader", &flags).exits(0);
    let shader = project.read("glsl/S.frag");
    assert!(shader.contains("defined(FOG_EXP)\n    return") && !shader.contains("2.0"), "{shader}");
}

#[test]
fn a_stages_pragma_counts_only_where_the_preprocessor_reaches_it() {
    let project = one_pass(
        "#define FINAL 1\n#if FINAL\n#pragma fragment last\n#else\n#pragma fragment debug\n#endif\n\
         float4 last() : SV_Target { return 1; }\nfloat4 debug() : SV_Target { return 0.5; }",
    );
    build(&project, "glsl", "S.shader", &[]).exits(0);
    assert!(project.read("glsl/S.frag").contains("vec4(1.0)"));
}

#[test]
fn a_stage_that_only_a_keyword_turns_on_is_not_dropped() {
    let project = one_pass(
        "#pragma multi_compile _ WIRE\n#ifdef WIRE\n#pragma geometry grow\n#endif\n\
         float4 frag() : SV_Target { return 1; }",
    );
    build(&project, "glsl", "S.shader", &[]).exits(1).says("geometry shader");
}

#[test]
fn sets_past_the_limit_keep_their_defaults_aloud() {
    let keywords: Vec<String> = (0..65).map(|number| format!("K{number}")).collect();
    let code = format!(
        "#pragma multi_compile {}\nfloat4 frag() : SV_Target {{ return K0 + K1; }}",
        keywords.join(" ")
    );
    for target in ["glsl", "wgsl"] {
        build(&one_pass(&code), target, "S.shader", &[])
            .exits(0)
            .says("too many variants")
            .says("-D K0");
    }
}

#[test]
fn what_cannot_be_built_is_refused_at_its_line_in_the_file() {
    for (code, line, words) in [
        (
            "#include \"UnityCG.cginc\"\nfloat4 frag() : SV_Target { return Rare(); }",
            6,
            "stand-in was used for UnityCG",
        ),
        ("float4 pixel() : SV_Target { return 1; }", 3, "no function called `frag`"),
        ("#pragma surface shade Lambert", 5, "Show generated code"),
    ] {
        build(&one_pass(code), "glsl", "S.shader", &[])
            .exits(1)
            .says(&format!("S.shader:{line}:"))
            .says(words);
    }
    let project = Project::new();
    project.write("G.shadergraph", "{}");
    build(&project, "glsl", "G.shadergraph", &[]).exits(1).says("Show generated code");
}

#[test]
fn a_projects_packages_are_found_and_only_what_is_used_of_a_pipeline_comes_out() {
    let project = Project::new();
    let core = "com.unity.render-pipelines.core";
    project.write(
        &format!("Library/PackageCache/{core}@1.2/ShaderLibrary/Common.hlsl"),
        "#define LACKING(name) #error #name is missing\nfloat cached() { return 2; }\n\
         float lanes(float x) { return WaveActiveSum(x); }",
    );
    project.write("Packages/Tools/package.json", "{ \"name\": \"org.tools\" }");
    project.write("Packages/Tools/tool.hlsl", "float embedded() { return 3; }");
    project.write("Assets/Shared/own.hlsl", "Texture2D map; SamplerState point_clamp_sampler;");
    project.write(
        "Assets/Effects/lib.hlsl",
        format!(
            "#include \"Packages/{core}/ShaderLibrary/Common.hlsl\"\n#include \"Packages/org.tools/tool.hlsl\"\n\
             #include \"Assets/Shared/own.hlsl\"\n\
             float4 f() {{ return cached() * embedded() * map.SampleLevel(point_clamp_sampler, 0.5, 0); }}"
        ),
    );
    build(&project, "glsl", "Assets/Effects/lib.hlsl", &["--engine", "unity"])
        .exits(0)
        .never_says("not found");
    assert!(!project.read("glsl/lib.glsl").contains("lanes"));
    let state = &registry(&project, "glsl")["uniforms"][0]["sampler"]["state"];
    assert_eq!([&state["Filter"], &state["AddressV"]], ["MIN_MAG_MIP_POINT", "Clamp"]);
}

/// As files of the library, the stand-ins are translated whole, and not only as far as they are used.
#[test]
fn every_stand_in_translates() {
    let folder = workspace().join("crates/driver/src/pipeline/reading/unity");
    for (family, defines) in [
        ("built-in", ["SPOT", "FOG_EXP2"]),
        ("universal", ["_MAIN_LIGHT_SHADOWS", "_ADDITIONAL_LIGHTS"]),
    ] {
        // Each of these declares names that another subject of its family has too.
        let is_apart = |name: &&str| ["post.hlsl", "deferred.hlsl"].contains(name);
        let order = "space encodings ambient vertices lights materials reflectance shadows gbuffer environment \
                     camera core surface";
        let order =
            if family == "universal" { "camera core shadows lights surface" } else { order };
        let mut names: Vec<String> = std::fs::read_dir(folder.join(family))
            .unwrap()
            .map(|file| file.unwrap().file_name().into_string().unwrap())
            .collect();
        names.retain(|name| !is_apart(&name.as_str()));
        let rank =
            |name: &String| order.split(' ').position(|stem| format!("{stem}.hlsl") == *name);
        names.sort_by_key(|name| (rank(name).unwrap_or(usize::MAX), name.clone()));
        let text: String =
            names.iter().map(|name| format!("#include \"{family}/{name}\"\n")).collect();
        let flags = [
            "--engine",
            "unity",
            "-I",
            folder.to_str().unwrap(),
            "-D",
            defines[0],
            "-D",
            defines[1],
        ];
        build(&Project::with_library(&text), "glsl", "lib.hlsl", &flags).exits(0);
    }
}

#[test]
fn an_effects_macros_arguments_and_sprite_passes_make_programs() {
    let project = Project::new();
    project.write(
        "macros.fxh",
        "#define DRAW(name, call) technique name { pass { PixelShader = compile ps_2_0 call; } }\n",
    );
    project.write(
        "Glow.fx",
        "#include \"macros.fxh\"\nuniform float Gain <> = 2, Angle <> = radians(180); float3 Tint <> = 1; \
         int Spare <> = 010; int uv;\ntexture Image;\n\
         sampler Sprite = sampler_state { Texture = <Image>; AddressU = Clamp; };\n\
         float4 Shade(float2 uv : TEXCOORD0, uniform int turns) : COLOR0\n\
         { return pow(tex2D(Sprite, uv) - Gain, 3) * turns * Angle * Tint.x; }\n\
         DRAW(Soft, Shade(uv));\nDRAW(Hard, Shade(4));\n",
    );
    for target in ["glsl", "wgsl"] {
        build(&project, target, "Glow.fx", &[]).exits(0).says("SpriteBatch").says("Glow.fx:7:");
        assert_eq!(programs(&project, target), ["Soft", "Hard"]);
    }
    let properties = registry(&project, "glsl")["programs"][0]["properties"].clone();
    let defaults = properties.as_array().unwrap().iter().map(|it| it["default"].clone());
    assert_eq!(Value::from_iter(defaults).to_string(), "[[2.0],[3.1415927],[1.0,1.0,1.0],[8.0]]");
    // The pass's argument is the global, and not the parameter of the same name.
    assert!(project.read("glsl/Soft.frag").contains("Shade(uv_, uv)"));
    let shader = project.read("glsl/Hard.frag");
    assert!(shader.contains("Shade(uv, 4)") && shader.contains("pow3("), "{shader}");
    project.edit("Glow.fx", "Shade(4)", "Shape(4)");
    build(&project, "glsl", "Glow.fx", &[]).exits(1).says("Glow.fx:8:");
}
