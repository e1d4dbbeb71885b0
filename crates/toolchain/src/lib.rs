//! Finds, installs and starts the external tools.
