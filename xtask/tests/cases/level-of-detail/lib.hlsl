float clamped(Texture2D image, SamplerState state, float2 uv) { return image.CalculateLevelOfDetail(state, uv); }
float unclamped(Texture2D image, SamplerState state, float2 uv) { return image.CalculateLevelOfDetailUnclamped(state, uv); }
float of_layers(Texture2DArray image, SamplerState state, float2 uv) { return image.CalculateLevelOfDetail(state, uv); }
float of_volume(Texture3D image, SamplerState state, float3 uvw) { return image.CalculateLevelOfDetail(state, uvw); }
float of_cube(TextureCube image, SamplerState state, float3 ray) { return image.CalculateLevelOfDetail(state, ray); }
float of_line(Texture1D image, SamplerState state, float u) { return image.CalculateLevelOfDetail(state, u); }
