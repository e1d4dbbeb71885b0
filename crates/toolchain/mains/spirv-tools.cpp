// spirv-as, spirv-opt and spirv-val, as far as shaderport uses them, for a copy of SPIRV-Tools that is
// only a library. The name of the program chooses among them. Naming the optimiser's passes here
// leaves the other hundred uncompiled.

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

#include "source/opt/aggressive_dead_code_elim_pass.h"
#include "source/opt/build_module.h"
#include "source/opt/local_single_store_elim_pass.h"
#include "source/opt/pass_manager.h"
#include "spirv-tools/libspirv.hpp"

namespace {

using Words = std::vector<uint32_t>;

void check(bool holds, const std::string &problem) {
    if (!holds) {
        std::fprintf(stderr, "error: %s\n", problem.c_str());
        std::exit(1);
    }
}

void report(spv_message_level_t level, const char *, const spv_position_t &at, const char *text) {
    std::fprintf(stderr, "%s: line %zu: %s\n", level <= SPV_MSG_ERROR ? "error" : "warning", at.index, text);
}

// `-` is the standard stream.
FILE *open_file(const std::string &path, const char *mode, FILE *standard) {
    FILE *file = path == "-" ? standard : std::fopen(path.c_str(), mode);
    check(file, "cannot open " + path);
#ifdef _WIN32
    _setmode(_fileno(file), _O_BINARY);
#endif
    return file;
}

std::string read_all(const std::string &path) {
    FILE *file = open_file(path, "rb", stdin);
    std::string bytes;
    char block[1 << 16];
    while (size_t count = std::fread(block, 1, sizeof block, file)) bytes.append(block, count);
    check(!std::ferror(file), "cannot read " + path);
    return bytes;
}

}  // namespace

int main(int count, char **arguments) {
    namespace opt = spvtools::opt;
    std::string tool = arguments[0];
    tool = tool.substr(tool.find_last_of("/\\") + 1);
    tool = tool.substr(0, tool.find('.'));

    spv_target_env environment = SPV_ENV_UNIVERSAL_1_6;
    spvtools::ValidatorOptions rules;
    opt::PassManager passes;
    passes.SetMessageConsumer(report);
    bool validates = true;
    std::string input = "-", output = "out.spv";
    for (int index = 1; index < count; index++) {
        const std::string word = arguments[index];
        const auto value = [&]() -> std::string {
            if (word.find('=') != word.npos) return word.substr(word.find('=') + 1);
            check(++index < count, word + " needs a value");
            return arguments[index];
        };
        if (word == "--version") return std::puts(spvSoftwareVersionDetailsString()) < 0;
        else if (word.rfind("--target-env", 0) == 0) check(spvParseTargetEnv(value().c_str(), &environment), "unknown target");
        else if (word == "--before-hlsl-legalization") rules.SetBeforeHlslLegalization(true);
        else if (word == "--skip-validation") validates = false;
        else if (word == "--eliminate-local-single-store") passes.AddPass<opt::LocalSingleStoreElimPass>();
        else if (word == "--eliminate-dead-code-aggressive") passes.AddPass<opt::AggressiveDCEPass>();
        else if (word == "-o") output = value();
        else if (word == "-" || word[0] != '-') input = word;
        else check(false, "this build of " + tool + " lacks " + word);
    }

    spvtools::SpirvTools tools(environment);
    tools.SetMessageConsumer(report);
    const std::string bytes = read_all(input);
    Words words;
    if (tool == "spirv-as") {
        if (!tools.Assemble(bytes, &words)) return 1;
    } else {
        check(bytes.size() % 4 == 0, input + " is not a whole number of words");
        words.resize(bytes.size() / 4);
        std::memcpy(words.data(), bytes.data(), bytes.size());
        if (validates && !tools.Validate(words.data(), words.size(), rules)) return 1;
    }
    if (tool == "spirv-val") return 0;
    if (tool == "spirv-opt") {
        auto module = spvtools::BuildModule(environment, report, words.data(), words.size());
        if (!module || passes.Run(module.get()) == opt::Pass::Status::Failure) return 1;
        words.clear();
        module->module()->ToBinary(&words, /* skip_nop = */ true);
    }
    FILE *file = open_file(output, "wb", stdout);
    const bool is_whole = std::fwrite(words.data(), 4, words.size(), file) == words.size();
    check(std::fclose(file) == 0 && is_whole, "cannot write " + output);
}
