// Each sampling function of Direct3D 9 gives its kind to a plain `sampler`.
float4 read_1(sampler s, float p) { return tex1D(s, p); }
float4 read_2(sampler s, float4 p) { return tex1Dbias(s, p); }
float4 read_3(sampler s, float1 p) { return tex1Dgrad(s, p, p, p); }
float4 read_4(sampler s, float4 p) { return tex1Dlod(s, p); }
float4 read_5(sampler s, float4 p) { return tex1Dproj(s, p); }
float4 read_6(sampler s, float2 p) { return tex2D(s, p); }
float4 read_7(sampler s, float4 p) { return tex2Dbias(s, p); }
float4 read_8(sampler s, float2 p) { return tex2Dgrad(s, p, p, p); }
float4 read_9(sampler s, float4 p) { return tex2Dlod(s, p); }
float4 read_10(sampler s, float4 p) { return tex2Dproj(s, p); }
float4 read_11(sampler s, float3 p) { return tex3D(s, p); }
float4 read_12(sampler s, float4 p) { return tex3Dbias(s, p); }
float4 read_13(sampler s, float3 p) { return tex3Dgrad(s, p, p, p); }
float4 read_14(sampler s, float4 p) { return tex3Dlod(s, p); }
float4 read_15(sampler s, float4 p) { return tex3Dproj(s, p); }
float4 read_16(sampler s, float3 p) { return texCUBE(s, p); }
float4 read_17(sampler s, float4 p) { return texCUBEbias(s, p); }
float4 read_18(sampler s, float3 p) { return texCUBEgrad(s, p, p, p); }
float4 read_19(sampler s, float4 p) { return texCUBElod(s, p); }
float4 read_20(sampler s, float4 p) { return texCUBEproj(s, p); }
