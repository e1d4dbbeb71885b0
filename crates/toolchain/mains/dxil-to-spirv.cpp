// dxil-to-spirv IN.dxil OUT.spv: a command line for the library dxil-spirv, whose own would take
// several times as long to compile.
//
// It takes a shader of any stage. Each resource keeps its name and gets a binding of its own in set 0.
// Raw and structured buffers become storage buffers. The process is short, so nothing is freed.

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <vector>

#include "dxil_spirv_c.h"
#include "module.hpp"

// These read Direct3D 11's byte code, and would double the build.
namespace LLVMBC {
Module *parseDXBCIR(LLVMContext &, dxbc_spv::ir::Builder &) { return nullptr; }
Module *parseDXBCBinary(LLVMContext &, const void *, size_t) { return nullptr; }
}

static void require(bool succeeded, const char *step) {
    if (!succeeded) {
        std::fprintf(stderr, "error: cannot %s\n", step);
        std::exit(1);
    }
}

static dxil_spv_bool bind(const dxil_spv_d3d_binding &resource, dxil_spv_resource_class group,
                          dxil_spv_vulkan_binding &binding) {
    const unsigned groups = 4;
    binding.binding = resource.resource_index * groups + group;
    if (resource.kind == DXIL_SPV_RESOURCE_KIND_RAW_BUFFER ||
        resource.kind == DXIL_SPV_RESOURCE_KIND_STRUCTURED_BUFFER) {
        binding.descriptor_type = DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_SSBO;
    }
    return DXIL_SPV_TRUE;
}

static void bind_resources(dxil_spv_converter converter) {
    using Resource = const dxil_spv_d3d_binding *;
    auto srv = [](void *, Resource from, dxil_spv_srv_vulkan_binding *to) {
        return bind(*from, DXIL_SPV_RESOURCE_CLASS_SRV, to->buffer_binding);
    };
    auto uav = [](void *, const dxil_spv_uav_d3d_binding *from, dxil_spv_uav_vulkan_binding *to) {
        return bind(from->d3d_binding, DXIL_SPV_RESOURCE_CLASS_UAV, to->buffer_binding);
    };
    auto cbv = [](void *, Resource from, dxil_spv_cbv_vulkan_binding *to) {
        return bind(*from, DXIL_SPV_RESOURCE_CLASS_CBV, to->vulkan.uniform_binding);
    };
    auto sampler = [](void *, Resource from, dxil_spv_vulkan_binding *to) {
        return bind(*from, DXIL_SPV_RESOURCE_CLASS_SAMPLER, *to);
    };
    dxil_spv_converter_set_srv_remapper(converter, srv, nullptr);
    dxil_spv_converter_set_uav_remapper(converter, uav, nullptr);
    dxil_spv_converter_set_cbv_remapper(converter, cbv, nullptr);
    dxil_spv_converter_set_sampler_remapper(converter, sampler, nullptr);

    // Buffers are bound whole, so they need no table of offsets.
    dxil_spv_option_ssbo_alignment alignment = {{DXIL_SPV_OPTION_SSBO_ALIGNMENT}, 1};
    dxil_spv_converter_add_option(converter, &alignment.base);
}

int main(int count, char **arguments) {
    if (count == 2 && std::strcmp(arguments[1], "--version") == 0) {
        std::printf("dxil-spirv %d.%d.%d\n", DXIL_SPV_API_VERSION_MAJOR, DXIL_SPV_API_VERSION_MINOR,
                    DXIL_SPV_API_VERSION_PATCH);
        return 0;
    }
    require(count == 3, "go on without IN.dxil and OUT.spv");
    std::ifstream input(arguments[1], std::ios::binary);
    require(input.good(), "read the DXIL");
    const std::vector<char> dxil(std::istreambuf_iterator<char>(input), {});

    dxil_spv_begin_thread_allocator_context();
    dxil_spv_parsed_blob shader = nullptr, names = nullptr;
    require(dxil_spv_parse_dxil_blob(dxil.data(), dxil.size(), &shader) == DXIL_SPV_SUCCESS,
            "parse the DXIL");
    // Where this part is missing, the shader itself has the names.
    dxil_spv_parse_reflection_dxil_blob(dxil.data(), dxil.size(), &names);
    dxil_spv_converter converter = nullptr;
    require(dxil_spv_create_converter_with_reflection(shader, names, &converter) == DXIL_SPV_SUCCESS,
            "start the converter");
    bind_resources(converter);

    dxil_spv_compiled_spirv spirv = {};
    require(dxil_spv_converter_run(converter) == DXIL_SPV_SUCCESS &&
                dxil_spv_converter_get_compiled_spirv(converter, &spirv) == DXIL_SPV_SUCCESS,
            "convert the DXIL");
    std::ofstream output(arguments[2], std::ios::binary);
    output.write(static_cast<const char *>(spirv.data), spirv.size).flush();
    require(output.good(), "write the SPIR-V");
}
