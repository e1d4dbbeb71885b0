//! Tests that run the `shaderport` binary with the real tools. They are one binary, to link once.

mod conformance;
mod init;
mod support;
mod tools;
mod webgl;
mod workspace;
