//! `tools`: installs what is missing, then lists each tool.

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use driver::context::Context;
use driver::tools::{Tool, Tools};

#[derive(clap::Args)]
#[command(after_help = "\
Environment:
  GLSL_TOOLS               The tool cache [default: shaderport/tools in your cache folder]
  GLSL_TOOLS_SOURCE        auto (the default), upstream, registry, system or a folder
  GLSL_TOOLS_SOURCE_DXC    The same for one package; also _SPIRV_TOOLS, _SPIRV_CROSS and _GLSLANG
  GLSL_TOOLS_PINS          A file of pins that replace the built-in ones
  SHADERPORT_TOOL_TIMEOUT  The seconds that one run of a tool may take [default: 120]

Example:
  shaderport tools dxc glslang")]
pub struct Args {
    /// Only these tools [default: all but dxil-to-spirv, which only `verify` needs]
    #[arg(value_name = "TOOL", value_parser = tool_parser())]
    only: Vec<Tool>,
}

fn tool_parser() -> impl TypedValueParser<Value = Tool> {
    let offered = || Tool::FOR_SHADERS.into_iter().chain([Tool::DxilToSpirv]);
    PossibleValuesParser::new(offered().map(Tool::name))
        .map(move |name| offered().find(|tool| tool.name() == name).expect("clap checked it"))
}

pub fn run(context: &Context, args: Args) -> Result<()> {
    let wanted = if args.only.is_empty() { Tool::FOR_SHADERS.to_vec() } else { args.only };
    let tools = Tools::ensure(context, &wanted)?;
    for &tool in &wanted {
        let program = tools.program(tool);
        let (version, source, path) = (tools.version(tool), program.source, program.path.display());
        println!("{tool:<12} {version:<10} {source:<9} {path}");
    }
    for notice in wanted.iter().filter_map(|&tool| tools.program(tool).notice.as_ref()) {
        context.say(format_args!("note: {notice}"));
    }
    Ok(())
}
