//! What reading a case takes besides its text.

use parity_files::Diagnostic;

use super::inputs::Inputs;
use super::{adjust, target};
use crate::Service;
use crate::rules::RuleScope;

#[derive(Clone)]
pub(crate) struct CaseReader<'a> {
    pub(crate) scope: RuleScope<'a>,
    pub(super) inputs: &'a Inputs,
    pub(crate) services: Vec<Service>,
    /// What every case compares because there are services.
    pub(super) of_services: Vec<target::WrittenTarget>,
    pub(crate) adjustments: adjust::Adjustments,
}

impl<'a> CaseReader<'a> {
    pub(crate) fn new(scope: RuleScope<'a>, inputs: &'a Inputs) -> Self {
        Self { scope, inputs, services: Vec::new(), of_services: Vec::new(), adjustments: Default::default() }
    }

    pub(crate) fn serve(&mut self, services: Vec<Service>) -> Result<(), Diagnostic> {
        self.of_services = target::of_services(&services, &self.scope)?;
        self.services = services;
        Ok(())
    }
}
