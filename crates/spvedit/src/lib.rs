//! SPIR-V to SPIR-V, one pass a file.
