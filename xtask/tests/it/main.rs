//! Tests that run the `shaderport` binary with the real tools. They are one binary, to link once.

mod archives;
mod conformance;
mod init;
mod site;
mod support;
mod tools;
mod verify;
mod verify_against;
mod webgl;
mod workspace;
