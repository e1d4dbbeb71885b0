// ES 3.00 has no ray tracing.
float3 refused_1() { return DispatchRaysIndex(); }
float3 refused_2() { return DispatchRaysDimensions(); }
float3 refused_3() { return WorldRayOrigin(); }
float3 refused_4() { return WorldRayDirection(); }
float3 refused_5() { return ObjectRayOrigin(); }
float3 refused_6() { return ObjectRayDirection(); }
float refused_7() { return RayTMin(); }
float refused_8() { return RayTCurrent(); }
float refused_9() { return PrimitiveIndex(); }
float refused_10() { return InstanceID(); }
float refused_11() { return InstanceIndex(); }
float refused_12() { return GeometryIndex(); }
float refused_13() { return HitKind(); }
float refused_14() { return RayFlags(); }
float3x4 refused_15() { return ObjectToWorld(); }
float3x4 refused_16() { return ObjectToWorld3x4(); }
float4x3 refused_17() { return ObjectToWorld4x3(); }
float3x4 refused_18() { return WorldToObject(); }
float3x4 refused_19() { return WorldToObject3x4(); }
float4x3 refused_20() { return WorldToObject4x3(); }
void refused_21() { IgnoreHit(); }
void refused_22() { AcceptHitAndEndSearch(); }
struct Payload { float t; };
bool refused_24(Payload p) { return ReportHit(1.0, 0, p); }
void refused_25(inout Payload p) { CallShader(0, p); }
void refused_26(RaytracingAccelerationStructure scene, inout Payload p) { TraceRay(scene, 0, 255, 0, 1, 0, (RayDesc)0, p); }
