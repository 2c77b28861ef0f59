//! Schedules a fast reader's loads, by counting the bits that its word is sure to hold.

use super::planner::{Field, fields};
use crate::expr::Slot;
use crate::lower::form::{Block, Fetch, Plain, Step};
use crate::lower::term::Term;
use crate::range::Range;

/// Bits that are sure to be in a 64-bit word that is loaded at a byte and shifted to a bit.
pub(super) const LOADED_BITS: i128 = 57;
/// The fewest bits of the next record that are worth looking ahead for.
const HEAD_BITS: i128 = 8;

/// Fields that are taken from one word before the cursor moves.
struct Run {
    /// How far its fields can reach.
    reach: i128,
    length: Term,
    is_always_whole: bool,
}

fn runs(block: &Block<Field>) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for Field { width, length, offset, .. } in fields(block) {
        let before = runs.pop_if(|_| *offset > 0);
        runs.push(Run {
            reach: offset + width.range.most,
            is_always_whole: length.range == width.range,
            length: before.map_or(length.clone(), |run| run.length.plus(length.clone())),
        });
    }
    runs
}

/// For a cursor that can load from anywhere, and starts with an empty word.
pub(super) fn anywhere(block: Block<Field>) -> Block<Fetch> {
    Schedule { steps: Vec::new(), held: 0, window: None }.block(block)
}

/// For a record in a window, if it has no branch or list. Also gives the size of the window.
pub(super) fn in_window(block: Block<Field>) -> Option<(Block<Fetch>, i128)> {
    if block.steps.iter().any(|step| matches!(step, Step::Branch(..) | Step::List(..))) {
        return None;
    }
    let runs = runs(&block);
    let ahead = LookAhead::of(&runs);
    // The load that looks ahead can start a little early, and so serve the last field as well.
    let extension = |early| Schedule::in_window(ahead, early).last_extension(&runs);
    let early = extension(0).filter(|&early| ahead.bits - early >= HEAD_BITS);
    let early = early.filter(|&early| extension(early) == Some(early));
    let mut schedule = Schedule::in_window(ahead, early.unwrap_or(0));
    let block = schedule.block(block);
    let window = schedule.window?;
    // With room to spare, a compiler's looser ranges also show every load to be in bounds.
    Some((block, window.bytes.max(window.furthest / 8 + 1) + 8))
}

/// Where a reader can load the next record's first bits before it knows just where they start.
///
/// The length of one record is all that the next waits for, so a list goes as fast as that chain.
/// If the fields from here on can differ in length by less than a word, one load covers every
/// place that the next record can start, and leaves the chain a shift in place of a load.
#[derive(Clone, Copy)]
struct LookAhead {
    run: usize,
    least_bits: i128,
    /// How many of the next record's bits are sure to be left after the shifts.
    bits: i128,
}

impl LookAhead {
    fn of(runs: &[Run]) -> Self {
        let from = |run: usize| {
            let lengths = runs[run..].iter().map(|run| run.length.range);
            let spread: i128 = lengths.clone().map(|Range { least, most }| most - least).sum();
            let least_bits = lengths.map(|length| length.least).sum();
            Self { run, least_bits, bits: LOADED_BITS - spread }
        };
        let first = (0..runs.len()).map(from).find(|ahead| ahead.bits >= HEAD_BITS);
        first.unwrap_or_else(|| from(runs.len()))
    }
}

struct Schedule {
    steps: Vec<Step<Fetch>>,
    /// How many bits the word surely holds.
    held: i128,
    window: Option<Window>,
}

struct Window {
    ahead: LookAhead,
    /// How far before the earliest end of the record the look-ahead starts.
    early: i128,
    /// The furthest that the cursor can be.
    furthest: i128,
    bytes: i128,
    /// If the last field took two words, how far before its earliest end the second starts.
    last_extension: Option<i128>,
}

impl Schedule {
    fn in_window(ahead: LookAhead, early: i128) -> Self {
        let window = Window { ahead, early, furthest: 7, bytes: 8, last_extension: None };
        Self { steps: Vec::new(), held: ahead.bits - early, window: Some(window) }
    }

    fn last_extension(mut self, runs: &[Run]) -> Option<i128> {
        for index in 0..runs.len() {
            self.start_run(runs, index);
            self.end_run(runs, index);
        }
        self.window?.last_extension
    }

    fn block(&mut self, block: Block<Field>) -> Block<Fetch> {
        let runs = runs(&block);
        let continues: Vec<bool> = fields(&block).map(|field| field.offset > 0).collect();
        let mut next_continues = continues.into_iter().skip(1);
        let mut run = 0;
        for step in block.steps {
            match step {
                Step::Plain(step) => self.steps.push(Step::Plain(step)),
                Step::Branch(slot, arms) => self.branch(slot, arms),
                Step::List(slot, list) => {
                    self.steps.push(Step::List(slot, list));
                    self.held = 0;
                }
                Step::Bits(Field { slot, coding, width, offset, .. }) => {
                    if offset == 0 {
                        self.start_run(&runs, run);
                    }
                    self.steps.push(Step::Bits(Fetch::Field { slot, coding, width, offset }));
                    if next_continues.next() != Some(true) {
                        self.end_run(&runs, run);
                        run += 1;
                    }
                }
            }
        }
        self.look_ahead_at(runs.len());
        if self.window.is_none() {
            // Side by side, the tests of canonical form cost an unwatched reader one branch in all.
            self.steps.sort_by_key(|step| matches!(step, Step::Plain(Plain::Canonical(_))));
        }
        Block { steps: std::mem::take(&mut self.steps), value: block.value }
    }

    fn load(&mut self, fetch: Fetch, offset: i128) {
        self.steps.push(Step::Bits(fetch));
        if let Some(window) = &mut self.window {
            window.bytes = window.bytes.max((window.furthest + offset) / 8 + 8);
        }
    }

    fn look_ahead_at(&mut self, run: usize) {
        if let Some(window) = self.window.as_ref().filter(|window| window.ahead.run == run) {
            let offset = window.ahead.least_bits - window.early;
            self.load(Fetch::LookAhead(offset), offset);
        }
    }

    /// Sees that the word holds all of a run.
    fn start_run(&mut self, runs: &[Run], index: usize) {
        self.look_ahead_at(index);
        let reach = runs[index].reach;
        let near_start = self.window.as_ref().map(|window| window.furthest).filter(|&at| at < 16);
        if let Some(at) = near_start.filter(|at| self.held < reach && reach <= 64 - at) {
            self.load(Fetch::LoadFirst, -at);
            self.held = 64 - at;
        }
        if self.held < reach && (reach <= LOADED_BITS || self.held < 64 - LOADED_BITS) {
            self.load(Fetch::Load, 0);
            self.held = LOADED_BITS;
        }
        if self.held < reach {
            self.extend(runs, index);
            self.held = 64;
        }
    }

    fn extend(&mut self, runs: &[Run], index: usize) {
        let run = &runs[index];
        if let Some(window) = &mut self.window {
            let early = run.length.range.least - self.held;
            let ends_record = index + 1 == runs.len() && index >= window.ahead.run;
            let can_share = ends_record && early > 0 && run.is_always_whole;
            window.last_extension = can_share.then_some(early);
            if window.last_extension == Some(window.early) {
                let stretch = Fetch::Stretch(Term::int(early, run.length.machine), 0);
                self.steps.extend([Fetch::ExtendFromAhead(self.held), stretch].map(Step::Bits));
                return;
            }
        }
        self.load(Fetch::Extend(self.held), self.held);
    }

    fn end_run(&mut self, runs: &[Run], index: usize) {
        let length = &runs[index].length;
        self.steps.push(Step::Bits(Fetch::Skip(length.clone())));
        self.held -= length.range.most;
        let Some(window) = &mut self.window else { return };
        window.furthest += length.range.most;
        if index >= window.ahead.run && length.range.single().is_none() {
            self.steps.push(Step::Bits(Fetch::Stretch(length.clone(), length.range.least)));
        }
    }

    fn branch(&mut self, slot: Option<Slot>, arms: Vec<(Term, Block<Field>)>) {
        let before = self.held;
        let mut scheduled = Vec::new();
        for (condition, block) in arms {
            let mut arm = Self { steps: Vec::new(), held: before, window: None };
            scheduled.push((condition, arm.block(block)));
            self.held = if scheduled.len() == 1 { arm.held } else { self.held.min(arm.held) };
        }
        self.steps.push(Step::Branch(slot, scheduled));
    }
}
