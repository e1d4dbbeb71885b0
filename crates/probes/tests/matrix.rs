//! The format, from text to cases and reports.

use probes::report::{Mismatch, Report};
use probes::{Group, Matrix, PackageFacts, Subject, Test};

fn parse(text: &str) -> Result<Matrix, probes::Error> {
    let package = PackageFacts {
        parts: vec!["core".into(), "extra".into()],
        committed: vec!["core".into()],
        capacities: vec!["MAX".into()],
        dialects: vec![glsl::DIALECT, wgsl::DIALECT],
    };
    probes::parse(text, &package)
}

/// Three lines, so that a key after them is on line 4.
const PROBE: &str = "[[probe]]\nname = 'p'\ngroup = 'shape'\n";

#[test]
fn several_values_expand_in_order_and_name_their_cases() {
    let keys =
        "parts = [['core'], ['core', 'extra']]\nstage = ['fragment', 'vertex']\ndefines = ['A']";
    let matrix = parse(&format!("{PROBE}{keys}")).unwrap();
    let names: Vec<&str> = matrix.cases.iter().map(|case| case.name.as_str()).collect();
    assert_eq!(
        names,
        [
            "p [core, fragment]",
            "p [core, vertex]",
            "p [core+extra, fragment]",
            "p [core+extra, vertex]"
        ]
    );
    assert_eq!(matrix.select(Some(Group::Shape), "extra, v").len(), 1);
    assert_eq!(matrix.select(Some(Group::Capacity), "").len(), 0);
}

#[test]
fn a_bare_probe_compiles_every_built_part() {
    let matrix = parse(PROBE).unwrap();
    let [case] = &matrix.cases[..] else { panic!("{matrix:?}") };
    assert_eq!((case.name.as_str(), case.subject, case.line), ("p", Subject::Built, 2));
    assert_eq!(case.parts, ["core", "extra"]);
    assert!(matches!(&case.test, Test::Compile { errors, .. } if errors.is_empty()));
}

#[test]
fn a_consumer_defines_then_includes_then_declares_whatever_the_line_ends() {
    let text = format!(
        "{PROBE}defines = ['A', 'B=2']\ndeclarations = 'int d;'\nbody = '''\nf();\ng();'''\n"
    );
    for text in [text.clone(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        let matrix = parse(&text).unwrap();
        let Test::Compile { consumer, .. } = &matrix.cases[0].test else { panic!("{matrix:?}") };
        let shader = consumer.shader(glsl::DIALECT, "LIBRARY");
        assert!(shader.starts_with("#version 300 es\n"));
        assert!(shader.ends_with(
            "#define A 1\n#define B 2\nLIBRARY\nint d;\nvoid main()\n{\nf();\ng();\n}\n"
        ));
    }
}

#[test]
fn a_variant_spells_its_sentinel() {
    let variant = "[variant.v]\nsentinels.MAX = 1021\nappend = '{{${MAX}, ${MAX:hex}u}}'";
    let matrix = parse(&format!("{PROBE}subject = 'variant:v'\n{variant}")).unwrap();
    assert_eq!(matrix.variants[0].append, "{{1021, 0x3fdu}}");
    assert_eq!(matrix.variants[0].sentinels["MAX"], 1021);
}

#[test]
fn each_mistake_is_named_with_its_line() {
    let many = format!("[{}]", "'x',".repeat(65));
    let too_many = format!("body = {many}\ndeclarations = {many}");
    let mistakes = [
        ("bodie = ''", 4, "unknown field `bodie`"),
        ("expect.eror = 'x'", 4, "unknown field `eror`"),
        ("expect = 'fails'", 4, "`expect.error`"),
        ("expect.error = ' '", 4, "must name the text"),
        ("expect.error = []", 4, "must name the text"),
        ("expect.error = 'x'\nexpect.absent = 'y'", 2, "expects one thing"),
        ("expect.absent = '('", 4, "bad pattern `(`"),
        ("expect.present = 'x*'", 4, "matches even empty code"),
        ("expect.absent = 'x'\nbody = 'f();'", 5, "`body` has no meaning"),
        ("expect.refusal = 'x'", 4, "unless the subject is a variant"),
        ("subject = 'glsl'", 4, "unknown subject `glsl`"),
        ("subject = 'variant:v'", 4, "there is no `[variant.v]`"),
        ("subject = 'committed'", 2, "`extra` has no `committed` file"),
        ("subject = 'hlsl'\nstage = 'vertex'", 5, "`stage` has no meaning"),
        ("subject = []", 4, "no case"),
        ("stage = 'pixel'", 4, "unknown stage `pixel`"),
        ("stage = ['vertex', 'vertex']", 2, "duplicate probe name `p [vertex]`"),
        ("parts = ['kore']", 4, "`kore` is not one of the parts: core, extra"),
        ("parts = []", 4, "no parts"),
        ("parts = 'core'", 4, "a list of strings"),
        ("defines = ['A B']", 4, "`NAME=VALUE`"),
        ("defines = ['=1']", 4, "`NAME=VALUE`"),
        ("defines = [\"A=1\\nint x;\"]", 4, "on one line"),
        ("body = ", 4, "string"),
        (&too_many, 2, "limit"),
        (PROBE, 5, "duplicate probe name `p`, first used on line 2"),
        ("[[probe]]\nname = 'q'\ngroup = 'refusal'", 6, "unknown variant `refusal`"),
        ("[variant.v]\nappend = ''", 4, "no probe has the subject \"variant:v\""),
        ("[variant.v]\nappend = '${MAX}'", 5, "`${MAX}` is neither"),
        ("[variant.v]\nappend = ''\nsentinels.MIN = 3", 6, "`MIN` is not one of the package's"),
        ("[variant.v]\nappend = ''\nsentinels.MAX = 0", 6, "nonzero"),
    ];
    for (keys, line, message) in mistakes {
        let error = parse(&format!("{PROBE}{keys}\n")).expect_err(keys);
        assert!(error.line == line && error.message.contains(message), "{keys}\n{error}");
    }
}

#[test]
fn a_later_format_is_named_before_its_keys() {
    let error = parse("novelty = 1\nformat = 2").unwrap_err();
    assert_eq!(error.to_string(), "2: this shaderport reads format 1, not format 2");
}

#[test]
fn reports_hold_every_failure_and_keep_its_text_as_text() {
    let text = "[[probe]]\nname = 'a<\"b\">'\ngroup = 'shape'\nbody = ['', '', '']";
    let matrix = parse(text).unwrap();
    let failure = Mismatch {
        reason: "x & y".into(),
        output: "</failure>\x1b".into(),
        reproduce: "see f".into(),
    };
    let results = [Ok(()), Err(failure.clone()), Err(failure)];
    let report =
        Report { file: "probes.toml", results: matrix.cases.iter().zip(results).collect() };
    assert_eq!(
        report.conclusion(),
        "\nprobes.toml:2: FAIL a<\"b\"> [body 2]\n    x & y\n    </failure>\x1b\n    see f\n\
         \nprobes.toml:2: FAIL a<\"b\"> [body 3]\n    the same failure as `a<\"b\"> [body 2]`\n\
         \n1 passed, 2 failed"
    );
    let xml = report.junit("lib");
    assert!(xml.contains(r#"<testsuite name="lib" tests="3" failures="2">"#), "{xml}");
    assert!(
        xml.contains(r#"name="a&lt;&quot;b&quot;&gt; [body 1]" file="probes.toml" line="2"/>"#)
    );
    let failure =
        "<failure message=\"x &amp; y\">x &amp; y\n&lt;/failure&gt;\u{fffd}\nsee f</failure>";
    assert_eq!(xml.matches(failure).count(), 2, "{xml}");
}
