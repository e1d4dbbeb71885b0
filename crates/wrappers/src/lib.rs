//! HLSL text to its declarations, and the build-only HLSL that makes dxc keep each one.
