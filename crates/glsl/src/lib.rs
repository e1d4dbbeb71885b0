//! A syntax tree for GLSL, with its parser and printer.
