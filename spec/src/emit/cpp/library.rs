//! The C++ library for the sync design: written by hand, on top of the generated messages.

use crate::{Schema, SchemaError};

const TYPES: [&str; 2] = ["Sync", "CompactSync"];
const NAMESPACE: &str = "posewire_wire";

const NOTICE: &str = "\
// The posewire sync library, as `posewire generate library` wrote it. MIT or Apache-2.0.
// It needs C++17, and no engine. Start with `Server` and `Client`, at the end.
";

const INCLUDES: [&str; 4] = ["algorithm", "map", "string", "vector"];

/// In the order in which they need each other.
const PARTS: [&str; 7] = [
    include_str!("library/pose.hpp"),
    include_str!("library/message.hpp"),
    include_str!("library/compact.hpp"),
    include_str!("library/spring.hpp"),
    include_str!("library/predictors.hpp"),
    include_str!("library/server.hpp"),
    include_str!("library/client.hpp"),
];

impl Schema {
    /// One header with both messages, the cadence, the client and the predictors. With
    /// `is_adapter`, a whole program that answers `posewire check` with that code.
    #[doc(hidden)]
    pub fn generate_cpp_library(is_adapter: bool) -> Result<String, SchemaError> {
        let includes = INCLUDES.map(|header| format!("#include <{header}>\n")).concat();
        let library = format!("{includes}\n{}", PARTS.join("\n"));
        let schema = Self::standard();
        Ok(if is_adapter {
            let wire = schema.generate_cpp_adapter(&TYPES, NAMESPACE)?;
            let main = include_str!("library/adapter.hpp");
            format!("{NOTICE}\n#define POSEWIRE_NO_MAIN\n\n{wire}\n{library}\n{main}")
        } else {
            format!("{NOTICE}\n{}\n{library}", schema.generate_cpp(&TYPES, NAMESPACE)?)
        })
    }
}
