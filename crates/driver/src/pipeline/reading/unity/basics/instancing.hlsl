// The macros for instancing and stereo, as they are where one object is drawn for one eye.

#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_SETUP_INSTANCE_ID(input)
#define UNITY_TRANSFER_INSTANCE_ID(input, output)
#define UNITY_INSTANCING_BUFFER_START(name) cbuffer name {
#define UNITY_INSTANCING_BUFFER_END(name) };
#define UNITY_DEFINE_INSTANCED_PROP(type, name) type name;
#define UNITY_ACCESS_INSTANCED_PROP(buffer, name) name

#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define UNITY_TRANSFER_VERTEX_OUTPUT_STEREO(input, output)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)
float2 TransformStereoScreenSpaceTex(float2 uv, float w) { return uv; }
float2 UnityStereoTransformScreenSpaceTex(float2 uv) { return uv; }
float4 UnityStereoTransformScreenSpaceTex(float4 uvs) { return uvs; }
float2 UnityStereoClamp(float2 uv, float4 bounds) { return uv; }
static const int unity_StereoEyeIndex = 0;
