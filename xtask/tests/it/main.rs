//! Tests that run the `shaderport` binary with the real tools. They are one binary, to link once.

mod archives;
mod committed;
mod conformance;
mod cultmath;
mod init;
mod probing;
mod site;
mod support;
mod tools;
mod verify;
mod verify_against;
mod webgl;
mod workspace;
