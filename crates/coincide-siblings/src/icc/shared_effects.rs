//! What the forms of one model work out only once.

use coincide_inference::Undefined;
use once_cell::race::OnceBox;

use super::form::Model;
use super::slopes::Slopes;
use crate::design_effect::DesignEffect;

/// The design effects of independent units, and the raters' slopes.
#[derive(Debug, Default)]
pub(super) struct SharedEffects {
    one_way: OnceBox<Result<DesignEffect, Undefined>>,
    two_way: OnceBox<Result<DesignEffect, Undefined>>,
    share_of_slopes: OnceBox<Result<f64, Undefined>>,
}

impl SharedEffects {
    pub fn get(
        &self,
        model: Model,
        compute: impl FnOnce() -> Result<DesignEffect, Undefined>,
    ) -> Result<DesignEffect, Undefined> {
        let cell = if model == Model::OneWay { &self.one_way } else { &self.two_way };
        *cell.get_or_init(|| Box::new(compute()))
    }

    pub fn share_of_slopes(
        &self,
        slopes: impl FnOnce() -> Result<Slopes, Undefined>,
    ) -> Result<f64, Undefined> {
        *self.share_of_slopes.get_or_init(|| Box::new(slopes().map(|slopes| slopes.share())))
    }
}
