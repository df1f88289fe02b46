//! The sweep of one row in AVX2, sixteen cells at a time.

use std::arch::x86_64::{__m256i, _mm256_adds_epu16, _mm256_min_epu16, _mm256_permute4x64_epi64, _mm256_set1_epi16};

use bytemuck::cast;

use super::sweep::{BLOCK, Direction, Kernel};

/// `None` where the processor lacks AVX2.
#[allow(unsafe_code)]
pub(super) fn kernel() -> Option<Kernel<u16>> {
    let kernel: Kernel<u16> = |direction, row, near, far| {
        // SAFETY: this function leaves here only where the processor has AVX2, which is all that `sweep` needs.
        unsafe { sweep(direction, row, near, far) }
    };
    is_x86_feature_detected!("avx2").then_some(kernel)
}

/// The zigzag is a running minimum over groups of four cells, and a group is one 64-bit lane. Within a vector it takes
/// two shuffles. A lane with none before it is paired with itself, which changes nothing.
#[target_feature(enable = "avx2")]
fn sweep(direction: Direction, row: &mut [u16], near: &[u16], far: &[u16]) {
    let count = row.len() / BLOCK - 2;
    let blocks = &mut row[BLOCK..].as_chunks_mut::<BLOCK>().0[..count];
    let tap = |row, start| blocks_from(row, start, count);
    let taps = [tap(near, BLOCK - 2), tap(near, BLOCK + 2), tap(far, BLOCK - 1), tap(far, BLOCK + 1)];
    let jump = |block: [u16; BLOCK], index: usize| {
        let near = _mm256_min_epu16(cast(taps[0][index]), cast(taps[1][index]));
        let far = _mm256_min_epu16(cast(taps[2][index]), cast(taps[3][index]));
        relax(cast(block), _mm256_min_epu16(near, far), _mm256_set1_epi16(1))
    };
    let [two, four, eight] = [_mm256_set1_epi16(2), _mm256_set1_epi16(4), _mm256_set1_epi16(8)];
    // The last group of the block before, in every lane. It is kept apart so that the next block need not wait.
    let mut carried = _mm256_set1_epi16(-1);
    match direction {
        Direction::Forward => {
            let ramp = cast([[2_u16; 4], [4; 4], [6; 4], [8; 4]]);
            for (index, block) in blocks.iter_mut().enumerate() {
                let cells = jump(*block, index);
                let cells = relax(cells, _mm256_permute4x64_epi64::<0b10_01_00_00>(cells), two);
                let cells = relax(cells, _mm256_permute4x64_epi64::<0b01_00_01_00>(cells), four);
                *block = cast(relax(cells, carried, ramp));
                carried = relax(_mm256_permute4x64_epi64::<0b11_11_11_11>(cells), carried, eight);
            }
        }
        Direction::Backward => {
            let ramp = cast([[8_u16; 4], [6; 4], [4; 4], [2; 4]]);
            for (index, block) in blocks.iter_mut().enumerate().rev() {
                let cells = jump(*block, index);
                let cells = relax(cells, _mm256_permute4x64_epi64::<0b11_11_10_01>(cells), two);
                let cells = relax(cells, _mm256_permute4x64_epi64::<0b11_10_11_10>(cells), four);
                *block = cast(relax(cells, carried, ramp));
                carried = relax(_mm256_permute4x64_epi64::<0b00_00_00_00>(cells), carried, eight);
            }
        }
    }
}

#[inline]
fn blocks_from(row: &[u16], start: usize, count: usize) -> &[[u16; BLOCK]] {
    &row[start..].as_chunks().0[..count]
}

/// In each lane, the lesser of `cells` and `others + moves`.
#[inline]
#[target_feature(enable = "avx2")]
fn relax(cells: __m256i, others: __m256i, moves: __m256i) -> __m256i {
    _mm256_min_epu16(cells, _mm256_adds_epu16(others, moves))
}
