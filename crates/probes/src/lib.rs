//! The probe matrix: its format, expansion and reports.
