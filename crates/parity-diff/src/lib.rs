//! Compares two artifacts under rules and lists their differences
