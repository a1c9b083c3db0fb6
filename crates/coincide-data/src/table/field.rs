//! A cell's text within a longer buffer.

/// Up to this many bytes fit one word, beside their length.
const SHORT: usize = 15;
/// For each length, the bits that its bytes take.
const MASKS: [u128; SHORT + 1] = {
    let mut masks = [0; SHORT + 1];
    let mut length = 0;
    while length <= SHORT {
        masks[length] = (1 << (8 * length)) - 1;
        length += 1;
    }
    masks
};

/// A text, with whatever follows it in memory. Reading a fixed number of bytes and dropping the surplus needs no
/// branch on the length, which could not be predicted.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Field<'a> {
    /// It starts with the text, which is UTF-8.
    pub window: &'a [u8],
    pub length: usize,
}

impl<'a> From<&'a str> for Field<'a> {
    #[inline]
    fn from(text: &'a str) -> Self {
        Self { window: text.as_bytes(), length: text.len() }
    }
}

impl<'a> Field<'a> {
    #[inline]
    pub fn bytes(self) -> &'a [u8] {
        &self.window[..self.length]
    }

    /// Returns a short text as a word: its bytes from the lowest, and its length in the highest.
    #[inline(always)]
    pub fn packed(self) -> Option<u128> {
        let mask = MASKS.get(self.length)?;
        let bytes = match self.window.first_chunk() {
            Some(&window) => u128::from_le_bytes(window) & mask,
            None => padded(self.bytes()),
        };
        Some(bytes | (self.length as u128) << (8 * SHORT))
    }

    /// Copies it to a place in a buffer, which grows as needed. The bytes after it may be overwritten too.
    #[inline(always)]
    pub fn copy_to(self, buffer: &mut Vec<u8>, start: usize) {
        const COPIED: usize = 32;
        let room = buffer.get_mut(start..).and_then(<[u8]>::first_chunk_mut::<COPIED>);
        match (room, self.window.first_chunk()) {
            (Some(room), Some(window)) if self.length <= COPIED => *room = *window,
            _ => {
                let end = start + self.length;
                buffer.resize(buffer.len().max(end + COPIED), 0);
                buffer[start..end].copy_from_slice(self.bytes());
            }
        }
    }
}

/// Reads fewer than 16 bytes as a little-endian number, from a first and a last part that may overlap.
#[inline]
fn padded(bytes: &[u8]) -> u128 {
    let length = bytes.len();
    if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        return u128::from(u64::from_le_bytes(first))
            | u128::from(u64::from_le_bytes(last)) << (8 * (length - 8));
    }
    if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let word =
            u64::from(u32::from_le_bytes(first)) | u64::from(u32::from_le_bytes(last)) << (8 * (length - 4));
        return word.into();
    }
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u128::from(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_packs_alike_whatever_follows_it() {
        let buffer = "abcdefghijklmnopqrstuvwxyz";
        for length in 0..=SHORT + 1 {
            let within = Field { window: buffer.as_bytes(), length };
            assert_eq!(within.packed(), Field::from(&buffer[..length]).packed());
            assert_eq!(within.packed().is_some(), length <= SHORT);
        }
        assert_ne!(Field::from("a").packed(), Field::from("a\0").packed());
    }
}
