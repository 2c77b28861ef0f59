//! Class descriptions from an Unreal game's C++.
//!
//! This crate is a part of the `posewire` command, and has no public API: any release may change it.
//!
//! ```
//! let mut headers = posewire_headers::Headers::default();
//! headers.add("Door.h", "UCLASS() class ADoor : public AActor { UPROPERTY(Replicated) bool bOpen; };")?;
//! assert!(headers.import()?.text.contains("class Door : Actor {\n    bOpen : bool\n}"));
//! # Ok::<(), posewire_headers::Error>(())
//! ```

#![doc(hidden)]

mod classes;
mod declaration;
mod description;
mod error;
pub mod limits;
mod scan;
mod token;
mod types;
mod variable;

use posewire_spec::Schema;

use declaration::Declarations;
pub use description::Import;
pub use error::{Error, Unknown};

/// The declarations of every file so far.
#[derive(Default)]
pub struct Headers {
    declarations: Declarations,
    bytes: usize,
}

impl Headers {
    /// Reads a header, or a source file for the subobjects that its constructors name.
    pub fn add(&mut self, file: &str, text: &str) -> Result<(), Error> {
        self.bytes += text.len();
        if text.len() > limits::FILE_BYTES {
            return Err(Error::FileTooLarge);
        }
        if self.bytes > limits::TOTAL_BYTES {
            return Err(Error::TooMuchText);
        }
        scan::file(&token::tokens(text), file, &mut self.declarations);
        Ok(())
    }

    /// A schema that describes the replicated classes. It is known to load.
    pub fn import(&self) -> Result<Import, Error> {
        let engine = Schema::standard();
        let descriptions = classes::describe(&self.declarations, &engine);
        if descriptions.is_empty() {
            return Err(Error::NoClass);
        }
        description::loadable(descriptions, &self.declarations.unknowns, &engine)
    }
}
