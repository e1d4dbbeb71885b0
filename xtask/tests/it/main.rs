//! Tests that run the `shaderport` binary with the real tools. They are one binary, to link once.

mod archives;
mod bad_input;
mod cache;
mod committed;
mod cultmath;
mod init;
mod outputs;
mod parts;
mod probing;
mod readable;
mod released;
mod running;
mod site;
mod support;
mod tools;
mod verify;
mod verify_against;
mod webgl;
mod workspace;
