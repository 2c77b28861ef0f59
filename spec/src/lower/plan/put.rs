//! Gathers a fast writer's fields into the words that it stores.

use super::planner::Field;
use crate::lower::form::{Block, Piece, Put, Split, Step};

/// Bits that can be added to a word that holds up to 7, and still leave room to shift it.
const WORD_BITS: i128 = 56;

/// Also gives the size of the window that the words are stored in.
pub(super) fn words(block: Block<Field>) -> (Block<Put>, i128) {
    let (block, most_words) = schedule(block);
    // Each word is eight bytes, and moves on by at most seven.
    (block, 7 * most_words + 1)
}

/// Stores wait for the next branch or the end, so that the calculations before them can overlap.
fn schedule(block: Block<Field>) -> (Block<Put>, i128) {
    let mut words = Words::default();
    let mut steps = Vec::new();
    let mut most_words = 0;
    for step in block.steps {
        match step {
            Step::Plain(step) => steps.push(Step::Plain(step)),
            Step::List(slot, list) => steps.push(Step::List(slot, list)),
            Step::Bits(field) => words.add(&field),
            Step::Branch(slot, arms) => {
                most_words += std::mem::take(&mut words).store(&mut steps);
                let mut longest = 0;
                let arms = arms.into_iter().map(|(condition, block)| {
                    let (block, words) = schedule(block);
                    longest = longest.max(words);
                    (condition, block)
                });
                steps.push(Step::Branch(slot, arms.collect()));
                most_words += longest;
            }
        }
    }
    most_words += words.store(&mut steps);
    (Block { steps, value: None }, most_words)
}

#[derive(Default)]
struct Words {
    words: Vec<Put>,
    /// The most bits that the last word can still take.
    room: i128,
}

impl Words {
    fn add(&mut self, field: &Field) {
        let lengths = field.length.range;
        if lengths.most <= WORD_BITS {
            return self.add_piece(field, Split::Whole, lengths.most);
        }
        let fits_two = lengths.most - self.room <= WORD_BITS;
        let low = if fits_two { self.room } else { WORD_BITS }.min(lengths.least.max(32));
        self.add_piece(field, Split::Below(low), low);
        self.add_piece(field, Split::From(low), lengths.most - low);
    }

    fn add_piece(&mut self, field: &Field, split: Split, most_bits: i128) {
        let Field { value, coding, width, length, fits, .. } = field.clone();
        let piece = Piece { value, coding, width, length, fits, split };
        match self.words.last_mut().filter(|_| most_bits <= self.room) {
            Some(word) => word.0.push(piece),
            None => {
                self.words.push(Put(vec![piece]));
                self.room = WORD_BITS;
            }
        }
        self.room -= most_bits;
    }

    fn store(self, steps: &mut Vec<Step<Put>>) -> i128 {
        let count = self.words.len() as i128;
        steps.extend(self.words.into_iter().map(Step::Bits));
        count
    }
}
