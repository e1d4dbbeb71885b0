//! Tests that run the `shaderport` binary with the real tools. They are one binary, to link once.

mod archives;
mod bad_input;
#[cfg(unix)]
mod browsers;
mod cache;
mod committed;
mod containers;
mod cultmath;
mod engines;
mod init;
mod inspect;
mod kernels;
mod layout;
mod manual;
mod messages;
mod names;
mod only;
mod outputs;
mod parts;
mod probing;
mod programs;
mod readable;
mod reading;
mod released;
mod relinking;
#[cfg(unix)]
mod running;
mod site;
mod support;
mod switches;
#[cfg(unix)]
mod tools;
mod verify;
mod verify_against;
mod webgl;
mod wgsl;
mod words;
mod workspace;
