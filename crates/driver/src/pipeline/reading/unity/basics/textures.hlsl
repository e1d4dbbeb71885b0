// The macros with which both of Unity's families of pipelines declare and read textures.

#define sampler2D_half sampler2D
#define sampler2D_float sampler2D
#define sampler3D_half sampler3D
#define sampler3D_float sampler3D
#define samplerCUBE_half samplerCUBE
#define samplerCUBE_float samplerCUBE
#define Texture2D_half Texture2D
#define Texture2D_float Texture2D
#define Texture3D_half Texture3D
#define Texture3D_float Texture3D
#define TextureCube_half TextureCube
#define TextureCube_float TextureCube
#define Texture2DArray_half Texture2DArray
#define Texture2DArray_float Texture2DArray
#define TRANSFORM_TEX(uv, name) ((uv).xy * name##_ST.xy + name##_ST.zw)
#define UNITY_PROJ_COORD(place) place

// The scriptable pipelines' textures.
#define SAMPLER(name) SamplerState name
#define SAMPLER_CMP(name) SamplerComparisonState name
#define TEXTURE2D(name) Texture2D name
#define TEXTURE2D_FLOAT(name) Texture2D name
#define TEXTURE2D_HALF(name) Texture2D name
#define TEXTURE2D_PARAM(name, state) Texture2D name, SamplerState state
#define TEXTURE2D_ARGS(name, state) name, state
#define SAMPLE_TEXTURE2D(name, state, place) name.Sample(state, place)
#define SAMPLE_TEXTURE2D_LOD(name, state, place, level) name.SampleLevel(state, place, level)
#define SAMPLE_TEXTURE2D_BIAS(name, state, place, bias) name.SampleBias(state, place, bias)
#define SAMPLE_TEXTURE2D_GRAD(name, state, place, dx, dy) name.SampleGrad(state, place, dx, dy)
#define TEXTURE2D_ARRAY(name) Texture2DArray name
#define TEXTURE2D_ARRAY_FLOAT(name) Texture2DArray name
#define TEXTURE2D_ARRAY_HALF(name) Texture2DArray name
#define TEXTURE2D_ARRAY_PARAM(name, state) Texture2DArray name, SamplerState state
#define TEXTURE2D_ARRAY_ARGS(name, state) name, state
#define SAMPLE_TEXTURE2D_ARRAY(name, state, uv, layer) name.Sample(state, float3(uv, layer))
#define SAMPLE_TEXTURE2D_ARRAY_LOD(name, state, uv, layer, level) name.SampleLevel(state, float3(uv, layer), level)
#define SAMPLE_TEXTURE2D_ARRAY_BIAS(name, state, uv, layer, bias) name.SampleBias(state, float3(uv, layer), bias)
#define SAMPLE_TEXTURE2D_ARRAY_GRAD(name, state, uv, layer, dx, dy) name.SampleGrad(state, float3(uv, layer), dx, dy)
#define TEXTURE3D(name) Texture3D name
#define TEXTURE3D_FLOAT(name) Texture3D name
#define TEXTURE3D_HALF(name) Texture3D name
#define TEXTURE3D_PARAM(name, state) Texture3D name, SamplerState state
#define TEXTURE3D_ARGS(name, state) name, state
#define SAMPLE_TEXTURE3D(name, state, place) name.Sample(state, place)
#define SAMPLE_TEXTURE3D_LOD(name, state, place, level) name.SampleLevel(state, place, level)
#define TEXTURECUBE(name) TextureCube name
#define TEXTURECUBE_FLOAT(name) TextureCube name
#define TEXTURECUBE_HALF(name) TextureCube name
#define TEXTURECUBE_PARAM(name, state) TextureCube name, SamplerState state
#define TEXTURECUBE_ARGS(name, state) name, state
#define SAMPLE_TEXTURECUBE(name, state, place) name.Sample(state, place)
#define SAMPLE_TEXTURECUBE_LOD(name, state, place, level) name.SampleLevel(state, place, level)
#define SAMPLE_TEXTURECUBE_BIAS(name, state, place, bias) name.SampleBias(state, place, bias)
#define TEXTURE2D_X(name) Texture2D name
#define TEXTURE2D_X_FLOAT(name) Texture2D name
#define SAMPLE_TEXTURE2D_X(name, state, place) name.Sample(state, place)
#define SAMPLE_TEXTURE2D_X_LOD(name, state, place, level) name.SampleLevel(state, place, level)
#define TEXTURE2D_SHADOW(name) Texture2D name
#define TEXTURE2D_SHADOW_PARAM(name, state) Texture2D name, SamplerComparisonState state
#define TEXTURE2D_SHADOW_ARGS(name, state) name, state
#define SAMPLE_TEXTURE2D_SHADOW(name, state, place) name.SampleCmpLevelZero(state, (place).xy, (place).z)
#define LOAD_TEXTURE2D(name, texel) name.Load(int3(texel, 0))
#define LOAD_TEXTURE2D_X(name, texel) name.Load(int3(texel, 0))
#define LOAD_TEXTURE2D_LOD(name, texel, level) name.Load(int3(texel, level))
#define LOAD_TEXTURE2D_ARRAY(name, texel, layer) name.Load(int4(texel, layer, 0))
#define LOAD_TEXTURE3D(name, texel) name.Load(int4(texel, 0))
#define GATHER_TEXTURE2D(name, state, place) name.Gather(state, place)
#define GATHER_RED_TEXTURE2D(name, state, place) name.GatherRed(state, place)
#define GATHER_GREEN_TEXTURE2D(name, state, place) name.GatherGreen(state, place)
#define GATHER_BLUE_TEXTURE2D(name, state, place) name.GatherBlue(state, place)
#define GATHER_ALPHA_TEXTURE2D(name, state, place) name.GatherAlpha(state, place)
#define GATHER_TEXTURE2D_X(name, state, place) name.Gather(state, place)
#define TEXTURE2D_X_HALF(name) Texture2D name
#define TEXTURE2D_X_PARAM(name, state) Texture2D name, SamplerState state
#define TEXTURE2D_X_ARGS(name, state) name, state
#define LOAD_TEXTURE2D_X_LOD(name, texel, level) name.Load(int3(texel, level))
#define SAMPLE_DEPTH_TEXTURE_X(name, state, place) name.Sample(state, place).r
#define RW_TEXTURE2D(type, name) RWTexture2D<type> name
#define RW_TEXTURE2D_ARRAY(type, name) RWTexture2DArray<type> name
#define RW_TEXTURE3D(type, name) RWTexture3D<type> name

// The built-in pipeline's textures.
#define UNITY_DECLARE_TEX2D(name) Texture2D name; SamplerState sampler##name
#define UNITY_DECLARE_TEX2D_NOSAMPLER(name) Texture2D name
#define UNITY_SAMPLE_TEX2D(name, place) name.Sample(sampler##name, place)
#define UNITY_SAMPLE_TEX2D_LOD(name, place, level) name.SampleLevel(sampler##name, place, level)
#define UNITY_SAMPLE_TEX2D_SAMPLER(name, owner, place) name.Sample(sampler##owner, place)
#define UNITY_DECLARE_TEX2DARRAY(name) Texture2DArray name; SamplerState sampler##name
#define UNITY_DECLARE_TEX2DARRAY_NOSAMPLER(name) Texture2DArray name
#define UNITY_SAMPLE_TEX2DARRAY(name, place) name.Sample(sampler##name, place)
#define UNITY_SAMPLE_TEX2DARRAY_LOD(name, place, level) name.SampleLevel(sampler##name, place, level)
#define UNITY_SAMPLE_TEX2DARRAY_SAMPLER(name, owner, place) name.Sample(sampler##owner, place)
#define UNITY_DECLARE_TEX3D(name) Texture3D name; SamplerState sampler##name
#define UNITY_DECLARE_TEX3D_NOSAMPLER(name) Texture3D name
#define UNITY_SAMPLE_TEX3D(name, place) name.Sample(sampler##name, place)
#define UNITY_SAMPLE_TEX3D_LOD(name, place, level) name.SampleLevel(sampler##name, place, level)
#define UNITY_SAMPLE_TEX3D_SAMPLER(name, owner, place) name.Sample(sampler##owner, place)
#define UNITY_DECLARE_TEXCUBE(name) TextureCube name; SamplerState sampler##name
#define UNITY_DECLARE_TEXCUBE_NOSAMPLER(name) TextureCube name
#define UNITY_SAMPLE_TEXCUBE(name, place) name.Sample(sampler##name, place)
#define UNITY_SAMPLE_TEXCUBE_LOD(name, place, level) name.SampleLevel(sampler##name, place, level)
#define UNITY_SAMPLE_TEXCUBE_SAMPLER(name, owner, place) name.Sample(sampler##owner, place)
#define UNITY_DECLARE_SHADOWMAP(name) Texture2D name; SamplerComparisonState sampler##name
#define UNITY_SAMPLE_SHADOW(name, place) name.SampleCmpLevelZero(sampler##name, (place).xy, (place).z)
#define UNITY_DECLARE_DEPTH_TEXTURE(name) sampler2D name
#define SAMPLE_DEPTH_TEXTURE_PROJ(name, place) tex2Dproj(name, place).r
#define UNITY_SAMPLE_TEX2D_SAMPLER_LOD(name, owner, place, level) name.SampleLevel(sampler##owner, place, level)
#define UNITY_SAMPLE_TEXCUBE_SAMPLER_LOD(name, owner, place, level) name.SampleLevel(sampler##owner, place, level)
#define UNITY_DECLARE_TEX2D_HALF(name) UNITY_DECLARE_TEX2D(name)
#define UNITY_DECLARE_TEX2D_FLOAT(name) UNITY_DECLARE_TEX2D(name)
#define UNITY_ARGS_TEXCUBE(name) TextureCube name, SamplerState sampler##name
#define UNITY_PASS_TEXCUBE(name) name, sampler##name
#define UNITY_PASS_TEXCUBE_SAMPLER(name, owner) name, sampler##owner
#define UNITY_ARGS_TEX2DARRAY(name) Texture2DArray name, SamplerState sampler##name
#define UNITY_PASS_TEX2DARRAY(name) name, sampler##name
#define UNITY_SAMPLE_SHADOW_PROJ(name, place) UNITY_SAMPLE_SHADOW(name, (place).xyz / (place).w)
#define UNITY_DECLARE_SCREENSPACE_TEXTURE(name) sampler2D name;
#define UNITY_SAMPLE_SCREENSPACE_TEXTURE(name, place) tex2D(name, place)
#define UNITY_SAMPLE_1CHANNEL(name, place) tex2D(name, place).a
#define UNITY_SAMPLE_DEPTH(texel) (texel).r
#define UNITY_ATTEN_CHANNEL r
#define UNITY_ALPHA_CHANNEL a
#define SAMPLE_RAW_DEPTH_TEXTURE(name, place) tex2D(name, place)
#define SAMPLE_RAW_DEPTH_TEXTURE_PROJ(name, place) tex2Dproj(name, place)
#define SAMPLE_RAW_DEPTH_TEXTURE_LOD(name, place) tex2Dlod(name, place)

// The two families give each of these names different numbers of arguments.
#define spx_fifth(a, b, c, d, chosen, ...) chosen
#define spx_depth(name, place) tex2D(name, place).r
#define spx_depth_with(name, state, place) name.Sample(state, place).r
#define spx_depth_level(name, place) tex2Dlod(name, place).r
#define spx_depth_level_with(name, state, place, level) name.SampleLevel(state, place, level).r
#define SAMPLE_DEPTH_TEXTURE(...) spx_fifth(__VA_ARGS__, 0, spx_depth_with, spx_depth, 0)(__VA_ARGS__)
#define SAMPLE_DEPTH_TEXTURE_LOD(...) spx_fifth(__VA_ARGS__, spx_depth_level_with, 0, spx_depth_level, 0)(__VA_ARGS__)
