//! Calls to the parsers of Parquet and workbooks, some of which panic on a damaged file.

use std::cell::Cell;

thread_local! {
    static IS_PARSING: Cell<bool> = const { Cell::new(false) };
}

/// Stops the panic hook from printing a parser's panic, which the reader catches and reports as an
/// [`Error`](crate::Error) about a damaged file. Every other panic still reaches the present hook.
///
/// The hook is the whole program's, so this is for a program to call, once, and not for a library.
pub fn quiet_parser_panics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !IS_PARSING.get() {
            usual(panic);
        }
    }));
}

/// Makes one call to a parser, and turns its error or its panic into ours. None of our own logic belongs
/// in `call`: a fault there would be blamed on the file.
#[cfg(any(feature = "parquet", feature = "workbook"))]
pub(super) fn guarded<T, E: std::fmt::Display>(
    format: &str,
    call: impl FnOnce() -> Result<T, E>,
) -> crate::Result<T> {
    IS_PARSING.set(true);
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(call));
    IS_PARSING.set(false);
    match outcome {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(error)) => Err(super::damaged(format, error)),
        Err(_) => Err(super::damaged(format, "its structure is invalid")),
    }
}

#[cfg(all(test, any(feature = "parquet", feature = "workbook")))]
mod tests {
    use super::*;

    #[test]
    fn only_a_panic_inside_the_call_is_the_parsers() {
        let outcome = guarded("Parquet", || -> Result<(), String> {
            assert!(!IS_PARSING.get(), "this panics if the call is marked");
            Ok(())
        });
        assert!(outcome.is_err_and(|error| error.to_string().contains("its structure is invalid")));
        assert!(!IS_PARSING.get());
    }
}
