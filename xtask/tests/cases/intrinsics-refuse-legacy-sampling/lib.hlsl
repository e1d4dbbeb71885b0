// A plain `sampler` has no texture for the sampling functions of Direct3D 9 to read.
float4 refused_1(sampler s, float p) { return tex1D(s, p); }
float4 refused_2(sampler s, float4 p) { return tex1Dbias(s, p); }
float4 refused_3(sampler s, float1 p) { return tex1Dgrad(s, p, p, p); }
float4 refused_4(sampler s, float4 p) { return tex1Dlod(s, p); }
float4 refused_5(sampler s, float4 p) { return tex1Dproj(s, p); }
float4 refused_6(sampler s, float2 p) { return tex2D(s, p); }
float4 refused_7(sampler s, float4 p) { return tex2Dbias(s, p); }
float4 refused_8(sampler s, float2 p) { return tex2Dgrad(s, p, p, p); }
float4 refused_9(sampler s, float4 p) { return tex2Dlod(s, p); }
float4 refused_10(sampler s, float4 p) { return tex2Dproj(s, p); }
float4 refused_11(sampler s, float3 p) { return tex3D(s, p); }
float4 refused_12(sampler s, float4 p) { return tex3Dbias(s, p); }
float4 refused_13(sampler s, float3 p) { return tex3Dgrad(s, p, p, p); }
float4 refused_14(sampler s, float4 p) { return tex3Dlod(s, p); }
float4 refused_15(sampler s, float4 p) { return tex3Dproj(s, p); }
float4 refused_16(sampler s, float3 p) { return texCUBE(s, p); }
float4 refused_17(sampler s, float4 p) { return texCUBEbias(s, p); }
float4 refused_18(sampler s, float3 p) { return texCUBEgrad(s, p, p, p); }
float4 refused_19(sampler s, float4 p) { return texCUBElod(s, p); }
float4 refused_20(sampler s, float4 p) { return texCUBEproj(s, p); }
