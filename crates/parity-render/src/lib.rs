//! Renders a parity report as a book, Markdown and JUnit XML
