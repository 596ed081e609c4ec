//! Runs layers and cases in sandboxes and containers
