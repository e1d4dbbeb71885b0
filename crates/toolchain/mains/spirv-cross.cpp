// spirv-cross, as far as shaderport uses it. Its own command line would link three other back ends,
// which take longer to compile than the one for GLSL.

#include <cstdio>
#include <cstring>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <vector>

#include "spirv_glsl.hpp"

static void translate(int count, char **arguments) {
    spirv_cross::CompilerGLSL::Options options;
    std::string input, output;
    for (int index = 1; index < count; index++) {
        const std::string word = arguments[index];
        const bool has_value = index + 1 < count;
        if (word == "--es") options.es = true;
        else if (word == "--version" && has_value) options.version = std::stoul(arguments[++index]);
        else if (word == "--vulkan-semantics") options.vulkan_semantics = true;
        else if (word == "--relax-nan-checks") options.relax_nan_checks = true;
        else if (word == "--output" && has_value) output = arguments[++index];
        else if (word[0] != '-') input = word;
        else throw std::runtime_error("this build lacks " + word);
    }
    // Without it, textures and samplers would first have to be combined.
    if (!options.vulkan_semantics) throw std::runtime_error("this build needs --vulkan-semantics");

    std::ifstream from(input, std::ios::binary);
    if (!from) throw std::runtime_error("cannot read " + input);
    const std::string bytes(std::istreambuf_iterator<char>(from), {});
    std::vector<uint32_t> words(bytes.size() / 4);
    std::memcpy(words.data(), bytes.data(), 4 * words.size());

    spirv_cross::CompilerGLSL compiler(std::move(words));
    compiler.set_common_options(options);
    const std::string text = compiler.compile();
    std::ofstream to(output, std::ios::binary);
    if (!(to << text).flush()) throw std::runtime_error("cannot write " + output);
}

int main(int count, char **arguments) {
    if (count == 2 && std::string(arguments[1]) == "--revision") {
        return std::puts("SPIRV-Cross, for GLSL alone") < 0;
    }
    try {
        translate(count, arguments);
    } catch (const std::exception &error) {
        std::fprintf(stderr, "SPIRV-Cross threw an exception: %s\n", error.what());
        return 1;
    }
}
