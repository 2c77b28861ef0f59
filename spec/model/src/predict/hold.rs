//! No prediction at all (`predict.hold`).

use super::{Arrival, Pose, Predictor, Time};

#[derive(Default)]
pub(super) struct Hold(Pose);

impl Predictor for Hold {
    fn receive(&mut self, sample: Pose, _: Arrival) {
        self.0 = sample;
    }

    fn show(&mut self, _: Time) -> Pose {
        self.0
    }
}
