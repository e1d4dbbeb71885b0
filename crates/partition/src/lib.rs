//! SPIRV-Cross's GLSL to the files that a consumer includes.
