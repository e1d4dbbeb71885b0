// An overload of a function of Unity's stands beside it. One with like parameters replaces it.
float2 SafeNormalize(float2 v) { return 0; }
half DegToRad(half angle, half scale = 2) { return angle * scale; }
float3 flow(float3 v) { return float3(SafeNormalize(v).xy, DegToRad(v.z)); }
float4 corners(UnityTexture2D image, UnitySamplerState state, float2 uv) { return GATHER_RED_TEXTURE2D(image, state, uv); }
float4 given(UnityTexture2D image, UnitySamplerState state, float2 uv) { return image.Sample(state, uv); }
float4 own(UnityTexture2D image, UnityTexture3D volume, float3 uv) { return image.Sample(image.samplerstate, uv.xy) + tex3D(volume, uv); }
float3 toward(float3 p) { return TransformObjectToWorldDir(GetWorldSpaceViewDir(p), false); }
