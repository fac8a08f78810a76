//! Classifies sixteen bytes of text with each vector comparison.

use wide::u8x16;

pub const WINDOW_LEN: usize = 16;

/// Sixteen consecutive bytes. In each mask, bit `n` stands for byte `n`.
#[derive(Clone, Copy)]
pub struct ByteWindow(u8x16);

impl ByteWindow {
    /// Loads the start of `bytes`, padded with zeros if it is shorter than [`WINDOW_LEN`].
    #[inline]
    pub fn from_prefix(bytes: &[u8]) -> Self {
        let window = bytes.first_chunk().copied().unwrap_or_else(|| pad_with_zeros(bytes));
        Self(u8x16::from_array(window))
    }

    /// Returns the mask of the bytes that equal `byte`.
    #[inline]
    pub fn compute_equal_byte_mask(self, byte: u8) -> u16 {
        self.0.simd_eq(u8x16::splat(byte)).to_bitmask() as u16
    }

    /// Returns the mask of the ASCII digits, `.`, `#` and `@`.
    #[inline]
    pub fn compute_tile_character_mask(self) -> u16 {
        let digit_values = self.0 - u8x16::splat(b'0');
        let digits = digit_values.min(u8x16::splat(9)).simd_eq(digit_values);
        let [floor, walls, apples] = b".#@".map(|byte| self.0.simd_eq(u8x16::splat(byte)));
        (digits | floor | walls | apples).to_bitmask() as u16
    }
}

/// Returns the mask of the first `len` bytes of a window, or of all if `len` is larger.
#[inline]
pub fn build_low_bits_mask(len: usize) -> u16 {
    ((1_u32 << len.min(WINDOW_LEN)) - 1) as u16
}

#[cold]
fn pad_with_zeros(bytes: &[u8]) -> [u8; WINDOW_LEN] {
    let mut window = [0; WINDOW_LEN];
    window[..bytes.len()].copy_from_slice(bytes);
    window
}

#[test]
fn window_masks_match_the_scalar_classification() {
    for byte in 0..=u8::MAX {
        for index in 0..WINDOW_LEN {
            let mut bytes = vec![b' '; index];
            bytes.push(byte);
            let window = ByteWindow::from_prefix(&bytes);
            let is_plain = byte.is_ascii_digit() || b".#@".contains(&byte);
            assert_eq!(
                window.compute_tile_character_mask(),
                u16::from(is_plain) << index,
                "{bytes:?}"
            );
            assert_eq!(
                window.compute_equal_byte_mask(b'#'),
                u16::from(byte == b'#') << index,
                "{bytes:?}"
            );
        }
    }
}
