//! True against shown paths, as a picture.

use std::ops::RangeInclusive;

use posewire_model::predict::{Kind, Pose, Settings, distance};

use super::{Playback, View};
use crate::chart::{Chart, Series, TRUTH, colour_of, sheet};

impl Playback<'_> {
    /// An SVG of one player over some frames: each predictor's path from above, and its error.
    pub fn plot(
        &self,
        kinds: &[Kind],
        settings: Settings,
        uid: u64,
        frames: RangeInclusive<u64>,
    ) -> String {
        let from_above = |pose: Option<Pose>| pose.map(|pose| [pose.location[0], pose.location[1]]);
        let mut charts = Vec::new();
        for &kind in kinds {
            let views = self.views(kind, settings).take_while(|view| view.frame <= *frames.end());
            let views: Vec<View> =
                views.filter(|view| view.uid == uid && frames.contains(&view.frame)).collect();
            let error = |view: &View| {
                let (shown, truth) = view.shown.zip(view.truth)?;
                Some([view.frame as f64, distance(shown.location, truth.location)])
            };
            let name = kind.name();
            let colour = colour_of(kind);
            let jump = settings.jump_distance();
            let paths = vec![
                Series::line("true", TRUTH, views.iter().map(|view| from_above(view.truth)))
                    .wide()
                    .broken_at(jump),
                Series::line("shown", colour, views.iter().map(|view| from_above(view.shown)))
                    .broken_at(jump),
            ];
            charts.push(
                Chart::new(format!("{name}: from above"), "x, cm", "y, cm", paths).map_of_first(),
            );
            let errors = vec![Series::line(name, colour, views.iter().map(error))];
            charts.push(Chart::new(
                format!("{name}: distance from the truth"),
                "frame",
                "cm",
                errors,
            ));
        }
        Chart::share_height(charts.iter_mut().skip(1).step_by(2));
        let title = format!(
            "Player {uid}, frames {} to {}, a message every {} frames at {} Hz",
            frames.start(),
            frames.end(),
            self.sending.interval,
            self.sending.tick_rate
        );
        sheet(&title, &charts, if kinds.len() > 2 { 4 } else { 2 })
    }
}
