//! Finding where the fields of delimited text start, 64 bytes at a time.
//!
//! Each kind of byte gives a mask, with a bit for each position. Quotes are then followed by arithmetic on the
//! masks, as in Langdale and Lemire (2019), *Parsing gigabytes of JSON per second*.

use wide::u8x16;

const CHUNK: usize = u64::BITS as usize;

pub(super) struct Separators {
    /// Where each field starts, and where one more would.
    pub starts: Vec<u32>,
    pub lines: usize,
    /// Whether any field is quoted, or any line ends in a carriage return.
    pub is_wrapped: bool,
    /// Whether a quoted field holds a doubled quote.
    pub has_escapes: bool,
}

#[inline(always)]
fn mask_of(chunk: &[u8; CHUNK], byte: u8) -> u64 {
    let of_lanes = |lanes: &[u8; 16]| u8x16::from_array(*lanes).simd_eq(u8x16::splat(byte)).to_bitmask();
    chunk.as_chunks().0.iter().rev().fold(0, |mask, lanes| mask << 16 | u64::from(of_lanes(lanes)))
}

/// What the masks of one chunk leave for the next.
#[derive(Default)]
struct Quoting {
    inside: u64,
    separators: u64,
    closing: u64,
    returns: u64,
    has_escapes: bool,
}

impl Quoting {
    /// Drops the separators that are inside quotes. It gives up at a quote within a field's text, a line break
    /// within quotes, or a carriage return without its line feed.
    #[inline]
    fn outside(&mut self, chunk: &[u8; CHUNK], separators: u64, line_feeds: u64) -> Option<u64> {
        let after = |own: u64, before: u64| own << 1 | before >> (CHUNK - 1);
        let quotes = mask_of(chunk, b'"');
        let returns = mask_of(chunk, b'\r');
        // A bit is set after an odd number of quotes, its own included.
        let mut inside = quotes ^ self.inside >> (CHUNK - 1);
        for shift in [1, 2, 4, 8, 16, 32] {
            inside ^= inside << shift;
        }
        let separators = separators & !inside;
        let opening = quotes & inside;
        let closing = quotes & !inside;
        let after_closing = after(closing, self.closing);
        let faults = opening & !(after(separators, self.separators) | after_closing)
            | after_closing & !(separators | returns | quotes)
            | inside & (line_feeds | returns)
            | after(returns, self.returns) & !line_feeds;
        let has_escapes = self.has_escapes || opening & after_closing != 0;
        *self = Self { inside, separators, closing, returns, has_escapes };
        (faults == 0).then_some(separators)
    }
}

impl Separators {
    /// Takes whole lines, and returns `None` if their quotes are unusual.
    pub fn of(text: &[u8], delimiter: u8) -> Option<Self> {
        /// So many positions are written at once, whether or not there are as many.
        const GROUP: usize = 4;
        let is_wrapped = memchr::memchr2(b'"', b'\r', text).is_some();
        let lines = memchr::memchr_iter(b'\n', text).count();
        let (chunks, rest) = text.as_chunks::<CHUNK>();
        let mut last = [0; CHUNK];
        last[..rest.len()].copy_from_slice(rest);

        let mut starts = vec![0; 1 + lines + memchr::memchr_iter(delimiter, text).count() + GROUP];
        let mut count = 1;
        // The text starts as if after a separator.
        let mut quoting = Quoting { separators: u64::MAX, ..Quoting::default() };
        for (chunk, first) in chunks.iter().chain([&last]).zip((1..).step_by(CHUNK)) {
            let line_feeds = mask_of(chunk, b'\n');
            let mut separators = line_feeds | mask_of(chunk, delimiter);
            if is_wrapped {
                separators = quoting.outside(chunk, separators, line_feeds)?;
            }
            let end = count + separators.count_ones() as usize;
            while count < end {
                for start in &mut starts[count..count + GROUP] {
                    *start = first + separators.trailing_zeros();
                    separators &= separators.wrapping_sub(1);
                }
                count += GROUP;
            }
            count = end;
        }
        starts.truncate(count);
        Some(Self { starts, lines, is_wrapped, has_escapes: quoting.has_escapes })
    }
}
