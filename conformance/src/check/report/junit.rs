//! The report for CI servers: JUnit XML, with a clause as the class of each case.

use posewire_input::xml_safe;

use super::text::details;
use super::{Report, Rerun, Verdict};

impl Report<'_> {
    /// The report as JUnit XML.
    pub fn junit(&self, rerun: Rerun<'_>) -> String {
        let skipped = |why: &str| format!("<skipped message=\"{}\"/>", xml_safe(why));
        let failed = |lines: &[String]| {
            let lines: Vec<String> = lines.iter().map(|line| xml_safe(line)).collect();
            format!("<failure message=\"{}\">{}</failure>", lines[0], lines.join("\n"))
        };
        let mut tests = Vec::new();
        for outcome in &self.outcomes {
            let body = match &outcome.verdict {
                Verdict::Passed => String::new(),
                Verdict::Unsupported(what) => skipped(&format!("unsupported: {what}")),
                Verdict::Failed(failure) if failure.is_known => skipped("known to fail"),
                Verdict::Failed(failure) => failed(&details(outcome.case, failure, rerun)),
            };
            tests.push((
                outcome.clause(),
                outcome.case.id.as_str(),
                outcome.time.as_secs_f64(),
                body,
            ));
        }
        for id in &self.stale {
            tests.push((
                "known-failures",
                id,
                0.0,
                failed(&["listed, but did not fail".to_owned()]),
            ));
        }
        // A server sees only this file, so a run that fails as a whole must fail here too.
        let totals = self.totals();
        let is_plain = self.abandoned.is_none() && totals.failed + totals.stale > 0;
        if let Some(complaint) = self.complaint().filter(|_| !is_plain) {
            tests.push(("posewire", "run", 0.0, failed(&[complaint])));
        }
        let count = |tag: &str| tests.iter().filter(|(.., body)| body.starts_with(tag)).count();
        let time: f64 = tests.iter().map(|(_, _, time, _)| time).sum();
        let mut xml = format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites time=\"{time:.6}\">\n\
             <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\" \
             time=\"{time:.6}\">\n",
            xml_safe(&self.name),
            tests.len(),
            count("<failure"),
            count("<skipped"),
        );
        for (class, name, time, body) in &tests {
            let class = xml_safe(class);
            let name = xml_safe(name);
            xml += &format!(
                "<testcase classname=\"{class}\" name=\"{name}\" time=\"{time:.6}\">{body}</testcase>\n"
            );
        }
        xml + "</testsuite>\n</testsuites>\n"
    }
}
