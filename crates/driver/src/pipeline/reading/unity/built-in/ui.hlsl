// Clips Unity's user interface.
#pragma once

// The rectangle is (left, bottom, right, top).
float UnityGet2DClipping(float2 position, float4 rectangle) { return all(position >= rectangle.xy) && all(position <= rectangle.zw); }
