//! Child processes that end on time and never outlive the program.
