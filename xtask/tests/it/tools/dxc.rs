//! dxc's command line is the same whether dxc is a program or a library behind the driver.

use toolchain::{Settings, Tool};

use crate::support::{Outcome, Project};

fn dxc(project: &Project, arguments: &[&str]) -> Outcome {
    let mut settings = Settings::from_env().unwrap();
    settings.driver = env!("CARGO_BIN_EXE_shaderport").into();
    let mut command = toolchain::ensure(&settings, Tool::Dxc).unwrap().command(arguments);
    Outcome::of(command.current_dir(project.path("")).env("LANG", "C"))
}

#[test]
fn files_as_people_save_them_are_read_from_any_folder() {
    let project = Project::new();
    let entry = b"\xef\xbb\xbf// caf\xe9\r\n#include \"far.hlsl\"\r\nexport float f() { return g() * K; }\r\n";
    project.write("déjà vu/à.hlsl", entry);
    let far = [b"/* \xe9\xff */\n", "#include \"été/near.hlsl\"\n".as_bytes()].concat();
    project.write("共有 code/far.hlsl", far);
    project.write("共有 code/été/near.hlsl", "\u{feff}float g() { return 21.0; }");
    let folder = project.path("共有 code").display().to_string();
    let source = ["déjà vu/à.hlsl", "-I", &folder, "-D", "K=2", "-HV", "2021"];

    dxc(&project, &[&source[..], &["-P", "-Fi", "ö ü.i"]].concat()).exits(0);
    let text = project.read("ö ü.i");
    assert!(text.contains("float g() { return 21.0; }") && text.contains("g() * 2;"), "{text}");
    assert!(!text.contains(['\0', '\u{feff}']), "{text:?}");

    let to_spirv = ["-T", "lib_6_3", "-spirv", "-fspv-target-env=universal1.5", "-Fo", "ö.spv"];
    dxc(&project, &[&source[..], &to_spirv].concat()).exits(0);
    let module = std::fs::read(project.path("ö.spv")).unwrap();
    assert_eq!((&module[..4], module.len() % 4), (&0x0723_0203_u32.to_le_bytes()[..], 0));
    assert!(module.chunks(4).any(|word| word == 42.0_f32.to_le_bytes()));
}

#[test]
fn an_include_folder_may_have_any_number_of_accents() {
    for (folder, file) in
        [("e", "m"), ("e", "éé"), ("é", "m"), ("é", "é"), ("éé", "m"), ("影", "m"), ("é/é", "é")]
    {
        let project = Project::with_library(&format!("#include \"{file}.hlsl\""));
        project.write(&format!("{folder}/{file}.hlsl"), "float found;");
        for spelled in [folder.to_owned(), project.path(folder).display().to_string()] {
            dxc(&project, &["lib.hlsl", "-I", &spelled, "-P", "-Fi", "out.i"]).exits(0);
            assert!(project.read("out.i").contains("float found;"), "{spelled}");
        }
    }
}

#[test]
fn a_failure_is_a_status_and_a_diagnostic_and_no_file() {
    let project = Project::with_library("\nexport float f() { return missing; }");
    for (arguments, message) in [
        (&["lib.hlsl"][..], "lib.hlsl:2:27: error: use of undeclared identifier 'missing'"),
        (&["lib.hlsl", "-bogus"], "Unknown argument: '-bogus'"),
        (&["absent.hlsl"], "absent.hlsl"),
    ] {
        let outcome = dxc(&project, &[arguments, &["-T", "lib_6_3", "-Fo", "out"]].concat());
        assert!(outcome.status.is_some_and(|status| status != 0), "{}", outcome.said);
        assert_eq!(outcome.says(message).stdout.trim(), "");
        assert!(!project.path("out").exists());
    }
}
