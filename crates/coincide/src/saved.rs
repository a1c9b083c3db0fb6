//! Results as JSON: `{"schema": 1, "command": …}` followed by the result's own fields.

use std::io::{self, Write};

use coincide_render::Terminal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::output::{Analysis, Json};
use crate::results::{
    AlphaAudit, Comparisons, Diagnoses, Estimates, Judgements, Measurements, Plan, Report, Simulated, Swept,
};

/// The version of the format that this release writes. It opens no later one.
const SCHEMA: u64 = 1;

#[derive(Serialize)]
struct Envelope<'a, T> {
    schema: u64,
    command: &'a str,
    #[serde(flatten)]
    result: &'a T,
}

macro_rules! analyses {
    ($($command:literal => $variant:ident($type:ty)),* $(,)?) => {
        /// Any result, as opened from its JSON.
        #[derive(Debug, Clone, JsonSchema)]
        #[serde(tag = "command")]
        #[non_exhaustive]
        pub enum Saved {
            $(#[doc = concat!("The result of `", $command, "`.")] #[serde(rename = $command)] $variant(Box<$type>),)*
        }

        impl Saved {
            /// Returns the result, to write it in any format.
            pub fn analysis(&self) -> &dyn Analysis {
                match self {
                    $(Self::$variant(result) => &**result,)*
                }
            }

            /// Returns the name that its JSON has under `command`.
            pub fn command(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $command,)*
                }
            }

            fn parse(command: &str, json: &str) -> serde_json::Result<Self> {
                match command {
                    $($command => serde_json::from_str(json).map(Self::$variant),)*
                    other => Err(serde::de::Error::unknown_variant(other, &[$($command),*])),
                }
            }
        }

        $(
            impl From<$type> for Saved {
                fn from(result: $type) -> Self {
                    Self::$variant(Box::new(result))
                }
            }

            impl Json for $type {
                fn write_json(&self, output: &mut dyn Write) -> io::Result<()> {
                    let mut output = io::BufWriter::with_capacity(1 << 16, output);
                    serde_json::to_writer_pretty(&mut output, &Envelope { schema: SCHEMA, command: $command, result: self })?;
                    output.write_all(b"\n")?;
                    output.flush()
                }
            }

            impl std::fmt::Display for $type {
                fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                    f.write_str(self.document().to_text(Terminal::default()).trim_end())
                }
            }
        )*
    };
}

analyses! {
    "report" => Report(Report),
    "estimate" => Estimate(Estimates),
    "alpha" => Alpha(AlphaAudit),
    "diagnose" => Diagnose(Diagnoses),
    "measure" => Measure(Measurements),
    "compare" => Compare(Comparisons),
    "judge" => Judge(Judgements),
    "simulate" => Simulate(Simulated),
    "sweep" => Sweep(Swept),
    "plan" => Plan(Plan),
}

impl Saved {
    /// Opens a result that was written as [`Format::Json`](crate::Format::Json).
    ///
    /// # Errors
    /// If the text is not such a result, or comes from a release with a newer format.
    pub fn from_json(json: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            schema: u64,
            #[serde(default)]
            command: serde_json::Value,
        }
        let invalid = |error| {
            Error::Saved(format!(
                "this is not a saved result: {error}\nhelp: save one as JSON, and do not edit it"
            ))
        };
        let header: Header = serde_json::from_str(json).map_err(invalid)?;
        match header.schema {
            SCHEMA => Self::parse(header.command.as_str().unwrap_or_default(), json).map_err(invalid),
            0 => Err(invalid(serde::de::Error::custom("there is no schema 0"))),
            newer => Err(Error::Saved(format!(
                "this result has schema {newer}, which is newer than schema {SCHEMA} of this release\nhelp: upgrade coincide to open it"
            ))),
        }
    }

    /// Returns the JSON Schema that every saved result satisfies.
    pub fn schema() -> String {
        let mut schema = schemars::schema_for!(Self);
        schema.insert("title".into(), "A coincide result".into());
        schema.insert("properties".into(), serde_json::json!({ "schema": { "const": SCHEMA } }));
        schema.insert("required".into(), serde_json::json!(["schema"]));
        format!("{:#}\n", schema.as_value())
    }
}
