//! Samples against the shown path, as a picture.

use std::ops::RangeInclusive;

use posewire_model::predict::{Kind, Pose, distance};

use super::Diagnosis;
use crate::chart::{Chart, Series, TRUTH, colour_of, sheet};

impl Diagnosis {
    /// An SVG of some client frames: the path from above, and how far the marker has to go.
    pub fn plot(&self, uid: u64, frames: RangeInclusive<u64>) -> String {
        let from_above =
            |pose: Option<&Pose>| pose.map(|pose| [pose.location[0], pose.location[1]]);
        let is_drawn = |frame: &usize| frames.contains(&(*frame as u64));
        let received =
            self.received.iter().zip(&self.arrivals).filter(|(_, frame)| is_drawn(frame));
        let samples = received.clone().map(|(received, _)| from_above(received.poses.last()));
        let tips =
            received.map(|(received, frame)| format!("packet {}, frame {frame}", received.packet));
        let drawn = (1..self.shown.len()).filter(is_drawn);
        let shown = drawn.clone().map(|frame| from_above(self.shown[frame].as_ref()));
        let gap = |frame: usize| {
            let latest = self.arrivals.partition_point(|&due| due <= frame).checked_sub(1)?;
            let (shown, sample) = self.shown[frame].zip(self.received[latest].poses.last())?;
            Some([frame as f64, distance(shown.location, sample.location)])
        };

        let colour = colour_of(Kind::Published);
        let jump = self.settings.jump_distance();
        let paths = vec![
            Series::line("samples", TRUTH, samples).marked(tips).broken_at(jump),
            Series::line("shown", colour, shown).broken_at(jump),
        ];
        let gaps = vec![Series::line("gap", colour, drawn.map(gap))];
        let mut charts = [
            Chart::new("published: from above", "x, cm", "y, cm", paths).map_of_first(),
            Chart::new("published: distance from the last sample", "client frame", "cm", gaps),
        ];
        Chart::share_height(charts.iter_mut().skip(1));
        sheet(&format!("Player {uid} at {} frames a second", self.client_fps), &charts, 2)
    }
}
