//! Compiles and runs GLSL in headless Chromium's WebGL 2.
