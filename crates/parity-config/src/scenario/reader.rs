//! What reading a case takes besides its text.

use std::sync::Arc;

use parity_files::Diagnostic;

use super::inputs::Inputs;
use super::{adjust, target};
use crate::rules::RuleScope;
use crate::{Database, Service};

#[derive(Clone)]
pub(crate) struct CaseReader<'a> {
    pub(crate) scope: RuleScope<'a>,
    pub(crate) inputs: &'a Inputs,
    pub(crate) services: Vec<Service>,
    pub(super) databases: Arc<[Database]>,
    /// What every case compares because there are services or databases.
    pub(super) implied: Vec<target::WrittenTarget>,
    pub(crate) adjustments: adjust::Adjustments,
}

impl<'a> CaseReader<'a> {
    pub(crate) fn new(scope: RuleScope<'a>, inputs: &'a Inputs) -> Self {
        Self {
            scope,
            inputs,
            services: Vec::new(),
            databases: Arc::default(),
            implied: Vec::new(),
            adjustments: Default::default(),
        }
    }

    pub(crate) fn serve(
        &mut self,
        services: Vec<Service>,
        databases: Vec<Database>,
    ) -> Result<(), Diagnostic> {
        self.implied = target::implied(&services, &databases, &self.scope)?;
        (self.services, self.databases) = (services, databases.into());
        Ok(())
    }
}
