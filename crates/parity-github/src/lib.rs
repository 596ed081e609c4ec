//! Posts checks, statuses, comments and Pages commits to GitHub
