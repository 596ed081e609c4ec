//! What a tested program finds around it, and what it cannot reach or leak.

mod confinement;
mod git_environment;
mod loopback;
mod privileges;
mod sandbox;
mod secrets;
mod side_effects;
