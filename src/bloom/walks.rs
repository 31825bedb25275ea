//! Counting the walks of double hashing that meet only set bits.

use super::layout::BitArray;

/// One filled array, to be asked about one step after another.
pub(super) struct Walks {
    m: u64,
    k: u64,
    /// The array twice in a row, so that a rotation is a plain shift.
    twice: Vec<u64>,
    /// A bit for each start whose walk has met only set bits so far.
    starts: Vec<u64>,
}

impl Walks {
    pub(super) fn new(bits: &BitArray, m: u64, k: u64) -> Self {
        let words = m.div_ceil(64) as usize;
        let mut twice = vec![0; 2 * words + 2];
        (0..2 * m).for_each(|at| twice[(at / 64) as usize] |= bits.bit(at % m) << (at % 64));
        Self { m, k, twice, starts: vec![0; words] }
    }

    /// The starts from which all k positions are set, for a step of at most m.
    pub(super) fn full(&mut self, step: u64) -> u64 {
        let (m, words) = (self.m, self.starts.len());
        self.starts.fill(u64::MAX);
        self.starts[words - 1] >>= 64 * words as u64 - m;
        let mut shift = 0;
        for _ in 0..self.k {
            let (pairs, mut any) = (self.twice[(shift / 64) as usize..].windows(2), 0);
            for (start, pair) in self.starts.iter_mut().zip(pairs) {
                *start &=
                    ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (shift % 64)) as u64;
                any |= *start;
            }
            if any == 0 {
                return 0;
            }
            shift += step;
            shift -= if shift >= m { m } else { 0 };
        }
        self.starts.iter().map(|word| u64::from(word.count_ones())).sum()
    }
}
