static const float PI = 3.0;
float3 normal(float3 p) { return p + float3(PI / 3, 0, 0); }
float unused(float x) { return x * 1234.5; }
