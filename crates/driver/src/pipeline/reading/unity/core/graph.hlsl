// What Shader Graph passes to a custom function.
#pragma once

struct UnitySamplerState
{
    SamplerState samplerstate;
};

struct UnityTexture2D
{
    Texture2D tex;
    SamplerState samplerstate;
    float4 texelSize;
    float4 scaleTranslate;

    float2 GetTransformedUV(float2 uv) { return uv * scaleTranslate.xy + scaleTranslate.zw; }
    float4 Sample(SamplerState s, float2 uv) { return tex.Sample(s, uv); }
    float4 SampleLevel(SamplerState s, float2 uv, float level) { return tex.SampleLevel(s, uv, level); }
    float4 SampleBias(SamplerState s, float2 uv, float bias) { return tex.SampleBias(s, uv, bias); }
    float4 SampleGrad(SamplerState s, float2 uv, float2 dx, float2 dy) { return tex.SampleGrad(s, uv, dx, dy); }
    float4 Sample(UnitySamplerState s, float2 uv) { return tex.Sample(s.samplerstate, uv); }
    float4 SampleLevel(UnitySamplerState s, float2 uv, float level) { return tex.SampleLevel(s.samplerstate, uv, level); }
    float4 SampleBias(UnitySamplerState s, float2 uv, float bias) { return tex.SampleBias(s.samplerstate, uv, bias); }
    float4 SampleGrad(UnitySamplerState s, float2 uv, float2 dx, float2 dy) { return tex.SampleGrad(s.samplerstate, uv, dx, dy); }
    float4 Gather(SamplerState s, float2 uv) { return tex.Gather(s, uv); }
    float4 GatherRed(SamplerState s, float2 uv) { return tex.GatherRed(s, uv); }
    float4 GatherGreen(SamplerState s, float2 uv) { return tex.GatherGreen(s, uv); }
    float4 GatherBlue(SamplerState s, float2 uv) { return tex.GatherBlue(s, uv); }
    float4 GatherAlpha(SamplerState s, float2 uv) { return tex.GatherAlpha(s, uv); }
    float4 Gather(UnitySamplerState s, float2 uv) { return tex.Gather(s.samplerstate, uv); }
    float4 GatherRed(UnitySamplerState s, float2 uv) { return tex.GatherRed(s.samplerstate, uv); }
    float4 GatherGreen(UnitySamplerState s, float2 uv) { return tex.GatherGreen(s.samplerstate, uv); }
    float4 GatherBlue(UnitySamplerState s, float2 uv) { return tex.GatherBlue(s.samplerstate, uv); }
    float4 GatherAlpha(UnitySamplerState s, float2 uv) { return tex.GatherAlpha(s.samplerstate, uv); }
    float4 Load(int3 texel) { return tex.Load(texel); }
};

struct UnityTexture2DArray
{
    Texture2DArray tex;
    SamplerState samplerstate;

    float4 Sample(SamplerState s, float3 uv) { return tex.Sample(s, uv); }
    float4 SampleLevel(SamplerState s, float3 uv, float level) { return tex.SampleLevel(s, uv, level); }
    float4 SampleBias(SamplerState s, float3 uv, float bias) { return tex.SampleBias(s, uv, bias); }
    float4 SampleGrad(SamplerState s, float3 uv, float2 dx, float2 dy) { return tex.SampleGrad(s, uv, dx, dy); }
    float4 Sample(UnitySamplerState s, float3 uv) { return tex.Sample(s.samplerstate, uv); }
    float4 SampleLevel(UnitySamplerState s, float3 uv, float level) { return tex.SampleLevel(s.samplerstate, uv, level); }
    float4 SampleBias(UnitySamplerState s, float3 uv, float bias) { return tex.SampleBias(s.samplerstate, uv, bias); }
    float4 SampleGrad(UnitySamplerState s, float3 uv, float2 dx, float2 dy) { return tex.SampleGrad(s.samplerstate, uv, dx, dy); }
    float4 Load(int4 texel) { return tex.Load(texel); }
};

struct UnityTexture3D
{
    Texture3D tex;
    SamplerState samplerstate;

    float4 Sample(SamplerState s, float3 uv) { return tex.Sample(s, uv); }
    float4 SampleLevel(SamplerState s, float3 uv, float level) { return tex.SampleLevel(s, uv, level); }
    float4 Sample(UnitySamplerState s, float3 uv) { return tex.Sample(s.samplerstate, uv); }
    float4 SampleLevel(UnitySamplerState s, float3 uv, float level) { return tex.SampleLevel(s.samplerstate, uv, level); }
    float4 Load(int4 texel) { return tex.Load(texel); }
};

struct UnityTextureCube
{
    TextureCube tex;
    SamplerState samplerstate;

    float4 Sample(SamplerState s, float3 uv) { return tex.Sample(s, uv); }
    float4 SampleLevel(SamplerState s, float3 uv, float level) { return tex.SampleLevel(s, uv, level); }
    float4 SampleBias(SamplerState s, float3 uv, float bias) { return tex.SampleBias(s, uv, bias); }
    float4 Sample(UnitySamplerState s, float3 uv) { return tex.Sample(s.samplerstate, uv); }
    float4 SampleLevel(UnitySamplerState s, float3 uv, float level) { return tex.SampleLevel(s.samplerstate, uv, level); }
    float4 SampleBias(UnitySamplerState s, float3 uv, float bias) { return tex.SampleBias(s.samplerstate, uv, bias); }
};

float4 tex2D(UnityTexture2D image, float2 uv) { return image.tex.Sample(image.samplerstate, uv); }
float4 tex2Dlod(UnityTexture2D image, float4 uv) { return image.tex.SampleLevel(image.samplerstate, uv.xy, uv.w); }
float4 tex2Dbias(UnityTexture2D image, float4 uv) { return image.tex.SampleBias(image.samplerstate, uv.xy, uv.w); }
float4 tex3D(UnityTexture3D image, float3 uv) { return image.tex.Sample(image.samplerstate, uv); }
float4 tex3Dlod(UnityTexture3D image, float4 uv) { return image.tex.SampleLevel(image.samplerstate, uv.xyz, uv.w); }
float4 texCUBE(UnityTextureCube image, float3 uv) { return image.tex.Sample(image.samplerstate, uv); }
float4 texCUBElod(UnityTextureCube image, float4 uv) { return image.tex.SampleLevel(image.samplerstate, uv.xyz, uv.w); }
float4 texCUBEbias(UnityTextureCube image, float4 uv) { return image.tex.SampleBias(image.samplerstate, uv.xyz, uv.w); }
